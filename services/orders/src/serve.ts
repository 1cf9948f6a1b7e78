import { PrismaPg } from '@prisma/adapter-pg'
import { createTandem, fixed, fromPrisma } from '@tandem/outbox'
import { measureBacklog, measureSubscriber, observeMessages } from '@tandem/outbox/prometheus'
import { brokerOptions, createService, openDatabase, readSettings } from '@tandem/service'
import { serveDocs } from '@tandem/shop'
import { PointsApplied, PointsFailed } from '@tandem/shop/events'
import { completeOrder, failOrder } from './apply-replies.ts'
import { checkPayments } from './check-payment.ts'
import { completeOrdersBatch } from './complete-orders-batch.ts'
import { PrismaClient } from './generated/client.ts'
import { MIGRATIONS } from './migrate.ts'
import { addRoutes } from './routes.ts'
import { ordersSettings } from './settings.ts'

/** Runs the orders service until SIGINT or SIGTERM. */
export async function serve(env = process.env): Promise<void> {
  const settings = readSettings(ordersSettings, env)
  const token = { name: 'API_TOKEN', value: settings.API_TOKEN }
  const { app, logger, registry, run } = await createService({ name: 'orders', env, settings, token })

  const database = openDatabase('orders', settings)
  const prisma = new PrismaClient({ adapter: new PrismaPg(database.pool) })
  const tandem = createTandem({
    db: fromPrisma(prisma, database.pool),
    source: 'orders',
    ...brokerOptions(settings.AMQP_URL, settings),
    exchange: settings.AMQP_EXCHANGE,
    logger,
    observer: observeMessages(registry),
  })
  const retry = fixed({ retries: settings.RETRY_MAX, delayMs: settings.RETRY_DELAY_MS })
  const concurrency = Math.ceil(settings.DATABASE_POOL_SIZE / 3) // the rest of the pool is for the API
  tandem // Neither reply has a compensation, so one that keeps failing is parked.
    .subscription('orders', { concurrency, shareCommits: true })
    .on(PointsApplied, { retry, handle: completeOrder, handleBatch: completeOrdersBatch })
    .on(PointsFailed, { retry, handle: failOrder })
  checkPayments(tandem, settings)
  measureBacklog(registry, database.metricsPool)
  measureSubscriber(registry, tandem)

  await serveDocs(app, { name: 'orders', description: 'Place, pay for, cancel and refund orders.' }, settings)
  addRoutes(app, prisma, tandem, settings)

  await run({
    start: () => database.assertMigrated(MIGRATIONS).then(() => tandem.start()),
    // Not the broker: taking orders while it is down is what the outbox is for.
    needs: { database: database.isWritable },
    stop: () => tandem.stop(),
    close: database.close,
  })
}
