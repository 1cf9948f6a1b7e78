import assert from 'node:assert/strict'
import { queueName } from '@tandem/outbox'
import type { Channel } from 'amqplib'
import { type Entry, type Envelope, EXCHANGE, REFUSED_TYPE, STUCK_KEY, topology } from '../messages.ts'
import type { PeerSettings } from '../peer/settings.ts'
import type { Database, Figures, Trial } from '../trial.ts'
import {
  type Backlog,
  scaleBacklog,
  seedPeer,
  seedPlainOutbox,
  seedTandemOutbox,
  templateName,
} from './backlog.ts'
import { createQueues, refuseType } from './queues.ts'
import { type Drain, peerAllowances, timeDrain } from './time-drain.ts'

const QUEUE = queueName(EXCHANGE, 'ledger')

export async function relayWithTandem(trial: Trial, size: Backlog, limitMs?: number): Promise<Figures> {
  const backlog = scaleBacklog(trial, size)
  const database = await trial.createDatabase(
    'sender',
    (empty) => seedTandemOutbox(empty, backlog),
    templateName('outbox', backlog),
  )
  const unmarked = `select (select 1 from tandem.outbox where status = 'pending' and not waiting order by position + 0 limit 1)`
  const allMarked = () => trial.waitFor('the last marks', async () => !(await database.number(unmarked)), 5)
  const { figures, received } = await drainToQueue(
    trial,
    async () => {
      if (backlog.stuck > 0) await refuseType(trial, REFUSED_TYPE)
      await trial.startService('relay', 'relay', database.url, topology)
    },
    { target: backlog.timed, limitMs, ...(backlog.timed === backlog.count && { settle: allMarked }) },
  )
  await checkMarks(database, received, `select key, data from tandem.outbox where status = 'published'`)
  return figures
}

export async function relayWithPeer(
  trial: Trial,
  size: Backlog,
  peer: PeerSettings,
  limitMs: number,
): Promise<Figures> {
  const backlog = scaleBacklog(trial, size)
  const database = await trial.createDatabase('sender', (empty) => seedPeer(empty, 'outbox', peer, backlog))
  const input = { databaseUrl: database.url, amqpUrl: trial.lab.rabbitmq.url, peer, source: topology.source }
  const start = () => trial.startProgram('relay', 'peer-relay', input)
  const { figures, received } = await drainToQueue(trial, start, {
    target: backlog.count,
    limitMs,
    ...peerAllowances(database, peer),
  })
  await checkMarks(database, received, 'select segment, payload from outbox where processed_at is not null')
  return figures
}

export async function relayByHand(trial: Trial, size: Backlog): Promise<Figures> {
  const backlog = scaleBacklog(trial, size)
  const database = await trial.createDatabase(
    'sender',
    (empty) => seedPlainOutbox(empty, backlog),
    'plain-outbox',
  )
  const start = () =>
    trial.startProgram('relay', 'relay-by-hand', {
      databaseUrl: database.url,
      amqpUrl: trial.lab.rabbitmq.url,
    })
  const unmarked = 'select min(position) from outbox where sent_at is null'
  const settle = () => trial.waitFor('the last marks', async () => !(await database.number(unmarked)), 5)
  const { figures, received } = await drainToQueue(trial, start, { target: backlog.count, settle })
  await checkMarks(database, received, 'select key, data from outbox where sent_at is not null')
  return figures
}

export async function publishWithNoDatabase(trial: Trial, size: Backlog): Promise<Figures> {
  const { count, keys } = scaleBacklog(trial, size)
  const start = () =>
    trial.startProgram('publisher', 'bare-publisher', { amqpUrl: trial.lab.rabbitmq.url, count, keys })
  return (await drainToQueue(trial, start, { target: count })).figures
}

async function drainToQueue(trial: Trial, start: () => Promise<unknown>, drain: Omit<Drain, 'count'>) {
  const channel = await createQueues(trial, topology)
  const count = async () => (await channel.checkQueue(QUEUE)).messageCount
  await start()
  const figures = await timeDrain(trial, { ...drain, count })
  await trial.stop()
  return { figures, received: await readQueue(trial, channel, await count()) }
}

/** Fails unless each key's messages come as 1, 2, 3 and so on. Returns the last of each key. */
async function readQueue(trial: Trial, channel: Channel, depth: number): Promise<Map<string, number>> {
  const lastOfKey = new Map<string, number>()
  let fault: string | undefined
  let read = 0
  await channel.prefetch(2000)
  const { consumerTag } = await channel.consume(QUEUE, (delivery) => {
    if (!delivery) return
    const { partitionkey: key, data }: Envelope<Entry> = JSON.parse(delivery.content.toString())
    const expected = (lastOfKey.get(key) ?? 0) + 1
    if (data.seq !== expected || key === STUCK_KEY) fault ??= `Key ${key} got message ${data.seq} out of turn`
    lastOfKey.set(key, data.seq)
    if (++read % 500 === 0) channel.ack(delivery, true)
  })
  await trial.waitFor('the queue to be read', async () => read >= depth)
  await channel.cancel(consumerTag)
  assert.ok(!fault, fault)
  return lastOfKey
}

async function checkMarks(
  { client }: Database,
  received: Map<string, number>,
  marked: string,
): Promise<void> {
  const { rows } = await client.query<{ key: string; seq: number }>(
    `select key, coalesce(max((data -> 'seq')::integer), 0) as seq from (${marked}) marked (key, data) group by key`,
  )
  assert.ok(rows.length > 0, 'No message was marked as published')
  for (const { key, seq } of rows) {
    assert.ok(seq <= (received.get(key) ?? 0), `Message ${seq} of key ${key} is marked, but not in the queue`)
  }
}
