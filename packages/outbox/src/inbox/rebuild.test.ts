import { Registry } from 'prom-client'
import { expect, inject, test } from 'vitest'
import { createFixture, latch, Ping, Pong, range, recordEffect, until } from '../../test/fixture.ts'
import { createAdmin, erase, findProblems, Report, reconcileMessages } from '../admin/index.ts'
import { fromPg, Rejection } from '../index.ts'
import { measureBacklog } from '../prometheus/index.ts'
import { addSaga } from '../saga/index.ts'
import { createTestKit } from '../testing/index.ts'

const by = { actor: 'ann' }
const reset = ({ tx }) => tx.query('delete from effects')
const pings = (key, ...numbers) => numbers.map((n) => ({ key, n }))

/** Writes its row, and answers. */
async function answer(message, context) {
  await recordEffect(message, context)
  await context.enqueue(Pong, message.data, { causedBy: message })
}

async function setUp() {
  const f = await createFixture()
  const admin = createAdmin({ name: 'db', pool: f.pool })
  function define(handler, options = { reset }, ofTandem = {}) {
    const tandem = f.tandem(ofTandem)
    tandem.subscription('main', options).on(Ping, handler)
    return tandem
  }
  const progress = async () => (await admin.readModels())[0].rebuild
  return {
    ...f,
    admin,
    define,
    progress,
    kit: (...definition) => createTestKit(define(...definition)),
    async start(...definition) {
      const tandem = define(...definition)
      await tandem.start()
      return tandem
    },
    applied: (count) => until(async () => (await f.count(`tandem.inbox where status = 'done'`)) === count),
    finished: () => until(async () => (await progress()).state === 'finished'),
    answered: async () =>
      (await f.rows('select data from tandem.outbox order by position')).map(({ data }) => data.n),
  }
}

test("a rebuild runs each key's applied messages again before its newer ones, and only those send", async () => {
  const t = await setUp()
  await t.receive([...pings('a', 1, 2, 3), ...pings('b', 4), ...pings(undefined, 5)])
  const buggy = await t.start(({ data, ...message }, context) =>
    answer({ ...message, data: { ...data, n: -data.n } }, context),
  )
  await t.applied(5)
  await buggy.stop()
  await t.receive(pings('a', 6))
  expect(await t.admin.rebuild('main', { ...by, dryRun: true })).toEqual({ dryRun: true, messages: 5 })
  expect(await t.progress()).toBeNull()
  await t.admin.rebuild('main', { ...by, note: 'Wrong sign' })
  await t.receive(pings('a', 7))
  await t.rows('delete from tandem.outbox')

  const repeats = []
  await t.start({
    async handleBatch(messages, context) {
      for (const message of messages) await answer(message, context)
      if (context.rebuilding) repeats.push(...messages.map(({ data }) => data.n))
    },
  })
  await t.finished()
  await t.applied(7)
  expect(await t.effects('a')).toEqual([1, 2, 3, 6, 7])
  expect(await t.count('effects where n > 0')).toBe(await t.count('effects'))
  expect(repeats.sort()).toEqual([1, 2, 3, 4, 5])
  expect(await t.answered()).toEqual([6, 7])
  expect(await t.progress()).toMatchObject({ messages: 5, done: 5, error: null })
  expect((await t.admin.history()).items).toMatchObject([
    { action: 'inbox.rebuild', subscription: 'main', note: 'Wrong sign' },
  ])
})

test.each([
  ['read committed', false],
  ['repeatable read', false],
  ['read committed', true],
])('a run under %s that a rebuild overtakes leaves no trace (it fails: %s)', async (isolation, fails) => {
  const t = await setUp()
  const pool = t.plainPool({ options: `-c default_transaction_isolation=${isolation.replace(' ', '\\ ')}` })
  const [begun, mayEnd] = [latch(), latch()]
  let runs = 0
  async function handle(message, context) {
    await answer(message, context)
    if (message.data.n !== 2 || ++runs > 1) return
    begun.open()
    await mayEnd
    if (fails) throw new Rejection('its rows have gone')
  }
  await t.receive(pings('a', 1, 2))
  await t.start({ handle, compensate() {} }, { reset }, { db: fromPg(pool) })
  await begun
  await t.admin.rebuild('main', by)
  await until(async () => (await t.progress()).state === 'running')
  mayEnd.open()

  await t.applied(2)
  expect(await t.effects('a')).toEqual([1, 2])
  expect(await t.answered()).toEqual([1, 2])
  expect(await t.count('tandem.inbox_failures')).toBe(0)
})

test('nothing that a rebuild enqueues, schedules, decides or cancels takes effect, whichever way it goes', async () => {
  const t = await setUp()
  const tandem = t.tandem()
  const seen = []
  const later = (replaceKey) => ({ delayMs: 60_000, replaceKey })
  async function send({ tx, sql }) {
    await tandem.enqueue(Pong, { n: 1 })
    await tandem.enqueue(tx, Pong, { n: 2 }, later('replaced'))
    await tandem.transaction((_tx, { enqueue }) => enqueue(Pong, { n: 3 }))
    await tandem.cancel(Pong, 'live')
    await sql(`select tandem.enqueue('pong', null, '{}'), tandem.schedule('pong', null, '{}', delay_ms => 60000),
                      tandem.cancel('pong', 'live')`)
  }
  tandem
    .subscription('main', { reset: send })
    .on(Ping, async (_message, context) => {
      await send(context)
      await context.commit('live')
    })
    .on(Pong, {
      transaction: false,
      async handle(_message, { enqueue, rebuilding }) {
        seen.push(rebuilding)
        await enqueue(Pong, { n: 4 })
      },
    })
  const kit = createTestKit(tandem)
  await kit.deliver('main', Ping, { n: 1 })
  await kit.deliver('main', Pong, { n: 2 })
  await tandem.transaction(() => tandem.enqueue(Pong, { n: 5 }, { id: 'live', ...later('live') }))
  const sent = async () => [await t.rows('table tandem.outbox'), await t.rows('table tandem.held')]
  const before = await sent()
  expect(before.map(({ length }) => length)).toEqual([4, 3])

  expect(await kit.rebuild('main')).toMatchObject({ state: 'finished', messages: 2 })
  expect(await sent()).toEqual(before)
  expect(seen).toEqual([false, true])
})

test('through several rebuilds, a message sends once: when it is first applied', async () => {
  const t = await setUp()
  const refused = new Set([2, 4, 5])
  const handle = (message, context) =>
    refused.has(message.data.n) ? Promise.reject(new Rejection('no')) : answer(message, context)
  const kit = t.kit(handle)
  const deliver = (key, n) => kit.deliver('main', Ping, { key, n }, { id: `${n}` })
  const act = async (action, n) => {
    await t.admin.act('inbox', action, { ids: [`${n}`] }, by)
    await kit.retryNow('main', `${n}`)
  }
  await deliver('a', 1)
  await deliver('a', 2)
  await act('discard', 2)
  await deliver('a', 3)
  await deliver('b', 4)
  await deliver('c', 6)

  // 6 fails in the rebuild, which waits for it. It does not wait for 4, which was parked before.
  refused.add(6)
  expect(await kit.rebuild('main')).toMatchObject({ state: 'running', messages: 3, done: 2 })
  expect(await kit.rebuild('main')).toMatchObject({ state: 'running', messages: 3, done: 2 })
  refused.clear()
  for (const n of [2, 4, 6]) await act('replay', n)
  expect(await t.answered()).toEqual([1, 3, 6, 2, 4])

  expect(await kit.rebuild('main')).toMatchObject({ state: 'finished', messages: 5, done: 5 })
  expect(await t.effects('a')).toEqual([1, 2, 3])
  expect(await t.answered()).toEqual([1, 3, 6, 2, 4])
})

test('a rebuild compensates nothing, and passes what was compensated or has lost its handler', async () => {
  const t = await setUp()
  const compensated = []
  const release = (refused) => ({
    handle: (message, context) =>
      message.data.n === refused ? Promise.reject(new Rejection('no')) : recordEffect(message, context),
    compensate: ({ data }) => compensated.push(data.n),
  })
  const first = t.tandem()
  first.subscription('main', { reset }).on(Ping, release(1)).on(Pong, recordEffect)
  for (const [event, n] of [
    [Ping, 1],
    [Pong, 2],
    [Ping, 3],
    [Ping, 4],
  ])
    await createTestKit(first).deliver('main', event, { key: 'a', n })

  await t.kit(release(4)).rebuild('main')
  expect(await t.effects('a')).toEqual([3])
  expect(compensated).toEqual([1])
  const statuses = await t.rows('select status from tandem.inbox order by position')
  expect(statuses.map(({ status }) => status)).toEqual(['compensated', 'done', 'done', 'parked'])
})

test('a pause or a reset that fails keeps the rows, and status and the gauges say where the rebuild stands', async () => {
  const t = await setUp()
  const registry = new Registry()
  measureBacklog(registry, t.pool)
  let broken = true
  await t.receive(range(3).map((n) => ({ key: 'a', n })))
  await t.start(recordEffect, {
    async reset(context) {
      await reset(context)
      if (broken) throw new Error('no such view')
    },
  })
  await t.applied(3)
  await t.rows(`update tandem.inbox_messages set received_at = now() - interval '7 days'`)
  await t.admin.pause('main', by)
  await t.admin.rebuild('main', by)
  const pausedKit = t.kit(recordEffect)
  expect(await pausedKit.rebuild('main')).toMatchObject({ state: 'preparing', messages: 0 })
  await t.admin.resume('main', by)

  await until(async () => (await t.progress()).error)
  expect(await t.effects('a')).toEqual([0, 1, 2])
  const problems = findProblems(await t.admin.status(), 3_600_000).filter(({ kind }) =>
    /reset|old/.test(kind),
  )
  expect(problems).toEqual([{ kind: 'reset_failing', text: expect.stringMatching(/main .*no such view/) }])
  await until(async () =>
    /tandem_rebuild_remaining_messages{subscription="main"} 3/.test(await registry.metrics()),
  )

  broken = false
  await t.finished()
  expect(await t.effects('a')).toEqual([0, 1, 2])
  await until(async () => /tandem_rebuilding{subscription="main"} 0/.test(await registry.metrics()))
})

test('a read model keeps what it has applied, even through a release without its reset', async () => {
  const t = await setUp()
  await t.receive(pings('a', 1))
  await t.kit(() => Promise.reject(new Rejection('no'))).deliver('main', Ping, { key: 'b', n: 2 })
  await t.admin.act('inbox', 'replay', { ids: ['a1'] }, by)
  await t.kit(recordEffect).retryNow('main', 'a1')
  await t.admin.act('inbox', 'discard', { key: 'b' }, by)
  await t.rows(`update tandem.inbox_outcomes set finished_at = now() - interval '400 days'`)
  const left = (count) => until(async () => (await t.count('tandem.inbox')) === count)

  const rolledBack = await t.start(recordEffect, {})
  await left(1)
  await rolledBack.stop()
  await expect(t.admin.rebuild('main', by)).rejects.toThrow('it has no reset')
  await (await t.start(recordEffect, { reset }, { retentionDays: 30 })).stop()
  expect(await t.admin.rebuild('main', { ...by, dryRun: true })).toMatchObject({ messages: 1 })

  await t.start(recordEffect, {}, { retentionDays: 30 })
  await left(0)
  await expect(t.kit(recordEffect).rebuild('main')).rejects.toThrow('history is not whole')
  expect(await t.effects('a')).toEqual([1])
})

test('a read model starts at the earliest message, and is not rebuilt while its sender had lost some', async () => {
  const t = await setUp()
  await t.relay({ subscriptions: [{ name: 'other', types: ['ping'] }] })
  await t.tandem().transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n: 1 }))
  await until(async () => (await t.count(`tandem.outbox where status = 'published'`)) === 1)
  const tandem = await t.start(recordEffect)
  await t.applied(1)
  await tandem.stop()

  await t.rows(`update tandem.cursors set state = state || '{"incomplete": true}'`)
  await expect(t.admin.rebuild('main', by)).rejects.toThrow('a sender no longer had all')
  expect(await t.count('tandem.rebuilds')).toBe(0)
})

test('a rebuild passes an erased key, and leaves reconciliation nothing to find', async () => {
  const t = await setUp()
  const databases = [{ name: 'db', pool: t.pool }]
  await t.relay()
  const tandem = await t.start(recordEffect)
  for (const data of [...pings('ann', 1, 2), ...pings('bob', 3)])
    await tandem.transaction(() => tandem.enqueue(Ping, data))
  await t.applied(3)
  await until(() => erase(databases, { key: 'ann' }, by))
  await tandem.transaction(() => tandem.enqueue(Ping, { key: 'ann', n: 4 }))
  await t.applied(4)

  expect(await t.admin.rebuild('main', by)).toMatchObject({ messages: 2 })
  await t.finished()
  expect([await t.effects('ann'), await t.effects('bob')]).toEqual([[4], [3]])
  expect(await t.count(`tandem.inbox where status = 'done' and erased_at is not null and data is null`)).toBe(
    2,
  )
  const report = new Report()
  await reconcileMessages(databases, report, { amqpUrl: inject('amqpUrl') })
  expect(report.findings).toEqual([])
})

test('bad input is refused', async () => {
  const t = await setUp()
  expect(() => t.define(recordEffect, { reset: true })).toThrow('reset must be a function')
  expect(() => t.define(recordEffect, { reset, startAt: 'now' })).toThrow('starts at the earliest')
  expect(() => addSaga(t.tandem(), 'saga', {}, { reset })).toThrow('reset')
  await expect(t.admin.rebuild('main', by)).rejects.toMatchObject({ code: 'not_found' })
  await expect(t.admin.rebuild('main', { ...by, dryrun: true })).rejects.toMatchObject({
    code: 'invalid_input',
  })
})
