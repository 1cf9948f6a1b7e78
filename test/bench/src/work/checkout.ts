import assert from 'node:assert/strict'
import { install, NAMES } from '@tandem/example-checkout/service'
import type { Database, Figures, Trial } from '../trial.ts'
import { createQueues } from './queues.ts'

const CHECKOUTS = 1500

/** One order in ten finds no route, and is undone through a refund. */
const place = (count: number) => `
  insert into orders select n from generate_series(1, ${count}) n;
  select count(tandem.enqueue('order.placed', null, jsonb_build_object('id', n::text, 'sku', n::text, 'quantity', 1,
    'customer', n::text, 'cents', 1, 'address', case when n % 10 = 0 then 'none' else n::text end)))
  from generate_series(1, ${count}) n`

export async function checkOut(trial: Trial, byHand: boolean): Promise<Figures> {
  const count = trial.scaled(CHECKOUTS)
  const databases: Database[] = []
  // Its subscriptions bind their own types. Named here, their queues are new for this run.
  const subscriptions = [...NAMES, 'checkout'].map((name) => ({ name, types: ['none'] }))
  await createQueues(trial, { source: 'stock', exchange: 'checkout', subscriptions, unsubscribedTypes: [] })
  for (const name of NAMES) {
    const database = await trial.createDatabase(name, async ({ url, client }) => {
      await install(url)
      await client.query(`insert into balances select n, 1 from generate_series(1, ${count}) n;
                          create table flows (id text primary key, step text not null, data jsonb not null)`)
    })
    await trial.startProgram(name, 'checkout', {
      name,
      databaseUrl: database.url,
      amqpUrl: trial.lab.rabbitmq.url,
      byHand,
    })
    databases.push(database)
  }
  // Each relay has heard all four subscriptions.
  for (const { number } of databases)
    await trial.waitFor(
      'the relays',
      async () => (await number(`select count(*) from tandem.subscribers where routes <> '[]'`)) >= 4,
    )

  const [stock] = databases as [Database]
  await stock.client.query(place(count))
  const beganMs = performance.now()
  const readMeter = await trial.startMeter()
  const shipped = count - Math.floor(count / 10)
  const left = `select (select count(*) from orders where outcome is null) + abs((select -coalesce(sum(amount), 0) from moves) - ${shipped})`
  await trial.waitFor('the checkouts', async () => (await stock.number(left)) === 0, 100, 600_000)
  const figures = { rate: (count * 1000) / (performance.now() - beganMs), ...(await readMeter(count)) }

  assert.equal(await stock.number(`select count(*) from orders where outcome like 'shipped%'`), shipped)
  for (const { number } of databases) assert.equal(await number('select -sum(amount) from moves'), shipped)
  return figures
}
