import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { startReceiver } from './receiver.ts'
import { InvoicePaid, install, pool, RATE_LIMIT, tandem } from './sender.ts'

const INVOICES = 25
const secret = `whsec_${randomBytes(24).toString('base64')}`
const run = randomBytes(3).toString('hex')
const customers = Array.from({ length: 20 }, (_, n) => `${run}-${n}`)

const receiver = await startReceiver(secret, RATE_LIMIT)
await install()
await pool.query('insert into endpoints select unnest($1::text[]), $2, $3', [customers, receiver.url, secret])
await tandem.start()

for (let invoice = 1; invoice <= INVOICES; invoice++) {
  await tandem.transaction((_tx, { enqueue }) =>
    Promise.all(customers.map((customer) => enqueue(InvoicePaid, { customer, invoice }))),
  )
}

const count = (answer: string) => receiver.arrivals.filter((arrival) => arrival.answer === answer).length
while (count('accepted') < INVOICES * customers.length) await sleep(100)
console.log(
  ['accepted', 'failed', 'busy', 'hung', 'over the limit'].map((one) => `${one}: ${count(one)}`).join(', '),
)

await tandem.stop()
await pool.end()
receiver.close()
