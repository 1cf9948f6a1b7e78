import { CONTROL_PREFIX } from '../../saga/control.ts'
import { inTransaction } from '../in-transaction.ts'
import { actionsColumn, columns, failuresColumn } from '../read/columns.ts'
import { STRETCH_ROWS } from '../read/list.ts'
import { type QueueRoute, readRoutes } from '../read/read-routes.ts'
import { type Machinery, readMachinery } from '../read/read-status.ts'
import type { Failure, RecordedAction, RowOf } from '../read/row-types.ts'
import { readSagas } from '../saga/read-sagas.ts'
import type { SagaDetail } from '../saga/types.ts'
import { iso, type Queryable, select } from '../select.ts'
import { type RecordedLoss, readLosses } from '../stream/losses.ts'
import { type Streams, selectStreams } from '../stream/read-streams.ts'
import type { NamedDatabase, Table } from '../tables.ts'
import type { Place, Wait } from './types.ts'

export const MAX_ROWS = 200

export type Traced<T extends Table> = RowOf[T] & { actions: RecordedAction[] } & Extra[T]
interface Extra {
  /** `number` is its place in the stream. Null until it is published. */
  outbox: Pick<Wait, 'blockedBy'> & { number: number | null }
  inbox: Pick<Wait, 'blockedBy'> & { failures: Failure[]; failedAt: string | null }
  held: { checkLog: CheckedBack[] }
}

/** A check-back, or an attempt at an operator's request, that decided nothing. */
export interface CheckedBack {
  at: string
  checks: number
  request: string | null
  error: string | null
  parked: boolean
}

/** One database's part of a conversation, from one snapshot. */
export interface Conversation extends Machinery, Streams {
  database: string
  routes: QueueRoute[]
  losses: RecordedLoss[]
  /** What the handlers of its edited messages sent, in whichever conversation. */
  answersToEdits: { messageId: string; type: string; causationId: string }[]
  outbox: Traced<'outbox'>[]
  inbox: Traced<'inbox'>[]
  held: Traced<'held'>[]
  sagas: SagaDetail[]
  /** The messages that a saga's subscription set aside, since they answer nothing of its. */
  strays: { name: string; messageId: string; type: string; at: string }[]
}

const blocker = `json_build_object('messageId', b.message_id, 'type', b.type, 'status', b.status, 'lastError', b.last_error)`

const extraColumns = {
  outbox: `, (select ${blocker} from tandem.outbox b
              where m.status = 'pending' and b.waiting and b.key = m.key and b.position + 0 < m.position
              order by b.position + 0 limit 1) as "blockedBy",
           (select max(first_n + array_position(positions, m.position) - 1)::float8
            from tandem.stream_log where logged_at = m.published_at) as number`,
  inbox: `, (select ${blocker} from tandem.inbox b
             where m.status = 'pending' and b.position <> m.position and b.position = (
               select (select position from tandem.lane_line(l) limit 1) from tandem.inbox_lanes l
               where l.name = tandem.lane_name(m.ordered, m.key, m.position) and l.subscription = m.subscription)
            ) as "blockedBy",
          ${failuresColumn}, ${iso('failed_at')} as "failedAt"`,
  held: `, coalesce(check_log, '[]') as "checkLog"`,
}

/** The conversations that a message belongs to. */
export async function readCorrelationIds({ pool }: NamedDatabase, messageIds: string[]): Promise<string[]> {
  const rows = await select<{ id: string | null }>(
    pool,
    `select correlation_id as id from tandem.outbox where message_id = any ($1)
     union select correlation_id from tandem.inbox_messages where message_id = any ($1)
     union select correlation_id from tandem.held where message_id = any ($1)`,
    [messageIds],
  )
  return rows.flatMap((row) => row.id ?? [])
}

const OF_SAGA = 'id = any ($1) or correlation_id = any ($1)'

/** A saga's messages may each name a conversation of their own. This gives all that its log knows of. */
export async function readSagaIds({ pool }: NamedDatabase, ids: string[]): Promise<string[]> {
  const sagas = await readSagas(pool, OF_SAGA, [ids])
  return sagas.flatMap(({ correlationId, log }) => [correlationId, ...log.map(({ messageId }) => messageId)])
}

/** Of a long conversation, it reads the messages named in `ids` and then the newest. */
export function readConversation({ name, pool }: NamedDatabase, ids: string[]): Promise<Conversation> {
  return inTransaction(pool, 'repeatable read', async (tx) => {
    const read = <T extends Table>(table: T) =>
      select<Traced<T>>(
        tx,
        `select ${columns[table]}, ${actionsColumn(table)} ${extraColumns[table]}
         from (select * from tandem.${table} where message_id = any ($1) or correlation_id = any ($1)
               order by message_id = any ($1) desc, position desc limit ${MAX_ROWS}) m
         order by m.position`,
        [ids],
      )
    // A timeout that was called off is no part of the story.
    const held = (await read('held')).filter(
      ({ type, status }) => !(type.startsWith(CONTROL_PREFIX) && status === 'rolled_back'),
    )
    const inbox = await read('inbox')
    return {
      database: name,
      ...(await readMachinery(tx)),
      ...(await selectStreams(tx)),
      routes: await readRoutes(tx),
      losses: await readLosses(tx),
      answersToEdits: await readAnswers(
        tx,
        inbox.filter(({ finishedAt, actions }) => finishedAt && actions.some(({ changes }) => changes)),
      ),
      held,
      outbox: await read('outbox'),
      inbox,
      sagas: await readSagas(tx, OF_SAGA, [ids]),
      strays: await select(
        tx,
        `select name, message_id as "messageId", reply ->> 'type' as type, ${iso('received_at')} as at
         from tandem.saga_strays where message_id = any ($1)`,
        [inbox.map(({ messageId }) => messageId)],
      ),
    }
  })
}

/** An index on the cause would cost every enqueue. An answer is written as its cause finishes, so the search starts there. */
async function readAnswers(
  tx: Queryable,
  causes: Traced<'inbox'>[],
): Promise<Conversation['answersToEdits']> {
  if (causes.length === 0) return []
  const among = (rows: string) =>
    `(select message_id, type, causation_id from tandem.outbox where ${rows} limit ${STRETCH_ROWS})`
  return select(
    tx,
    `select distinct message_id as "messageId", type, causation_id as "causationId"
     from unnest($1::text[], $2::timestamptz[]) cause (id, finished_at), lateral (
       ${among('published_at >= cause.finished_at order by published_at')}
       union all ${among(`published_at is null and status <> 'discarded'`)}) o
     where causation_id = cause.id`,
    [causes.map(({ messageId }) => messageId), causes.map(({ finishedAt }) => finishedAt)],
  )
}

export function placeOf({ database }: Conversation, table: Table, row: RowOf[Table]): Place {
  const subscription = 'subscription' in row ? row.subscription : null
  return { database, table, messageId: row.messageId, type: row.type, subscription }
}
