import { requireInteger, TandemError } from '../errors.ts'
import { describeError } from '../runtime/describe-error.ts'
import { toJsonValue } from './json-value.ts'
import type { Parsed } from './standard-schema.ts'

export const MAX_VERSION = 2 ** 31 - 1

// biome-ignore lint/suspicious/noExplicitAny: the schema of an old version is gone, so its payload has no type
type Upcast<Result> = (old: any) => Result

/** A step from each version below `Version`. The last one must give the present payload. */
type Upcasts<Version, Input, From extends unknown[] = [0], Earlier = unknown> = [
  ...From,
  0,
]['length'] extends Version
  ? Earlier & Record<From['length'], Upcast<Input>>
  : Upcasts<Version, Input, [...From, 0], Earlier & Record<From['length'], Upcast<unknown>>>

export interface Versioned {
  /** Raise it when the payload changes so that an older reader would get it wrong. Default 1. */
  version?: number | undefined
  /** For each older version, a function from its payload to that of the next. */
  upcast?: Partial<Record<number, Upcast<unknown>>> | undefined
}

/** `Versioned`, with the steps that this version needs. */
export type VersionOptions<Version extends number, Input> = { version?: Version } & (number extends Version
  ? Versioned
  : Version extends 1
    ? { upcast?: Record<number, never> }
    : { upcast: Upcasts<Version, Input> })

export const versionOf = (event: Versioned): number => event.version ?? 1

/** The newest version of each type, as JSON. Whoever knows a version knows all before it. */
export const knownVersions = (readers: Map<string, { event: Versioned }>): Record<string, number> =>
  Object.fromEntries([...readers].map(([type, { event }]) => [type, versionOf(event)]))

export function requireSteps(type: string, event: Versioned): void {
  const version = requireInteger(`The version of ${type}`, versionOf(event), 1, MAX_VERSION)
  const refuse = (problem: string) => new TandemError('invalid_option', `Cannot define ${type}: ${problem}`)
  for (let from = 1; from < version; from++) {
    if (typeof event.upcast?.[from] !== 'function')
      throw refuse(`upcast lacks a function from version ${from}`)
  }
  const spare = Object.keys(event.upcast ?? {}).find((from) => !(Number(from) >= 1 && Number(from) < version))
  if (spare) throw refuse(`upcast has a step from ${spare}, but the version is ${version}`)
}

/** A stored payload as a sender of the present version would have sent it. Each step gets JSON of its own. */
export function upcast(event: Versioned, stored: unknown, version: number): Parsed<unknown> {
  const newest = versionOf(event)
  if (version === newest) return { data: stored }
  if (version > newest)
    return { problem: `it is of version ${version}, and this process knows up to ${newest}` }
  let parsed = toJsonValue(stored)
  for (let from = version; from < newest && parsed.problem === undefined; from++) {
    try {
      parsed = toJsonValue(event.upcast?.[from]?.(parsed.data))
    } catch (error) {
      return { problem: `the upcast from version ${from} threw: ${describeError(error).error}` }
    }
    if (parsed.problem) return { problem: `after the upcast from version ${from}, ${parsed.problem}` }
  }
  return parsed
}
