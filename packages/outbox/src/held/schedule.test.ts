import { expect, test } from 'vitest'
import { createFixture, latch, Ping, Pong, range, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import { pgSql } from '../database/sql.ts'
import { createTestKit } from '../testing/index.ts'
import { releaseScheduled } from './transitions.ts'

const HOUR = 3_600_000
const timer = (replaceKey, more = {}) => ({ delayMs: HOUR, replaceKey, ...more })

async function setUp(poolOptions) {
  const f = await createFixture(poolOptions)
  const tandem = f.tandem()
  const kit = createTestKit(tandem)
  return {
    ...f,
    tandem,
    kit,
    send: (n, options, event = Ping) => tandem.transaction(() => tandem.enqueue(event, { n }, options)),
    cancel: async (replaceKey) => (await tandem.transaction(() => tandem.cancel(Ping, replaceKey))).outcome,
    scheduled: async (event = Ping) => (await kit.scheduled(event)).map(({ n }) => n),
  }
}

test('a message replaces the scheduled one of its type and replace key, until that has gone out', async () => {
  const t = await setUp()
  await t.send(1, timer('a'))
  await t.send(2, timer('b'))
  await t.send(3, timer('a'), Pong)
  await t.send(4, timer('a', { delayMs: 2 * HOUR }))
  expect([await t.scheduled(), await t.scheduled(Pong)]).toEqual([[2, 4], [3]])

  await t.kit.skipAhead(HOUR)
  expect([await t.cancel('b'), await t.cancel('a'), await t.cancel('a')]).toEqual([
    'not_found',
    'decided',
    'not_found',
  ])
  await t.send(5, timer('b'))
  await t.kit.skipAhead(2 * HOUR)
  expect(await t.kit.enqueued(Ping)).toEqual([{ n: 2 }, { n: 5 }])
  expect(await t.count('tandem.held')).toBe(5)
})

test('replacing and cancelling happen in call order, and roll back with their transaction', async () => {
  const t = await setUp()
  await t.tandem.transaction(async (_tx, { enqueue, cancel }) => {
    for (const n of [1, 2]) void enqueue(Ping, { n }, timer('z'))
    void enqueue(Ping, { n: 3 }, timer('b'))
    for (const replaceKey of ['b', 'a']) void cancel(Ping, replaceKey)
    void enqueue(Ping, { n: 4 }, timer('a'))
  })
  const own = await t.pool.connect()
  await own.query('begin')
  await t.tandem.enqueue(own, Ping, { n: 5 }, timer('z'))
  expect(await t.tandem.cancel(own, Ping, 'a')).toEqual({ outcome: 'decided' })
  await own.query('rollback').finally(() => own.release())

  expect(await t.scheduled()).toEqual([2, 4])
})

test('twenty concurrent replacements of two keys, in either order, leave one message for each', async () => {
  const t = await setUp({ max: 20 })
  const replace =
    (n) =>
    (_tx, { enqueue }) =>
      Promise.all((n % 2 ? ['a', 'b'] : ['b', 'a']).map((name) => enqueue(Ping, { n }, timer(name))))
  await Promise.all(range(20).map((n) => t.tandem.transaction(replace(n), { lockTimeoutMs: 15_000 })))

  const [last, ...others] = await t.scheduled()
  expect(others).toEqual([last])
})

test('a handler without a transaction cancels with its outcome', async () => {
  const t = await setUp()
  await t.send(1, timer('a'))
  t.tandem.subscription('main').on(Pong, {
    transaction: false,
    async handle({ data }) {
      await t.tandem.cancel(Ping, 'a')
      if (data.n === 0) throw new Error('down')
    },
  })
  await t.kit.deliver('main', Pong, { n: 0 })
  expect(await t.scheduled()).toEqual([1])
  await t.kit.deliver('main', Pong, { n: 1 })
  expect(await t.scheduled()).toEqual([])
})

test('an id that is used again is a retry, and is refused if it would move a message or bring one back', async () => {
  const t = await setUp()
  const refused = { code: 'id_conflict', message: expect.stringContaining('replaceKey') }
  await t.send(1, timer('a', { id: 'first' }))
  expect((await t.send(1, timer('a', { id: 'first' }))).duplicate).toBe(true)
  for (const time of [{ delayMs: 1 }, { deliverAt: new Date() }, {}])
    await expect(t.send(1, { id: 'first', ...time })).rejects.toMatchObject(refused)

  await t.send(2, timer('a', { id: 'second' }))
  expect((await t.send(1, timer('a', { id: 'first' }))).duplicate).toBe(true)
  expect(await t.scheduled()).toEqual([2])
  await t.cancel('a')
  await expect(t.send(2, timer('a', { id: 'second' }))).rejects.toMatchObject(refused)
})

test('a time or a replace key that makes no sense is refused, in SQL too', async () => {
  const t = await setUp()
  for (const [options, problem] of [
    [{ delayMs: -1 }, 'delayMs must be'],
    [{ delayMs: '5' }, 'delayMs must be'],
    [{ delayMs: 5, deliverAt: new Date() }, 'not both'],
    [{ replaceKey: 'a' }, 'needs deliverAt or delayMs'],
    [timer(7), 'replaceKey must be a string'],
  ])
    await expect(t.send(1, options)).rejects.toThrow(problem)
  await expect(t.cancel(undefined)).rejects.toThrow('replaceKey must be a string')
  expect(() => t.tandem.cancel(Ping, 'a')).toThrow('cancel needs an open transaction')
  for (const rest of [`replace_key => 'a'`, `delay_ms => 'NaN'`, `'infinity'`, `now(), replace_key => ''`])
    await expect(t.rows(`select tandem.schedule('ping', null, '{}', ${rest})`)).rejects.toMatchObject({
      code: '22023',
    })
})

test('SQL replaces and cancels what the library scheduled', async () => {
  const t = await setUp()
  for (const name of ['a', 'b']) await t.send(1, timer(name))
  await t.rows(`select tandem.schedule('ping', null, '{"n": 2}', delay_ms => 1000, replace_key => 'a')`)
  expect(await t.rows(`select tandem.cancel('ping', 'b') as b, tandem.cancel('ping', 'c') as c`)).toEqual([
    { b: 'decided', c: 'not_found' },
  ])
  expect(await t.scheduled()).toEqual([2])
})

test('serializable transactions that share no key all commit, though each sends, schedules, replaces and cancels', async () => {
  const t = await setUp()
  for (const n of range(4)) await t.send(n, timer(`old ${n}`))
  await t.send(0) // The first row that a table ever gets has its sequence checked, which reads the table.
  const all = latch()
  let written = 0
  const work =
    (n) =>
    async (_tx, { enqueue, cancel }) => {
      try {
        await enqueue(Ping, { key: `${n}`, n }, { id: `now ${n}` })
        await enqueue(Ping, { n }, { id: `later ${n}`, delayMs: HOUR })
        await enqueue(Ping, { n }, timer(`old ${n}`))
        await cancel(Ping, `none ${n}`)
      } finally {
        if (++written === 4) all.open()
      }
      await all
    }
  const serializable = (run) => t.tandem.transaction(run, { isolationLevel: 'serializable' })
  await Promise.all(range(4).map((n) => serializable(work(n))))
  expect([await t.count('tandem.outbox'), (await t.scheduled()).length]).toEqual([5, 8])

  const again = (id, options) =>
    serializable((_tx, { enqueue }) => enqueue(Ping, { n: 0 }, { id, ...options }))
  expect((await again('now 0', timer('old 0'))).duplicate).toBe(true)
  expect((await again('later 0', timer('old 0'))).duplicate).toBe(true)
  await expect(again('later 0')).rejects.toMatchObject({ code: 'id_conflict' })
})

test('large messages that come due together go out a few at a time and in order, also by an operator', async () => {
  const t = await setUp()
  const filler = 'x'.repeat(900_000)
  await t.tandem.transaction((_tx, { enqueue }) =>
    Promise.all(range(12).map((n) => enqueue(Ping, { n, filler }, { delayMs: 0 }))),
  )
  const { released, more } = await releaseScheduled(pgSql(t.pool), [])
  expect([released >= 1 && released <= 5, more]).toEqual([true, true])

  await createAdmin({ name: 'db', pool: t.pool }).act(
    'held',
    'commit',
    { status: 'scheduled' },
    { actor: 'ops' },
  )
  expect(await t.count('(select from tandem.outbox group by xmin::text having count(*) > 5) large')).toBe(0)
  expect((await t.kit.enqueued(Ping)).map(({ n }) => n)).toEqual(range(12))
})

test('while a transaction holds 600 keys, the release gets past them, and lets go of the keys that it took', async () => {
  const t = await setUp()
  const held = range(600).map((n) => `held ${n}`)
  await t.tandem.transaction((_tx, { enqueue }) =>
    Promise.all(['a', ...held, 'z'].map((key) => enqueue(Ping, { key, n: 0 }, { delayMs: 0 }))),
  )
  const open = await t.pool.connect()
  await open.query('begin')
  await open.query(`select tandem.enqueue('pong', key, '{}') from unnest($1::text[]) key`, [held])
  try {
    const first = await releaseScheduled(pgSql(t.pool), [])
    // Each takes a millisecond to find locked, so a batch that keeps to its time meets no more than these.
    expect(first.busyKeys.length).toBeLessThanOrEqual(101)
    await t.relay()
    await until(async () => (await t.count(`tandem.outbox where key in ('a', 'z')`)) === 2)
  } finally {
    await open.query('rollback').finally(() => open.release())
  }
  await until(async () => (await t.count('tandem.outbox')) === 602)
})
