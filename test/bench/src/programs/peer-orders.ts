// The orders service on the peer. It uses pg, which the peer is made for and which costs less than Prisma.
import pg from 'pg'
import { executeTransaction } from 'pg-transactional-outbox'
import { listen, type PeerInput } from '../peer/listen.ts'
import { createStore, fillInbox } from '../peer/store.ts'
import { readInput } from './input.ts'
import { placed, serveOrders } from './orders-api.ts'

const input = readInput<PeerInput & { port: number }>()
const openPool = () => new pg.Pool({ connectionString: input.databaseUrl, max: input.peer.pool })
const pool = openPool()
const enqueue = createStore('outbox', input)

listen('inbox', input, async ({ payload }, client) => {
  const { orderId, pointsEarned } = payload as { orderId: string; pointsEarned: number }
  await client.query(
    `update orders set status = 'completed', points_earned = $2, updated_at = now() where id = $1 and status::text = 'placed'`,
    [orderId, pointsEarned],
  )
})
await fillInbox('orders', input, openPool())

await serveOrders(input.port, async (draft) =>
  executeTransaction(await pool.connect(), async (client) => {
    const { id, idempotencyKey, userId, items, total, createdAt } = draft
    await client.query(
      `insert into orders (id, idempotency_key, user_id, items, currency, total, redeem_points, amount_due,
                           payment, status, paid_at, created_at, updated_at)
       values ($1, $2, $3, $4, 'USD', $5, 0, $5, 'paid', 'placed', $6, $6, $6)`,
      [id, idempotencyKey, userId, JSON.stringify(items), total, createdAt],
    )
    await enqueue({ id, type: 'order.placed', partitionkey: userId, data: placed(draft) }, client)
  }),
)
