// The points service on the peer, cut down to the path that the benchmark's orders take.
import pg from 'pg'
import { listen, type PeerInput } from '../peer/listen.ts'
import { createStore, fillInbox } from '../peer/store.ts'
import { readInput } from './input.ts'
import { newId, type placed } from './orders-api.ts'

const input = readInput<PeerInput>()
const enqueue = createStore('outbox', input)

listen('inbox', input, async ({ payload }, client) => {
  const { orderId, userId, amountDue } = payload as ReturnType<typeof placed>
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
  const data = { orderId, userId, pointsEarned, pointsRedeemed: 0 }
  await enqueue({ id: newId(), type: 'points.applied', partitionkey: userId, data }, client)
})
await fillInbox('points', input, new pg.Pool({ connectionString: input.databaseUrl, max: input.peer.pool }))
