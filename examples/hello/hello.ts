import { createPool, createTandem, defineEvent, fromPg } from '@tandem/outbox'
import { z } from 'zod'

const { DATABASE_URL = '', AMQP_URL: amqpUrl } = process.env
const pool = createPool(DATABASE_URL)
await pool.query('create table if not exists members (id uuid primary key)')

const UserJoined = defineEvent('user.joined', z.object({ id: z.string() }), { correlationId: ({ id }) => id })
const tandem = createTandem({ db: fromPg(pool), source: 'hello', amqpUrl, migrate: true, relay: true })
tandem.subscription('gifts').on(UserJoined, ({ data }) => console.log(`A gift for user ${data.id}`))
await tandem.start()

const id = crypto.randomUUID()
await tandem.transaction(async (tx, { enqueue }) => {
  await tx.query('insert into members values ($1)', [id])
  await enqueue(UserJoined, { id }) // commits with the user, or not at all
})

await tandem.waitFor(UserJoined, { correlationId: id })
await tandem.stop()
await pool.end()
