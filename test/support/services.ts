import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { migrate as migrateOrders } from '@tandem/orders'
import { migrate as migratePoints } from '@tandem/points'
import { findFreePorts, startChild } from '@tandem/servers'
import { ordersTopology, pointsTopology } from '@tandem/shop/events'
import pg from 'pg'
import { CLI, program } from './checkout.ts'
import { withChannel } from './queues.ts'
import { until } from './until.ts'

export const ROLES = ['orders', 'points', 'orders-relay', 'points-relay'] as const
export type Role = (typeof ROLES)[number] | 'console'
type Env = Record<string, string | undefined>

export interface ServicesOptions {
  /** A superuser's URL. This file does not import Vitest, so that benchmarks can use it too. */
  databaseUrl: string
  amqpUrl: string
  /** Settings for every process. */
  env?: Env
  /** The processes to start at once; repeat a role for several instances. All four, if not given. */
  roles?: readonly Role[]
  /** A `tandem` command, such as a release's, that migrates and runs the services in place of this checkout. */
  cli?: string
  /** Fills each new database before it is migrated. */
  restore?: (source: string, url: string) => Promise<unknown>
}

export type ServiceProcess = Awaited<ReturnType<typeof launch>>

/** The built services as real processes, on two new databases and an exchange of their own. */
export async function startServices(options: ServicesOptions) {
  const { databaseUrl, amqpUrl, env: shared, roles = ROLES, restore, cli } = options
  const exchange = `test_${randomBytes(6).toString('hex')}`
  const folder = await mkdtemp(join(tmpdir(), 'tandem-services-'))
  const admin = openPool(databaseUrl)
  const processes: ServiceProcess[] = []

  async function prepare(topology: typeof ordersTopology, migrate: typeof migrateOrders) {
    const name = `${exchange}_${topology.source}`
    const url = Object.assign(new URL(databaseUrl), { pathname: `/${name}` }).href
    const topologyFile = join(folder, `${topology.source}.json`)
    await admin.query(`CREATE DATABASE ${name}`)
    await restore?.(topology.source, url)
    await (cli ? migrateWith(cli, topology.source, url) : migrate(url))
    await writeFile(topologyFile, JSON.stringify({ ...topology, exchange }))
    return { name, url, topologyFile, pool: openPool(url) }
  }
  const [orders, points] = await Promise.all([
    prepare(ordersTopology, migrateOrders),
    prepare(pointsTopology, migratePoints),
  ])

  /** Starts one more process and does not wait for it. `env` may lead it through a proxy. */
  async function spawn(role: Role, env: Env = {}) {
    const side = role.startsWith('orders') ? orders : points
    const started = await launch(role, cli, {
      PATH: process.env.PATH,
      PORT: String(await findFreePorts(1)),
      ...(role === 'console'
        ? { ORDERS_DATABASE_URL: orders.url, POINTS_DATABASE_URL: points.url }
        : { DATABASE_URL: side.url }),
      AMQP_URL: amqpUrl,
      AMQP_EXCHANGE: exchange,
      TOPOLOGY_FILE: side.topologyFile,
      PIPELINE_KEYS: 'true',
      // Other tests can stall a small machine for longer than the default.
      REQUEST_TIMEOUT_MS: '60000',
      ...shared,
      ...env,
    })
    processes.push(started)
    return started
  }

  async function start(role: Role, env: Env = {}) {
    const started = await spawn(role, env)
    await started.ready()
    return started
  }

  function first(role: Role) {
    const found = processes.find((started) => started.role === role)
    if (!found) throw new Error(`No ${role} process was started`)
    return found
  }

  /** Stops every process, and unless told to keep them drops the databases and the queues. */
  async function stop({ keepData = false } = {}) {
    await Promise.all(processes.map((started) => started.stop()))
    await Promise.all([orders.pool.end(), points.pool.end(), rm(folder, { recursive: true })])
    if (!keepData) {
      await Promise.all([orders, points].map(({ name }) => admin.query(`DROP DATABASE ${name} WITH (FORCE)`)))
      await deleteQueues(amqpUrl, exchange)
    }
    await admin.end()
  }

  await Promise.all(roles.map((role) => spawn(role)))
  await Promise.all(processes.map((started) => started.ready())).catch(async (error) => {
    await stop({ keepData: true })
    throw error
  })
  return {
    exchange,
    amqpUrl,
    ordersDatabaseUrl: orders.url,
    pointsDatabaseUrl: points.url,
    ordersDb: orders.pool,
    pointsDb: points.pool,
    processes,
    get orders() {
      return first('orders').url
    },
    get points() {
      return first('points').url
    },
    first,
    spawn,
    start,
    stop,
  }
}

function openPool(connectionString: string) {
  // Tests stop the server, and drop databases, under idle connections.
  return new pg.Pool({ connectionString, max: 5 }).on('error', () => {})
}

function deleteQueues(amqpUrl: string, exchange: string) {
  return withChannel(amqpUrl, async (channel) => {
    for (const subscription of ['orders', 'points']) await channel.deleteQueue(`${exchange}.${subscription}`)
    await channel.deleteExchange(exchange)
  })
}

const migrateWith = (cli: string, service: string, url: string) =>
  promisify(execFile)(process.execPath, [cli, 'migrate', '--service', service, '--database-url', url])

async function launch(role: Role, cli: string | undefined, env: Env) {
  const name = role.endsWith('relay') ? 'relay' : role
  const main = program(`services/${name}/dist/main.js`)
  const command = name === 'relay' ? [name] : ['serve', name]
  const args = cli || name === 'console' ? [cli ?? CLI, ...command] : [main]
  const url = `http://127.0.0.1:${env.PORT}`
  let log = ''

  async function run(changes: Env = {}) {
    const started = await startChild(process.execPath, args, {
      env: { ...env, ...changes },
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    for (const stream of [started.process.stdout, started.process.stderr]) {
      stream?.setEncoding('utf8').on('data', (text) => {
        log += text
      })
    }
    return started
  }
  let child = await run()

  const answersReady = () =>
    fetch(`${url}/readyz`, { signal: AbortSignal.timeout(5000) }).then(
      (response) => response.text().then(() => response.ok),
      () => false,
    )

  return {
    role,
    url,
    get pid() {
      return child.pid
    },
    get running() {
      return child.running
    },
    /** How the present process ends: "status 0", "SIGKILL". */
    get exited() {
      return child.exited
    },
    /** Its stdout and stderr, across restarts. */
    log: () => log,
    async ready() {
      await until(async () => !child.running || (await answersReady()), { timeoutMs: 60_000 })
      if (!child.running) throw new Error(`${role} ended with ${await child.exited}:\n${log}`)
    },
    stop: () => child.stop(),
    kill: () => child.kill(),
    /** Stops it if it runs, and starts it on the same port. Follow with `ready()` to wait for it. */
    async restart(changes?: Env) {
      await child.stop()
      child = await run(changes)
    },
  }
}
