import { types } from 'node:util'
import { isPlain } from '../options.ts'
import { describeError } from '../runtime/describe-error.ts'
import type { Parsed } from './standard-schema.ts'
import { isStorable } from './storable.ts'

const MAX_DEPTH = 100

/** A private field in a function's source, as written or as compilers rewrite it. */
const READS_PRIVATE = /\.#|private(Field)?Get/i

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

const ownValue = (object: object, name: string) => Object.getOwnPropertyDescriptor(object, name)?.value

class Unsendable extends Error {}

/** The way down to the value being copied: the objects passed through, and the field taken in each. */
interface Trail {
  objects: object[]
  names: (string | number)[]
  maxBytes: number
  /** The JSON of what has been copied has at least this many. */
  bytes: number
}

/**
 * Copies a payload into exactly what its receiver will read, or names the field that JSON or jsonb would
 * lose or change. Each field is read once, so what is checked afterwards is what is sent.
 * It stops once the JSON is sure to exceed `maxBytes`, so an upload that was passed by mistake is not copied.
 */
export function toJsonValue(data: unknown, maxBytes = Infinity): Parsed<unknown> {
  const trail: Trail = { objects: [], names: [], maxBytes, bytes: 0 }
  try {
    return { data: copy(data ?? null, trail) }
  } catch (error) {
    const why = error instanceof Unsendable ? error.message : `cannot be read: ${describeError(error).error}`
    return { problem: `${['data', ...trail.names].join('.')} ${why}` }
  }
}

function copy(given: unknown, trail: Trail): unknown {
  const value = typeof given === 'object' && given !== null ? jsonFormOf(given, trail) : given
  count(typeof value === 'string' ? value.length + 2 : 1, trail)
  switch (typeof value) {
    case 'boolean':
      return value
    case 'string':
      if (isStorable(value)) return value
      throw new Unsendable('contains NUL or a lone surrogate')
    case 'number':
      if (Number.isFinite(value)) return value === 0 ? 0 : value // JSON has no -0.
      throw new Unsendable('is not a finite number')
    case 'object':
      return value && copyObject(value, trail)
    default: {
      const kind = typeof value === 'bigint' ? 'a BigInt' : value === undefined ? value : `a ${typeof value}`
      throw new Unsendable(`is ${kind}, which JSON cannot hold`)
    }
  }
}

function count(bytes: number, trail: Trail): void {
  trail.bytes += bytes
  if (trail.bytes > trail.maxBytes)
    throw new Unsendable(`takes it over the payload limit of ${trail.maxBytes} bytes`)
}

/** A Date, a Decimal or a URL says for itself how it travels. */
function jsonFormOf(value: { toJSON?: unknown }, trail: Trail): unknown {
  if (typeof value.toJSON !== 'function') return value
  // A Buffer's `toJSON` makes a list that takes eight times its memory, so one that cannot fit is not asked.
  if (Buffer.isBuffer(value) && value.length > trail.maxBytes) count(value.length, trail)
  const form = value.toJSON(`${trail.names.at(-1) ?? ''}`)
  // Date, and the libraries that imitate it, would turn into null without a word.
  if (form === null && Number.isNaN(value.valueOf())) throw new Unsendable('is an invalid date')
  return form
}

function copyObject(value: object, trail: Trail): unknown {
  const { objects, names } = trail
  if (objects.push(value) > MAX_DEPTH) {
    // A circle always ends up here, so nothing else pays for finding one.
    const again = objects.findIndex((object, at) => objects.indexOf(object) < at)
    if (again < 0) throw new Unsendable(`is nested more than ${MAX_DEPTH} deep`)
    names.length = again
    throw new Unsendable('refers back to an object that contains it')
  }
  const copied = Array.isArray(value) ? copyItems(value, trail) : copyFields(value, trail)
  objects.pop()
  return copied
}

function copyItems(items: unknown[], trail: Trail): unknown[] {
  const copied = []
  for (let at = 0; at < items.length; at++) {
    trail.names.push(at)
    copied.push(copy(items[at], trail))
    trail.names.pop()
  }
  const extra = Object.keys(items)[items.length]
  if (extra === undefined) return copied
  trail.names.push(extra)
  throw new Unsendable('is a field of an array, which JSON leaves out')
}

function copyFields(value: object, trail: Trail): unknown {
  const isLiteral = Object.getPrototypeOf(value) === Object.prototype
  if (!isLiteral) {
    // Before the fields are listed, since a typed array has one for each of its bytes.
    if (types.isBoxedPrimitive(value)) return copy(value.valueOf(), trail)
    const kind = Object.prototype.toString.call(value).slice('[object '.length, -1)
    if (kind !== 'Object') throw new Unsendable(`is of type ${kind}, which JSON cannot hold`)
  }
  let names = Object.keys(value)
  if (!isLiteral) {
    requireOnlyFields(value, names, trail)
    // On an instance, a field that holds a function is a bound method.
    if (!isPlain(value)) names = names.filter((name) => typeof ownValue(value, name) !== 'function')
  }
  for (const symbol of Object.getOwnPropertySymbols(value)) {
    const { enumerable, value: held } = Object.getOwnPropertyDescriptor(value, symbol) ?? {}
    // A function there is a hook, such as the one for `inspect` that Prisma puts on its rows.
    if (enumerable && typeof held !== 'function') {
      throw new Unsendable(`has the field ${symbol.toString()}, which JSON leaves out`)
    }
  }
  let copied: Record<string, unknown> = {}
  for (const name of names) {
    if (!isStorable(name)) throw new Unsendable('has a field name with NUL or a lone surrogate')
    trail.names.push(name)
    const inner = (value as Record<string, unknown>)[name]
    // A field that is left out reads as undefined, too. Assigning to __proto__ would set no field.
    if (inner !== undefined) {
      count(name.length + 3, trail)
      if (name === '__proto__') copied = { ...copied, [name]: copy(inner, trail) }
      else copied[name] = copy(inner, trail)
    }
    trail.names.pop()
  }
  return copied
}

/**
 * Refuses an instance whose content is not all in its own fields. It goes by shape and not by `instanceof`,
 * because under Jest the built-in classes exist twice.
 */
function requireOnlyFields(value: object, names: string[], trail: Trail): void {
  let prototype = Object.getPrototypeOf(value)
  for (
    ;
    prototype && !Object.hasOwn(prototype, 'isPrototypeOf');
    prototype = Object.getPrototypeOf(prototype)
  ) {
    for (const name of Object.getOwnPropertyNames(prototype)) {
      if (name === 'constructor' || names.includes(name)) continue
      const member = Object.getOwnPropertyDescriptor(prototype, name) ?? {}
      // Any other getter only computes from what is sent. Calling it to find out could run a lazy query.
      if (
        member.get
          ? READS_PRIVATE.test(`${member.get}`)
          : member.enumerable && typeof member.value !== 'function'
      ) {
        trail.names.push(name)
        throw new Unsendable('is private or inherited, so JSON leaves it out. Send a plain object')
      }
      if (names.length === 0)
        throw new Unsendable('has methods and no public field, so it would arrive empty')
    }
  }
}
