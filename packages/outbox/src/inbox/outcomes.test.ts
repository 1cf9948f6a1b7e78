import { expect, test } from 'vitest'
import { giveTroubles } from '../../../../test/support/stored-inbox.ts'
import { createFixture, Ping, Pong, range, recordEffect, until } from '../../test/fixture.ts'
import { fixed, Rejection, Unavailable } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const compensate = ({ data }, { enqueue, reason }) => enqueue(Pong, { ...data, reason })

async function setUp(handler, subscriptionOptions = {}) {
  const f = await createFixture()
  const tandem = f.tandem()
  tandem
    .subscription('main', subscriptionOptions)
    .on(Ping, { retry: fixed({ retries: 2, delayMs: 60_000 }), ...handler })
  const kit = createTestKit(tandem)
  return {
    ...f,
    kit,
    deliver: (data, id) => kit.deliver('main', Ping, data, { id }),
    retry: (id) => kit.retryNow('main', id),
    failures: () => f.rows('select kind, repeats from tandem.inbox_failures order by id'),
    parkedFor: async () =>
      (await f.rows('select parked_reason from tandem.inbox order by position'))[0].parked_reason,
  }
}

test("a handler's writes and replies commit once, however often the message comes", async () => {
  const t = await setUp({
    async handle(message, context) {
      await recordEffect(message, context)
      await context.enqueue(Pong, message.data)
    },
  })
  for (const _ of range(3))
    expect(await t.deliver({ key: 'a', n: 1, added: true }, 'm')).toMatchObject({
      status: 'done',
      attempts: 1,
    })

  expect(await t.effects('a')).toEqual([1])
  expect(await t.rows('select causation_id, correlation_id from tandem.outbox')).toEqual([
    { causation_id: 'm', correlation_id: 'm' },
  ])
})

test('a throw spends an attempt and undoes the writes; after the last comes one compensation, for good', async () => {
  const seen = []
  const t = await setUp({
    async handle(message, context) {
      seen.push(context.attempt)
      await recordEffect(message, context)
      throw new Error('boom')
    },
    compensate,
  })
  expect(await t.deliver({ key: 'a', n: 1 }, 'm')).toEqual({
    id: 'm',
    status: 'pending',
    attempts: 1,
    lastError: 'boom',
  })
  expect(await t.retry('m')).toMatchObject({ status: 'compensated', attempts: 3 })
  expect(await t.deliver({ key: 'a', n: 1 }, 'm')).toMatchObject({ status: 'compensated' })

  expect(seen).toEqual([1, 2, 3])
  expect(await t.effects('a')).toEqual([])
  expect(await t.kit.enqueued(Pong)).toEqual([{ key: 'a', n: 1, reason: 'retries_exhausted' }])
  expect(await t.count(`tandem.inbox_failures where stack like '%outcomes.test.ts%'`)).toBe(3)
  expect(t.logs).toContainEqual(
    expect.objectContaining({ messageId: 'm', key: 'a', attempt: 2, error: 'boom' }),
  )
})

test('a rejection is compensated at once, with its reason', async () => {
  const t = await setUp({ handle: () => Promise.reject(new Rejection('closed')), compensate })
  expect(await t.deliver({ n: 1 })).toMatchObject({ status: 'compensated', attempts: 1 })
  expect(await t.kit.enqueued(Pong)).toEqual([{ n: 1, reason: 'closed' }])
})

test.each([
  ['rejected', { handle: () => Promise.reject(new Rejection('no')) }],
  ['retries_exhausted', { handle: () => Promise.reject(null) }],
  ['retries_exhausted', { handle: () => Promise.reject('boom'), retry: () => Number.NaN, compensate }],
  ['retries_exhausted', { handle: () => Promise.reject('boom'), retry: () => null.delayMs, compensate }],
  ['timeout', { handle: () => new Promise(() => {}), timeoutMs: 30, compensate }],
  [
    'compensation_failed',
    { handle: () => Promise.reject(new Rejection('no')), compensate: () => Promise.reject('bug') },
  ],
])('a message parked as %s holds its key and no other', async (reason, handler) => {
  const t = await setUp(handler)
  await t.deliver({ key: 'a', n: 1 }, 'm')

  expect(await t.retry('m')).toMatchObject({ status: 'parked' })
  expect(await t.parkedFor()).toBe(reason)
  await expect(t.deliver({ key: 'a', n: 2 })).rejects.toThrow('behind m (ping), which is parked')
  expect(await t.deliver({ key: 'b', n: 3 })).toMatchObject({ attempts: 1 })
  expect(await t.kit.enqueued(Pong)).toEqual([])
})

const raise = (code) => `do $$ begin raise sqlstate '${code}'; end $$`
test.each([
  ['Unavailable', () => Promise.reject(new Error('wrapped', { cause: new Unavailable('down') }))],
  ['a fetch that reaches no server', () => fetch('http://127.0.0.1:2')],
  ['a deadlock', (tx) => tx.query(raise('40P01'))],
  ['a swallowed lock timeout', (tx) => tx.query(raise('55P03')).catch(() => {})],
  [
    'a full disk passed off as a rejection',
    (tx) => tx.query(raise('53100')).catch(() => Promise.reject(new Rejection('no'))),
  ],
  [
    'a lost connection, wrapped without its cause',
    (tx) =>
      tx
        .query('select pg_terminate_backend(pg_backend_pid())')
        .catch(() => Promise.reject(new Error('failed'))),
  ],
])('%s spends no attempt', async (_name, fault) => {
  let outages = 5
  const t = await setUp({ handle: (_message, { tx }) => outages-- > 0 && fault(tx), compensate })
  await t.deliver({ n: 1 }, 'm')

  expect(await t.retry('m')).toMatchObject({ status: 'done', attempts: 1 })
  expect(await t.failures()).toEqual([{ kind: 'unavailable', repeats: 5 }])
})

test('15 minutes of outage park a message, but time in which nothing could be recorded hardly counts', async () => {
  // No retry may come due by itself, since its outage would count too.
  const down = new Unavailable('down', { retryAfterMs: 3_600_000 })
  const t = await setUp({ handle: () => Promise.reject(down), compensate })
  await t.deliver({ n: 1 }, 'm')
  await t.rows(giveTroubles(`failed_at = now() - interval '1 day', retry_at = now() - interval '1 day'`))
  expect(await t.deliver({ n: 1 }, 'm')).toMatchObject({ status: 'pending' })
  expect(await t.rows('select outage_ms from tandem.inbox_troubles')).toEqual([{ outage_ms: 30_000 }])

  await t.rows(
    `update tandem.inbox_troubles set outage_ms = 14.9 * 60000, failed_at = now() - interval '10 seconds'`,
  )
  expect(await t.retry('m')).toMatchObject({ status: 'parked', attempts: 0 })
  expect(await t.parkedFor()).toBe('unavailable')
})

test('a handler cannot commit by itself, but may use savepoints', async () => {
  const t = await setUp({
    async handle(message, context) {
      await recordEffect(message, context)
      for (const text of message.data.statements) await context.tx.query(text)
    },
  })
  for (const text of ['begin; commit', 'COMMIT;', 'end', 'commit and chain', 'rollback work']) {
    expect((await t.deliver({ n: 1, statements: [text] })).lastError).toContain('use a savepoint')
  }
  await t.deliver({ n: 2, statements: ['savepoint s', 'rollback to s', 'rollback work to savepoint s'] })
  expect(await t.rows('select n from effects')).toEqual([{ n: 2 }])
})

test('a batch that enqueues without causedBy is run one message at a time, so each reply has its cause', async () => {
  const t = await setUp({
    async handleBatch(messages, { enqueue }) {
      for (const { data } of messages) await enqueue(Pong, data)
    },
  })
  for (const n of range(2)) {
    await t.receive(['a', 'b', 'c'].map((key) => ({ key, n })))
    await t.deliver({ key: 'd', n }, `d${n}`)
  }
  expect(await t.count(`tandem.outbox where causation_id = key || (data ->> 'n')`)).toBe(8)
  expect(await t.count('tandem.outbox')).toBe(8)
  expect(t.logs.filter(({ text }) => text.includes('without causedBy'))).toHaveLength(1)
})

test('a message that fails its schema is parked with its bytes, and no handler sees it', async () => {
  const t = await setUp({ handle: recordEffect })
  expect(await t.deliver({ key: 'a', n: 'one' })).toMatchObject({
    status: 'parked',
    lastError: 'data.n must be integer',
  })
  expect(JSON.parse((await t.rows('select raw from tandem.inbox'))[0].raw).data).toEqual({
    key: 'a',
    n: 'one',
  })
  expect(await t.count('effects')).toBe(0)
})

test('an unordered subscription lets a message pass a failing one with its key', async () => {
  const t = await setUp({ handle: ({ data }) => data.n === 1 && Promise.reject('boom') }, { ordered: false })
  await t.deliver({ key: 'a', n: 1 })
  expect(await t.deliver({ key: 'a', n: 2 })).toMatchObject({ status: 'done' })
})

test('in a backlog, a message that was claimed ahead still waits for its failing predecessor', async () => {
  const t = await setUp(
    {
      async handle(message, context) {
        if (message.data.n === 3 && context.attempt === 1) throw new Error('boom')
        await recordEffect(message, context)
      },
    },
    { concurrency: 1 },
  )
  await t.deliver({ key: 'first', n: -1 })
  await t.rows('update tandem.subscriptions set paused = true')
  for (const n of range(30)) await t.deliver({ key: `k${n % 10}`, n }, `m${n}`)
  await t.rows('update tandem.subscriptions set paused = false')
  await t.deliver({ key: 'last', n: -1 })
  expect(await t.effects('k3')).toEqual([])

  await t.retry('m3')
  for (const key of range(10)) expect(await t.effects(`k${key}`)).toEqual([key, key + 10, key + 20])
})

test.each([true, false])(
  'a batch fails messages singly, and one that throws blames nobody (ordered: %s)',
  async (ordered) => {
    const batches = []
    const t = await setUp(
      {
        async handleBatch(messages, context) {
          batches.push(messages.map((message) => message.key))
          for (const message of messages) {
            if (message.data.n === 1) context.fail(message, new Rejection('no'))
            else await recordEffect(message, context)
            if (message.data.n === 7) throw new Error('boom')
          }
        },
        compensate,
      },
      { ordered },
    )
    await t.deliver({ key: 'k0', n: 0 })
    await t.rows('update tandem.subscriptions set paused = true')
    for (const n of range(8)) await t.deliver({ key: `k${n % 4}`, n: n + 1 })
    await t.rows('update tandem.subscriptions set paused = false')
    await t.deliver({ key: 'last', n: 9 })

    const states = await t.rows('select status, attempts from tandem.inbox order by position')
    expect(states.map((row) => row.status)).toEqual(
      range(10).map((n) => ({ 1: 'compensated', 7: 'pending' })[n] ?? 'done'),
    )
    expect(states.map((row) => row.attempts)).toEqual(Array(10).fill(1))
    expect(await t.count('effects')).toBe(8)
    expect(Math.max(...batches.map((keys) => keys.length))).toBe(5)
    for (const keys of batches) expect(new Set(keys).size).toBe(keys.length)
  },
)

test('stopping aborts a handler that hangs, and hands its message back unharmed', async () => {
  const f = await createFixture()
  const tandem = f.tandem({ leaseMs: 1000 })
  const signals = []
  tandem
    .subscription('main')
    .on(Ping, { handle: (_message, { signal }) => new Promise(() => signals.push(signal)) })
  await f.relay()
  await tandem.start()
  await tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { n: 1 }))
  await until(() => signals.length)
  await tandem.stop()

  expect(signals.map((signal) => signal.aborted)).toEqual([true])
  expect(await f.rows('select status, attempts, deaths, claimed_until from tandem.inbox')).toEqual([
    { status: 'pending', attempts: 0, deaths: 0, claimed_until: null },
  ])
})

test('beside handleBatch, handle takes a message that is alone, and those of a batch that failed', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const calls = []
  tandem.subscription('main').on(Ping, {
    handle: ({ data }) => calls.push(data.n),
    handleBatch(messages) {
      calls.push(messages.map(({ data }) => data.n).sort())
      if (messages.some(({ data }) => data.n === 3)) throw new Error('no')
    },
  })
  const kit = createTestKit(tandem)
  const deliverTogether = async (first, second) => {
    const arrival = { source: 's', message_id: first, type: 'ping', data: { n: first }, size_bytes: 7 }
    await f.rows(`select tandem.append_inbox('main', true, $1)`, JSON.stringify([arrival]))
    await kit.deliver('main', Ping, { n: second })
  }

  await kit.deliver('main', Ping, { n: 0 })
  await deliverTogether(1, 2)
  await deliverTogether(3, 4)

  expect(calls.slice(0, 3)).toEqual([0, [1, 2], [3, 4]])
  expect(calls.slice(3).sort()).toEqual([3, 4])
})
