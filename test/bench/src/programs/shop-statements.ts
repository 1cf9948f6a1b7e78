// The two services cut down to the path that the benchmark's orders take, through pg. Both libraries run these.
import type { DatabaseClient } from 'pg-transactional-outbox'
import type { Draft } from './orders-api.ts'

export function insertOrder(client: DatabaseClient, draft: Draft) {
  const { id, idempotencyKey, userId, items, total, createdAt } = draft
  return client.query(
    `insert into orders (id, idempotency_key, user_id, items, currency, total, redeem_points, amount_due,
                         payment, status, paid_at, created_at, updated_at)
     values ($1, $2, $3, $4, 'USD', $5, 0, $5, 'paid', 'placed', $6, $6, $6)`,
    [id, idempotencyKey, userId, JSON.stringify(items), total, createdAt],
  )
}

/** Returns the data of the reply. */
export async function earnPoints(
  client: DatabaseClient,
  { orderId, userId, amountDue }: { orderId: string; userId: string; amountDue: number },
) {
  const pointsEarned = Math.floor(amountDue / 100)
  await client.query(
    `with account as (
       insert into users (id, balance, lifetime_points) values ($1, $3, $3)
       on conflict (id) do update set balance = users.balance + $3, lifetime_points = users.lifetime_points + $3
       where users.status = 'active' returning balance)
     insert into ledger (user_id, order_id, kind, points, earned, balance_after)
     select $1, $2, 'order', $3, $3, balance from account`,
    [userId, orderId, pointsEarned],
  )
  return { orderId, userId, pointsEarned, pointsRedeemed: 0 }
}

export function completeOrder(client: DatabaseClient, reply: { orderId: string; pointsEarned: number }) {
  return client.query(
    `update orders set status = 'completed', points_earned = $2, updated_at = now() where id = $1 and status::text = 'placed'`,
    [reply.orderId, reply.pointsEarned],
  )
}
