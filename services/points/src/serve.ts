import { PrismaPg } from '@prisma/adapter-pg'
import { createTandem, fixed, fromPrisma } from '@tandem/outbox'
import { measureBacklog, measureSubscriber, observeMessages } from '@tandem/outbox/prometheus'
import {
  brokerOptions,
  connectionSettings,
  createService,
  httpSettings,
  openDatabase,
  readSettings,
  setting,
} from '@tandem/service'
import { serveDocs, subscriberSettings } from '@tandem/shop'
import { OrderPlaced, OrderRefunded } from '@tandem/shop/events'
import { applyOrder, reportFailure } from './apply-order.ts'
import { applyOrdersBatch } from './apply-orders-batch.ts'
import { PrismaClient } from './generated/client.ts'
import { MIGRATIONS } from './migrate.ts'
import { addRoutes } from './routes.ts'
import { undoOrder } from './undo-order.ts'

/** Runs the points service until SIGINT or SIGTERM. */
export async function serve(env = process.env): Promise<void> {
  const settings = readSettings(
    { ...httpSettings(3001), ...connectionSettings, ...subscriberSettings, API_TOKEN: setting.token },
    env,
  )
  const token = { name: 'API_TOKEN', value: settings.API_TOKEN }
  const { app, logger, registry, run } = await createService({ name: 'points', env, settings, token })

  const database = openDatabase('points', settings)
  const prisma = new PrismaClient({ adapter: new PrismaPg(database.pool) })
  const tandem = createTandem({
    db: fromPrisma(prisma, database.pool),
    source: 'points',
    ...brokerOptions(settings.AMQP_URL, settings),
    exchange: settings.AMQP_EXCHANGE,
    logger,
    observer: observeMessages(registry),
  })
  const retry = fixed({ retries: settings.RETRY_MAX, delayMs: settings.RETRY_DELAY_MS })
  const concurrency = Math.ceil(settings.DATABASE_POOL_SIZE / 3) // the rest of the pool is for the API
  tandem
    .subscription('points', { concurrency, shareCommits: true })
    .on(OrderPlaced, { retry, handle: applyOrder, handleBatch: applyOrdersBatch, compensate: reportFailure })
    .on(OrderRefunded, { retry, handle: undoOrder }) // no compensation, so it parks
  measureBacklog(registry, database.metricsPool)
  measureSubscriber(registry, tandem)

  await serveDocs(app, { name: 'points', description: 'Users, their levels and their ledgers.' }, settings)
  addRoutes(app, prisma)

  await run({
    start: () => database.assertMigrated(MIGRATIONS).then(() => tandem.start()),
    needs: {
      database: database.isWritable,
      broker: () => tandem.health().broker,
      receipts: () => !tandem.health().streamError,
    },
    stop: () => tandem.stop(),
    close: database.close,
  })
}
