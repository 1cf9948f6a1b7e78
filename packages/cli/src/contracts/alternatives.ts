// One schema can be written in many ways. This brings it to one: a list of plain alternatives, each of a single type.

import { isDeepStrictEqual } from 'node:util'

// biome-ignore lint/suspicious/noExplicitAny: what a keyword holds depends on the keyword
export type Keywords = Record<string, any>
export type Schema = Keywords | boolean

export const TYPES = ['object', 'array', 'string', 'number', 'boolean', 'null']
/** Marks the alternatives that came from a `oneOf`. */
export const IN_ONE_OF = '~oneOf'
const MAX_ALTERNATIVES = 10_000
/** Keywords that say nothing of which values fit. */
const NOTES =
  /^(\$(schema|id|anchor|comment|defs)|definitions|title|description|default|examples?|deprecated|readOnly|writeOnly|x-(?!checked-by-code$).*)$/

export class CannotJudge extends Error {}

const typeOf = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value)

/** None has `$ref`, `allOf`, `anyOf`, `oneOf` or `const`. Each has one `type`, and its `enum` has only values of that. */
export function alternativesOf(schema: Schema, root: Schema): Keywords[] {
  return flatten(schema, root, []).flatMap((flat) => {
    const types: string[] = [flat.type ?? TYPES].flat()
    if (!flat.enum) return types.map((type) => ({ ...flat, type }))
    return types.flatMap((type) => {
      const fits = (value: unknown) => (type === 'integer' ? Number.isInteger(value) : typeOf(value) === type)
      return flat.enum.some(fits) ? [{ ...flat, type, enum: flat.enum.filter(fits) }] : []
    })
  })
}

function flatten(schema: Schema, root: Schema, following: string[]): Keywords[] {
  if (typeof schema === 'boolean') return schema ? [{}] : []
  const { $ref, allOf = [], anyOf, oneOf, const: only, ...rest } = schema
  const inner = (part: Schema) => flatten(part, root, following)
  // A value must fit one alternative of each of these.
  const demands: Keywords[][] = allOf.map(inner)
  if (anyOf) demands.push(anyOf.flatMap(inner))
  if (oneOf) demands.push(oneOf.flatMap(inner), [{ [IN_ONE_OF]: true }])
  if (only !== undefined) demands.push([{ enum: [only] }])
  if ($ref !== undefined) {
    if (following.includes($ref)) throw new CannotJudge(`refers to itself through ${$ref}`)
    demands.push(flatten(resolve($ref, root), root, [...following, $ref]))
  }

  let merged = [Object.fromEntries(Object.entries(rest).filter(([keyword]) => !NOTES.test(keyword)))]
  for (const demand of demands) {
    if (merged.length * demand.length > MAX_ALTERNATIVES) throw new CannotJudge('has too many alternatives')
    merged = merged.flatMap((one) => demand.map((other) => merge(one, other)))
  }
  return merged
}

/** A pointer into the same schema, or the name of one of its definitions, as TypeBox writes it. */
function resolve(ref: string, root: Schema): Schema {
  const steps = /^#(\/|$)/.test(ref) ? decodeURIComponent(ref).split('/').slice(1) : ['$defs', ref]
  let found: Schema | undefined = root
  for (const step of steps) found = Object(found)[step.replaceAll('~1', '/').replaceAll('~0', '~')]
  if (found === undefined) throw new CannotJudge(`refers to ${ref}, which is not in the schema`)
  return found
}

function merge(one: Keywords, other: Keywords): Keywords {
  const merged = { ...one, ...other }
  // It speaks of the fields that its own part does not name, and would mean something else beside more of them.
  const closesOver = (a: Keywords, b: Keywords) => (a.additionalProperties ?? true) !== true && b.properties
  if (closesOver(one, other) || closesOver(other, one))
    throw new CannotJudge('combines additionalProperties with the fields of another schema')
  for (const keyword of Object.keys(one)) {
    if (!Object.hasOwn(other, keyword) || isDeepStrictEqual(one[keyword], other[keyword])) continue
    if (keyword === 'required') merged.required = [...one.required, ...other.required]
    else if (keyword === 'properties') merged.properties = mergeFields(one.properties, other.properties)
    else throw new CannotJudge(`combines two rules for ${keyword}`)
  }
  return merged
}

function mergeFields(one: Keywords, other: Keywords): Keywords {
  const both = Object.keys(one).filter((name) => Object.hasOwn(other, name))
  return {
    ...one,
    ...other,
    ...Object.fromEntries(both.map((name) => [name, { allOf: [one[name], other[name]] }])),
  }
}
