import { createRelay, defineTopology, type Topology } from '@tandem/outbox'
import { measureBacklog, measureRelay, observeMessages } from '@tandem/outbox/prometheus'
import {
  brokerOptions,
  connectionSettings,
  createService,
  httpSettings,
  openDatabase,
  readSettings,
  readTopologyFile,
  StartupError,
  setting,
} from '@tandem/service'

const PIPELINE_KEYS = setting.withDefault(setting.oneOf('true', 'false'), 'false')

/** The command's flags. They take the place of `TANDEM_SOURCE` and `TOPOLOGY_FILE`. */
export interface RelayFlags {
  source?: string | undefined
  topology?: string | undefined
}

async function chooseTopology(env: NodeJS.ProcessEnv, flags: RelayFlags): Promise<Topology> {
  const { source, topology: file } =
    flags.source || flags.topology ? flags : { source: env.TANDEM_SOURCE, topology: env.TOPOLOGY_FILE }
  if (source && file)
    throw new StartupError('Give the relay a source or a topology file, which has one, but not both')
  if (file) return readTopologyFile(file)
  if (!source) throw new StartupError('The relay needs a source: give --source NAME, or --topology FILE')
  try {
    return defineTopology({ source, ...(env.AMQP_EXCHANGE && { exchange: env.AMQP_EXCHANGE }) })
  } catch (cause) {
    throw new StartupError(`Cannot use that source and AMQP_EXCHANGE: ${(cause as Error).message}`, { cause })
  }
}

/** Publishes one database's outbox until SIGINT or SIGTERM. */
export async function serve(env = process.env, flags: RelayFlags = {}): Promise<void> {
  const settings = readSettings({ ...httpSettings(3003), ...connectionSettings, PIPELINE_KEYS }, env)
  const topology = await chooseTopology(env, flags)
  const name = `${topology.source}-relay`
  const { logger, registry, run } = await createService({ name, env, settings, token: null })

  const database = openDatabase(name, settings)
  const relay = createRelay({
    pool: database.pool,
    ...brokerOptions(settings.AMQP_URL, settings),
    topology,
    pipelineKeys: settings.PIPELINE_KEYS === 'true',
    logger,
    observer: observeMessages(registry),
  })
  measureBacklog(registry, database.metricsPool)
  measureRelay(registry, relay)

  await run({
    start: () => database.assertMigrated().then(() => relay.start()),
    // A relay that stands by is ready: it could take over.
    needs: {
      database: database.isWritable,
      broker: () => relay.health().broker,
      queues: () => relay.health().refusedQueues.length === 0,
      receipts: () => !relay.health().streamError,
    },
    stop: () => relay.stop(),
    close: database.close,
  })
}
