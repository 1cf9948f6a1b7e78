import type { SubscriptionDefinition } from '../inbox/subscription.ts'
import type { Beginning } from '../stream/receipt.ts'

/** SQL for the beginnings of a row of `tandem.subscriptions`. */
export const BEGINNINGS = `(
  select coalesce(jsonb_agg(jsonb_build_object('type', key, 'earliest', value -> 'earliest',
    'ageMs', greatest(ceil(date_part('epoch', now() - (value ->> 'at')::timestamptz) * 1000), 0))), '[]')
  from jsonb_each(types_since))`

/** A type starts at the earliest message if the subscription said so when it first handled it, and still does. */
export function inForce(stored: Beginning[], { startAt }: Pick<SubscriptionDefinition<unknown>, 'startAt'>) {
  const began = stored.map((one) => ({ ...one, earliest: one.earliest && startAt === 'earliest' }))
  return { began, earliest: began.some((one) => one.earliest) }
}
