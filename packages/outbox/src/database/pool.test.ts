import pg from 'pg'
import { expect, onTestFinished, test } from 'vitest'
import { startProxy } from '../../../../test/support/proxy.ts'
import { createFixture, latch, Ping, range, recordEffect, until } from '../../test/fixture.ts'
import { createPool, fromPg } from '../index.ts'
import { OwnPool, prepared } from './own-pool.ts'

const INSERT = `insert into effects (key, n) values ('a', 1)`

test.each(['COMMIT', ' end;'])(
  "in the application's own transaction, %s throws the error that was swallowed",
  async (commit) => {
    const f = await createFixture({ max: 1 })
    const client = await f.pool.connect()
    const outcomes = []
    for (const end of [commit, 'rollback']) {
      await client.query(`begin; ${INSERT}`)
      await client.query('select 1 / 0').catch(() => {})
      outcomes.push(await client.query(end).catch((error) => error))
    }
    client.release()

    expect(outcomes).toMatchObject([{ code: '22012' }, { command: 'ROLLBACK' }])
    expect(await f.effects('a')).toEqual([])
  },
)

test("a statement that waits behind a ROLLBACK, as the rest of Prisma's nested write does, is never sent", async () => {
  const f = await createFixture({ max: 1 })
  const client = await f.pool.connect()
  await client.query('begin')
  const [rollback, late] = await Promise.allSettled([client.query('rollback'), client.query(INSERT)])
  client.release()

  expect([rollback.status, late.reason?.code]).toEqual(['fulfilled', 'transaction_ended'])
  expect(await f.effects('a')).toEqual([])
})

test('a connection given back in mid-transaction is not lent again', async () => {
  const f = await createFixture({ max: 1 })
  const client = await f.pool.connect()
  await client.query(`begin; ${INSERT}`)
  client.release()

  expect(await f.effects('a')).toEqual([])
})

test("once a connection of Tandem's own has gone silent, the application's are replaced without being tried", async () => {
  const f = await createFixture()
  const proxy = await startProxy(f.url)
  const pool = createPool(proxy.url, { statementTimeoutMs: 500 })
  const own = new OwnPool(pool)
  onTestFinished(() => proxy.close().then(() => Promise.all([pool.end(), own.end()])))
  await Promise.all([pool.query('select'), own.query('select')])

  proxy.blackhole()
  await expect(own.query('select')).rejects.toThrow('did not answer')
  expect((await pool.query('select 1 as one')).rows).toEqual([{ one: 1 }])
})

test("leases are renewed while handlers hold all of the application's connections, or wait for one", async () => {
  const f = await createFixture()
  await f.relay()
  await f.receive(range(6).map((n) => ({ key: `k${n}`, n })))
  const pool = f.plainPool({ max: 2 })
  const tandem = f.tandem({ db: fromPg(pool), leaseMs: 1000 })
  const mayFinish = latch()
  let runs = 0
  tandem.subscription('main', { concurrency: 4 }).on(Ping, {
    async handle(message, context) {
      runs++
      await mayFinish
      await recordEffect(message, context)
    },
  })
  await tandem.start()

  await until(() => runs === 2)
  const [{ first }] = await f.rows('select max(claimed_until)::text as first from tandem.inbox')
  await until(
    async () => (await f.count(`tandem.inbox where claimed_until > '${first}'::timestamptz + '1 s'`)) === 4,
  )
  mayFinish.open()
  await until(async () => (await f.count(`tandem.inbox where status = 'done' and deaths = 0`)) === 6)
  expect(runs).toBe(6)
})

test("stopping under load, with a handler that hangs, leaves no connection of Tandem's own", async () => {
  const f = await createFixture()
  const pool = new pg.Pool({ connectionString: f.url, application_name: 'stopped' })
  const relay = await f.relay({}, { pool })
  const tandem = f.tandem({ db: fromPg(pool) })
  tandem.subscription('main').on(Ping, {
    handle: ({ data }, { tx }) => tx.query('select pg_sleep($1)', [data.n === 0 ? 60 : 0]),
  })
  await tandem.start()
  await tandem.transaction((_tx, { enqueue }) => Promise.all(range(500).map((n) => enqueue(Ping, { n }))))
  await until(() => f.count(`tandem.inbox where status = 'done'`))
  await Promise.all([tandem.stop(), relay.stop()])
  await pool.end()

  const left = `pg_stat_activity where datname = current_database() and application_name = 'stopped'`
  await until(async () => (await f.count(left)) === 0, { timeoutMs: 10_000 })
  expect(await f.count('tandem.inbox where claimed_until is not null')).toBe(0)
})

test('a prepared statement goes on working after a newer release has added a column to its function', async () => {
  const f = await createFixture()
  const own = f.endAfterwards(new OwnPool(f.pool))
  const statement = prepared('select * from answer()')
  await f.rows(`create function answer() returns table (a integer) language plpgsql as 'begin end'`)
  await own.query(statement)
  await f.pool.query(`drop function answer;
    create function answer() returns table (a integer, b integer) language sql as 'select 1, 2'`)

  expect((await own.query(statement)).rows).toEqual([{ a: 1, b: 2 }])
})
