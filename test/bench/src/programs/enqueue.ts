// Transactions that each write a ledger entry and one message, 8 at a time.
import { randomUUID } from 'node:crypto'
import { createPool, createTandem, defineEvent, fromPg } from '@tandem/outbox'
import { Type } from 'typebox'
import { APPLY_ONE } from '../ledger.ts'
import { PAD, TYPE } from '../messages.ts'
import { readInput } from './input.ts'

const AT_ONCE = 8

const { databaseUrl, count, keys, how } = readInput<{
  databaseUrl: string
  count: number
  keys: number
  how: 'plain' | 'enqueue' | 'own-id'
}>()
const pool = createPool(databaseUrl)
const tandem = createTandem({ db: fromPg(pool), source: 'bench' })
const Entry = defineEvent(
  TYPE,
  Type.Object({ key: Type.String(), seq: Type.Integer(), pad: Type.String() }),
  { key: ({ key }) => key },
)

const withTandem = (key: string, seq: number) =>
  tandem.transaction(async (tx, { enqueue }) => {
    await tx.query(APPLY_ONE, [key, seq])
    await enqueue(Entry, { key, seq, pad: PAD }, how === 'own-id' ? { id: randomUUID() } : undefined)
  })

async function withInsert(key: string, seq: number) {
  const tx = await pool.connect()
  await tx.query('begin')
  await tx.query(APPLY_ONE, [key, seq])
  await tx.query('insert into outbox (id, key, data) values ($1, $2, $3)', [
    randomUUID(),
    key,
    { key, seq, pad: PAD },
  ])
  await tx.query('commit')
  tx.release()
}

await Promise.all(
  Array.from({ length: AT_ONCE }, async (_, slot) => {
    for (let n = slot; n < count; n += AT_ONCE)
      await (how === 'plain' ? withInsert : withTandem)(`k${n % keys}`, Math.floor(n / keys) + 1)
  }),
)
