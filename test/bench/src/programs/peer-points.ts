// The points service on the peer.
import pg from 'pg'
import { listen, type PeerInput } from '../peer/listen.ts'
import { createStore, fillInbox } from '../peer/store.ts'
import { readInput } from './input.ts'
import { newId, type placed } from './orders-api.ts'
import { earnPoints } from './shop-statements.ts'

const input = readInput<PeerInput>()
const enqueue = createStore('outbox', input)

listen('inbox', input, async ({ payload }, client) => {
  const data = await earnPoints(client, payload as ReturnType<typeof placed>)
  await enqueue({ id: newId(), type: 'points.applied', partitionkey: data.userId, data }, client)
})
await fillInbox('points', input, new pg.Pool({ connectionString: input.databaseUrl, max: input.peer.pool }))
