import { createPool, createTandem, defineEvent, fromPg, migrate, Unavailable } from '@tandem/outbox'
import { z } from 'zod'
import { deliver, type Endpoint } from './deliver.ts'

const { DATABASE_URL = '', AMQP_URL: amqpUrl = '', AMQP_EXCHANGE: exchange = 'webhooks' } = process.env

export const RATE_LIMIT = { max: 200, perMs: 1000 }

export const InvoicePaid = defineEvent(
  'invoice.paid',
  z.object({ customer: z.string(), invoice: z.number() }),
  { key: ({ customer }) => customer },
)

export const pool = createPool(DATABASE_URL, { max: 3 })
export const tandem = createTandem({ db: fromPg(pool), source: 'billing', amqpUrl, exchange, relay: true })

tandem.subscription('webhooks', { rateLimit: RATE_LIMIT }).on(InvoicePaid, {
  transaction: false,
  maxUnavailableMs: 24 * 3_600_000,
  async handle(message, { signal }) {
    const lateAtMs = Date.now() + 500
    const { rows } = await pool.query<Endpoint>(
      'select url, secret from endpoints where customer = $1 and enabled',
      [message.data.customer],
    )
    // The limit counts runs as they begin. Calls that a busy pool has held up would all go out at once.
    if (Date.now() > lateAtMs) throw new Unavailable('The lookup was slow')
    if (rows[0]) await deliver(message, rows[0], signal)
  },
  compensate: ({ data }, { tx }) =>
    tx.query('update endpoints set enabled = false where customer = $1', [data.customer]),
})

export async function install() {
  await migrate(pool)
  await pool.query(`create table if not exists endpoints (
    customer text primary key, url text not null, secret text not null, enabled boolean not null default true)`)
}
