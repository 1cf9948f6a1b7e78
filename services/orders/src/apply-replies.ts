import { OrderCancelled, PointsApplied, PointsFailed } from '@tandem/contracts'
import { type DataOf, fixed, type Tandem } from '@tandem/outbox'
import type { Prisma } from './generated/client.ts'
import { ORDER_ID } from './order.ts'
import type { Settings } from './settings.ts'

/**
 * Applies the points service's replies. Only a `placed` order moves: one that was refunded meanwhile
 * stays as it is. Neither reply has a compensation, so one that keeps failing is parked.
 */
export function applyReplies(tandem: Tandem<Prisma.TransactionClient>, settings: Settings): void {
  const retry = fixed({ retries: settings.RETRY_MAX, delayMs: settings.RETRY_DELAY_MS })
  const concurrency = Math.ceil(settings.DATABASE_POOL_SIZE / 3) // the rest of the pool is for the API
  tandem
    .subscription('orders', { concurrency })
    .on(PointsApplied, {
      retry,
      handleBatch: (messages, { tx }) => completeOrders(tx, repliesIn(messages)),
    })
    .on(PointsFailed, {
      retry,
      async handleBatch(messages, { tx, enqueue }) {
        const cancelled = await cancelOrders(tx, repliesIn(messages))
        await Promise.all(
          messages.map((message) => {
            const { reason } = message.data
            const orderId = message.data.orderId.toLowerCase() // as PostgreSQL spells a uuid
            const order = cancelled.get(orderId)
            cancelled.delete(orderId)
            return order && enqueue(OrderCancelled, { ...order, reason }, { causedBy: message })
          }),
        )
      },
    })
}

/** Points may answer other producers too, whose ids need not be UUIDs. */
function repliesIn<Data extends { orderId: string }>(messages: readonly { data: Data }[]): Data[] {
  return messages.map(({ data }) => data).filter(({ orderId }) => ORDER_ID.test(orderId))
}

async function completeOrders(tx: Prisma.TransactionClient, replies: DataOf<typeof PointsApplied>[]) {
  await tx.$executeRaw`
    UPDATE orders
    SET status = 'completed', points_earned = reply.points_earned, updated_at = greatest(now(), updated_at)
    FROM unnest(${replies.map(({ orderId }) => orderId)}::uuid[],
                ${replies.map(({ pointsEarned }) => pointsEarned)}::bigint[]) AS reply (order_id, points_earned)
    WHERE id = reply.order_id AND status::text = 'placed' -- as text, to keep the planner off the status index`
}

/** Gives the orders that really moved, by id. */
async function cancelOrders(tx: Prisma.TransactionClient, replies: DataOf<typeof PointsFailed>[]) {
  const rows = await tx.$queryRaw<Omit<DataOf<typeof OrderCancelled>, 'reason'>[]>`
    UPDATE orders
    SET status = 'cancelled', cancel_reason = reply.reason::cancel_reason, updated_at = greatest(now(), updated_at)
    FROM unnest(${replies.map(({ orderId }) => orderId)}::uuid[],
                ${replies.map(({ reason }) => reason)}::text[]) AS reply (order_id, reason)
    WHERE id = reply.order_id AND status::text = 'placed'
    RETURNING id::text AS "orderId", user_id AS "userId", currency, amount_due::float8 AS "amountDue"`
  return new Map(rows.map((row) => [row.orderId, row]))
}
