import { type OrderPlaced, PointsApplied, PointsFailed } from '@tandem/contracts'
import {
  type BatchContext,
  type CompensationContext,
  type DataOf,
  type Message,
  Rejection,
  Unavailable,
} from '@tandem/outbox'
import type { Prisma } from './generated/client.ts'
import { type Entry, lockAccounts, writeEntries } from './ledger.ts'

type Placed = Message<DataOf<typeof OrderPlaced>>

const MINOR_UNITS_PER_POINT = 100n

/** An ordinary error, so it spends an attempt and the order is retried by the policy. */
const frozen = () => new Error('The user is frozen')

/** Gives each order its ledger entry and its reply, in the transaction that marks its message done. */
export async function applyOrders(
  messages: readonly Placed[],
  { tx, enqueue, fail }: BatchContext<Prisma.TransactionClient>,
): Promise<void> {
  const entries = new Map<Placed, Entry>()
  for (const [message, account] of await lockAccounts(tx, messages)) {
    const { userId, orderId, amountDue, redeemPoints } = message.data
    // An order earns once, and never after its refund.
    if (account.points !== null || account.refunded) continue
    if (account.status === 'busy') {
      fail(message, new Unavailable("The user's row is locked"))
    } else if (account.status === 'frozen') {
      fail(message, frozen())
    } else if (redeemPoints > 0 && redeemPoints > account.balance) {
      fail(
        message,
        new Rejection('insufficient_points', `Cannot redeem ${redeemPoints} of ${account.balance} points`),
      )
    } else {
      const earned = BigInt(amountDue) / MINOR_UNITS_PER_POINT
      entries.set(message, { userId, orderId, earned, points: earned - BigInt(redeemPoints) })
    }
  }

  const written = await writeEntries(tx, 'order', [...entries.values()])
  await Promise.all(
    [...entries].map(([message, { userId, orderId, earned }]) => {
      if (!written.has(userId)) return fail(message, frozen())
      const applied = {
        orderId,
        userId,
        pointsEarned: Number(earned),
        pointsRedeemed: message.data.redeemPoints,
      }
      return enqueue(PointsApplied, applied, { causedBy: message })
    }),
  )
}

/** The last resort: tells the orders service that this order will never earn. */
export async function reportFailure(
  { data: { orderId, userId } }: Placed,
  { enqueue, reason }: CompensationContext<Prisma.TransactionClient>,
): Promise<void> {
  await enqueue(PointsFailed, { orderId, userId, reason: reason as DataOf<typeof PointsFailed>['reason'] })
}
