import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { giveTroubles } from '../../../../test/support/stored-inbox.ts'
import { createFixture, Ping, Pong, range, recordEffect, until } from '../../test/fixture.ts'
import { createReleaseRig } from '../../test/release-rig.ts'
import { fixed, Rejection, Setback, Unavailable } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const WAITING = 'fuse_id is not null'
const DONE = `status = 'done'`
const COMPENSATED = `status = 'compensated'`
const oneEach = (keys) => range(keys).map((n) => ({ key: `k${n}`, n }))
const healthy = () => {}
const bug = (data) => data.missing.field
/** No two of its errors have the same text. */
const partnerDown = () =>
  Promise.reject(new Error(randomUUID().replace(/\d/g, (digit) => 'ghijklmnop'[digit])))

/** With no worker, a test says when each message runs. The handler first runs `t.fault`. */
async function setUpKit({ retries = 0, poolOptions = {}, ...handler } = {}) {
  const f = await createFixture(poolOptions)
  const t = { ...f, fault: healthy, runs: 0 }
  t.start = () => {
    const tandem = f.tandem()
    tandem.subscription('main').on(Ping, {
      retry: fixed({ retries, delayMs: 60_000 }),
      handle({ data }, context) {
        if (data.key === 'good') return
        t.runs++
        return t.fault(data, context)
      },
      compensate() {},
      ...handler,
    })
    const kit = createTestKit(tandem)
    t.deliver = (key, id = key) => kit.deliver('main', Ping, { key, n: 0 }, { id })
    t.retry = (id) => kit.retryNow('main', id)
    t.succeed = () => t.deliver('good', randomUUID())
  }
  t.start()
  return t
}

test('a release that breaks a third of the messages cancels none, and its fix applies them in order', async () => {
  const t = await createReleaseRig()
  const broken = await t.release((data) => /[036]/.test(data.key) && bug(data), { retries: 5 })
  await t.send(range(27).map((n) => ({ key: `k${n % 9}`, n })))
  await t.reach(18, DONE)
  await t.reach(3, WAITING)
  // All take their turn as the probe.
  await until(async () => (await t.count('tandem.inbox_failures where repeats > 1')) === 3)
  expect(await t.blown()).toMatchObject([{ cause: expect.stringMatching(/^TypeError: Cannot read/) }])
  expect(await t.count(`tandem.inbox where status = 'pending' and attempts = 0`)).toBe(9)

  await broken.stop()
  await t.release(healthy)
  await t.reach(27, DONE)
  expect(await t.effects('k3')).toEqual([3, 12, 21])
  expect(await t.blown()).toEqual([])
})

test('two keys that fail together wait, whatever their errors say, and go on by themselves with their attempts back', async () => {
  const t = await createReleaseRig()
  const attempts = []
  let fault = partnerDown
  await t.release((_data, context) => fault(context))
  await t.send(oneEach(2))
  await t.reach(2, WAITING)

  fault = ({ attempt }) => attempts.push(attempt)
  await t.reach(2, DONE)
  expect(attempts).toEqual([1, 1])
})

test('a message that fails alone is compensated, but the next only after a success', async () => {
  const t = await setUpKit()
  t.fault = partnerDown
  expect(await t.deliver('first')).toMatchObject({ status: 'compensated' })
  await t.succeed()
  expect(await t.deliver('second')).toMatchObject({ status: 'compensated' })
  expect(await t.deliver('third')).toMatchObject({ status: 'pending', attempts: 0 })
  expect(await t.deliver('fourth')).toMatchObject({ status: 'pending', attempts: 0 })

  t.fault = healthy
  expect(await t.retry('fourth')).toMatchObject({ status: 'done' })
  expect(await t.count(`tandem.inbox where status = 'pending'`)).toBe(0)
})

test('a message does not stand alone if another key failed during its retries, though that one has recovered', async () => {
  const t = await setUpKit({ retries: 1 })
  t.fault = partnerDown
  await t.deliver('first')
  await t.deliver('second')
  t.fault = ({ key }) => key === 'first' && partnerDown()
  expect(await t.retry('second')).toMatchObject({ status: 'done' })
  expect(await t.count(`tandem.inbox where key = 'first' and ${WAITING}`)).toBe(1)
})

test.each([
  ['a TypeError', bug],
  [
    'a column that the code does not fill',
    (_data, { tx }) => tx.query('insert into effects (id) values (null)'),
  ],
])('%s compensates not even a lone message', async (_, fault) => {
  const t = await setUpKit()
  t.fault = fault
  await t.deliver('lone')
  expect(await t.retry('lone')).toMatchObject({ status: 'pending', attempts: 0 })
  expect(await t.count(`tandem.inbox_failures where kind = 'fuse' and repeats = ${t.runs}`)).toBe(1)
})

test('setbacks and rejections are verdicts, however many keys they strike, even beside a blown fuse', async () => {
  const t = await createReleaseRig()
  await t.release((data) => {
    if (data.n === 0) bug(data)
    throw data.n % 2 ? new Setback('Frozen') : new Rejection('closed')
  })
  await t.send(oneEach(11))
  await t.reach(5, `${COMPENSATED} and attempts = 3 and compensation_reason = 'retries_exhausted'`)
  await t.reach(5, `${COMPENSATED} and attempts = 1 and compensation_reason = 'closed'`)
  await t.reach(1, WAITING)
})

test('with fuse: false, a bug spends attempts as any error does', async () => {
  const t = await createReleaseRig()
  await t.release(bug, { fuse: false })
  await t.send(oneEach(4))
  await t.reach(4, `${COMPENSATED} and attempts = 3`)
  expect(await t.count('tandem.fuses')).toBe(0)
})

test('a message that goes on failing while others succeed is parked, and a new process tries it once more', async () => {
  const t = await setUpKit({ retries: 1 })
  t.fault = bug
  await t.deliver('bad')
  for (const status of ['pending', 'pending', 'parked']) {
    await t.succeed()
    expect(await t.retry('bad')).toMatchObject({ status })
  }
  expect(await t.count(`tandem.inbox where parked_reason = 'keeps_failing'`)).toBe(1)

  t.runs = 0
  await t.succeed()
  t.start()
  expect([await t.deliver('bad'), t.runs]).toMatchObject([{ status: 'parked' }, 1])
  t.fault = healthy
  t.start()
  expect(await t.deliver('bad')).toMatchObject({ status: 'done' })
})

test.each([
  ['a bug', 0, bug],
  ['a bug', 2, bug],
  ['a partner that is down', 2, partnerDown],
])(
  'a call that meets %s is made twice as often as %i retries allow, and no more',
  async (_, retries, fault) => {
    const t = await setUpKit({ retries, transaction: false })
    t.fault = fault
    for (const key of ['a', 'b']) await t.deliver(key)
    for (const _ of range(10)) await t.retry('a')
    expect(await t.count(`tandem.inbox where parked_reason = 'keeps_failing'`)).toBe(2)
    expect(t.runs).toBe(2 * 2 * (retries + 1))
  },
)

test('in a rolling deploy, calls that the old release has parked run in the new one', async () => {
  const t = await createReleaseRig()
  const release = (handle) =>
    t.replica((subscription) =>
      subscription.on(Ping, { transaction: false, retry: fixed({ retries: 0, delayMs: 0 }), handle }),
    )
  await release(({ data }) => bug(data))
  await t.send(oneEach(20))
  await t.reach(20, WAITING)
  await t.rows(
    'update tandem.inbox_troubles set retry_at = now(); update tandem.inbox_lanes set due_at = now()',
  )
  await t.reach(20, `parked_reason = 'keeps_failing'`)
  await release(healthy)
  await t.reach(20, DONE)
})

test("another message's successful probe does not bring a call's next run forward", async () => {
  const t = await setUpKit({ retries: 3, transaction: false })
  t.fault = bug
  await t.deliver('bad')
  await t.retry('bad')
  t.fault = ({ key }) => key === 'bad' && bug({})
  await t.receive([{ key: 'other', n: 0 }])
  await t.rows(giveTroubles(`waiting = true, fuse_id = 1, retry_at = now()`, `key = 'other'`))
  t.runs = 0
  await t.succeed()
  expect([
    t.runs,
    await t.count(`tandem.inbox where key = 'bad' and next_attempt_at < now() + '2 min'`),
  ]).toEqual([1, 1])
})

test('a query that always outlasts the statement timeout spends attempts, and is parked', async () => {
  const t = await setUpKit({ retries: 1, poolOptions: { statementTimeoutMs: 300 } })
  t.fault = (_data, { tx }) => tx.query('select pg_sleep(5)')
  await t.deliver('slow')
  await t.succeed()
  expect(await t.retry('slow')).toMatchObject({ status: 'parked', attempts: 2 })
  expect(await t.count(`tandem.inbox where parked_reason = 'timeout'`)).toBe(1)
})

test.each([
  ['a TypeError', bug],
  ['a plain error', partnerDown],
])('replicas with and without %s run together, and nothing is cancelled', async (_name, fault) => {
  const t = await createReleaseRig()
  await t.release(fault, { retries: 1 })
  await t.send(oneEach(20))
  await t.reach(20, WAITING)
  await t.release(healthy)
  await t.reach(20, DONE)
})

test('a missing column in a batch, a failure named by a batch and a broken compensation all wait', async () => {
  const t = await createReleaseRig()
  let fixedYet = false
  const handler = {
    retry: fixed({ retries: 0, delayMs: 0 }),
    async handleBatch(messages, context) {
      for (const message of messages) {
        const { n } = message.data
        if (n === 0) context.fail(message, new Rejection('closed'))
        else if (n === 1 && !fixedYet) context.fail(message, new ReferenceError('tier is not defined'))
        else await context.tx.query('select tier from effects').then(() => recordEffect(message, context))
      }
    },
    compensate: ({ data }, { enqueue }) => enqueue(Pong, fixedYet ? data : { n: 'none' }),
  }
  await t.replica((subscription) => subscription.on(Ping, handler))
  await t.send(oneEach(5))
  await t.reach(5, WAITING)

  await t.rows('alter table effects add column tier text')
  fixedYet = true
  await t.reach(4, DONE)
  await t.reach(1, COMPENSATED)
})

test('after a fix of only some messages, the rest wait again, even with no retry to spare', async () => {
  const t = await setUpKit()
  t.fault = bug
  for (const key of ['cured', 'left']) await t.deliver(key)
  t.fault = ({ key }) => key === 'left' && partnerDown()
  expect(await t.retry('cured')).toMatchObject({ status: 'done' })
  expect(
    await t.count(`tandem.inbox where key = 'left' and compensation_reason is null and finished_at is null`),
  ).toBe(1)
})

test('a bug of the batch handler alone cancels nothing that the single handler would apply', async () => {
  const t = await createReleaseRig()
  const handler = {
    retry: fixed({ retries: 5, delayMs: 0 }),
    handle: recordEffect,
    handleBatch(messages, { fail }) {
      for (const message of messages) fail(message, new TypeError('tier is not a function'))
    },
    compensate: ({ data }, { enqueue }) => enqueue(Pong, data),
  }
  await t.receive(oneEach(3))
  await t.replica((subscription) => subscription.on(Ping, handler))
  await t.reach(3, DONE)
})

test.each(['repeatable read', 'serializable'])(
  'at %s, failures that batches name wait, and the rest commit once',
  async (isolation) => {
    const t = await createReleaseRig()
    let fixedYet = false
    const handler = {
      retry: fixed({ retries: 5, delayMs: 0 }),
      async handleBatch(messages, context) {
        await context.tx.query(`set transaction isolation level ${isolation}`)
        for (const message of messages) {
          if (message.data.n % 3 || fixedYet) await recordEffect(message, context)
          else context.fail(message, new TypeError('tier is not a function'))
        }
      },
      compensate: ({ data }, { enqueue }) => enqueue(Pong, data),
    }
    await t.receive(oneEach(30))
    await t.replica((subscription) => subscription.on(Ping, handler), { batchSize: 5 })
    await t.reach(10, WAITING)
    await t.reach(20, DONE)
    fixedYet = true
    await t.reach(30, DONE)
    expect(await t.count('effects')).toBe(30)
  },
)

test('an outage that meets a probe leaves the message waiting', async () => {
  const t = await setUpKit()
  t.fault = bug
  await t.deliver('a')
  t.fault = () => Promise.reject(new Unavailable('The tiers are out of reach'))
  await t.retry('a')
  expect(await t.count(`tandem.inbox where ${WAITING} and outages > 0`)).toBe(1)
  t.fault = partnerDown
  expect(await t.retry('a')).toMatchObject({ status: 'pending', attempts: 0 })
})
