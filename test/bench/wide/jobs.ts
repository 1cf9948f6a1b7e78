// The timed work, as a process that answers each job with its cost. Each job checks what it has written.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { createTandem, fromPg, Rejection } from '@tandem/outbox'
import { createAdmin } from '@tandem/outbox/admin'
import { createTestKit } from '@tandem/outbox/testing'
import { until } from '../../support/until.ts'
import { withClient, writeWithPg } from './clients.ts'
import { defineEntry, Entry, linesOf, Reply, SUBSCRIPTION } from './events.ts'
import { meterTicks, startMeter } from './meter.ts'

/** As many as a subscription runs by default. */
const AT_ONCE = 8
const HOUR_MS = 3_600_000
const logger = { debug() {}, info() {}, warn() {}, error: console.error }

/** Each database has an exchange of its own, and so its own queues. */
const optionsOf = ({ database, amqpUrl }) => ({ source: database, exchange: database, amqpUrl, logger })

async function repeat(count: number, work: (n: number) => Promise<unknown>, atOnce = AT_ONCE) {
  let begun = 0
  const loop = async () => {
    while (begun < count) await work(begun++)
  }
  await Promise.all(Array.from({ length: atOnce }, loop))
}

/** Counts a table's new rows without reading its old ones. */
async function watchRows(pool, table: string) {
  const number = async (text) => Number((await pool.query({ text, rowMode: 'array' })).rows[0][0])
  const last = await number(`select coalesce(max(position), 0) from ${table}`)
  return () => number(`select count(*) from ${table} where position > ${last}`)
}

async function timeTransactions({ warmUp, count, postgresPid }, pool, transact) {
  const written = await watchRows(pool, 'accounts')
  const { tick, cost } = meterTicks([postgresPid], warmUp, count)
  await repeat(warmUp + count, () => transact().then(tick))
  assert.equal(await written(), warmUp + count)
  return cost
}

const finishedIn = async (pool) =>
  (await pool.query('select count(*) from tandem.inbox_outcomes')).rows[0].count

/** How a message is sent, and how it is handled. Each kind replaces one of the two. */
const PLAIN = {
  send: (transaction, data) => transaction(({ enqueue }) => enqueue(Entry, data)),
  handler: (write) => (message, context) => write(message, context.tx),
}
const KINDS = {
  scheduled: {
    send: (transaction, data) => transaction(({ enqueue }) => enqueue(Entry, data, { delayMs: 1 })),
  },
  replaced: {
    async send(transaction, data, n) {
      for (const delayMs of [HOUR_MS, 1])
        await transaction(({ enqueue }) => enqueue(Entry, data, { delayMs, replaceKey: `${n}` }))
    },
  },
  prepared: {
    async send(transaction, data) {
      const { id } = await transaction(({ prepare }) => prepare(Entry, data))
      await transaction(({ commit }) => commit(id))
    },
  },
  call: { handler: (write, pool) => ({ transaction: false, handle: (message) => write(message, pool) }) },
  request: {
    handler:
      () =>
      ({ data }, { enqueue }) =>
        enqueue(Reply, data),
  },
  refund: {
    handler: () => ({
      handle() {
        throw new Rejection('declined')
      },
      compensate: ({ data }, { enqueue }) => enqueue(Reply, data),
    }),
  },
}

/** Starts a service with its relay. `applied` emits each message as its handler writes, and `send` takes its number. */
function withService(job, work) {
  const { kind, bytes = 300, keys = 1000, subscriptions = 1, idle = 0 } = job
  const { send, handler } = { ...PLAIN, ...KINDS[kind] }
  const lines = linesOf(bytes)
  const applied = new EventEmitter()
  async function write(message, tx) {
    await writeWithPg(tx)
    applied.emit('message', message)
  }
  return withClient('pg', job.url, async (_client, pool) => {
    const tandem = createTandem({ ...optionsOf(job), db: fromPg(pool), relay: true })
    for (let n = 0; n < subscriptions; n++)
      tandem.subscription(`busy-${n}`).on(Entry, handler(write, pool)).on(Reply, PLAIN.handler(write))
    for (let n = 0; n < idle; n++)
      tandem.subscription(`idle-${n}`).on(defineEntry(`bench.idle${n}`), () => {})
    if (kind === 'prepared') tandem.checkBack(Entry, { check: () => 'unknown' })
    const transaction = (inside) => tandem.transaction((_tx, outbox) => inside(outbox))
    await tandem.start()
    try {
      await until(() => tandem.health().broker)
      const sendOne = (n) => send(transaction, { key: `k${n % keys}`, lines }, n)
      return await work({ tandem, pool, applied, send: sendOne, subscriptions })
    } finally {
      await tandem.stop()
    }
  })
}

/** Runs `pass` to warm up, and again to measure it. */
async function timePass({ warmUp, count }, serverPids, pass, perItem = 1) {
  await pass(warmUp)
  const read = startMeter(serverPids)
  await pass(count)
  return read(count * perItem)
}

const JOBS = {
  alone: (job) =>
    withClient(job.client, job.url, (client, pool) => timeTransactions(job, pool, client.alone)),

  send: (job) =>
    withClient(job.client, job.url, async (client, pool) => {
      const { tandem, send } = await client.withTandem(optionsOf(job))
      const sent = await watchRows(pool, 'tandem.outbox')
      const lines = linesOf(300)
      const cost = await timeTransactions(job, pool, () => send({ key: `k${randomInt(job.keys)}`, lines }))
      assert.equal(await sent(), job.warmUp + job.count)
      await tandem.stop()
      return cost
    }),

  /** From a backlog in the inbox. The subscription is paused until its connections to the broker are made. */
  handle: (job) =>
    withClient(job.client, job.url, async (client, pool) => {
      const { tick, cost } = meterTicks([job.postgresPid], job.warmUp, job.count)
      const { tandem } = await client.withTandem(optionsOf(job), tick)
      const admin = createAdmin({ name: job.database, pool })
      const [written, finished] = [await watchRows(pool, 'accounts'), await finishedIn(pool)]
      await admin.pause(SUBSCRIPTION, { actor: 'bench' })
      await tandem.start()
      await until(() => tandem.health().broker)
      await admin.resume(SUBSCRIPTION, { actor: 'bench' })
      await cost
      await tandem.stop()
      assert.equal(await written(), (await finishedIn(pool)) - finished)
      return cost
    }),

  /** From the first send to the last handler, for each delivery. */
  wholeWay: (job) =>
    withService(job, async ({ pool, applied, send, subscriptions }) => {
      const written = await watchRows(pool, 'accounts')
      function pass(count) {
        let left = count * subscriptions
        const done = new Promise((resolve) => applied.on('message', () => --left === 0 && resolve(left)))
        return Promise.all([repeat(count, send), done])
      }
      const cost = await timePass(job, [job.postgresPid, job.rabbitmqPid], pass, subscriptions)
      await until(async () => (await written()) === (job.warmUp + job.count) * subscriptions)
      return cost
    }),

  /** One request at a time, until `waitFor` gives its reply, or else until the reply's handler has written. */
  roundTrip: (job) =>
    withService({ ...job, kind: 'request' }, ({ tandem, applied, send }) => {
      const trip = job.waitFor
        ? async (n) => tandem.waitFor(Reply, { correlationId: (await send(n)).id })
        : (n) => Promise.all([once(applied, 'message'), send(n)])
      return timePass(job, [job.postgresPid, job.rabbitmqPid], (count) => repeat(count, trip, 1))
    }),

  /** One call of the test kit at a time. */
  kit: (job) =>
    withClient('pg', job.url, (_client, pool) => {
      const tandem = createTandem({ ...optionsOf(job), db: fromPg(pool) })
      tandem.subscription(SUBSCRIPTION).on(Entry, (_message, { tx }) => writeWithPg(tx))
      const kit = createTestKit(tandem)
      const data = { key: 'k', lines: linesOf(300) }
      const deliver = async () => assert.equal((await kit.deliver(SUBSCRIPTION, Entry, data)).status, 'done')
      const call = job.call === 'deliver' ? deliver : kit.reset
      return timePass(job, [job.postgresPid], (count) => repeat(count, () => call(), 1))
    }),

  /** A new Node process, from its start to its end. */
  command: (job) =>
    timePass(job, [], (count) => repeat(count, async () => execFileSync(process.execPath, job.args), 1)),
}

process.on('message', async (job) => process.send?.(await JOBS[job.name](job)))
process.on('disconnect', () => process.exit())
