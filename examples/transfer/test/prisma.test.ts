import { PrismaPg } from '@prisma/adapter-pg'
import {
  applyMigrations,
  createPool,
  createTandem,
  fromPrisma,
  isDatabaseFault,
  migrate,
  sqlState,
} from '@tandem/outbox'
import { createTestKit } from '@tandem/outbox/testing'
import { expect, onTestFinished, test } from 'vitest'
import { createDatabase } from '../../../test/support/database.ts'
import { until } from '../../../test/support/until.ts'
import { TransferSent } from '../src/events.ts'
import { PrismaClient } from '../src/generated/client.ts'

const transfer = { id: 't', from: 'a', to: 'b', cents: 1 }

async function setUp() {
  const { url, drop } = await createDatabase()
  await migrate(url)
  await applyMigrations(url, new URL('../prisma/migrations', import.meta.url))
  const pool = createPool(url, { lockTimeoutMs: 60_000 })
  onTestFinished(() => pool.end().then(drop))
  const prisma = new PrismaClient({ adapter: new PrismaPg(pool) })
  const tandem = createTandem({ db: fromPrisma(prisma, pool), source: 'north' })
  return { pool, prisma, tandem, sent: () => createTestKit(tandem).enqueued(TransferSent) }
}

test("enqueue joins the application's own Prisma transaction, and refuses the client itself", async () => {
  const { prisma, tandem, sent } = await setUp()
  expect(() => tandem.enqueue(prisma, TransferSent, transfer)).toThrow('open transaction')
  const undone = prisma.$transaction(async (tx) => {
    await tandem.enqueue(tx, TransferSent, { ...transfer, cents: 2 })
    throw new Error('undo')
  })
  await expect(undone).rejects.toThrow('undo')
  await prisma.$transaction((tx) => tandem.enqueue(tx, TransferSent, transfer))
  expect(await sent()).toEqual([transfer])
})

test('a Prisma transaction that swallowed a SQL error rejects with that error', async () => {
  const { tandem, sent } = await setUp()
  const error = await tandem
    .transaction(async (tx, { enqueue }) => {
      await enqueue(TransferSent, transfer)
      await tx.account.create({ data: { id: 'a', cents: -1 } }).catch(() => {})
    })
    .catch((thrown) => thrown)
  expect(sqlState(error)).toBe('23514')
  expect(await sent()).toEqual([])
})

test('a nested write that outlasts its transaction leaves neither parent nor child', async () => {
  const { pool, prisma, tandem } = await setUp()
  // Without the foreign key, a child that got out after the rollback would stay.
  await pool.query('alter table transfers drop constraint transfers_from_account_fkey')
  const blocker = await pool.connect()
  await blocker.query('begin')
  await blocker.query('lock table accounts')
  let write
  const outcome = tandem
    .transaction(
      (tx) => {
        const transfers = { create: { id: 't', to: 'b', cents: 1 } }
        write = tx.account.create({ data: { id: 'a', cents: 1, transfers } }).catch(() => 'refused')
        return write.then(() => new Promise(() => {}))
      },
      { timeoutMs: 1000 },
    )
    .catch((thrown) => thrown)
  await until(
    async () =>
      (await pool.query(`select from pg_locks where not granted and relation = 'accounts'::regclass`))
        .rowCount,
  )
  expect(isDatabaseFault(await outcome)).toBe(true)
  await blocker.query('commit')
  blocker.release()

  expect(await write).toBe('refused')
  expect([await prisma.account.count(), await prisma.transfer.count()]).toEqual([0, 0])
})

test('a connection lost under Prisma is a database fault', async () => {
  const { tandem } = await setUp()
  const error = await tandem
    .transaction(async (tx) => {
      await tx.$executeRaw`select pg_terminate_backend(pg_backend_pid())`.catch(() => {})
      await tx.account.count()
    })
    .catch((thrown) => thrown)
  expect(isDatabaseFault(error)).toBe(true)
})
