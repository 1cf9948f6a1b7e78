// The orders service on the peer. It uses pg, which the peer is made for and which costs less than Prisma.
import pg from 'pg'
import { executeTransaction } from 'pg-transactional-outbox'
import { listen, type PeerInput } from '../peer/listen.ts'
import { createStore, fillInbox } from '../peer/store.ts'
import { readInput } from './input.ts'
import { placed, serveOrders } from './orders-api.ts'
import { completeOrder, insertOrder } from './shop-statements.ts'

const input = readInput<PeerInput & { port: number }>()
const openPool = () => new pg.Pool({ connectionString: input.databaseUrl, max: input.peer.pool })
const pool = openPool()
const enqueue = createStore('outbox', input)

listen('inbox', input, async ({ payload }, client) => {
  await completeOrder(client, payload as { orderId: string; pointsEarned: number })
})
await fillInbox('orders', input, openPool())

await serveOrders(input.port, async (draft) =>
  executeTransaction(await pool.connect(), async (client) => {
    await insertOrder(client, draft)
    await enqueue(
      { id: draft.id, type: 'order.placed', partitionkey: draft.userId, data: placed(draft) },
      client,
    )
  }),
)
