import { readFile } from 'node:fs/promises'
import { createRelay, parseTopology } from '@tandem/outbox'
import {
  connectionSettings,
  createService,
  httpSettings,
  measureBacklog,
  measureRelay,
  observeMessages,
  openDatabase,
  readSettings,
  StartupError,
} from '@tandem/service'

/** Publishes one database's outbox until SIGINT or SIGTERM. */
export async function serve(env = process.env, topologyFile = env.TOPOLOGY_FILE): Promise<void> {
  const settings = readSettings({ ...httpSettings(3003), ...connectionSettings }, env)
  const topology = await readTopology(topologyFile)
  const name = `${topology.source}-relay`
  const { logger, registry, run } = await createService({ name, env, settings, token: null })

  const database = openDatabase(name, settings)
  const relay = createRelay({
    pool: database.pool,
    amqpUrl: settings.AMQP_URL,
    topology,
    logger,
    observer: observeMessages(registry),
  })
  measureBacklog(registry, database)
  measureRelay(registry, relay)

  await run({
    start: () => database.assertMigrated().then(() => relay.start()),
    // A relay that stands by is ready: it could take over.
    needs: { database: database.isWritable, broker: () => relay.health().broker },
    stop: () => relay.stop(),
    close: database.close,
  })
}

async function readTopology(file: string | undefined) {
  if (!file) throw new StartupError('The relay needs a topology: give --topology FILE, or set TOPOLOGY_FILE')
  try {
    return parseTopology(new TextDecoder().decode(await readFile(file)))
  } catch (cause) {
    throw new StartupError(`Cannot use the topology file ${file}: ${(cause as Error).message}`, { cause })
  }
}
