import { migrate } from '@tandem/outbox'
import type { OutboxOrInbox } from 'pg-transactional-outbox'
import { PAD, REFUSED_TYPE, STUCK_KEY, TYPE } from '../messages.ts'
import { installPeer } from '../peer/install.ts'
import type { PeerSettings } from '../peer/settings.ts'
import type { Database, Trial } from '../trial.ts'

export interface Backlog {
  count: number
  keys: number
  /** The run ends after this many. All of them, if not given. */
  timed?: number
  /** Finished rows already in the table. */
  kept?: number
  /** Messages of one more key, ahead of the rest, whose first can never get through. */
  stuck?: number
}

export function scaleBacklog(
  { scaled }: Trial,
  { count, keys, timed = count, kept = 0, stuck = 0 }: Backlog,
): Required<Backlog> {
  return { count: scaled(count), keys, timed: scaled(timed), kept: scaled(kept), stuck: scaled(stuck) }
}

export const templateName = (box: OutboxOrInbox, backlog: Backlog) =>
  [box, ...Object.values(backlog)].join('-')

const PER_TRANSACTION = 2000
const KEPT = 0
const STUCK = 1
const WAITING = 2

/** Runs `statement` over a table `m` of numbered messages, a few thousand to a transaction. */
async function generate(
  { client }: Database,
  series: number,
  count: number,
  keys: number,
  statement: string,
) {
  for (let first = 0; first < count; first += PER_TRANSACTION) {
    await client.query(
      `with m as (
         select n, ('${series}' || lpad(to_hex(n), 31, '0'))::uuid as id,
                ${series === STUCK ? `'${STUCK_KEY}'` : `'k' || n % ${keys}`} as key,
                jsonb_build_object('seq', n / ${keys} + 1, 'pad', '${PAD}') as data
         from generate_series(${first}, ${Math.min(first + PER_TRANSACTION, count) - 1}) n)
       ${statement}`,
    )
  }
}

const pending = (type: string) =>
  `insert into tandem.outbox (message_id, type, key, data, size_bytes) select id, ${type}, key, data, 300 from m`

export const fillOutbox = (database: Database, { count, keys }: Backlog) =>
  generate(database, WAITING, count, keys, pending(`'${TYPE}'`))

export async function seedTandemOutbox(database: Database, { count, keys, kept, stuck }: Required<Backlog>) {
  await migrate(database.url)
  await generate(
    database,
    KEPT,
    kept,
    keys,
    `insert into tandem.outbox (message_id, type, key, data, size_bytes, status, published_at)
     select id, '${TYPE}', key, '{}', 2, 'published', now() from m`,
  )
  await generate(
    database,
    STUCK,
    stuck,
    1,
    pending(`case n when 0 then '${REFUSED_TYPE}' else '${TYPE}' end`),
  )
  await fillOutbox(database, { count, keys })
}

export async function seedTandemInbox(database: Database, { count, keys, kept, stuck }: Required<Backlog>) {
  // The function that intake calls, so that the lanes are just as they would be.
  const append = `select tandem.append_inbox('ledger', true, jsonb_agg(jsonb_build_object(
    'source', 'bench', 'message_id', id, 'type', '${TYPE}', 'key', key, 'data', data, 'size_bytes', 500) order by n)) from m`
  await migrate(database.url)
  await generate(
    database,
    KEPT,
    kept,
    keys,
    `, kept as (
       insert into tandem.inbox_messages (subscription, source, message_id, type, key, ordered, data, size_bytes)
       select 'ledger', 'bench', id, '${TYPE}', key, true, '{}', 2 from m returning position)
     insert into tandem.inbox_outcomes select position, now(), 'done', 'ledger' from kept`,
  )
  await generate(database, STUCK, stuck, 1, append)
  await generate(database, WAITING, count, keys, append)
}

export const CREATE_PLAIN_OUTBOX = `
  create table outbox (position bigserial primary key, id uuid not null, key text, data jsonb not null, sent_at timestamptz);
  create index on outbox (position) where sent_at is null`

export async function seedPlainOutbox(database: Database, { count, keys }: Backlog) {
  await database.client.query(CREATE_PLAIN_OUTBOX)
  await generate(
    database,
    WAITING,
    count,
    keys,
    'insert into outbox (id, key, data) select id, key, data from m',
  )
}

export async function seedPeer(
  database: Database,
  box: OutboxOrInbox,
  peer: PeerSettings,
  { count, keys }: Backlog,
) {
  await installPeer(database, box, peer)
  // Its polling orders a key's messages by created_at, so no two may share one.
  await generate(
    database,
    WAITING,
    count,
    keys,
    `insert into ${box} (id, aggregate_type, aggregate_id, message_type, segment, payload, created_at)
     select id, 'user', key, '${TYPE}', key, data, now() + n * interval '1 microsecond' from m`,
  )
}
