import { writeFileSync } from 'node:fs'
import { isIPv6 } from 'node:net'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { ServiceDefinition } from '@tandem/cli/stack'
import { ordersTopology, pointsTopology } from '@tandem/shop/events'
import type { DatabaseUrls, PartName, StackSettings } from './settings.ts'

const LOOPBACK = '127.0.0.1'
const CLI = fileURLToPath(new URL('../main.js', import.meta.url))

/** The command line and settings of each of the five processes. Writes the relays' topology files. */
export function defineServices(
  home: string,
  settings: StackSettings,
  databases: DatabaseUrls,
  amqpUrl: string,
) {
  const at = (name: PartName) => urlOf(settings.host, settings.portOf(name))
  const addresses = { ORDERS_URL: at('orders'), POINTS_URL: at('points'), CONSOLE_URL: at('console') }

  function define(name: PartName, args: string[], own: NodeJS.ProcessEnv): ServiceDefinition {
    const port = settings.portOf(name)
    const env = { ...addresses, ...process.env, HOST: settings.host, PORT: `${port}`, AMQP_URL: amqpUrl }
    // Each is told of its own database only.
    const noDatabases = {
      DATABASE_URL: undefined,
      ORDERS_DATABASE_URL: undefined,
      POINTS_DATABASE_URL: undefined,
    }
    return {
      name,
      args: [CLI, ...args],
      url: urlOf(own.HOST ?? settings.host, port),
      env: { ...env, ...noDatabases, ...own },
    }
  }

  function defineRelay(service: keyof DatabaseUrls, topology: object) {
    const file = join(home, `${service}-topology.json`)
    writeFileSync(file, `${JSON.stringify({ ...topology, exchange: settings.exchange }, null, 2)}\n`)
    const env = { HOST: LOOPBACK, DATABASE_URL: databases[service] }
    return define(`${service}-relay`, ['relay', '--topology', file], { ...env, PIPELINE_KEYS: 'true' })
  }

  return {
    orders: define('orders', ['serve', 'orders'], { DATABASE_URL: databases.orders }),
    points: define('points', ['serve', 'points'], { DATABASE_URL: databases.points }),
    ordersRelay: defineRelay('orders', ordersTopology),
    pointsRelay: defineRelay('points', pointsTopology),
    console: define('console', ['serve', 'console'], {
      ORDERS_DATABASE_URL: databases.orders,
      POINTS_DATABASE_URL: databases.points,
    }),
  }
}

function urlOf(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return urlOf(LOOPBACK, port)
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`
}
