import { PrismaPg } from '@prisma/adapter-pg'
import { OrderPlaced, OrderRefunded } from '@tandem/contracts'
import { createTandem, fixed, fromPrisma } from '@tandem/outbox'
import {
  connectionSettings,
  createService,
  httpSettings,
  measureBacklog,
  measureSubscriber,
  observeMessages,
  openDatabase,
  readSettings,
  serveDocs,
  setting,
  subscriberSettings,
} from '@tandem/service'
import { applyOrders, reportFailure } from './apply-orders.ts'
import { PrismaClient } from './generated/client.ts'
import { MIGRATIONS } from './migrate.ts'
import { addRoutes } from './routes.ts'
import { undoOrders } from './undo-orders.ts'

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
    amqpUrl: settings.AMQP_URL,
    exchange: settings.AMQP_EXCHANGE,
    logger,
    observer: observeMessages(registry),
  })
  const retry = fixed({ retries: settings.RETRY_MAX, delayMs: settings.RETRY_DELAY_MS })
  const concurrency = Math.ceil(settings.DATABASE_POOL_SIZE / 3) // the rest of the pool is for the API
  tandem
    .subscription('points', { concurrency })
    .on(OrderPlaced, { retry, handleBatch: applyOrders, compensate: reportFailure })
    .on(OrderRefunded, { retry, handleBatch: undoOrders }) // no compensation, so it parks
  measureBacklog(registry, database)
  measureSubscriber(registry, tandem)

  await serveDocs(app, { title: 'Tandem points', description: 'Users, their levels and their ledgers.' })
  addRoutes(app, prisma)

  await run({
    start: () => database.assertMigrated(MIGRATIONS).then(() => tandem.start()),
    needs: { database: database.isWritable, broker: () => tandem.health().broker },
    stop: () => tandem.stop(),
    close: database.close,
  })
}
