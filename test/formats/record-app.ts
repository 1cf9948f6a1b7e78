import { join } from 'node:path'
import { createDatabase, uniqueName } from '../support/database.ts'
import { withChannel } from '../support/queues.ts'
import { until } from '../support/until.ts'
import { createApp } from './app.ts'

/** Runs the faulty release of app.ts until it has a message in every state, and calls `save` while one is running. */
export async function recordApp({ checkout, databaseUrl, amqpUrl, save }) {
  const [library, sagas, { createAdmin }] = await Promise.all(
    ['index', 'saga/index', 'admin/index'].map(
      (entry) => import(join(checkout, `packages/outbox/dist/${entry}.js`)),
    ),
  )
  const { url } = await createDatabase(databaseUrl)
  await library.migrate(url)
  const pool = library.createPool(url)
  await pool.query('create table effects (id serial primary key, key text, n integer)')
  const exchange = uniqueName('format')
  const app = createApp({ library, sagas }, { faulty: true })
  const [main, slow] = [app.addMain, app.addSlow].map((add) => {
    const tandem = library.createTandem({ db: library.fromPg(pool), source: 'app', amqpUrl, exchange })
    add(tandem)
    return tandem
  })
  const topology = { source: 'app', exchange, subscriptions: app.subscriptions }
  const relay = library.createRelay({ pool, amqpUrl, topology })
  const admin = createAdmin({ name: 'app', pool })
  const by = { actor: 'ops' }
  const exists = (rows) => until(async () => (await pool.query(`select from tandem.${rows}`)).rowCount)
  async function send(event, key, numbers, options = {}) {
    for (const n of numbers)
      await main.transaction((_tx, { enqueue }) =>
        enqueue(event, { key, n }, { id: `${key}-${n}`, ...options }),
      )
  }
  for (const part of [relay, main, slow]) await part.start()

  for (const key of ['done', 'retry', 'parked', 'discarded']) await send(app.Job, key, [1, 2])
  await send(app.Job, 'edited', [0, 2])
  await send(app.Buggy, 'fuse', [1, 2])
  await send(app.Risky, 'compensated', [1])
  await send(app.Novel, 'unknown', [1, 2])
  await send(app.Began, 'saga', [0])
  await send(app.Untaken, 'refused', [1, 2])
  await send(app.Job, 'scheduled', [1], { deliverAt: new Date(Date.now() + 60_000) })
  await main.transaction((_tx, { prepare }) => prepare(app.Job, { key: 'prepared', n: 1 }))
  await withChannel(amqpUrl, async (channel) => {
    channel.publish(exchange, 'job', Buffer.from('no event'))
    await channel.checkExchange(exchange)
  })
  for (const rows of [
    `inbox where message_id = 'done-2' and status = 'done'`,
    `inbox where message_id = 'retry-1' and attempts = 1`,
    ...['parked-1', 'discarded-1', 'edited-0'].map(
      (id) => `inbox where message_id = '${id}' and status = 'parked'`,
    ),
    `inbox where status = 'compensated'`,
    `inbox where type = 'ship' and attempts = 1`,
    `inbox where parked_reason = 'unreadable'`,
    `outbox where message_id = 'refused-1' and attempts > 0`,
  ])
    await exists(rows)
  await until(async () => {
    const { fuses, unknown } = await admin.status()
    return fuses.length > 0 && unknown.length > 0
  })
  await main.stop()
  await admin.act('inbox', 'discard', { ids: ['discarded-1'] }, by)
  await admin.edit({ messageId: 'edited-0' }, '{"key": "edited", "n": 1}', by)

  // Into the queue: new messages, one behind each that waits, and copies of two that are finished.
  await send(app.Job, 'queued', [1, 2])
  for (const key of ['retry', 'parked', 'fuse']) await send(app.Job, key, [3])
  await admin.act('outbox', 'republish', { ids: ['done-1', 'compensated-1'] }, by)
  await send(app.Slow, 'running', [1, 2])
  await until(async () => (await admin.count('outbox', { status: 'pending' })).count === 2)
  await exists(`inbox where message_id = 'running-2'`)
  await relay.stop()
  await send(app.Job, 'queued', [3, 4, 5])
  await admin.act('outbox', 'discard', { ids: ['queued-4'] }, by)

  const queued = []
  await withChannel(amqpUrl, async (channel) => {
    const { messageCount } = await channel.checkQueue(`${exchange}.main`)
    await channel.consume(`${exchange}.main`, ({ content, properties }) => {
      queued.push({ content: content.toString(), properties })
    })
    await until(() => queued.length === messageCount)
  })
  await save({ url, exchange, queued })
  await slow.stop()
  await pool.end()
}
