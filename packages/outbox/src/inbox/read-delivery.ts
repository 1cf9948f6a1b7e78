import { createHash } from 'node:crypto'
import { attributeProblem, payloadProblem } from '../events/storable.ts'
import type { StoredAttributes } from '../events/stored-message.ts'
import { describeError } from '../runtime/describe-error.ts'
import type { ParkedReason } from './outcome.ts'
import type { SubscriptionDefinition } from './subscription.ts'

/** A delivery as `tandem.append_inbox` takes it. */
export interface Arrival extends StoredAttributes {
  source: string
  data?: unknown
  size_bytes: number
  sent_at_ms: number | null
  /** Set, with the error and the bytes in base64, when no handler may see it. */
  parked_reason?: ParkedReason
  last_error?: string
  raw?: string
}

const MAX_ATTRIBUTE_BYTES = 1024
const RFC_3339 = /^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)$/
const utf8 = new TextDecoder('utf-8', { fatal: true })

/**
 * Turns any bytes into a row that PostgreSQL accepts. A faulty message keeps the attributes that are
 * sound, so that it still holds its key and its copies are still recognised.
 */
export function readDelivery<Tx>(
  bytes: Buffer,
  subscription: SubscriptionDefinition<Tx>,
  oldestMs: number,
): Arrival {
  const problems: string[] = []
  const event = parseObject(bytes, problems)
  const attribute = (name: string, required = false) => {
    if (event[name] == null && !required) return null
    const problem = attributeProblem(name, event[name], MAX_ATTRIBUTE_BYTES)
    if (problem) problems.push(problem)
    return problem ? null : (event[name] as string)
  }

  if (event.specversion !== '1.0') problems.push('specversion must be "1.0"')
  const id = attribute('id', true)
  const source = attribute('source', true)
  const time = attribute('time')
  const sentAtMs = time !== null && RFC_3339.test(time) ? Date.parse(time) : Number.NaN
  if (time !== null && Number.isNaN(sentAtMs)) problems.push('time must be an RFC 3339 timestamp')
  const arrival: Arrival = {
    source: id !== null && source !== null ? source : '',
    message_id:
      id !== null && source !== null ? id : `sha256:${createHash('sha256').update(bytes).digest('hex')}`,
    type: attribute('type', true) ?? '',
    key: attribute('partitionkey'),
    subject: attribute('subject'),
    correlation_id: attribute('correlationid'),
    causation_id: attribute('causationid'),
    // A trace is not worth parking a message for.
    traceparent: attributeProblem('', event.traceparent, 255) ? null : (event.traceparent as string),
    sent_at_ms: Number.isNaN(sentAtMs) ? null : sentAtMs,
    size_bytes: bytes.length,
  }
  const parked = (reason: ParkedReason, error: string): Arrival => ({
    ...arrival,
    parked_reason: reason,
    last_error: describeError(error).error,
    raw: bytes.toString('base64'),
  })

  const unreadable = problems[0] ?? payloadProblem(event.data)
  if (unreadable) return parked('unreadable', `Not a readable CloudEvent: ${unreadable}`)
  arrival.data = event.data ?? null
  const match = subscription.match(arrival.type, arrival.data)
  if ('parkedReason' in match) return parked(match.parkedReason, match.error)
  if (sentAtMs < oldestMs) {
    return parked(
      'too_old',
      'The message is older than the inbox remembers, so it may have been applied before',
    )
  }
  return arrival
}

function parseObject(bytes: Buffer, problems: string[]): Record<string, unknown> {
  try {
    const value = JSON.parse(utf8.decode(bytes))
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value
    problems.push('the body is not a JSON object')
  } catch {
    problems.push('the body is not JSON in UTF-8')
  }
  return {}
}
