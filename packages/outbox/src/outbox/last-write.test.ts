import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { createFixture, latch, Ping, until } from '../../test/fixture.ts'
import { fromPg, sqlState } from '../index.ts'

async function holdKey(f, key) {
  const holder = await f.pool.connect()
  await holder.query('begin')
  await holder.query(`select tandem.enqueue('ping', $1, '{"n": 0}')`, [key])
  return () => holder.query('commit').finally(() => holder.release())
}

const sent = async (f) =>
  (await f.rows('select data from tandem.outbox order by position')).map(({ data }) => data.n)

test('a last enqueue shares the round trip of the COMMIT, and its payload is in no statement', async () => {
  const f = await createFixture()
  const pool = f.plainPool({ max: 1 })
  const tandem = f.tandem({ db: fromPg(pool) })
  const statements = []
  pool.on('connect', (client) => {
    const query = client.query.bind(client)
    client.query = (given, ...rest) => {
      statements.push(given.text ?? given)
      return query(given, ...rest)
    }
  })
  await tandem.transaction(async (tx, { enqueue }) => {
    await tx.query('select 1')
    await enqueue(Ping, { key: 'secret', n: 1 })
  })

  const after = statements.slice(statements.indexOf('select 1') + 1)
  expect(after.filter((text) => /append|commit/.test(text))).toEqual([
    'select tandem.append_last($1, $2, $3)',
  ])
  expect(await sent(f)).toEqual([1])
})

test('the next statement finds the message, and a savepoint that began after it leaves it', async () => {
  const f = await createFixture()
  const seen = await f.tandem().transaction(async (tx, { enqueue }) => {
    await enqueue(Ping, { key: 'a', n: 1 })
    await tx.query('savepoint s')
    await enqueue(Ping, { key: 'a', n: 2 })
    await tx.query('rollback to savepoint s')
    await enqueue(Ping, { key: 'a', n: 3 })
    return (await tx.query('select from tandem.outbox')).rowCount
  })

  expect(seen).toBe(2)
  expect(await sent(f)).toEqual([1, 3])
})

test('work that waits after its enqueue holds the key meanwhile', async () => {
  const f = await createFixture()
  await f.tandem().transaction(async (_tx, { enqueue }) => {
    await enqueue(Ping, { key: 'a', n: 1 })
    await until(() =>
      f.count(`pg_locks where relation = 'tandem.key_locks'::regclass and mode = 'RowExclusiveLock'`),
    )
  })

  expect(await sent(f)).toEqual([1])
})

test('inside a savepoint, it is the enqueue that fails, so the rest can go on', async () => {
  const f = await createFixture({ lockTimeoutMs: 50 })
  const release = await holdKey(f, 'held')
  const tandem = f.tandem()
  const refusal = await tandem.transaction(async (tx, { enqueue }) => {
    await tx.query('savepoint s')
    const error = await enqueue(Ping, { key: 'held', n: 1 }).catch((thrown) => thrown)
    await tx.query('rollback to savepoint s')
    await enqueue(Ping, { key: 'free', n: 2 })
    return error
  })
  await release()

  expect(sqlState(refusal)).toBe('55P03')
  expect(await sent(f)).toEqual([0, 2])
})

test.for([
  ['last', () => {}],
  ['not last', (tx) => tx.query('select 1').catch(() => {})],
])('a key that stays locked fails the whole transaction, when the enqueue is %s', async ([, then]) => {
  const f = await createFixture({ lockTimeoutMs: 50 })
  const release = await holdKey(f, 'held')
  const error = await f
    .tandem()
    .transaction(async (tx, { enqueue }) => {
      await tx.query('insert into effects (n) values (1)')
      await enqueue(Ping, { key: 'held', n: 1 })
      await then(tx)
    })
    .catch((thrown) => thrown)
  await release()

  expect(sqlState(error)).toBe('55P03')
  expect(await f.count('effects')).toBe(0)
})

test("with no lock timeout, the transaction's own time ends the wait, and nothing commits later", async () => {
  const f = await createFixture()
  const release = await holdKey(f, 'held')
  const error = await f
    .tandem({ db: fromPg(f.plainPool({ max: 2 })) })
    .transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'held', n: 1 }), { timeoutMs: 200 })
    .catch((thrown) => thrown)
  await release()
  await f.tandem().transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'held', n: 2 }))

  expect(error.code).toBe('transaction_timeout')
  expect(await sent(f)).toEqual([0, 2])
})

const waiters = (f) =>
  f.count(`pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`)

test('enqueues that are awaited in turn lock their keys in that order', async () => {
  const f = await createFixture({ lockTimeoutMs: 10_000 })
  const tandem = f.tandem()
  const [locked, goOn] = [latch(), latch()]
  const first = tandem.transaction(async (tx, { enqueue }) => {
    await enqueue(Ping, { key: '9', n: 1 })
    await tx.query('select 1')
    locked.open()
    await goOn
    await enqueue(Ping, { key: '10', n: 2 })
  })
  await locked
  const second = tandem.transaction(async (_tx, { enqueue }) => {
    await enqueue(Ping, { key: '9', n: 3 })
    await enqueue(Ping, { key: '10', n: 4 })
  })
  await until(() => waiters(f))
  goOn.open()
  await Promise.all([first, second])

  expect(await sent(f)).toEqual([1, 2, 3, 4])
})

test("when pg's query_timeout ends the wait, nothing commits later", async () => {
  const f = await createFixture()
  const release = await holdKey(f, 'held')
  const error = await f
    .tandem({ db: fromPg(f.plainPool({ max: 2, query_timeout: 500 })) })
    .transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'held', n: 1 }))
    .catch((thrown) => thrown)
  await release()
  await until(async () => (await waiters(f)) === 0)
  await f.tandem().transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'held', n: 2 }))

  expect(error.message).toMatch('Query read timeout')
  expect(await sent(f)).toEqual([0, 2])
})

test("a key that changes hands does not stretch the transaction's time", async () => {
  const f = await createFixture({ lockTimeoutMs: 10_000 })
  await f.rows(`insert into tandem.key_locks (key) values ('held')`)
  const release = await holdKey(f, 'held')
  const next = holdKey(f, 'held')
  await until(() => waiters(f))
  const outcome = f
    .tandem()
    .transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'held', n: 1 }), { timeoutMs: 1000 })
    .catch((thrown) => thrown)
  await sleep(700)
  await release()
  await sleep(700)
  await (await next)()

  expect(await outcome).toMatchObject({ code: 'transaction_timeout' })
  expect(await sent(f)).toEqual([0, 0])
})
