// A message carries its schema's input, so that the receiver can run the schema itself. But a field that the schema
// drops, such as the password hash in a user's row, must not travel. A Standard Schema does not list its fields, and
// a transform may rename them, so they are found by running it.

import { isPlain } from '../options.ts'
import { isRecord, toJsonValue } from './json-value.ts'
import type { Parsed } from './standard-schema.ts'

type Parse = (data: unknown) => Parsed<unknown>

/** The payload `json` without the fields that play no part in `output`, which is what `parse` made of it. */
export function withoutDroppedFields(json: string, input: unknown, output: unknown, parse: Parse): string {
  if (hasEveryField(output, input)) return json
  const read = withoutUnreadFields(json, parse)
  const parsed = parse(JSON.parse(read))
  if (parsed.problem !== undefined) return json

  // A field may be read and still dropped, as by a branch of a union that did not fit. Or it was renamed, and then
  // the output changes without it.
  const shared = JSON.stringify(sharedFields(JSON.parse(read), parsed.data))
  if (shared === read) return read
  const before = asJson(parsed)
  return before !== undefined && before === asJson(parse(JSON.parse(shared))) ? shared : read
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null

function hasEveryField(output: unknown, input: unknown): boolean {
  if (!isObject(input) || output === input) return true
  if (!isObject(output)) return false
  return Object.keys(input).every(
    (name) => Object.hasOwn(output, name) && hasEveryField(output[name], input[name]),
  )
}

/** Runs the schema on a copy whose fields notice being read. */
function withoutUnreadFields(json: string, parse: Parse): string {
  const readFrom = new Map<unknown, Set<string>>()
  function watched(value: unknown): unknown {
    if (!isRecord(value)) return Array.isArray(value) ? value.map(watched) : value
    const copy = {}
    for (const name of Object.keys(value)) {
      let field = watched(value[name])
      Object.defineProperty(copy, name, {
        enumerable: true,
        configurable: true,
        get() {
          readFrom.set(value, (readFrom.get(value) ?? new Set<string>()).add(name))
          return field
        },
        set(changed) {
          field = changed
        },
      })
    }
    return copy
  }

  const input = JSON.parse(json)
  // A schema such as `z.unknown()` passes an object on without reading it, so what is in the output counts as read.
  const reached = new Set<unknown>([parse(watched(input))])
  for (const value of reached) {
    const isCollection = value instanceof Map || value instanceof Set
    for (const inner of isCollection ? value : Object.values(value as object))
      if (isObject(inner)) reached.add(inner)
  }
  // An object of which nothing was read stays whole: a transform may have kept it out of sight.
  return JSON.stringify(input, function (name, value) {
    return readFrom.get(this)?.has(name) === false ? undefined : value
  })
}

/** Deletes from `input` the fields that `output` lacks in the same place. */
function sharedFields(input: unknown, output: unknown): unknown {
  if (Array.isArray(input) && Array.isArray(output))
    return input.map((item, at) => sharedFields(item, output[at]))
  if (!isRecord(input) || !isRecord(output) || !isPlain(output)) return input
  for (const name of Object.keys(input)) {
    if (Object.hasOwn(output, name)) input[name] = sharedFields(input[name], output[name])
    else delete input[name]
  }
  return input
}

/** Undefined where JSON would not show a difference, as in a Map or a private field. */
function asJson(parsed: Parsed<unknown>): string | undefined {
  const value = parsed.problem === undefined ? toJsonValue(parsed.data) : parsed
  return value.problem === undefined ? JSON.stringify(value.data) : undefined
}
