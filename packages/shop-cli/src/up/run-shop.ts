// `tandem up`: the shop on the stack that `tandem dev` uses. It adds two databases, two services and their relays.
import { errorLine } from '@tandem/cli'
import { createStackLog, listenForStop, runStack, type Stack } from '@tandem/cli/stack'
import { connectionOptions } from '@tandem/outbox'
import { ensureDatabase, type Rabbitmq, startPostgres, startRabbitmq } from '@tandem/servers'
import { databaseTls } from '@tandem/service/connections'
import { loadService } from '../load-service.ts'
import { defineServices } from './define-services.ts'
import { type DatabaseUrls, type PartName, readStackSettings } from './settings.ts'
import { welcome } from './welcome.ts'

/** Starts the whole shop and keeps it running until a signal asks it to stop. */
export async function runShop({ json }: { json: boolean }): Promise<void> {
  const settings = readStackSettings(process.env)
  const log = createStackLog('up', console.log, { json })
  const servers: PartName[] = []
  if (!settings.databaseUrls) servers.push('postgres')
  if (!settings.amqpUrl) servers.push('rabbitmq')
  const stopOrder: PartName[][] = [['orders', 'points', 'console'], ['orders-relay', 'points-relay'], servers]

  await runStack({ stopOrder, portOf: settings.portOf, log, stop: listenForStop() }, async (stack) => {
    const provideDatabases = async () => migrate(settings.databaseUrls ?? (await startDatabases(stack)))
    const provideBroker = async (): Promise<{ url: string } & Partial<Rabbitmq>> =>
      settings.amqpUrl ? { url: settings.amqpUrl } : stack.startServer('rabbitmq', startRabbitmq)
    const [databases, broker] = await stack.together([provideDatabases(), provideBroker()])

    const services = defineServices(stack.home, settings, databases, broker.url)
    await stack.together(Object.values(services).map(stack.startService))
    await broker.saveQueueNames?.().catch((error) => log.warn(errorLine(error)))

    const addresses = {
      orders: services.orders.url,
      points: services.points.url,
      console: services.console.url,
      ordersDatabaseUrl: databases.orders,
      pointsDatabaseUrl: databases.points,
      amqpUrl: broker.url,
    }
    const supervision = stack.supervise(addresses)
    if (json) log.info('Tandem is ready')
    else console.log(welcome(addresses, stack.home))
    await supervision
  })
}

async function startDatabases(stack: Stack<PartName>): Promise<DatabaseUrls> {
  const postgres = await stack.startServer('postgres', (options) =>
    startPostgres({ ...options, settings: { max_connections: 200 } }),
  )
  return {
    orders: await ensureDatabase(postgres, 'orders'),
    points: await ensureDatabase(postgres, 'points'),
  }
}

async function migrate(urls: DatabaseUrls): Promise<DatabaseUrls> {
  for (const name of ['orders', 'points'] as const) {
    const service = await loadService[name]()
    await service
      .migrate(connectionOptions({ connectionString: urls[name], ssl: databaseTls() }))
      .catch((cause: unknown) => {
        throw new Error(`The ${name} database could not be migrated: ${errorLine(cause)}`, { cause })
      })
  }
  return urls
}
