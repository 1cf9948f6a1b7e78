// Which messages may share a transaction.

import { EXPIRES_HEADER } from '../message/envelope.ts'
import type { Executor } from './execute.ts'
import { hasExpired } from './expiry.ts'
import type { Company, Lane } from './hand.ts'
import type { Handler } from './handler.ts'
import type { Claimed } from './types.ts'

/** A message that met a lock or a bug, or may have killed a process, would do the same to its companions. */
const isHarmless = ({ past }: Claimed) =>
  past.compensationReason === null &&
  past.outages + past.deaths === 0 &&
  !(past.waiting || past.replayed || past.split || past.suspect)

const seenByMiddleware = ({ headers }: Claimed) =>
  JSON.stringify({ ...JSON.parse(headers ?? '{}'), tracestate: undefined, [EXPIRES_HEADER]: undefined })

/** Undefined if `first` runs by itself. `inHand` is how many messages the worker holds. */
export function companyOf<Tx>(
  { subscription, sharing, untied, middleware }: Executor<Tx>,
  handler: Handler<Tx>,
  first: Claimed,
  lane: Lane,
  inHand: number,
): Company | undefined {
  const batch = handler.handleBatch !== undefined
  // Under a rate limit, a transaction that failed would have spent the permits of all its messages.
  if (!(batch || sharing) || !handler.transaction || subscription.rateLimit) return undefined
  if (!isHarmless(first) || hasExpired(first) || untied.has(handler)) return undefined
  const retried = first.past.attempts > 0
  // Plain handlers share only when there are more messages than slots for them, or when one key has a backlog.
  const waiting = Math.max(Math.ceil(inHand / subscription.concurrency), lane.messages.length)
  const size = batch ? subscription.batchSize : retried ? 1 : Math.min(sharing?.size ?? 1, waiting)
  if (size === 1) return undefined

  const admits = (other: Claimed) =>
    other.type === first.type &&
    other.version === first.version &&
    isHarmless(other) &&
    !hasExpired(other) &&
    // A transaction sends all that it enqueues or nothing, and belongs to one generation.
    other.past.rebuilding === first.past.rebuilding &&
    other.past.generation === first.past.generation &&
    // Retries go together, away from first attempts.
    other.past.attempts > 0 === retried &&
    // A middleware may set the transaction up for one tenant.
    (middleware.length === 0 ||
      other.headers === first.headers ||
      seenByMiddleware(other) === seenByMiddleware(first))
  return { batch, size, admits }
}
