import { expect, onTestFinished, test, vi } from 'vitest'
import { createFixture, Ping, recordEffect, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import { fixed, Setback } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const HOUR = 3_600_000
const inMs = (ms) => ({ expiresAt: new Date(Date.now() + ms) })

async function setUp(handler = {}, options = {}) {
  const f = await createFixture()
  const outcomes = []
  const tandem = f.tandem({ observer: { settled: ({ outcome }) => outcomes.push(outcome) } })
  tandem.subscription('main', options).on(Ping, { handle: recordEffect, ...handler })
  const kit = createTestKit(tandem)
  const deliver = (n, options) => kit.deliver('main', Ping, { key: 'a', n }, options)
  return { ...f, tandem, kit, outcomes, deliver }
}

test('with no compensation a late message ends as expired, for good, and its key goes on', async () => {
  const t = await setUp()
  const { id, ...late } = await t.deliver(1, inMs(-HOUR))
  await t.deliver(2, inMs(HOUR))
  expect(late).toMatchObject({ status: 'expired', attempts: 0 })
  expect([await t.effects('a'), t.outcomes]).toEqual([[2], ['expired', 'done']])

  const admin = createAdmin({ name: 'test', pool: t.pool })
  const listed = async (status) => (await admin.list('inbox', { status })).items
  expect(await listed('expired')).toMatchObject([{ messageId: id, status: 'expired', allowed: [] }])
  expect(await listed('discarded')).toEqual([])
})

test("the database's clock says when a message expires, and its handler may pass its headers on", async () => {
  const t = await setUp({ handle: ({ data, headers }, { enqueue }) => enqueue(Ping, data, { headers }) })
  const options = inMs(HOUR)
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * HOUR })
  onTestFinished(vi.useRealTimers)
  expect(await t.deliver(1, options)).toMatchObject({ status: 'done' })
})

test('a message that keeps failing is compensated at its time, and not at its next retry', async () => {
  const t = await setUp({
    retry: fixed({ retries: 5, delayMs: 24 * HOUR }),
    handle: () => Promise.reject(new Setback('later')),
    compensate: (_message, { tx, reason }) =>
      tx.query('insert into effects (key, n) values ($1, 1)', [reason]),
  })
  const { id } = await t.deliver(1, inMs(HOUR))
  expect(await t.count(`tandem.inbox where next_attempt_at - now() between '50 min' and '61 min'`)).toBe(1)

  await t.kit.skipAhead(HOUR)
  expect(await t.kit.retryNow('main', id)).toMatchObject({ status: 'compensated', attempts: 1 })
  expect(await t.effects('expired')).toEqual([1])
})

test('a message that waits at the fuse expires too', async () => {
  const t = await setUp({ handle: () => null.bug })
  const { id } = await t.deliver(1, inMs(HOUR))
  await t.kit.skipAhead(HOUR)
  expect(await t.kit.retryNow('main', id)).toMatchObject({ status: 'expired' })
  expect(await t.count('tandem.inbox_waiting')).toBe(0)
})

test('a rebuild applies a message again, although its time has since run out', async () => {
  const t = await setUp({}, { reset: ({ tx }) => tx.query('delete from effects') })
  await t.deliver(1, inMs(HOUR))
  await t.kit.skipAhead(2 * HOUR)
  await t.kit.rebuild('main')
  expect([await t.effects('a'), t.outcomes]).toEqual([[1], ['done', 'done']])
})

test('the time crosses the broker, from the library and from SQL, and no batch takes a late message along', async () => {
  const t = await setUp({
    handle: undefined,
    handleBatch: async (messages, { tx }) => {
      for (const { data } of messages) await recordEffect({ data: { ...data, key: 'all' } }, { tx })
    },
  })
  await t.tandem.transaction(async (_tx, { enqueue }) => {
    for (const [n, ms] of [HOUR, -HOUR, HOUR].entries()) await enqueue(Ping, { n }, inMs(ms))
    await enqueue(Ping, { n: 3 }, { delayMs: 0, ...inMs(-HOUR) })
  })
  await t.rows(`select tandem.schedule('ping', null, jsonb_build_object('n', n), expires_at => now() + hours * interval '1 hour')
                from (values (4, -1), (5, 1)) v (n, hours)`)
  await t.relay()
  await t.tandem.start()

  await until(async () => (await t.count('tandem.inbox where finished_at is not null')) === 6)
  expect((await t.effects('all')).toSorted()).toEqual([0, 2, 5])
  expect(await t.count(`tandem.inbox where status = 'expired'`)).toBe(3)
})

test('a time that is none is refused by the sender, and parked by the receiver', async () => {
  const t = await setUp()
  const sending = t.tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { n: 1 }, { expiresAt: 5 }))
  await expect(sending).rejects.toThrow('expiresAt must be a valid Date')
  const event = {
    specversion: '1.0',
    id: '1',
    source: 's',
    type: 'ping',
    data: { n: 1 },
    tandemexpiresat: 'soon',
  }
  expect(await t.kit.deliverRaw('main', JSON.stringify(event))).toMatchObject({
    status: 'parked',
    lastError: expect.stringContaining('tandemexpiresat must be'),
  })
})
