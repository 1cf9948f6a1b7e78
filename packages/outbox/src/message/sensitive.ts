// An event's sensitive fields are stored and sent as they are, and hidden wherever Tandem shows or records a message.
// Their paths travel with each message, in a header of Tandem's own. So every row knows what to hide from the moment
// that it exists, also in a subscriber's database whose definition of the event names none.

import { HIDDEN } from '../runtime/hide-secrets.ts'
import { type Headers, SENSITIVE_HEADER } from './envelope.ts'
import { isRecord } from './json-value.ts'
import { isStorable } from './storable.ts'

const MAX_PATHS = 64
const PATH = /^(?=.{1,200}$)[^.,\p{Cc}]+(\.[^.,\p{Cc}]+)*$/u
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s,:{}[\]"]+/g

export interface Sensitive {
  /** The fields that operators, logs and stored errors do not get to see, as in `card.number`. */
  sensitive?: readonly string[] | undefined
}

const arePaths = (paths: unknown): paths is string[] =>
  Array.isArray(paths) &&
  paths.length <= MAX_PATHS &&
  paths.every((path) => typeof path === 'string' && PATH.test(path) && isStorable(path))

/** A misspelt path would hide nothing, so each must be in `jsonSchema`, where that can tell. */
export function sensitiveProblem(paths: unknown, jsonSchema: unknown): string | undefined {
  if (!arePaths(paths)) return `sensitive must be a list of up to ${MAX_PATHS} paths, such as card.number`
  const stranger = paths.find((path) => !mayHave(jsonSchema, path.split('.')))
  return stranger && `sensitive names ${stranger}, which is not a field of the schema`
}

function mayHave(schema: unknown, path: string[]): boolean {
  const [name, ...rest] = path
  if (name === undefined || !isRecord(schema)) return true
  const { type, items, properties, additionalProperties, patternProperties, anyOf, oneOf, allOf } = schema
  if (isRecord(properties) && Object.hasOwn(properties, name)) return mayHave(properties[name], rest)
  const branches = [anyOf, oneOf, allOf].filter(Array.isArray).flat()
  if (branches.length > 0) return branches.some((branch) => mayHave(branch, path))
  if (type === 'array') return mayHave(items, name === '*' ? rest : path)
  if (typeof type === 'string' && type !== 'object') return false
  const namesFields = isRecord(properties) && Object.keys(properties).length > 0
  return name === '*' || !namesFields || Boolean(additionalProperties ?? patternProperties)
}

/** The mark as another sender gave it. If it cannot be read, everything is hidden. */
export const readMark = (mark: unknown): string =>
  typeof mark === 'string' && arePaths(mark.split(',')) ? mark : '*'

/** What a message's sender holds to be sensitive, and what these definitions of its event do. */
export const sensitivePaths = (headers: Headers | null, ...events: Sensitive[]): string[] => [
  ...new Set([
    ...(headers?.[SENSITIVE_HEADER]?.split(',').map((path) => path.trim()) ?? []),
    ...events.flatMap(({ sensitive }) => sensitive ?? []),
  ]),
]

export const withMark = (headers: Headers | null, ...events: Sensitive[]): Headers | null =>
  events.some(({ sensitive }) => sensitive?.length)
    ? { ...headers, [SENSITIVE_HEADER]: sensitivePaths(headers, ...events).join() }
    : headers

/** A sensitive value within JSON text. */
export interface Field {
  start: number
  json: string
  /** The names and indexes that lead to it. */
  place: (string | number)[]
}

/** An object or a list that is being read, and what is left of the paths that lead into it. */
interface Level {
  paths: string[][]
  /** In a list, the latest index. In an object, the latest name. */
  at: string | number
  wantsName: boolean
}

/**
 * Reads the text, since parsing it would round its numbers. A path passes through lists, and `*` is any name.
 * A payload that does not fit its schema may have text where a path expects an object. That text is sensitive too.
 */
export function findFields(json: string, given: readonly string[]): Field[] {
  if (given.length === 0) return []
  const fields: Field[] = []
  const levels: Level[] = []
  const tokens = json.matchAll(TOKEN)
  for (const { 0: token, index: start } of tokens) {
    const level = levels.at(-1)
    if (token === '}' || token === ']') levels.pop()
    else if (level?.wantsName) Object.assign(level, { at: JSON.parse(token), wantsName: false })
    else {
      const paths = level ? stepInto(level) : given.map((path) => path.split('.'))
      const opens = token === '{' || token === '['
      if (opens && paths.every((path) => path.length > 0)) {
        levels.push({ paths, at: token === '[' ? -1 : '', wantsName: token === '{' })
      } else if (paths.length > 0 && token !== 'null') {
        const end = opens ? endOfLevel(tokens) : start + token.length
        fields.push({ start, json: json.slice(start, end), place: levels.map(({ at }) => at) })
      }
    }
  }
  return fields
}

/** Moves on to the level's next value, and gives what is left of the paths there. */
function stepInto(level: Level): string[][] {
  if (typeof level.at === 'number') {
    level.at++
    return level.paths.map((path) => (path[0] === '*' ? path.slice(1) : path))
  }
  level.wantsName = true
  return level.paths.filter(([name]) => name === level.at || name === '*').map((path) => path.slice(1))
}

function endOfLevel(tokens: Iterator<RegExpExecArray>): number {
  for (let depth = 1; ; ) {
    const { 0: token, index } = tokens.next().value
    if (token === '{' || token === '[') depth++
    else if ((token === '}' || token === ']') && --depth === 0) return index + 1
  }
}

export function replaceFields(
  json: string,
  fields: Field[],
  replace: (field: Field, n: number) => string,
): string {
  let end = 0
  const parts = fields.map((field, n) => {
    const before = json.slice(end, field.start)
    end = field.start + field.json.length
    return before + replace(field, n)
  })
  return parts.join('') + json.slice(end)
}

/** What is shown for the nth field. In a list it has a number, so that it keeps its value when an edit moves it. */
export const maskOf = ({ place }: Field, n: number): string =>
  place.some((step) => typeof step === 'number') ? `"[hidden ${n + 1}]"` : `"${HIDDEN}"`

export const hideFields = (json: string, paths: readonly string[]): string =>
  replaceFields(json, findFields(json, paths), maskOf)

/** The strings and numbers in the sensitive fields, also as they would stand in JSON or in a URL. */
export function sensitiveValues(json: string, paths: readonly string[]): string[] {
  const values = new Set<string>()
  for (const field of findFields(json, paths)) {
    for (const { 0: token, index } of field.json.matchAll(TOKEN)) {
      if (/^-?\d/.test(token)) values.add(token).add(`${Number(token)}`)
      if (!token.startsWith('"') || field.json[index + token.length] === ':') continue
      const text: string = JSON.parse(token).trim().toWellFormed()
      values.add(text).add(JSON.stringify(text).slice(1, -1)).add(encodeURIComponent(text))
    }
  }
  values.delete('')
  return [...values]
}

/** The same of a parsed payload, by its own paths and by those of its event. */
export const valuesToHide = (payload: Sensitive & { data?: unknown }, event: Sensitive = {}): string[] =>
  sensitiveValues(JSON.stringify(payload.data ?? null), sensitivePaths(null, payload, event))
