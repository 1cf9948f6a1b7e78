import { randomUUID } from 'node:crypto'
import { VERSION } from './cloud-event.ts'
import {
  type Envelope,
  EXPIRES_HEADER,
  ROUNDED_HEADER,
  SENSITIVE_HEADER,
  withAttributes,
} from './envelope.ts'
import { headersIn } from './headers.ts'
import { toJsonValue } from './json-value.ts'
import { findRounded } from './rounded-integers.ts'
import { readMark } from './sensitive.ts'
import { attributeProblem } from './storable.ts'
import { adoptTrace } from './trace-headers.ts'
import { type Delivery, readCloudEvent, type Unwrapped } from './unwrap.ts'
import { MAX_VERSION } from './versions.ts'

const MAX_REQUIRED_BYTES = 1024
const RFC_3339 = /^(\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:)(\d\d)((?:\.\d+)?(?:[Zz]|[+-]\d\d:\d\d))$/
/** JSON.parse may change a number that is long or ends in a zero. A match inside a string costs only time. */
const LOSES_DIGITS = /[:,[]\s*-?(?:[\d.]{16}|\d+\.\d*0\b)/
/** PostgreSQL would write this out with all its zeros, thousands of times as long. */
const TINY_NUMBER = /[:,[]\s*-?[\d.]+[eE]-0*[1-9]\d\d/

export interface Received extends Envelope {
  source: string
  sent_at_ms: number | null
  size_bytes: number
  data?: unknown
  /** The whole text, when `data` may have lost digits. The inbox then takes the payload from here. */
  event?: string
}

/**
 * Reads any delivery into values that PostgreSQL accepts. A faulty event has a `problem` and no data. It keeps
 * the attributes that are sound, so that it still holds its key and its copies are still recognised.
 */
export function readEvent(
  delivery: Delivery,
  unwrapped: Unwrapped = readCloudEvent(delivery),
): { received: Received; problem?: string } {
  const { attributes, eventJson, data, json = '', decoded, problem: unwrapping } = unwrapped
  adoptTrace(attributes, delivery.properties.headers)
  const problems = unwrapping ? [unwrapping] : []
  const text = (name: string, maxBytes = MAX_REQUIRED_BYTES) => {
    const problem = attributeProblem(name, attributes[name], maxBytes)
    // A trace is not worth parking a message for.
    if (problem && name !== 'traceparent') problems.push(problem)
    return problem ? null : (attributes[name] as string)
  }
  // CloudEvents forbids an empty one, but producers send it for none.
  const optional = (name: string, maxBytes?: number) =>
    (attributes[name] ?? '') === '' ? null : text(name, maxBytes)
  const optionalTime = (name: string) => {
    const time = optional(name)
    const ms = time === null ? null : parseTime(time)
    if (time !== null && ms === null) problems.push(`${name} must be an RFC 3339 timestamp`)
    return ms
  }

  if (attributes.specversion !== '1.0') problems.push('specversion must be "1.0"')
  const id = text('id')
  const source = text('source')
  const sentAtMs = optionalTime('time')
  const expiresAtMs = optionalTime(EXPIRES_HEADER)
  const version = attributes[VERSION] ?? 1
  if (!isVersion(version)) problems.push(`${VERSION} must be a whole number from 1 to ${MAX_VERSION}`)
  if (data == null && attributes.dataref != null) problems.push('its data is elsewhere, at dataref')
  const identified = id !== null && source !== null
  const head = {
    source: identified ? source : '',
    // Equal bytes may be two messages, so neither may pass for a repeat of the other.
    message_id: identified ? id : `unreadable:${randomUUID()}`,
    type: text('type') ?? '',
    version: isVersion(version) ? version : 1,
    headers: headersIn(attributes, eventJson),
    sent_at_ms: sentAtMs,
    size_bytes: delivery.content.length,
  }
  if (expiresAtMs !== null)
    head.headers = { ...head.headers, [EXPIRES_HEADER]: new Date(expiresAtMs).toISOString() }
  const received: Received = withAttributes(head, ({ wire, maxBytes }) => optional(wire, maxBytes))
  const mark = attributes[SENSITIVE_HEADER]
  if (mark != null) received.headers = { ...received.headers, [SENSITIVE_HEADER]: readMark(mark) }
  const payload = toJsonValue(data ?? null)
  const problem = problems[0] ?? payload.problem
  if (problem)
    return { received, problem: `${decoded ? 'Not decoded' : 'Not a readable CloudEvent'}: ${problem}` }
  received.data = (payload as { data: unknown }).data
  const losesDigits = LOSES_DIGITS.test(json)
  if (losesDigits && !TINY_NUMBER.test(json) && data != null) received.event = json
  const rounded =
    (losesDigits || decoded) && findRounded(received.data, () => json || delivery.content.toString())
  if (rounded) received.headers = { ...received.headers, [ROUNDED_HEADER]: rounded }
  return { received }
}

const isVersion = (value: unknown): value is number =>
  Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_VERSION

/** JavaScript has no leap second, so one counts as the second after it, as in PostgreSQL. */
function parseTime(time: string): number | null {
  const [, minute, second, rest] = RFC_3339.exec(time) ?? []
  if (!second) return null
  const ms = second === '60' ? Date.parse(`${minute}59${rest}`) + 1000 : Date.parse(time)
  return Number.isNaN(ms) ? null : ms
}
