// Whether a reader gets what it expects from every payload that a sender's schema allows. That is stricter than
// validation in one way: a field that the reader names and the sender does not is gone, even if it is optional.
// A rule that is not understood here passes only if both sides have it alike. Otherwise the answer is "cannot judge".

import { isDeepStrictEqual } from 'node:util'
import { defineEvent } from '@tandem/outbox'
import { alternativesOf, CannotJudge, IN_ONE_OF, type Keywords, type Schema, TYPES } from './alternatives.ts'

export interface Difference {
  /** Otherwise it cannot be judged. */
  breaks: boolean
  /** The way to the field from the payload, such as `.items[].sku`. */
  path: string
  text: string
}

const breaks = (text: string): Difference => ({ breaks: true, path: '', text })
const unjudged = (text: string): Difference => ({ breaks: false, path: '', text })
/** Enough to act on. Shared definitions could otherwise multiply one difference without bound. */
const MAX_DIFFERENCES = 100

/** The keywords that limit each type. Those of another type mean nothing beside it. */
const NUMBER_RULES = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']
const RULES: Record<string, string[]> = {
  string: ['minLength', 'maxLength', 'pattern', 'format'],
  number: NUMBER_RULES,
  integer: NUMBER_RULES,
  array: ['minItems', 'maxItems', 'uniqueItems', 'items'],
  object: ['minProperties', 'maxProperties', 'properties', 'required', 'additionalProperties'],
}
const UNDERSTOOD = new Set(['type', 'enum', ...Object.values(RULES).flat()])
const OTHER_RULES =
  /^(not|if|then|else|(min|max)?[cC]ontains|(prefix|additional)Items|unevaluated.*|propertyNames|patternProperties|dependen.*|\$.*Ref|x-checked-by-code)$/

export function compareSchemas(sent: Schema, read: Schema): Difference[] {
  if (isDeepStrictEqual(sent, read)) return []
  return new Comparison(sent, read).compare(sent, read)
}

class Comparison {
  readonly #compared = new Map<Schema, Map<Schema, Difference[]>>()

  constructor(
    private readonly sentRoot: Schema,
    private readonly readRoot: Schema,
  ) {}

  compare(sent: Schema, read: Schema): Difference[] {
    const known = this.#compared.get(sent) ?? new Map<Schema, Difference[]>()
    this.#compared.set(sent, known)
    let found = known.get(read)
    if (found) return found
    // A recursive schema comes back to this pair. Whatever differs there is found on this first visit.
    known.set(read, [])
    try {
      found = this.#compareUnions(sent, read).slice(0, MAX_DIFFERENCES)
    } catch (error) {
      const why = error instanceof CannotJudge ? error.message : `has a schema that cannot be read: ${error}`
      found = [unjudged(why)]
    }
    known.set(read, found)
    return found
  }

  #compareUnions(sent: Schema, read: Schema): Difference[] {
    const offered = alternativesOf(sent, this.sentRoot)
    const accepted = alternativesOf(read, this.readRoot)
    const takes = (reader: Keywords, { type, enum: values }: Keywords) =>
      reader.type === type ||
      (reader.type === 'number' && type === 'integer') ||
      (reader.type === 'integer' && values?.every(Number.isInteger))
    const strangers = offered.filter((one) => !accepted.some((reader) => takes(reader, one)))
    if (strangers.length > 0) {
      if (offered.some((one) => one['x-checked-by-code'] && strangers.includes(one)) && isAnything(offered))
        return [unjudged("is checked only by the sender's code")]
      const verb = strangers.length < offered.length ? 'allows new values' : 'has another type'
      return [breaks(`${verb}: it is sent as ${nameTypes(offered)}, and read as ${nameTypes(accepted)}`)]
    }

    const found = offered.flatMap((one) => {
      const readers = accepted.filter((reader) => takes(reader, one))
      // A value that fits two parts of a oneOf is refused.
      const rivals = accepted.filter(
        (reader) => kindOf(reader) === kindOf(one) && !this.#tagsDiffer(one, reader),
      )
      if (
        rivals.some((reader) => reader[IN_ONE_OF] && !reader.enum) &&
        rivals.length > 1 &&
        !isAlike(sent, read)
      )
        return [unjudged('may fit more than one part of a oneOf')]
      if (one.type === 'null') return compareValues([null], one, readers)
      if (one.type === 'boolean') return compareValues(one.enum ?? [true, false], one, readers)
      if (one.enum && !['object', 'array'].includes(one.type)) return compareValues(one.enum, one, readers)
      const tagged = readers.filter((reader) => !this.#tagsDiffer(one, reader))
      const results = (tagged.length > 0 ? tagged : readers).map((reader) => this.#comparePlain(one, reader))
      return results.reduce((best, result) => (weigh(result) < weigh(best) ? result : best))
    })
    return [...new Map(found.map((one) => [`${one.path} ${one.text}`, one])).values()]
  }

  /** Whether these are different members of a tagged union: some field is a constant in both, and not the same. */
  #tagsDiffer(sent: Keywords, read: Keywords): boolean {
    const tagOf = (field: Keywords | undefined) =>
      field?.const ?? (field?.enum?.length === 1 ? field.enum[0] : undefined)
    return Object.keys(read.properties ?? {}).some((name) => {
      const tags = [tagOf(sent.properties?.[name]), tagOf(read.properties[name])]
      return !tags.includes(undefined) && tags[0] !== tags[1]
    })
  }

  #comparePlain(sent: Keywords, read: Keywords): Difference[] {
    const found = [...compareLimits(sent, read), ...compareOtherRules(sent, read)]
    if (read.enum && !sent.enum)
      found.push(breaks(`allows new values: it is read as one of ${list(read.enum)}`))
    else if (read.enum && !isDeepStrictEqual(sent.enum, read.enum)) found.push(unjudged('has another enum'))
    if (read.type === 'object') found.push(...this.#compareFields(sent, read))
    if (read.type === 'array' && read.items !== undefined) found.push(...this.#compareItems(sent, read))
    return found
  }

  #compareItems(sent: Keywords, read: Keywords): Difference[] {
    const { items = true } = sent
    if (sent.prefixItems || read.prefixItems)
      return isAlike(items, read.items) && isAlike(sent.prefixItems, read.prefixItems)
        ? []
        : [unjudged('is another tuple')]
    if (!Array.isArray(items) && !Array.isArray(read.items))
      return under('[]', this.compare(items, read.items))
    if (items.length !== read.items.length) return [unjudged('is another tuple')]
    return read.items.flatMap((item: Schema, at: number) => under(`[${at}]`, this.compare(items[at], item)))
  }

  #compareFields(sent: Keywords, read: Keywords): Difference[] {
    const sentFields = new Map<string, Schema>(Object.entries(sent.properties ?? {}))
    const readFields = new Map<string, Schema>(Object.entries(read.properties ?? {}))
    const alwaysSent = new Set<string>(sent.required)
    const needed = new Set<string>(read.required)
    const sentRest: Schema | undefined = sent.additionalProperties
    const readRest: Schema = read.additionalProperties ?? read.unevaluatedProperties ?? true
    // The rest of an open object is not a promise of any field. That of a map is.
    const mapValue = isOpen(sentRest) || sentRest === false ? undefined : sentRest

    const compareField = (name: string): Difference[] => {
      const field = sentFields.get(name) ?? mapValue ?? (alwaysSent.has(name) || undefined)
      if (field === undefined)
        return [sent.patternProperties ? unjudged('may be among patternProperties') : breaks('is gone')]
      if (needed.has(name) && !alwaysSent.has(name))
        return [breaks('may be missing, and is read as required')]
      const reader = readFields.get(name)
      if (reader !== undefined) return this.compare(field, reader)
      if (isOpen(readRest)) return []
      if (read.patternProperties) return [unjudged('may be among patternProperties')]
      return readRest === false
        ? [breaks('is sent, and the reader refuses unknown fields')]
        : this.compare(field, readRest)
    }
    const names = new Set([...readFields.keys(), ...needed, ...sentFields.keys()])
    const found = [...names].flatMap((name) => under(`.${name}`, compareField(name)))
    if (isOpen(readRest)) return found
    if (sent.patternProperties && !read.patternProperties)
      return [...found, unjudged('has patternProperties')]
    const rest = sentRest ?? (sentFields.size === 0 && !sent.patternProperties)
    if (readRest !== false) return [...found, ...under('.*', this.compare(rest, readRest))]
    return rest === false
      ? found
      : [...found, breaks('allows other fields, and the reader refuses unknown ones')]
  }
}

const kindOf = ({ type }: Keywords) => (type === 'integer' ? 'number' : type)
const isOpen = (schema: Schema | undefined) =>
  schema === undefined || schema === true || isDeepStrictEqual(schema, {})
const isAnything = (alternatives: Keywords[]) =>
  TYPES.every((type) => alternatives.some((one) => one.type === type))
/** The same reference may lead to different things on the two sides. */
const isAlike = (sent: unknown, read: unknown) =>
  isDeepStrictEqual(sent, read) && !/"\$\w*[rR]ef"/.test(JSON.stringify(read) ?? '')

const under = (step: string, found: Difference[]) => found.map((one) => ({ ...one, path: step + one.path }))
const weigh = (found: Difference[]) => found.reduce((sum, one) => sum + (one.breaks ? 1000 : 1), 0)
const list = (values: unknown[]) =>
  values
    .slice(0, 10)
    .map((value) => JSON.stringify(value))
    .join(', ') + (values.length > 10 ? ', …' : '')
const nameTypes = (alternatives: Keywords[]) =>
  isAnything(alternatives)
    ? 'anything'
    : [...new Set(alternatives.map(({ type }) => type))].join(' or ') || 'nothing'

/** Where the sender's values can be listed, the validator that a subscriber would use judges each. */
function compareValues(values: unknown[], sent: Keywords, readers: Keywords[]): Difference[] {
  const checks = readers.map((reader) => {
    const schema = Object.fromEntries(Object.entries(reader).filter(([keyword]) => UNDERSTOOD.has(keyword)))
    return { event: defineEvent('value', schema), doubts: compareOtherRules(sent, reader) }
  })
  const refused: unknown[] = []
  const doubts = values.flatMap((value) => {
    const fitting = checks.filter(({ event }) => event.problemWith(value) === undefined)
    if (fitting.length === 0) refused.push(value)
    return fitting.some(({ doubts }) => doubts.length === 0) ? [] : (fitting[0]?.doubts ?? [])
  })
  return refused.length > 0 ? [breaks(`allows new values: ${list(refused)}`)] : doubts
}

function compareLimits(sent: Keywords, read: Keywords): Difference[] {
  return (RULES[read.type] ?? []).flatMap((keyword) => {
    const limit = read[keyword]
    if (limit === undefined || limit === false || limit === sent[keyword]) return []
    const loosened = [breaks(`allows new values: it is read with ${keyword} ${limit}`)]
    if (/^(exclusive)?min/i.test(keyword)) return staysWithin(sent, keyword, limit, 1) ? [] : loosened
    if (/^(exclusive)?max/i.test(keyword)) return staysWithin(sent, keyword, limit, -1) ? [] : loosened
    if (keyword === 'uniqueItems') return loosened
    if (keyword === 'multipleOf') {
      return (sent.multipleOf ?? (sent.type === 'integer' ? 1 : Number.NaN)) % limit === 0 ? [] : loosened
    }
    if (keyword !== 'pattern' && keyword !== 'format') return []
    // Two patterns, or a pattern and a format, may well describe the same texts.
    return (sent.pattern ?? sent.format) === undefined ? loosened : [unjudged(`has another ${keyword}`)]
  })
}

/** `sign` is 1 for a lower limit and -1 for an upper one, which makes each a lower one. */
function staysWithin(sent: Keywords, keyword: string, limit: number, sign: 1 | -1): boolean {
  if (!NUMBER_RULES.includes(keyword))
    return sign * (sent[keyword] ?? (sign > 0 ? 0 : Infinity)) >= sign * limit
  const [inclusive, exclusive] =
    sign > 0 ? [sent.minimum, sent.exclusiveMinimum] : [sent.maximum, sent.exclusiveMaximum]
  let least = inclusive === undefined ? -Infinity : sign * inclusive
  const above = exclusive === undefined ? -Infinity : sign * exclusive
  // No handler gets a larger integer, and Zod writes this limit on every one.
  if (sent.type === 'integer')
    least = Math.max(Math.ceil(least), Math.floor(above) + 1, Number.MIN_SAFE_INTEGER)
  return (
    above >= sign * limit || (keyword.startsWith('exclusive') ? least > sign * limit : least >= sign * limit)
  )
}

function compareOtherRules(sent: Keywords, read: Keywords): Difference[] {
  const differs = (keyword: string) => OTHER_RULES.test(keyword) && !isAlike(sent[keyword], read[keyword])
  return Object.keys(read)
    .filter(
      (keyword) =>
        differs(keyword) && !(keyword === 'propertyNames' && isAlike(read[keyword], { type: 'string' })),
    )
    .map((keyword) =>
      unjudged(
        keyword === 'x-checked-by-code' ? "is checked by the reader's code" : `has another ${keyword}`,
      ),
    )
}
