import { join } from 'node:path'
import { withChannel } from '../support/queues.ts'
import { startServices } from '../support/services.ts'
import { shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

/** Leaves the shop with orders in every unfinished state, and calls `save` with its one queued message. */
export async function recordShop({ checkout, databaseUrl, amqpUrl, save }) {
  const cli = join(checkout, 'packages/shop-cli/dist/main.js')
  const services = await startServices({ databaseUrl, amqpUrl, cli, env: { RETRY_MAX: '0' } })
  const { pointsDb, ordersDb } = services
  const shop = shopAt(services)
  const exists = (db, rows) => until(async () => (await db.query(`select from ${rows}`)).rowCount)

  await shop.settle('compensated', 1000, { redeemPoints: 5 })
  const refunded = await shop.settle('parked', 1000)
  await pointsDb.query(`alter table ledger add constraint no_refunds check (kind <> 'refund')`)
  await shop.move(refunded.id, 'refund')
  await exists(pointsDb, `tandem.inbox where status = 'parked'`)
  await pointsDb.query('alter table ledger drop constraint no_refunds')
  const behindParked = await shop.place('parked', 2000)
  await exists(pointsDb, `tandem.inbox where message_id = '${behindParked.id}'`)
  await shop.place('prepared', 3000, { payment: 'pending' })

  await services.first('points').stop()
  const queued = await shop.place('queued', 4000)
  await exists(ordersDb, `tandem.outbox where message_id = '${queued.id}' and status = 'published'`)
  await services.first('orders-relay').stop()
  await shop.place('pending', 5000)
  await Promise.all(services.processes.map((started) => started.stop()))

  const { content } = await withChannel(
    amqpUrl,
    (channel) =>
      new Promise((take) =>
        channel.consume(
          `${services.exchange}.points`,
          (delivery) => delivery.fields.routingKey === 'order.placed' && take(delivery),
        ),
      ),
  )
  await save(services, content)
  await services.stop()
}
