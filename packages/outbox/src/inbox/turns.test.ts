import { expect, test } from 'vitest'
import { createFixture, latch, Ping, Pong, range, recordEffect, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import { fixed, fromPg } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const allDone = (f) => until(async () => (await f.count(`tandem.inbox where status <> 'done'`)) === 0)

test('a discarded message that is replayed waits for a later one that runs, and goes before the rest', async () => {
  const f = await createFixture()
  const act = (action) =>
    createAdmin({ name: 'db', pool: f.pool }).act('inbox', action, { ids: ['a1'] }, { actor: 'ops' })
  await f.relay()
  await f.receive([1, 2, 3].map((n) => ({ key: 'a', n })))
  await act('discard')
  const [started, mayFinish] = [latch(), latch()]
  const tandem = f.tandem()
  tandem.subscription('main').on(Ping, {
    async handle(message, context) {
      started.open()
      if (message.data.n === 2) await mayFinish
      await recordEffect(message, context)
    },
  })
  await tandem.start()
  await started

  await act('replay')
  // Another process takes what it can, which is only another key's message.
  const rival = f.tandem()
  rival.subscription('main').on(Ping, { handle: recordEffect })
  expect(await createTestKit(rival).deliver('main', Ping, { key: 'b', n: 0 })).toMatchObject({
    status: 'done',
  })
  expect(await f.effects('a')).toEqual([])
  mayFinish.open()
  await allDone(f)
  expect(await f.effects('a')).toEqual([2, 1, 3])
})

const oneByOne = async (message, context) => {
  await recordEffect(message, context)
  await context.enqueue(Pong, message.data)
}
const inBatches = async (messages, context) => {
  for (const message of messages) {
    if (message.data.n === 3 && context.attemptOf(message) === 1) context.fail(message, new Error('once'))
    else await oneByOne(message, context)
  }
}

test.each([
  ['serializable', { handle: oneByOne }],
  ['serializable', { handleBatch: inBatches }],
  ['repeatable read', { handle: oneByOne }],
  ['read uncommitted', { handle: oneByOne }],
])('under a default of %s, two processes apply each key once and in order (%#)', async (level, handler) => {
  const f = await createFixture()
  await f.relay({ subscriptions: [{ name: 'main', types: ['ping'] }], unsubscribedTypes: ['pong'] })
  await f.rows(
    `alter database ${new URL(f.url).pathname.slice(1)} set default_transaction_isolation = '${level}'`,
  )
  for (const _ of range(2)) {
    const tandem = f.tandem({ db: fromPg(f.plainPool({ max: 6 })) })
    tandem.subscription('main').on(Ping, { retry: fixed({ retries: 1, delayMs: 1 }), ...handler })
    await tandem.start()
  }
  const keys = range(8).map((n) => `k${n}`)
  for (const n of range(10)) await f.receive(keys.map((key) => ({ key, n })))

  await allDone(f)
  for (const key of keys) expect(await f.effects(key)).toEqual(range(10))
  expect(await f.count(`tandem.outbox where type = 'pong'`)).toBe(80)
  expect(await f.count('tandem.inbox where deaths > 0')).toBe(0)
})

test('under a Serializable default, a handler may outlast its lease', async () => {
  const f = await createFixture()
  await f.relay()
  await f.receive([1, 2].map((n) => ({ key: 'a', n })))
  const pool = f.plainPool({ options: '-c default_transaction_isolation=serializable' })
  const tandem = f.tandem({ db: fromPg(pool), leaseMs: 400 })
  const renewed = `tandem.inbox_workers where alive_until > started_at + interval '1 s'`
  tandem.subscription('main').on(Ping, {
    async handle(message, context) {
      if (message.data.n === 1) await until(() => f.count(renewed))
      await recordEffect(message, context)
    },
  })
  await tandem.start()

  await allDone(f)
  expect(await f.effects('a')).toEqual([1, 2])
  expect(await f.count('tandem.inbox where deaths > 0')).toBe(0)
})
