import { createPool, createTandem, fromPg, type Message, migrate, Unavailable } from '@tandem/outbox'
import type { Order } from './events.ts'
import { participants } from './participants.ts'

/** The stock service also takes the orders, and so runs the saga. */
export const NAMES = ['stock', 'payment', 'shipping'] as const
export type Name = (typeof NAMES)[number]

/** A balance is the items of a product, the cents of a customer, or the parcels that a route can take. */
export async function install(databaseUrl: string) {
  await migrate(databaseUrl)
  const pool = createPool(databaseUrl)
  await pool.query(`
    create table if not exists orders (id text primary key, outcome text);
    create table if not exists balances (name text primary key, amount integer not null, frozen boolean not null default false);
    create table if not exists moves (id serial, order_id text not null, name text not null, amount integer not null);
    create index if not exists moves_order on moves (order_id)`)
  await pool.end()
}

/** Plays a participant whose own supplier is down for a while. */
function beLate({ type, time, data }: Message, _context: unknown, next: () => Promise<void>) {
  const { late } = data as Partial<Order>
  const retryAfterMs = late?.type === type ? time.getTime() + late.ms - Date.now() : 0
  if (retryAfterMs > 0) throw new Unavailable('The supplier does not answer', { retryAfterMs })
  return next()
}

/** One of the three services. */
export function createService(source: Name, databaseUrl: string, amqpUrl: string, exchange = 'checkout') {
  const pool = createPool(databaseUrl, { max: 20 })
  const tandem = createTandem({
    db: fromPg(pool),
    source,
    amqpUrl,
    exchange,
    relay: true,
    middleware: beLate,
  })
  participants[source](tandem)
  return { pool, tandem }
}
