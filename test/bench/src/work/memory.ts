import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { migrate as migrateOrders } from '@tandem/orders'
import { migrate } from '@tandem/outbox'
import { withQueues } from '@tandem/shop/events'
import { CREATE_LEDGER } from '../ledger.ts'
import { TYPE, topology } from '../messages.ts'
import type { Figures, Trial } from '../trial.ts'
import { createQueues } from './queues.ts'

/** SQL for about 1 MB of JSON, and how many such messages a run has. Parsed, the objects take 20 times their text. */
const PAYLOADS = {
  text: { sql: `to_jsonb(repeat(md5('x'), 32000))`, count: 400 },
  objects: { sql: `(select jsonb_agg('{}'::jsonb) from generate_series(1, 255000))`, count: 60 },
}
const ORDERS = 200
const CLIENTS = 200
const PATIENCE_MS = 120_000

/** The relay and a consumer, each facing a whole backlog of the largest payloads. */
export async function carryLargeMessages(
  trial: Trial,
  payload: keyof typeof PAYLOADS,
  v8Flags?: string,
): Promise<Figures> {
  const count = trial.scaled(PAYLOADS[payload].count)
  const sender = await trial.createDatabase('sender', async ({ url, client }) => {
    await migrate(url)
    await client.query(
      `with large as materialized (select jsonb_build_object('seq', 1, 'pad', '', 'more', ${PAYLOADS[payload].sql}) as data)
       select tandem.enqueue('${TYPE}', 'k' || n, data) from large, generate_series(1, ${count}) n`,
    )
  })
  const receiver = await trial.createDatabase('receiver', ({ url }) => migrate(url))
  await receiver.client.query(CREATE_LEDGER)
  await createQueues(trial, topology)
  await trial.startService('relay', 'relay', sender.url, topology)
  const published = () => sender.number(`select count(*) from tandem.outbox where status = 'published'`)
  await trial.waitFor('the relay', async () => (await published()) === count, 200, PATIENCE_MS)
  const input = { databaseUrl: receiver.url, amqpUrl: trial.lab.rabbitmq.url, handler: 'batch', v8Flags }
  await trial.startProgram('consumer', 'tandem-ledger', input)
  const applied = () => receiver.number('select count(*) from ledger')
  await trial.waitFor('the consumer', async () => (await applied()) === count, 200, PATIENCE_MS)
  return trial.peaks()
}

/** Many clients place the largest orders at once, and then list them. A 503 is repeated, as a client would. */
export async function serveLargeOrders(trial: Trial): Promise<Figures> {
  const { url } = await trial.createDatabase('orders', (empty) => migrateOrders(empty.url))
  await createQueues(trial, withQueues.orders, withQueues.points)
  const port = await trial.startService('orders', 'orders', url)
  await trial.waitUntilReady(port)
  const items = Array.from({ length: 2000 }, (_, n) => ({
    sku: `${n}`.padEnd(100, 's'),
    name: 'n'.repeat(256),
    quantity: 1,
    unitPrice: 1,
  }))
  const deadline = performance.now() + PATIENCE_MS
  async function ask(path: string, request: RequestInit = {}): Promise<void> {
    for (;;) {
      assert.ok(performance.now() < deadline, 'The orders service refused for too long')
      // A refusal may close the connection under a body that is still being sent.
      const answer = await fetch(`http://127.0.0.1:${port}${path}`, request).catch(trial.assertRunning)
      const text = await answer?.text()
      if (answer && answer.status !== 503) return assert.ok(answer.ok, text?.slice(0, 200))
      await sleep(500)
    }
  }
  const inClients = (work: (client: number) => Promise<unknown>) =>
    Promise.all(Array.from({ length: CLIENTS }, (_, client) => work(client)))

  let left = trial.scaled(ORDERS)
  await inClients(async (client) => {
    const body = JSON.stringify({ userId: `u${client}`, items })
    while (left > 0) {
      const headers = { 'content-type': 'application/json', 'idempotency-key': `${left--}` }
      await ask('/orders', { method: 'POST', headers, body })
    }
  })
  const { largestMiB: placingMiB = Number.NaN } = trial.peaks()
  await inClients(() => ask('/orders?limit=500'))
  return { ...trial.peaks(), placingMiB }
}
