import type { SubscriptionDefinition } from '../inbox/subscription.ts'
import type { Arrival, ParkedReason } from '../inbox/types.ts'
import { readEvent } from '../message/read-event.ts'
import type { Delivery } from '../message/unwrap.ts'
import { describeError } from '../runtime/describe-error.ts'

const TOO_OLD = 'The message is older than the inbox remembers, so it may have been applied before'

/** Turns a delivery into its inbox row, which is parked if no handler may see it. */
export function readDelivery<Tx>(
  delivery: Delivery,
  subscription: SubscriptionDefinition<Tx>,
  oldestMs: number,
): Arrival {
  const { received, problem } = readEvent(delivery, subscription.decode)
  const { source, message_id, type, key } = received
  function parked(reason: ParkedReason, why: string): Arrival {
    const { error } = describeError(why)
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
