// Runs the three services, places an order for each ending, and serves the console until Ctrl-C.

import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { serve } from '@tandem/console'
import { createAdmin } from '@tandem/outbox/admin'
import { Book, type Order, OrderPlaced } from './events.ts'
import { addCheckout } from './saga.ts'
import { createService, install, NAMES, type Name } from './service.ts'
import { setting, timeoutMs } from './settings.ts'

const urlOf = (name: Name) => setting(`${name.toUpperCase()}_DATABASE_URL`)

async function open(name: Name, balances: string) {
  await install(urlOf(name))
  const service = createService(name, urlOf(name), setting('AMQP_URL'), process.env.AMQP_EXCHANGE)
  await service.pool.query(`insert into balances values ${balances} on conflict do nothing`)
  return service
}

const stock = await open('stock', `('mug', 10000), ('teapot', 0)`)
const payment = await open(
  'payment',
  `('funded', 9000000, false), ('empty', 0, false), ('frozen', 9000000, true)`,
)
const shipping = await open('shipping', `('town', 10000), ('island', 0)`)
addCheckout(stock.tandem)
await Promise.all([stock, payment, shipping].map((service) => service.tandem.start()))

const stories: Record<string, Partial<Order>> = {
  'goes-well': {},
  'sold-out': { sku: 'teapot' },
  declined: { customer: 'empty' },
  'no-route': { address: 'island' },
  'late-carrier': { late: { type: Book.type, ms: 2 * timeoutMs } },
  'refund-refused': { customer: 'frozen', address: 'island' },
}
const ids: string[] = []
for (const [story, special] of Object.entries(stories)) {
  const id = `${story}-${randomUUID().slice(0, 4)}`
  const order = { id, sku: 'mug', quantity: 2, customer: 'funded', cents: 900, address: 'town', ...special }
  await stock.tandem.transaction(async (tx, { enqueue }) => {
    await tx.query('insert into orders (id) values ($1)', [id])
    await enqueue(OrderPlaced, order)
  })
  ids.push(id)
}

const admin = createAdmin({ name: 'stock', pool: stock.pool })
for (const id of ids) {
  let saga = await admin.saga('checkout', id)
  while (!saga?.finishedAt && !saga?.stuck) saga = await sleep(100).then(() => admin.saga('checkout', id))
  const { rows } = await stock.pool.query('select outcome from orders where id = $1', [id])
  console.log(`${id.padEnd(20)} ${rows[0].outcome ?? `stuck: ${saga.stuck}`}`)
}

const PORT = process.env.PORT ?? '3010'
await serve(new Map(NAMES.map((name) => [name, urlOf(name)])), {}, { PORT, LOG_LEVEL: 'warn' })
console.log(`See them at http://127.0.0.1:${PORT}/sagas, and stop with Ctrl-C.`)
