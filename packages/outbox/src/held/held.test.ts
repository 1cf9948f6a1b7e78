import { expect, test } from 'vitest'
import { createFixture, Ping, range, until } from '../../test/fixture.ts'
import { createTestKit } from '../testing/index.ts'

async function setUp(checkBack = {}) {
  const f = await createFixture()
  const options = {
    afterMs: 60_000,
    maxChecks: 3,
    check: () => 'unknown',
    onDecision: ({ data }, { tx, decision, by }) =>
      tx.query('insert into effects (key, n) values ($1, $2)', [`${decision} by ${by}`, data.n]),
    ...checkBack,
  }
  const instance = () => {
    const tandem = f.tandem()
    tandem.checkBack(Ping, options)
    return tandem
  }
  const tandem = instance()
  return {
    ...f,
    tandem,
    instance,
    kit: createTestKit(tandem),
    prepare: (n) => tandem.transaction((_tx, { prepare }) => prepare(Ping, { key: 'a', n }, { id: `${n}` })),
    decide: async (decision, n) =>
      (await tandem.transaction((_tx, outbox) => outbox[decision](`${n}`))).outcome,
    held: () => f.rows('select status, checks from tandem.held order by position'),
    released: async () =>
      (await f.rows('select data from tandem.outbox order by position')).map((row) => row.data.n),
  }
}

test('a prepared message is invisible until committed, and the first decision wins', async () => {
  const t = await setUp()
  for (const n of [1, 2]) await t.prepare(n)
  const bypass = await t.tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { n: 1 }, { id: '1' }))
  await t.tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n: 3 }))
  expect([bypass.duplicate, (await t.prepare(1)).duplicate]).toEqual([true, true])
  expect(await t.released()).toEqual([3])

  const outcomes = []
  for (const step of [
    ['commit', 1],
    ['commit', 1],
    ['rollback', 1],
    ['rollback', 2],
    ['commit', 2],
    ['commit', 9],
  ]) {
    outcomes.push(await t.decide(...step))
  }
  expect(outcomes).toEqual(['decided', 'repeated', 'conflict', 'decided', 'conflict', 'not_found'])
  expect(await t.released()).toEqual([3, 1])
  expect(await t.rows('select key, n from effects order by id')).toEqual([
    { key: 'commit by caller', n: 1 },
    { key: 'rollback by caller', n: 2 },
  ])
})

test('the check-back decides or, when its checks run out, parks; a late decision is still accepted', async () => {
  const answers = [
    () => 'commit',
    () => 'rollback',
    () => 'unknown',
    () => Promise.reject('down'),
    () => new Promise(() => {}),
  ]
  const t = await setUp({ check: ({ data }) => answers[data.n](), timeoutMs: 30 })
  for (const n of range(5)) await t.prepare(n)
  for (const _ of range(4)) await t.kit.checkNow()

  const parked = { status: 'parked', checks: 3 }
  expect(await t.held()).toEqual([
    { status: 'committed', checks: 1 },
    { status: 'rolled_back', checks: 1 },
    parked,
    parked,
    parked,
  ])
  expect(await t.effects('rollback by check')).toEqual([1])
  expect(await t.decide('commit', 3)).toBe('decided')
  expect(await t.released()).toEqual([0, 3])
})

test('a hook that throws undoes the decision, even when the caller catches it', async () => {
  const t = await setUp({ onDecision: () => Promise.reject(new Error('bug')) })
  await t.prepare(1)
  await expect(t.tandem.transaction((_tx, { commit }) => commit('1').catch(() => {}))).rejects.toThrow('bug')
  expect(await t.held()).toEqual([{ status: 'prepared', checks: 0 }])
})

test('a decision that is not awaited still commits with its hook', async () => {
  const t = await setUp()
  await t.prepare(1)
  await t.tandem.transaction(async (_tx, { commit }) => void commit('1'))
  expect(await t.effects('commit by caller')).toEqual([1])
})

test('a locked key with more due messages than a batch holds delays no other key', async () => {
  const t = await setUp()
  await t.tandem.transaction((_tx, { enqueue }) =>
    Promise.all(['a', 'a', 'b'].map((key, n) => enqueue(Ping, { key, n }, { deliverAt: new Date(n) }))),
  )
  await t.tandem.transaction(async (tx, { enqueue }) => {
    await enqueue(Ping, { key: 'a', n: 9 })
    await tx.query('select') // By now the key is locked.
    await t.tandem.outside(async () => {
      const [first] = await t.rows('select * from tandem.release_scheduled(2)')
      await t.rows('select tandem.release_scheduled(2, $1)', first.busy_keys)
    })
    expect(await t.released()).toEqual([2])
  })
})

test("an operator's request goes through the owner's hook", async () => {
  const t = await setUp()
  await t.prepare(1)
  await t.rows(`update tandem.held set status = 'parked', requested = 'commit'`)
  await t.kit.checkNow()
  expect(await t.effects('commit by operator')).toEqual([1])
  expect(await t.released()).toEqual([1])
})

test('instances share the checks, and ask with no transaction open', async () => {
  const asked = []
  const answer = {}
  answer.promise = new Promise((resolve) => Object.assign(answer, { resolve }))
  const t = await setUp({ afterMs: 0, check: ({ data }) => asked.push(data.n) && answer.promise })
  for (const n of range(50)) await t.prepare(n)
  await Promise.all([t.instance().start(), t.instance().start()])
  await until(() => asked.length >= 50)
  expect(
    await t.count(`pg_stat_activity where datname = current_database() and state = 'idle in transaction'`),
  ).toBe(0)
  answer.resolve('commit')

  await until(async () => (await t.released()).length === 50)
  expect(asked.toSorted((a, b) => a - b)).toEqual(range(50))
})

test('a scheduled message is released at its time, can be cancelled until then, and waits only for its own key', async () => {
  const t = await setUp()
  const deliverAt = new Date(Date.now() + 3_600_000)
  await t.tandem.transaction((_tx, { enqueue }) =>
    Promise.all(
      ['a', 'b', 'b', 'b', 'b'].map((key, n) => enqueue(Ping, { key, n }, { id: `${n}`, deliverAt })),
    ),
  )
  expect(await t.rows('select distinct deliver_at from tandem.held')).toEqual([{ deliver_at: deliverAt }])
  expect(await t.decide('rollback', 1)).toBe('decided')
  const open = await t.pool.connect()
  await open.query('begin')
  await t.tandem.enqueue(open, Ping, { key: 'a', n: 9 })
  await t.rows(`update tandem.held set deliver_at = now() where message_id <> '4'`)
  await t.relay()

  await until(async () => (await t.released()).length > 0)
  expect(await t.released()).toEqual([2, 3])
  await open.query('commit')
  open.release()
  await until(async () => (await t.released()).includes(0))
  expect(await t.decide('rollback', 2)).toBe('conflict')
  expect((await t.held()).map((row) => row.status)).toEqual([
    'committed',
    'rolled_back',
    'committed',
    'committed',
    'scheduled',
  ])
  expect(await t.count('effects')).toBe(0)
})
