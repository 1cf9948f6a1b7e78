import { setTimeout as sleep } from 'node:timers/promises'
import { migrate } from '@tandem/outbox'
import { CREATE_LEDGER } from '../ledger.ts'
import { PAD, RARE_TYPE, TYPE, topology } from '../messages.ts'
import { median } from '../statistics.ts'
import type { Figures, Trial } from '../trial.ts'
import { type Backlog, scaleBacklog, seedTandemInbox, seedTandemOutbox, templateName } from './backlog.ts'
import { createQueues } from './queues.ts'

const FRESH_KEYS = 10
const APART_MS = 700

/**
 * Messages of new keys, each timed from its enqueue until it is applied, while a backlog is being worked off.
 * Behind one in the inbox they are of another type. Behind one in the outbox they are of the same.
 */
export async function passBacklog(trial: Trial, size: Backlog, box: 'outbox' | 'inbox'): Promise<Figures> {
  const backlog = scaleBacklog(trial, size)
  const create = (name: string, its: typeof box, seed: typeof seedTandemOutbox) =>
    its === box
      ? trial.createDatabase(name, (empty) => seed(empty, backlog), templateName(box, backlog))
      : trial.createDatabase(name, ({ url }) => migrate(url))
  const sender = await create('sender', 'outbox', seedTandemOutbox)
  const receiver = await create('receiver', 'inbox', seedTandemInbox)
  await receiver.client.query(CREATE_LEDGER)
  const routes = { ...topology, subscriptions: [{ name: 'ledger', types: [TYPE, RARE_TYPE] }] }
  await createQueues(trial, routes)
  const input = { databaseUrl: receiver.url, amqpUrl: trial.lab.rabbitmq.url, handler: 'shared', rare: true }
  await trial.startProgram('worker', 'tandem-ledger', input)
  await trial.startService('relay', 'relay', sender.url, routes)
  await trial.waitFor('the first entry', () => receiver.number('select count(*) from ledger'))
  await trial.waitFor('a marker', () => receiver.number('select count(*) from tandem.cursors'))

  const ids = Array.from({ length: FRESH_KEYS }, (_, n) => `fresh-${n}`)
  for (const id of ids) {
    await sleep(APART_MS)
    const values = [box === 'inbox' ? RARE_TYPE : TYPE, id, { seq: 1, pad: PAD }]
    await sender.client.query('select tandem.enqueue($1, $2, $3, $2)', values)
  }
  const applied = `from tandem.inbox where message_id = any ('{${ids}}') and status = 'done'`
  const allApplied = async () => (await receiver.number(`select count(*) ${applied}`)) === FRESH_KEYS
  await trial.waitFor('the fresh keys', allApplied, 100)
  if ((await receiver.number('select last_value from ledger_id_seq')) >= backlog.count)
    throw new Error('The backlog was gone before the fresh keys were')
  const { rows } = await receiver.client.query<{ ms: number }>(
    `select date_part('epoch', finished_at - sent_at) * 1000 as ms ${applied}`,
  )
  const waits = rows.map(({ ms }) => ms)
  return { longestMs: Math.max(...waits), p50Ms: median(waits) }
}
