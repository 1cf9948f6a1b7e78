// What the senders' databases remember of messages that an inbox has.

import type { Pool } from 'pg'
import { inTransaction } from '../in-transaction.ts'
import { iso, type Queryable, select, selectOne } from '../select.ts'
import type { NamedDatabase, StatusOf } from '../tables.ts'
import { findRepeats } from './find-repeats.ts'

export interface ReceivedRow {
  position: string
  messageId: string
  subscription: string
  source: string
  type: string
  key: string | null
  correlationId: string | null
  causationId: string | null
  /** When its sender wrote it, by that database's clock. */
  sentAt: string
  receivedAt: string
}

export interface SendingDatabase extends NamedDatabase {
  /** Null before its first relay. */
  source: string | null
  stream: string
}

/** Of a message whose own row is not in the outbox, although retention has not come that far. */
export interface Recollection {
  sender: string
  /** A row with its id that was written at another time. */
  rewritten?: { pool: Pool; position: string } | undefined
  /** A later message with its type, key and cause, or with no cause its payload, which the subscription takes for a new one. */
  repeat?: { messageId: string; discarded: boolean } | undefined
  /** How the message that led to it stands in the sender's inbox. */
  cause?: StatusOf<'inbox'> | null
  /** It is from before a restore that an operator has accepted. */
  accepted?: boolean
}

export async function readSenders(databases: NamedDatabase[]): Promise<SendingDatabase[]> {
  const sql = 'select claimed_source as source, id as stream from tandem.relay, tandem.stream'
  return Promise.all(
    databases.map(async (one) => ({
      ...one,
      ...(await selectOne<Pick<SendingDatabase, 'source' | 'stream'>>(one.pool, sql)),
    })),
  )
}

/** Leaves out each message that any sender of its source has as it was received, or may have deleted. */
export async function recall(senders: SendingDatabase[], receiver: NamedDatabase, messages: ReceivedRow[]) {
  const suspects = new Set(messages)
  const memories = new Map<ReceivedRow, Recollection>()
  for (const sender of senders) {
    const asked = [...suspects].filter(({ source }) => source === sender.source)
    if (asked.length === 0) continue
    const found = await inTransaction(sender.pool, 'repeatable read', (tx) =>
      ask(tx, sender, receiver, asked),
    )
    for (const message of asked) {
      const memory = found.get(message)
      if (!memory) {
        suspects.delete(message)
        memories.delete(message)
      } else if (!memories.has(message) || memory.rewritten || memory.repeat || memory.cause) {
        memories.set(message, memory)
      }
    }
  }
  return memories
}

/** In one snapshot, since a handler may be running again, and writes its reply as it finishes. */
async function ask(tx: Queryable, sender: SendingDatabase, receiver: NamedDatabase, messages: ReceivedRow[]) {
  const rows = await select<
    { at: number; position: string | null; accepted: boolean } & Pick<Recollection, 'cause'>
  >(
    tx,
    // Retention goes by age, so it has not taken a message that is newer than all it deleted, or than one it kept.
    // A scheduled message will be released again as it was.
    `select at::integer - 1 as at, o.position::text,
       (select status from tandem.inbox where message_id = m.cause
        order by status <> 'pending', status = 'done' limit 1) as cause,
       sent_at <= (select max(acted_at) from tandem.actions
                   where action = 'stream.accept-loss' and subscription is null and batch is null) as accepted
     from unnest($1::text[], $2::timestamptz[], $3::text[]) with ordinality m (id, sent_at, cause, at)
       left join lateral (select * from tandem.outbox where message_id = m.id limit 1) o on true
     where case when o.position is not null then abs(date_part('epoch', o.created_at - sent_at)) > 0.002
       else sent_at > (select least(expired_through, (select min(published_at) from tandem.outbox)) from tandem.relay)
         and (select true from tandem.held where message_id = m.id and status = 'scheduled') is null end`,
    [
      messages.map(({ messageId }) => messageId),
      messages.map(({ sentAt }) => sentAt),
      messages.map(({ causationId }) => causationId),
    ],
  )
  const memories = new Map<ReceivedRow, Recollection>()
  for (const { at, position, cause, accepted } of rows) {
    const rewritten = position === null ? undefined : { pool: sender.pool, position }
    memories.set(messages[at] as ReceivedRow, {
      sender: sender.name,
      rewritten,
      cause: cause ?? null,
      accepted,
    })
  }
  const forgotten = [...memories].filter(([, { rewritten }]) => !rewritten)
  if (forgotten.length > 0) await addRepeats(tx, receiver, forgotten)
  return memories
}

async function addRepeats(tx: Queryable, receiver: NamedDatabase, forgotten: [ReceivedRow, Recollection][]) {
  const later = await findRepeats(
    tx,
    receiver,
    forgotten.map(([message]) => message),
  )
  const copies = await select<{ id: string; subscription: string; sentAt: string; discarded: boolean }>(
    receiver.pool,
    `select message_id as id, subscription, ${iso('sent_at')} as "sentAt", status in ('discarded', 'expired') as discarded
     from tandem.inbox where message_id = any ($1) and source = $2`,
    [later.map(({ messageId }) => messageId), forgotten[0]?.[0].source],
  )
  const copyOf = new Map(copies.map((copy) => [`${copy.subscription} ${copy.id}`, copy]))
  for (const { at, messageId, createdAt, discarded } of later) {
    const [{ subscription }, memory] = forgotten[at] as [ReceivedRow, Recollection]
    const copy = copyOf.get(`${subscription} ${messageId}`)
    // The inbox has this one from the first run too, so it is no repeat of the forgotten one.
    if (copy && Date.parse(createdAt) - Date.parse(copy.sentAt) > 2) continue
    if (!memory.repeat || memory.repeat.discarded)
      memory.repeat = { messageId, discarded: copy?.discarded ?? discarded }
  }
}
