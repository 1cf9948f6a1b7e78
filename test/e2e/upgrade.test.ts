import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { createPool, migrate } from '@tandem/outbox'
import { history } from '@tandem/outbox/admin'
import { expect, inject, onTestFinished, test } from 'vitest'
import { CLI } from '../support/checkout.ts'
import { createDatabase, queryOnce } from '../support/database.ts'
import { FORMATS, openFormat } from '../support/formats.ts'
import { operatorOf } from '../support/operator.ts'
import { withChannel } from '../support/queues.ts'
import { startServices } from '../support/services.ts'
import { shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

test.for(FORMATS)('what the shop of %s stored and queued migrates and drains', async (release) => {
  const { read, restore } = openFormat(release)
  const services = await startServices({
    databaseUrl: inject('databaseUrl'),
    amqpUrl: inject('amqpUrl'),
    restore,
  })
  onTestFinished(() => services.stop())
  const shop = shopAt(services)
  const tandem = operatorOf(services)
  await withChannel(services.amqpUrl, async (channel) => {
    channel.publish(services.exchange, 'order.placed', Buffer.from(read('queued.txt')))
    await channel.checkExchange(services.exchange)
  })

  const [prepared] = await shop.ordersOf('prepared')
  expect((await shop.move(prepared.id, 'pay')).status).toBe(200)
  expect(await tandem('inbox', 'replay', '--service', 'points', '--status', 'parked', '--yes')).toMatchObject(
    { code: 0 },
  )
  await until(
    async () => (await services.ordersDb.query(`select from orders where status = 'placed'`)).rowCount === 0,
  )

  expect(
    (await services.pointsDb.query('select id, balance::integer from users order by balance')).rows,
  ).toEqual([
    { id: 'parked', balance: 20 },
    { id: 'prepared', balance: 30 },
    { id: 'queued', balance: 40 },
    { id: 'pending', balance: 50 },
  ])
  expect(await shop.ordersOf('compensated')).toMatchObject([
    { status: 'cancelled', cancelReason: 'insufficient_points' },
  ])
  expect((await tandem('reconcile', '--json')).json).toEqual({ consistent: true, findings: [] })
})

test('a retry finds the order that 0.2.0 stored under a quoted Idempotency-Key', async () => {
  const { url, drop } = await createDatabase()
  onTestFinished(async () => void (await drop()))
  await openFormat('0.2.0').restore('orders', url)
  const stored = ['"a \\"b\\""', '"twice"', 'twice', '"open']
  const place = '(select count(*)::integer from orders earlier where earlier.id <= orders.id)'
  await queryOnce(url, `update orders set idempotency_key = ($1::text[])[${place}]`, [stored])

  await promisify(execFile)(process.execPath, [CLI, 'migrate', '--service', 'orders', '--database-url', url])

  const rows = await queryOnce(url, 'select idempotency_key as key from orders order by id limit 4')
  expect(rows.map(({ key }) => key)).toEqual(['a "b"', '"twice"', 'twice', '"open'])
})

test('the actions that 0.1.0 recorded for each message are shown as the actions that they were', async () => {
  const { url, drop } = await createDatabase()
  const pool = createPool(url)
  onTestFinished(() => pool.end().then(drop))
  await openFormat('0.1.0').restore('points', url)
  const commit = (time, action, messages, note = null) =>
    pool.query(
      `insert into tandem.actions (acted_at, actor, action, message_id, note)
       select $1, 'ops', $2, gen_random_uuid(), $4 from generate_series(1, $3)`,
      [`2026-01-01 ${time}Z`, action, messages, note],
    )
  await commit('10:00:00', 'inbox.replay', 1000, 'outage')
  await commit('10:00:01', 'inbox.replay', 1000, 'outage')
  await commit('10:00:02', 'inbox.replay', 709, 'outage')
  await commit('10:00:03', 'inbox.replay', 2, 'outage')
  await commit('10:00:04', 'inbox.discard', 1000)
  await commit('11:00:00', 'inbox.discard', 1)

  await migrate(url)
  const { items } = await history([{ name: 'points', pool }])
  expect(items.map(({ action, messages }) => `${action} ${messages}`)).toEqual([
    'inbox.discard 1',
    'inbox.discard 1000',
    'inbox.replay 2',
    'inbox.replay 2709',
  ])
})
