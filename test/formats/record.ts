// Records what a release stores and queues, for the upgrade tests: the shop's two databases, and that of app.ts.
//   pnpm exec tsx test/formats/record.ts VERSION [BUILT_CHECKOUT]
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join, resolve } from 'node:path'
import { CHECKOUT } from '../support/checkout.ts'
import { ownPostgres, ownRabbitmq } from '../support/own-servers.ts'
import { recordApp } from './record-app.ts'
import { recordShop } from './record-shop.ts'

const [version, path = CHECKOUT] = process.argv.slice(2)
if (!version) throw new Error('Name the release')
const checkout = resolve(path)
const folder = join(CHECKOUT, 'test/formats', version)
mkdirSync(folder)
const [postgres, rabbitmq] = [await ownPostgres(), await ownRabbitmq()]

function dump(url, ...options) {
  const plain = [
    '--column-inserts',
    '--rows-per-insert=1000',
    '--no-owner',
    '--no-privileges',
    '--no-comments',
  ]
  const sql = execFileSync(join(postgres.programs, 'pg_dump'), [...plain, ...options, url], {
    encoding: 'utf8',
  })
  // Without psql's own commands, and a setting that PostgreSQL 15 lacks.
  return sql.replace(/^(\s*--|\\|SET transaction_timeout).*\n/gm, '').replace(/\n+/g, '\n')
}

/** The tandem schema is the same in each database, so it is written once. */
const contentOf = (url) => dump(url, '--exclude-schema=tandem') + dump(url, '--schema=tandem', '--data-only')

// Stack traces and heartbeats would show this machine.
const write = (file, text, exchange = 'tandem') =>
  writeFileSync(
    join(folder, file),
    text
      .replaceAll(exchange, 'tandem')
      .replaceAll(checkout, '')
      .replaceAll(CHECKOUT, '/')
      .replaceAll(`'${hostname()}'`, "'host'"),
  )

const servers = { checkout, databaseUrl: postgres.url, amqpUrl: rabbitmq.url }
try {
  await recordShop({
    ...servers,
    save({ exchange, ordersDatabaseUrl, pointsDatabaseUrl }, queued) {
      write('tandem.sql', dump(ordersDatabaseUrl, '--schema=tandem', '--schema-only'))
      write('orders.sql', contentOf(ordersDatabaseUrl), exchange)
      write('points.sql', contentOf(pointsDatabaseUrl), exchange)
      write('queued.txt', queued.toString())
    },
  })
  await recordApp({
    ...servers,
    save({ url, exchange, queued }) {
      write('app.sql', contentOf(url), exchange)
      write('app-queued.jsonl', queued.map((delivery) => `${JSON.stringify(delivery)}\n`).join(''), exchange)
    },
  })
} finally {
  await Promise.all([postgres.remove(), rabbitmq.remove()])
}
