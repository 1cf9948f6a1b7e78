import { visible } from '../format.ts'
import { useSubscription } from '../overviews.ts'

/** A sentence on a subscription that is paused, with who did that and why. */
export function Paused({ database, subscription }: { database: string; subscription: string }) {
  const by = useSubscription(database, subscription)?.pausedBy
  const why = by ? ` by ${by.actor}${by.note ? ` (${by.note})` : ''}` : ''
  return `Subscription ${subscription} is paused${visible(why)}.`
}
