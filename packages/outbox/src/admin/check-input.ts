import type { Actor } from './act/types.ts'
import { AdminError } from './admin-error.ts'

export function invalid(message: string): never {
  throw new AdminError('invalid_input', message)
}

export function checkText(name: string, value: unknown, maxLength = 1024): string {
  if (typeof value !== 'string' || value.length < 1 || value.length > maxLength) {
    invalid(`${name} must be text of 1 to ${maxLength} characters`)
  }
  if (value.includes('\0') || !value.isWellFormed()) invalid(`${name} must not hold NUL or a lone surrogate`)
  return value
}

export function checkOneOf<Value extends string>(
  name: string,
  value: unknown,
  allowed: readonly Value[],
): Value {
  return allowed.find((one) => one === value) ?? invalid(`${name} must be one of ${allowed.join(', ')}`)
}

export const MAX_POSITION = 2n ** 63n - 1n

export function checkPosition(name: string, value: unknown): string {
  const valid = typeof value === 'string' && /^\d{1,19}$/.test(value) && BigInt(value) <= MAX_POSITION
  return valid ? value : invalid(`${name} must come from an earlier result`)
}

export function checkEach(name: string, values: unknown, check: (name: string, value: unknown) => string) {
  if (!Array.isArray(values) || values.length > 10_000) invalid(`${name} must be a list of at most 10000`)
  return values.map((value) => check(name, value))
}

/** A time of day needs its zone, or the operator's clock and the server's would differ on what it means. */
export function checkTime(name: string, value: unknown): string {
  const text = checkText(name, value)
  const day = /^([1-9]\d{3}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/.exec(text)?.[1]
  // Date turns 30 February into a day in March.
  const time = day && new Date(day).toJSON()?.startsWith(day) && new Date(text).toJSON()
  return (
    time || invalid(`${name} must be an ISO 8601 date, or a time with its zone, like 2026-01-31T09:00:00Z`)
  )
}

export function checkLimit(limit = 50): number {
  return Number.isInteger(limit) && limit >= 1 && limit <= 500 ? limit : invalid('limit must be 1 to 500')
}

export function checkUuid(name: string, value: unknown): string {
  const valid = typeof value === 'string' && /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(value)
  return valid ? value : invalid(`${name} must be a UUID`)
}

export function checkActor({ actor, note, actionId }: Actor): Actor {
  return {
    actor: checkText('actor', actor, 200),
    note: note ? checkText('note', note, 2000) : undefined,
    actionId: actionId === undefined ? undefined : checkUuid('actionId', actionId),
  }
}
