import { expect, test } from 'vitest'
import { abandonLanes, giveTroubles } from '../../../../test/support/stored-inbox.ts'
import { createFixture, latch, Ping, Pong, range, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import { fixed, Rejection, Unavailable } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

async function start(f, handler, options = {}, tandemOptions = {}) {
  const tandem = f.tandem(tandemOptions)
  tandem.subscription('main', options).on(Ping, { transaction: false, ...handler })
  await f.relay()
  await tandem.start()
  return tandem
}

function kitFor(f, handler, options) {
  const tandem = f.tandem()
  tandem.subscription('main', options).on(Ping, { transaction: false, ...handler })
  return createTestKit(tandem)
}

const keys = (count) => range(count).map((n) => ({ key: `k${n}`, n }))
const done = (f, count) => until(async () => (await f.count(`tandem.inbox where status = 'done'`)) === count)

test('500 calls are in flight on a pool of 3, and hold none of its connections', async () => {
  const f = await createFixture({ max: 3 })
  const answer = latch()
  let inFlight = 0
  await f.receive(keys(500))
  const handle = async ({ data }, context) => {
    expect(context).not.toHaveProperty('tx')
    inFlight++
    await answer
    if (data.n % 10 === 0) await context.enqueue(Pong, data)
  }
  await start(f, { handle, timeoutMs: 60_000 }, { concurrency: 500 }, { leaseMs: 2000 })

  await until(() => inFlight === 500)
  const [{ until: first }] = await f.rows('select max(claimed_until) as until from tandem.inbox')
  await until(async () => (await f.rows('select now() > $1 as lapsed', first))[0].lapsed)
  const all = await Promise.all(range(3).map(() => f.pool.connect()))
  for (const client of all) client.release()
  answer.open()

  await done(f, 500)
  expect(inFlight).toBe(500)
  expect(await f.count(`tandem.outbox where type = 'pong'`)).toBe(50)
  expect(await f.count('tandem.inbox_failures')).toBe(0)
})

test('a worker that could not renew its lease does not repeat a call that it is still making', async () => {
  const f = await createFixture()
  const answer = latch()
  let calls = 0
  await f.rows(`
    create function refuse() returns trigger language plpgsql as $$ begin raise 'No renewal'; end $$;
    create trigger refuse before update on tandem.inbox_workers for each row execute function refuse()`)
  await f.receive(keys(1))
  const handle = () => {
    calls++
    return answer
  }
  await start(f, { handle }, {}, { leaseMs: 1000 })

  await until(() => calls > 1 || f.logs.some(({ duty }) => duty === 'poll the inbox'))
  await until(async () => calls > 1 || (await f.count('tandem.inbox where claimed_until < now()')))
  await f.rows('drop trigger refuse on tandem.inbox_workers')
  await f.receive([{ key: 'other', n: 1 }])
  await until(() => calls > 1)
  answer.open()

  await done(f, 2)
  expect(calls).toBe(2)
  expect(await f.count('tandem.inbox_failures')).toBe(0)
})

test('what a call enqueues is written with its success, and not with a failure', async () => {
  const f = await createFixture()
  let late
  const kit = kitFor(f, {
    async handle({ data }, { enqueue, attempt }) {
      late = enqueue
      await enqueue(Pong, { ...data, n: attempt })
      expect(await f.count('tandem.outbox')).toBe(0)
      if (attempt === 1) throw new Error('once')
    },
  })

  const { id, lastError } = await kit.deliver('main', Ping, { key: 'a', n: 0 })
  expect(lastError).toBe('once')
  expect(await kit.retryNow('main', id)).toMatchObject({ status: 'done', attempts: 2 })
  expect(await f.rows('select data, causation_id from tandem.outbox')).toEqual([
    { data: { key: 'a', n: 2 }, causation_id: id },
  ])
  expect(() => late(Pong, { n: 3 })).toThrow('The handler has ended')
})

test('a call that an operator overtakes sends nothing', async () => {
  const f = await createFixture()
  const kit = kitFor(f, {
    async handle({ data }, { enqueue }) {
      await enqueue(Pong, data)
      await createAdmin({ name: 'db', pool: f.pool }).act(
        'inbox',
        'discard',
        { status: 'pending' },
        { actor: 'ops' },
      )
    },
  })
  expect(await kit.deliver('main', Ping, { n: 0 })).toMatchObject({ status: 'discarded' })
  expect(await kit.enqueued(Pong)).toEqual([])
})

test('a call is not repeated because its outcome met a database fault', async () => {
  const f = await createFixture({ lockTimeoutMs: 50 })
  const blocker = await f.pool.connect()
  await blocker.query(`begin; select tandem.enqueue('pong', 'a', '{"n": 0}')`)
  let calls = 0
  const kit = kitFor(f, { handle: ({ data }, { enqueue }) => ++calls && enqueue(Pong, data) })

  const delivered = kit.deliver('main', Ping, { key: 'a', n: 1 })
  const waits = new Set()
  await until(async () => {
    const waiting = `select xact_start::text from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()`
    for (const row of await f.rows(waiting)) waits.add(row.xact_start)
    return waits.size > 1
  })
  await blocker.query('rollback')
  blocker.release()

  expect(await delivered).toMatchObject({ status: 'done', attempts: 1 })
  expect(calls).toBe(1)
})

test('a call keeps its timeout, its fuse and its compensation, which has a transaction', async () => {
  const f = await createFixture()
  let aborted
  const kit = kitFor(f, {
    timeoutMs: 300,
    retry: fixed({ retries: 0, delayMs: 0 }),
    handle({ key }, { signal }) {
      if (key === 'rejected') throw new Rejection('gone')
      if (key === 'bug') throw new TypeError('oops')
      aborted = signal
      return new Promise(() => {})
    },
    compensate: ({ data }, { tx }) => tx.query('insert into effects (key, n) values ($1, 1)', [data.key]),
  })
  expect(await kit.deliver('main', Ping, { key: 'rejected', n: 0 })).toMatchObject({ status: 'compensated' })
  expect(await f.effects('rejected')).toEqual([1])
  expect(await kit.deliver('main', Ping, { key: 'hangs', n: 0 })).toMatchObject({ status: 'parked' })
  expect(aborted.aborted).toBe(true)
  expect(await kit.deliver('main', Ping, { key: 'bug', n: 0 })).toMatchObject({
    status: 'pending',
    attempts: 0,
  })
})

test('calls that were in flight at a death run together again', async () => {
  const f = await createFixture()
  await f.receive(keys(20))
  await f.rows(abandonLanes())
  const together = latch()
  let inFlight = 0
  await start(f, { handle: () => (++inFlight === 20 ? together.open() : together) })

  await done(f, 20)
  expect(await f.count(`tandem.inbox where deaths = 0 and attempts = 1`)).toBe(20)
})

test('retryAfterMs sets the wait, spends no attempt and holds the key', async () => {
  const f = await createFixture()
  const kit = kitFor(f, {
    handle({ data }) {
      if (data.n > 0) throw new Error('wrapped', { cause: new Unavailable('429', { retryAfterMs: data.n }) })
    },
  })
  expect(await kit.deliver('main', Ping, { key: 'a', n: 3_600_000 })).toMatchObject({ attempts: 0 })
  await expect(kit.deliver('main', Ping, { key: 'a', n: 0 })).rejects.toThrow('It waits behind')
  const waits = `select round(date_part('epoch', next_attempt_at - failed_at)) as s from tandem.inbox order by position`
  expect(await f.rows(waits)).toEqual([{ s: 3600 }, { s: null }])
})

test.each([Number.NaN, -1, Infinity, '5000', 0])(
  'retryAfterMs of %o waits a moment',
  async (retryAfterMs) => {
    const f = await createFixture()
    await f.receive(keys(1))
    let calls = 0
    await start(f, {
      handle: () => calls++ === 0 && Promise.reject(new Unavailable('429', { retryAfterMs })),
    })
    await done(f, 1)
    expect(await f.rows('select kind from tandem.inbox_failures')).toEqual([{ kind: 'unavailable' }])
  },
)

test.each([
  [undefined, 'parked'],
  [3 * 3_600_000, 'pending'],
  [Infinity, 'pending'],
])(
  'with maxUnavailableMs %o, a message that was told to wait for an hour is then %s',
  async (maxUnavailableMs, status) => {
    const f = await createFixture()
    const handle = () => Promise.reject(new Unavailable('503', { retryAfterMs: 3_600_000 }))
    const kit = kitFor(f, { maxUnavailableMs, handle })
    await kit.deliver('main', Ping, { key: 'a', n: 0 }, { id: 'm' })
    let delivered
    for (const _ of range(2)) {
      await f.rows(giveTroubles(`failed_at = now() - interval '1 hour', retry_at = now()`))
      delivered = await kit.deliver('main', Ping, { key: 'a', n: 0 }, { id: 'm' })
    }
    expect(delivered).toMatchObject({ status, attempts: 0 })
  },
)

test.each([false, true])('three processes share one rate limit (transaction: %s)', async (transaction) => {
  const f = await createFixture()
  const rateLimit = { max: 10, perMs: 300 }
  const began = []
  const seen = new Map()
  const handle = ({ data }, { attempt }) => {
    began.push(performance.now())
    if (data.n === 1 && attempt === 1) throw new Error('A retry counts too')
    seen.set(data.key, [...(seen.get(data.key) ?? []), data.n])
  }
  const retry = fixed({ retries: 1, delayMs: 0 })
  await Promise.all(range(3).map(() => start(f, { transaction, handle, retry }, { rateLimit })))
  await f.receive(range(60).map((n) => ({ key: `k${n % 15}`, n: Math.floor(n / 15) })))

  await done(f, 60)
  expect(began).toHaveLength(75)
  expect(began.filter((at, index) => at - began[index - rateLimit.max] < rateLimit.perMs)).toEqual([])
  expect([...seen.values()]).toEqual(range(15).map(() => [0, 1, 2, 3]))
})

test.each([
  [{ rateLimit: { max: 0, perMs: 1 } }, {}, 'rateLimit.max'],
  [{ rateLimit: { max: 1 } }, {}, 'rateLimit.perMs'],
  [{ decode: 'json' }, {}, 'decode must be a function'],
  [{ bindings: [{ routingKey: 'a' }] }, {}, 'needs an exchange'],
  [{}, { transaction: 'no' }, 'true or false'],
  [{}, { transaction: false, handleBatch() {} }, 'handleBatch without a transaction'],
  [{}, { maxUnavailableMs: -1 }, 'maxUnavailableMs'],
])('%o with %o is refused', async (options, handler, message) => {
  const f = await createFixture()
  expect(() =>
    f
      .tandem()
      .subscription('main', options)
      .on(Ping, { handle() {}, ...handler }),
  ).toThrow(message)
})
