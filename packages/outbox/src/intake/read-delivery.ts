import type { SubscriptionDefinition } from '../inbox/subscription.ts'
import type { Arrival, ParkedReason } from '../inbox/types.ts'
import { readEvent } from '../message/read-event.ts'
import { sensitivePaths, sensitiveValues, withMark } from '../message/sensitive.ts'
import { type Delivery, unwrap } from '../message/unwrap.ts'
import { describeError } from '../runtime/describe-error.ts'
import { hideValues } from '../runtime/hide-secrets.ts'

const TOO_OLD = 'The message is older than the inbox remembers, so it may have been applied before'

/** Turns a delivery into its inbox row, which is parked if no handler may see it. Undefined if `decode` skips it. */
export function readDelivery<Tx>(
  delivery: Delivery,
  subscription: SubscriptionDefinition<Tx>,
  oldestMs: number,
  throughBindings = subscription.bindings.some(({ exchange }) => exchange === delivery.fields.exchange),
): Arrival | undefined {
  const unwrapped = unwrap(delivery, subscription.decode, throughBindings)
  if (!unwrapped) return undefined
  const { received, problem } = readEvent(delivery, unwrapped)
  const { source, message_id, type, key } = received
  const event = subscription.handlers.get(type)?.event
  // What cannot be read may be of any type.
  const events = event ? [event] : problem ? [...subscription.handlers.values()].map((one) => one.event) : []
  received.headers = withMark(received.headers, ...events)
  function parked(reason: ParkedReason, why: string): Arrival {
    const values = sensitiveValues(JSON.stringify(received.data ?? null), sensitivePaths(received.headers))
    const { error } = describeError(hideValues(why, values))
    const raw = delivery.content.toString('base64')
    const json = JSON.stringify({ ...received, parked_reason: reason, last_error: error, raw })
    return { source, message_id, type, key, parked: { reason, error }, json }
  }

  if (problem) return parked('unreadable', problem)
  // What this process does not know is stored all the same. Another replica may know it, now or soon.
  const match = subscription.match(received)
  if (typeof match === 'string') return parked('invalid', match)
  if ((received.sent_at_ms ?? Infinity) < oldestMs) return parked('too_old', TOO_OLD)
  return { source, message_id, type, key, parked: undefined, json: JSON.stringify(received) }
}
