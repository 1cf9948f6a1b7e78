import { validate } from 'uuid'
import { expect, test } from 'vitest'
import { createFixture, Ping, Pong } from '../../test/fixture.ts'
import { fixed, Rejection } from '../index.ts'
import { createTestKit } from '../testing/index.ts'
import { deriveIds } from './derive-ids.ts'

const cause = (id, source = 'orders') => ({ id, source })
const REPLY = { type: 'pong', key: 'a', subject: null }
const V7 = '0199c82c-c000-7abc-8def-0123456789ab'
const idOf = ({ scope = ['s'], handled = cause(V7), ...envelope } = {}) =>
  deriveIds(scope, [handled])({ ...REPLY, ...envelope }, undefined)

test('an id is a UUID that never changes, and differs with each thing that it is derived from', () => {
  expect(idOf()).toBe('0199c82c-c000-71d8-8d4b-476b92bd1bb1')
  const second = deriveIds(['s'], [cause(V7)])
  second(REPLY, undefined)
  const ids = [
    idOf(),
    second(REPLY, undefined),
    idOf({ scope: ['t'] }),
    idOf({ handled: cause('order 1') }),
    idOf({ handled: cause(V7, 'other') }),
    idOf({ type: 'ping' }),
    idOf({ key: null }),
    idOf({ subject: 'a' }),
  ]
  expect(new Set(ids.filter(validate)).size).toBe(ids.length)
})

test('a message of a batch gives the ids that it would alone, and a cause from elsewhere gives none', () => {
  const next = deriveIds(['s'], [cause('other'), cause(V7)])
  next(REPLY, cause('other'))
  expect(next(REPLY, cause(V7))).toBe(idOf())
  expect([next(REPLY, undefined), next(REPLY, cause('stranger'))]).toEqual([undefined, undefined])
})

/** Delivers one message to a database of its own, and returns the ids that were enqueued. */
async function idsFrom(handling, subscription = 'main') {
  const f = await createFixture()
  const tandem = f.tandem()
  tandem.subscription(subscription).on(Ping, { retry: fixed({ retries: 3, delayMs: 1000 }), ...handling })
  const kit = createTestKit(tandem)
  await kit.deliver(subscription, Ping, { n: 0 }, { id: V7 })
  await kit.retryNow(subscription, V7)
  return (await f.rows('select message_id from tandem.outbox order by position')).map((row) => row.message_id)
}

const reply = (_, { enqueue }) => enqueue(Pong, { n: Math.floor(Math.random() * 1e9) })

test('a second run gives the same id at any attempt, and a compensation or another subscription does not', async () => {
  const [first, retried, compensated, other, chosen] = await Promise.all([
    idsFrom({ handle: reply }),
    idsFrom({
      async handle(message, context) {
        await reply(message, context)
        if (context.attempt === 1) throw new Error('Not yet')
      },
    }),
    idsFrom({ handle: () => Promise.reject(new Rejection('no', 'No')), compensate: reply }),
    idsFrom({ handle: reply }, 'other'),
    idsFrom({ handle: (_, { enqueue }) => [0, 1].map((n) => enqueue(Pong, { n }, { id: 'mine' })) }),
  ])
  expect(retried).toEqual(first)
  expect(new Set([...first, ...compensated, ...other]).size).toBe(3)
  expect(chosen).toEqual(['mine'])
})

test.for([
  ['last', reply],
  ['not last', (message, context) => reply(message, context).then(() => context.tx.query('select 1'))],
])(
  'a first run that finds its id used runs again, and spends no attempt, when its reply is %s',
  async ([, handle]) => {
    const f = await createFixture()
    const tandem = f.tandem()
    tandem.subscription('main').on(Ping, { retry: fixed({ retries: 0, delayMs: 0 }), handle })
    const kit = createTestKit(tandem)
    await kit.deliver('main', Ping, { n: 0 }, { id: V7 })
    await f.rows('delete from tandem.inbox')
    await kit.deliver('main', Ping, { n: 0 }, { id: V7 })
    await kit.retryNow('main', V7)

    expect(await f.rows('select status from tandem.inbox')).toEqual([{ status: 'done' }])
    expect(await f.count('tandem.outbox')).toBe(2)
  },
)

test('a batch handler that enqueues for a message and fails it loses nothing at the next attempt', async () => {
  const ids = await idsFrom({
    handleBatch([message], context) {
      void reply(message, context)
      if (context.attemptOf(message) < 3) context.fail(message, new Error('Not yet'))
    },
  })
  expect(ids).toHaveLength(3)
})
