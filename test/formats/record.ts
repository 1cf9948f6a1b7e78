// Records today's stored format for the upgrade test: both databases and a queued message, with work in every
// unfinished state. Run it once per release that adds a migration: pnpm exec tsx test/formats/record.ts NAME
import { execFileSync } from 'node:child_process'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { findFreePorts, RABBITMQ_PORTS, startPostgres, startRabbitmq } from '@tandem/servers'
import { withChannel } from '../support/queues.ts'
import { startServices } from '../support/services.ts'
import { shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

const name = process.argv[2]
if (!name) throw new Error('Name the format, for example after the release')
const folder = fileURLToPath(new URL(name, import.meta.url))
const checkout = fileURLToPath(new URL('../..', import.meta.url)) // It shows in stored stack traces.
await mkdir(folder)

const home = await mkdtemp(join(tmpdir(), 'tandem-format-'))
const port = await findFreePorts(1 + RABBITMQ_PORTS)
const postgres = await startPostgres({ folder: join(home, 'postgres'), port })
const rabbitmq = await startRabbitmq({ folder: join(home, 'rabbitmq'), port: port + 1 })
const services = await startServices({
  databaseUrl: postgres.url,
  amqpUrl: rabbitmq.url,
  env: { RETRY_MAX: '0' },
})
const { pointsDb, ordersDb } = services
const shop = shopAt(services)
const exists = (db, rows) => until(async () => (await db.query(`select from ${rows}`)).rowCount)

await shop.settle('compensated', 1000, { redeemPoints: 5 })
const refunded = await shop.settle('parked', 1000)
await pointsDb.query(`alter table ledger add constraint no_refunds check (kind <> 'refund')`)
await shop.move(refunded.id, 'refund')
await exists(pointsDb, `tandem.inbox where status = 'parked'`)
await pointsDb.query('alter table ledger drop constraint no_refunds')
const behindParked = await shop.place('parked', 2000)
await exists(pointsDb, `tandem.inbox where message_id = '${behindParked.id}'`)
await shop.place('prepared', 3000, { payment: 'pending' })

await services.first('points').stop()
const queued = await shop.place('queued', 4000)
await exists(ordersDb, `tandem.outbox where message_id = '${queued.id}' and status = 'published'`)
await services.first('orders-relay').stop()
await shop.place('pending', 5000)
await Promise.all(services.processes.map((started) => started.stop()))

const { content } = await withChannel(
  rabbitmq.url,
  (channel) => new Promise((take) => channel.consume(`${services.exchange}.points`, take)),
)
await writeFile(join(folder, 'queued.txt'), content)
for (const [source, url] of [
  ['orders', services.ordersDatabaseUrl],
  ['points', services.pointsDatabaseUrl],
]) {
  const options = ['--column-inserts', '--no-owner', '--no-privileges', '--no-comments']
  const dump = execFileSync(join(postgres.programs, 'pg_dump'), [...options, url], { encoding: 'utf8' })
  // Without psql's own commands, and a setting that PostgreSQL 15 lacks.
  const sql = dump.replace(/^(--|\\|SET transaction_timeout).*\n/gm, '').replace(/\n+/g, '\n')
  await writeFile(
    join(folder, `${source}.sql`),
    sql.replaceAll(services.exchange, 'tandem').replaceAll(checkout, '/'),
  )
}

await services.stop()
await Promise.all([postgres.stop(), rabbitmq.stop()])
await rm(home, { recursive: true })
