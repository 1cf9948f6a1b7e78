// A restore, or a failover to a standby that was behind, takes commits back while workers have messages in hand.
import { expect, onTestFinished, test } from 'vitest'
import { createFixture, latch, Ping, recordEffect, until } from '../../test/fixture.ts'
import { backUp } from '../../test/stream-rig.ts'
import { Rejection } from '../index.ts'

const pings = (key, ...numbers) => numbers.map((n) => ({ key, n }))
const allDone = (f, count) =>
  until(async () => (await f.count(`tandem.inbox where status = 'done'`)) === count)

/** Starts a subscriber whose first run of the ping `n` waits, before its first statement, until it is let go. */
async function startHolding(f, n, handle, options = {}) {
  const [held, letGo] = [latch(), latch()]
  onTestFinished(() => letGo.open())
  const tandem = f.tandem()
  tandem.subscription('main').on(Ping, {
    ...options,
    async handle(message, context) {
      if (message.data.n === n) {
        held.open()
        await letGo
      }
      await handle(message, context)
    },
  })
  await tandem.start()
  await held
  return { letGo: letGo.open, stop: () => tandem.stop() }
}

test('a message in hand does not overtake one whose commit a restore took back', async () => {
  const f = await createFixture()
  await f.receive(pings('a', 1, 2))
  const restore = await backUp(f)
  const { letGo } = await startHolding(f, 2, recordEffect)
  await restore()
  letGo()
  await allDone(f, 2)
  expect(await f.effects('a')).toEqual([1, 2])
})

test('a message in hand gets no verdict for what a restore took back', async () => {
  const f = await createFixture()
  await f.receive(pings('a', 1, 2))
  const restore = await backUp(f)
  const { letGo } = await startHolding(f, 2, async (message, context) => {
    const { rowCount } = await context.tx.query('select from effects')
    if (rowCount !== message.data.n - 1) throw new Rejection('too_early')
    await recordEffect(message, context)
  })
  await restore()
  letGo()
  await until(async () => (await f.count(`tandem.inbox where status = 'pending'`)) === 0)
  expect(await f.effects('a')).toEqual([1, 2])
})

test.for([
  ['a handler', {}],
  ['a call', { transaction: false }],
])('%s in hand does not finish the message that has its position after a restore', async ([, options]) => {
  const f = await createFixture()
  const restore = await backUp(f)
  await f.receive(pings('lost', 1))
  const { letGo, stop } = await startHolding(f, 1, () => {}, options)
  await restore()
  await f.rows('alter table tandem.inbox_messages alter position restart')
  // No process knows this version, so only the run in hand could finish it.
  const other = { source: 'test', message_id: 'other', type: 'ping', version: 2, size_bytes: 1 }
  await f.rows(`select tandem.append_inbox('main', true, $1)`, JSON.stringify([other]))
  letGo()
  await stop()
  expect(await f.rows(`select status from tandem.inbox where message_id = 'other'`)).toEqual([
    { status: 'pending' },
  ])
})

test("nor does a call finish another subscription's copy of its message", async () => {
  const f = await createFixture()
  const restore = await backUp(f)
  await f.receive(pings('a', 1))
  const { letGo, stop } = await startHolding(f, 1, () => {}, { transaction: false })
  await restore()
  await f.rows('alter table tandem.inbox_messages alter position restart')
  const copy = { source: 'test', message_id: 'a1', type: 'ping', key: 'a', size_bytes: 1 }
  await f.rows(`select tandem.append_inbox('other', true, $1)`, JSON.stringify([copy]))
  letGo()
  await stop()
  expect(await f.rows('select status from tandem.inbox')).toEqual([{ status: 'pending' }])
})

test('a transaction that failed across a restore gets no verdict, though its turn has come by then', async () => {
  const f = await createFixture()
  await f.receive(pings('a', 1))
  const restore = await backUp(f)
  let runs = 0
  const { letGo } = await startHolding(f, 1, async (message, context) => {
    if (++runs === 1) throw new Rejection('not_found')
    await recordEffect(message, context)
  })
  await restore()
  letGo()
  await until(async () => (await f.count(`tandem.inbox where status = 'pending'`)) === 0)
  expect(await f.effects('a')).toEqual([1])
})

test('a call is not made again if the database has come back with nothing lost', async () => {
  const f = await createFixture()
  await f.receive(pings('a', 1))
  let calls = 0
  const { letGo } = await startHolding(f, 1, () => void calls++, { transaction: false })
  // To a worker, this looks like a restart.
  await f.rows('vacuum full tandem.inbox_messages')
  letGo()
  await allDone(f, 1)
  expect(calls).toBe(1)
})

test('nor is one that was rejected meanwhile', async () => {
  const f = await createFixture()
  await f.receive(pings('a', 1))
  let calls = 0
  const reject = () => Promise.reject(new Rejection(`call_${++calls}`))
  const { letGo } = await startHolding(f, 1, reject, { transaction: false })
  await f.rows('vacuum full tandem.inbox_messages')
  letGo()
  await until(() => f.count(`tandem.inbox where status = 'parked'`))
  expect(calls).toBe(1)
})

test('a batch in hand commits nothing after a restore, though it fails each of its messages', async () => {
  const f = await createFixture()
  const restore = await backUp(f)
  await f.receive(pings('lost', 1))
  const [held, letGo] = [latch(), latch()]
  onTestFinished(() => letGo.open())
  const tandem = f.tandem()
  tandem.subscription('main').on(Ping, {
    async handleBatch([message], context) {
      held.open()
      await letGo
      await recordEffect(message, context)
      context.fail(message, new Rejection('no'))
    },
  })
  await tandem.start()
  await held
  await restore()
  letGo.open()
  await tandem.stop()
  expect(await f.effects('lost')).toEqual([])
})
