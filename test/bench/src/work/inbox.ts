import assert from 'node:assert/strict'
import { migrate } from '@tandem/outbox'
import pg from 'pg'
import { CREATE_LEDGER } from '../ledger.ts'
import { STUCK_KEY, topology } from '../messages.ts'
import type { PeerSettings } from '../peer/settings.ts'
import { listJobs, RIVALS, type RivalName } from '../rivals.ts'
import type { Database, Figures, Trial } from '../trial.ts'
import {
  type Backlog,
  CREATE_PLAIN_OUTBOX,
  fillOutbox,
  scaleBacklog,
  seedPeer,
  seedTandemInbox,
  templateName,
} from './backlog.ts'
import { createQueues } from './queues.ts'
import { type Drain, peerAllowances, timeDrain } from './time-drain.ts'

export async function applyWithTandem(
  trial: Trial,
  size: Backlog,
  handler: 'batch' | 'shared' | 'single',
  limitMs?: number,
): Promise<Figures> {
  const backlog = scaleBacklog(trial, size)
  const database = await trial.createDatabase(
    'receiver',
    (empty) => seedTandemInbox(empty, backlog),
    templateName('inbox', backlog),
  )
  await database.client.query(CREATE_LEDGER)
  await createQueues(trial, topology)
  const input = { databaseUrl: database.url, amqpUrl: trial.lab.rabbitmq.url, handler }
  await trial.startProgram('worker', 'tandem-ledger', input)
  const finished = `select count(*) - ${backlog.kept} from tandem.inbox where status = 'done'`
  return drainToLedger(trial, database, finished, { target: backlog.timed, limitMs })
}

/** From one outbox through the relay and the broker to another service, where they count once they are stored, or applied. */
export async function relayAndApply(
  trial: Trial,
  size: Backlog,
  counts: 'stored' | 'applied',
  limitMs: number,
): Promise<Figures> {
  const backlog = scaleBacklog(trial, size)
  const sender = await trial.createDatabase('sender', ({ url }) => migrate(url))
  const receiver = await trial.createDatabase('receiver', ({ url }) => migrate(url))
  await receiver.client.query(CREATE_LEDGER)
  await createQueues(trial, topology)
  await trial.startService('relay', 'relay', sender.url, topology)
  const input = { databaseUrl: receiver.url, amqpUrl: trial.lab.rabbitmq.url, handler: 'shared' }
  await trial.startProgram('worker', 'tandem-ledger', input)
  // The relay pipelines once it has heard that the subscriber reads its markers.
  await trial.waitFor('a marker', () =>
    receiver.number(`select count(state ->> 'marker') from tandem.cursors`),
  )
  const readAt = await sender.number('select extract(epoch from now())')
  await trial.waitFor('its receipt', () =>
    sender.number(`select count(*) from tandem.subscribers where heard_at > to_timestamp(${readAt})`),
  )
  await sender.client.query('begin')
  await fillOutbox(sender, backlog)
  await sender.client.query('commit')
  const finished = `select count(*) from tandem.inbox where status = 'done'`
  const stored = {
    count: () => receiver.number('select count(*) from tandem.inbox'),
    estimate: () => receiver.number('select max(position) from tandem.inbox'),
  }
  const drain = { target: backlog.count, limitMs, ...(counts === 'stored' && stored) }
  const figures = await drainToLedger(trial, receiver, finished, drain)
  const turns = `select (data -> 'seq')::integer as seq, row_number() over (order by position) as turn from tandem.inbox`
  assert.equal(await receiver.number(`select count(*) from (${turns}) stored where seq <> turn`), 0)
  return figures
}

export async function applyWithPeer(
  trial: Trial,
  size: Backlog,
  peer: PeerSettings,
  limitMs: number,
): Promise<Figures> {
  const backlog = scaleBacklog(trial, size)
  const database = await trial.createDatabase('receiver', (empty) => seedPeer(empty, 'inbox', peer, backlog))
  await database.client.query(CREATE_LEDGER)
  await trial.startProgram('worker', 'peer-ledger', { databaseUrl: database.url, peer })
  const finished = 'select count(*) from inbox where processed_at is not null'
  return drainToLedger(trial, database, finished, {
    target: backlog.count,
    limitMs,
    ...peerAllowances(database, peer),
  })
}

export async function applyWithRival(
  trial: Trial,
  size: Backlog,
  name: RivalName,
  limitMs: number,
): Promise<Figures> {
  const { count, keys } = scaleBacklog(trial, size)
  const { seed, keepsOrder } = RIVALS[name]
  async function fill({ url }: Database) {
    const pool = new pg.Pool({ connectionString: url })
    await seed(pool, listJobs(count, keys)).finally(() => pool.end())
  }
  const database = await trial.createDatabase('receiver', fill, `rival-${name}-${keys}`)
  await database.client.query(CREATE_LEDGER)
  await trial.startProgram('worker', 'rival-ledger', { databaseUrl: database.url, name, count, keys })
  const once = 'select count(distinct (key, seq)) from ledger'
  return drainToLedger(trial, database, once, { target: count, limitMs, bestHalf: true }, keepsOrder)
}

/** The sending side of the same work: each ledger entry commits with a message. */
export async function enqueueWith(
  trial: Trial,
  size: Backlog,
  how: 'plain' | 'enqueue' | 'own-id',
  limitMs: number,
): Promise<Figures> {
  const { count, keys } = scaleBacklog(trial, size)
  const database = await trial.createDatabase('sender', async ({ url, client }) => {
    await migrate(url)
    await client.query(`${CREATE_LEDGER}; ${CREATE_PLAIN_OUTBOX}`)
  })
  await trial.startProgram('sender', 'enqueue', { databaseUrl: database.url, count, keys, how })
  return drainToLedger(trial, database, `select count(*) from ${how === 'plain' ? '' : 'tandem.'}outbox`, {
    target: count,
    limitMs,
  })
}

async function drainToLedger(
  trial: Trial,
  { number }: Database,
  finished: string,
  drain: Omit<Drain, 'count'> & Partial<Drain>,
  inOrder = true,
) {
  const figures = await timeDrain(trial, {
    count: () => number('select count(*) from ledger'),
    estimate: () => number('select last_value from ledger_id_seq'),
    ...drain,
  })
  await trial.stop()
  const outOfTurn = await number(`
    select count(*) from (select *, row_number() over (partition by key order by id) as turn from ledger) entry
    where seq <> turn or balance <> turn * (turn + 1) / 2 or key = '${STUCK_KEY}'`)
  if (inOrder) assert.equal(outOfTurn, 0, `${outOfTurn} ledger entries follow a loss, a repeat or a swap`)
  const missing = await number(`select (${finished}) - count(*) from ledger`)
  assert.equal(missing, 0, `Finished messages and ledger entries differ by ${missing}`)
  return figures
}
