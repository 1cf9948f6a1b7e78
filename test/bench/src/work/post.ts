import assert from 'node:assert/strict'
import { migrate } from '@tandem/orders'
import { withQueues } from '@tandem/shop/events'
import type { Figures, Trial } from '../trial.ts'
import { connectCustomers } from './customers.ts'
import { createQueues } from './queues.ts'

const WARM_UP_MS = 2500
const TIMED_MS = 4000

/** The API by itself: no relay runs, so the messages stay in the outbox. */
export async function postOrders(trial: Trial, side: 'tandem' | 'prisma'): Promise<Figures> {
  const { url, number } = await trial.createDatabase('orders', (empty) => migrate(empty.url))
  await createQueues(trial, withQueues.orders, withQueues.points)
  const port = side === 'tandem' ? await trial.startService('orders', 'orders', url) : trial.takePort()
  if (side === 'prisma') await trial.startProgram('orders', 'prisma-orders', { databaseUrl: url, port })
  await trial.waitUntilReady(port)
  const customers = await connectCustomers(trial, port)

  async function floodFor(ms: number) {
    const [before, startMs] = [customers.accepted(), performance.now()]
    await customers.flood(() => performance.now() - startMs < ms)
    const orders = customers.accepted() - before
    return { orders, rate: (orders * 1000) / (performance.now() - startMs) }
  }
  await floodFor(trial.scaled(WARM_UP_MS))
  const readMeter = await trial.startMeter()
  const { orders, rate } = await floodFor(trial.scaled(TIMED_MS))
  const usage = await readMeter(orders)

  const inTurn = `
    select count(*) from orders join (
      select message_id, 100 * row_number() over (partition by key order by position) as due from tandem.outbox
    ) message on message_id = id::text and due = amount_due`
  for (const rows of ['select count(*) from orders', 'select count(*) from tandem.outbox', inTurn]) {
    assert.equal(
      await number(rows),
      customers.accepted(),
      'Not every 201 has one order and one message, in turn',
    )
  }
  return { rate, ...usage }
}
