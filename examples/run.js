// `pnpm example NAME`: runs an example in databases of its own, on the local stack's servers or else on temporary ones.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stackHome } from '../packages/cli/dist/stack/index.js'
import {
  ensureDatabase,
  findFreePorts,
  RABBITMQ_PORTS,
  startPostgres,
  startRabbitmq,
} from '../packages/servers/dist/index.js'
import { findShopStack } from '../packages/shop-cli/dist/stack-file.js'

const several = (...names) =>
  Object.fromEntries(names.map((name) => [`${name.toUpperCase()}_DATABASE_URL`, name]))

const EXAMPLES = new Map([
  ['hello', { main: 'hello/hello.ts', databases: { DATABASE_URL: 'hello' } }],
  ['transfer', { main: 'transfer/src/main.ts', databases: several('north', 'south') }],
  ['webhooks', { main: 'webhooks/src/main.ts', databases: { DATABASE_URL: 'webhooks' } }],
  ['checkout', { main: 'checkout/src/main.ts', databases: several('stock', 'payment', 'shipping') }],
])

function refuse(message, status) {
  console.error(message)
  process.exit(status)
}

const { main, databases } =
  EXAMPLES.get(process.argv[2]) ?? refuse(`Usage: pnpm example ${[...EXAMPLES.keys()].join('|')}`, 2)

function serversOf(stack) {
  if (!stack.pids.postgres) {
    const settings = Object.keys(databases).join(', ')
    const command = `pnpm exec tsx ${join('examples', main)}`
    refuse(`This stack has no PostgreSQL of its own. Set ${settings} and AMQP_URL, and run: ${command}`, 1)
  }
  const password = readFileSync(join(stackHome(), 'postgres/password'), 'utf8').trim()
  const url = `postgres://postgres:${password}@${new URL(stack.ordersDatabaseUrl).host}/postgres`
  return { url, amqpUrl: stack.amqpUrl, stop() {} }
}

async function temporaryServers() {
  console.error('Starting a PostgreSQL and a RabbitMQ for this run')
  const home = mkdtempSync(join(tmpdir(), 'tandem-example-'))
  const port = await findFreePorts(1 + RABBITMQ_PORTS)
  const onProgress = console.error
  const [postgres, rabbitmq] = await Promise.all([
    startPostgres({ folder: join(home, 'postgres'), port, onProgress }),
    startRabbitmq({ folder: join(home, 'rabbitmq'), port: port + 1, onProgress }),
  ])
  async function stop() {
    await Promise.all([postgres.stop(), rabbitmq.stop()])
    rmSync(home, { recursive: true })
  }
  return { url: postgres.url, amqpUrl: rabbitmq.url, stop }
}

const stack = findShopStack()
const servers = stack ? serversOf(stack) : await temporaryServers()
const env = { ...process.env, AMQP_URL: servers.amqpUrl }
for (const [setting, name] of Object.entries(databases)) env[setting] = await ensureDatabase(servers, name)

const example = spawn(process.execPath, ['--import', 'tsx', join(import.meta.dirname, main)], {
  env,
  stdio: 'inherit',
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => example.kill(signal))
const [status] = await once(example, 'exit')
await servers.stop()
process.exit(status ?? 1)
