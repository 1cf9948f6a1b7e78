import { PrismaPg } from '@prisma/adapter-pg'
import { createTandem, fromPrisma } from '@tandem/outbox'
import {
  createService,
  measureBacklog,
  measureSubscriber,
  observeMessages,
  openDatabase,
  readSettings,
  serveDocs,
} from '@tandem/service'
import { applyReplies } from './apply-replies.ts'
import { checkPayments } from './check-payment.ts'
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
    amqpUrl: settings.AMQP_URL,
    exchange: settings.AMQP_EXCHANGE,
    logger,
    observer: observeMessages(registry),
  })
  applyReplies(tandem, settings)
  checkPayments(tandem, settings)
  measureBacklog(registry, database)
  measureSubscriber(registry, tandem)

  await serveDocs(app, { title: 'Tandem orders', description: 'Place, pay for, cancel and refund orders.' })
  addRoutes(app, prisma, tandem, settings)

  await run({
    start: () => database.assertMigrated(MIGRATIONS).then(() => tandem.start()),
    // Not the broker: taking orders while it is down is what the outbox is for.
    needs: { database: database.isWritable },
    stop: () => tandem.stop(),
    close: database.close,
  })
}
