import { readFile } from 'node:fs/promises'
import { expect, inject, onTestFinished, test } from 'vitest'
import { ANALYZE } from '../support/database.ts'
import { startJournal } from '../support/journal-rig.ts'
import { readQueues } from '../support/queues.ts'
import { startServices } from '../support/services.ts'
import { until } from '../support/until.ts'

// CI takes a quarter of the full size.
const BACKLOG = Number(process.env.TANDEM_TEST_BACKLOG || 1_000_000)
const A_FIFTH = BACKLOG / 5
const BATCH_SIZE = 250
const DRAIN_MS = 1_200_000
const patiently = { timeoutMs: DRAIN_MS, everyMs: 1000 }

async function sendThousands(journal, thousands) {
  for (let sent = 0; sent < thousands; sent++) await journal.sendMany(1000)
}

async function startBatchWorker(journal) {
  const sizes = []
  await journal.startWorker({ batchSize: BATCH_SIZE, onBatch: ({ length }) => sizes.push(length) })
  return sizes
}

test(`${A_FIFTH} messages pass while an old snapshot keeps vacuum from removing any row`, async () => {
  const journal = await startJournal()
  const reader = await journal.db.connect()
  onTestFinished(() => reader.release(true))
  await reader.query('begin isolation level repeatable read; select from tandem.inbox, tandem.outbox')
  await journal.startRelay()
  const sizes = await startBatchWorker(journal)
  await sendThousands(journal, A_FIFTH / 1000)
  await until(async () => sizes.reduce((sum, size) => sum + size, 0) >= A_FIFTH, patiently)
  await journal.verify()
  expect(sizes.filter((size) => size > BATCH_SIZE)).toEqual([])
})

test('with statistics that say the tables are empty, 50,000 messages drain in batches of the set size', async () => {
  const journal = await startJournal()
  await journal.db.query(`
    alter table tandem.outbox set (autovacuum_enabled = off);
    alter table tandem.inbox_messages set (autovacuum_enabled = off);
    alter table tandem.inbox_outcomes set (autovacuum_enabled = off);
    alter table tandem.inbox_lanes set (autovacuum_enabled = off);
    ${ANALYZE}`)
  const sizes = await startBatchWorker(journal)
  await sendThousands(journal, 50)
  await journal.startRelay()
  await journal.verify(DRAIN_MS)
  expect(Math.max(...sizes)).toBe(BATCH_SIZE)
})

const peakMegabytes = async ({ pid }) =>
  Number(/VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${pid}/status`, 'utf8'))[1]) / 1024

test(`with a backlog of ${BACKLOG} messages, relay and consumer each stay under 256 MB`, {
  timeout: 3 * DRAIN_MS,
}, async ({ skip, annotate }) => {
  skip(process.platform !== 'linux', 'It reads the peak of resident memory from /proc.')
  const amqpUrl = inject('amqpUrl')
  const services = await startServices({ databaseUrl: inject('databaseUrl'), amqpUrl, roles: [] })
  onTestFinished(() => services.stop(), 120_000)
  // The two must have met: what is sent before that comes by a resend, for which the relay has to run.
  const pair = await Promise.all([services.start('points'), services.start('orders-relay')])
  await until(async () => (await services.ordersDb.query('select from tandem.subscribers')).rowCount)
  await Promise.all(pair.map((started) => started.stop()))
  await services.ordersDb.query(`
    insert into tandem.outbox (message_id, type, key, data, size_bytes)
    select id, 'order.placed', key, data, length(data::text)
    from generate_series(1, ${BACKLOG}) n, lpad(n::text, 36, '0') id, concat('user ', n % 10000) key,
         jsonb_build_object('orderId', id, 'userId', key, 'currency', 'USD', 'amountDue', 1000, 'redeemPoints', 0) data`)

  const relay = await services.start('orders-relay')
  await until(
    async () => (await readQueues(amqpUrl, [`${services.exchange}.points`])).depth >= BACKLOG,
    patiently,
  )
  const relayPeak = await peakMegabytes(relay)
  await relay.stop()

  // The consumer faces the whole backlog from its first delivery, so a fifth of the way shows its peak.
  const consumer = await services.start('points')
  await until(
    async () =>
      (await services.pointsDb.query(`select last_value >= ${A_FIFTH} as far from ledger_id_seq`)).rows[0]
        .far,
    patiently,
  )
  const consumerPeak = await peakMegabytes(consumer)

  await annotate(
    `Peak resident memory: relay ${relayPeak.toFixed(0)} MB, consumer ${consumerPeak.toFixed(0)} MB`,
  )
  expect(relayPeak).toBeLessThan(256)
  expect(consumerPeak).toBeLessThan(256)
})
