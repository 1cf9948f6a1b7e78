import { randomUUID } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import { install } from './install.ts'
import { northBank } from './north.ts'
import { southBank } from './south.ts'

await install()
const north = northBank()
const south = southBank()
await Promise.all([north.tandem.start(), south.tandem.start()])

await north.pool.query(`insert into accounts values ('payer', 10000) on conflict do nothing`)
await south.pool.query(
  `insert into accounts values ('open', 0, false), ('closed', 0, true) on conflict do nothing`,
)
await north.send({ id: randomUUID(), from: 'payer', to: 'open', cents: 250 })
await north.send({ id: randomUUID(), from: 'payer', to: 'closed', cents: 400 })

const cents = async ({ pool }: typeof north | typeof south): Promise<number> =>
  (await pool.query('select sum(cents)::integer from accounts')).rows[0].sum
while ((await cents(north)) + (await cents(south)) < 10000) await setTimeout(50)
console.log(`north: ${await cents(north)}, south: ${await cents(south)}`)

await Promise.all([north.tandem.stop(), south.tandem.stop()])
process.exit()
