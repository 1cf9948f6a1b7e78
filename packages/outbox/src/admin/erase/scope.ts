// What an erasure covers. It begins with the messages of a key or a conversation. Handlers copy data into what they
// send, so it also takes what follows from those and is nobody else's: the messages without a key that they caused,
// the sagas in which they had a part, and those sagas' messages. A message with another key is somebody else's.

import { type Queryable, select } from '../select.ts'
import type { Table } from '../tables.ts'
import type { EraseTarget } from './types.ts'

/** Asks every database, and gives the rows of all. */
type AskAll = <Row>(sql: string, values: unknown[]) => Promise<Row[]>

/** Other senders may use the same id, so a message is known by its type and key too. */
interface CoveredMessage {
  id: string
  type: string
  key: string | null
  conversation: string
  cause: string | null
}

interface CoveredSaga {
  name: string
  id: string
  messageIds: string[]
}

export interface ErasureScope {
  target: EraseTarget
  followers: CoveredMessage[]
  sagas: CoveredSaga[]
}

export type Positions = Record<Table | 'sagas', string[]>

const COLUMNS = 'position, message_id, type, key, correlation_id, causation_id'
const MESSAGES = `(
  select 'outbox' as "table", ${COLUMNS} from tandem.outbox
  union all select 'held', ${COLUMNS} from tandem.held
  union all select 'inbox', ${COLUMNS} from tandem.inbox_messages) m`
const READ = `select message_id as id, type, key, coalesce(correlation_id, message_id) as conversation,
  causation_id as cause from ${MESSAGES}`

const READ_SAGAS = `select name, id, array(select message_id from tandem.saga_log where saga = s.position) as "messageIds"
  from tandem.sagas s`

/**
 * The target as $1, with its conditions on a message and on a saga. A saga's id is the key of what it sends.
 * It keeps the key of its start, since it may outlast every other copy of that message.
 */
const conditionsOf = (target: EraseTarget) =>
  'key' in target
    ? { value: target.key, ofMessage: 'key = $1', ofSaga: `id = $1 or start ->> 'key' = $1` }
    : {
        value: target.correlationId,
        ofMessage: 'correlation_id = $1 or message_id = $1 and correlation_id is null',
        ofSaga: 'correlation_id = $1',
      }

/** A conversation goes back and forth between databases, so each round asks them all about what the last one found. */
export async function findScope(ask: AskAll, target: EraseTarget): Promise<ErasureScope> {
  const { value, ofMessage, ofSaga } = conditionsOf(target)
  const seen = new Set<string>()
  const isNew = (row: object) => seen.size < seen.add(JSON.stringify(row)).size
  let messages = (await ask<CoveredMessage>(`${READ} where ${ofMessage}`, [value])).filter(isNew)
  let sagas = await ask<CoveredSaga>(`${READ_SAGAS} where ${ofSaga}`, [value])
  const scope: ErasureScope = { target, followers: [], sagas: [] }

  do {
    sagas = [...sagas, ...(await findSagas(ask, messages))].filter(({ name, id }) => isNew({ name, id }))
    messages = (await findFollowers(ask, messages, sagas, 'correlationId' in target)).filter(isNew)
    for (const saga of sagas.splice(0)) scope.sagas.push(saga)
    for (const message of messages) scope.followers.push(message)
  } while (messages.length > 0)
  return scope
}

const distinct = (messages: CoveredMessage[], field: keyof CoveredMessage) => [
  ...new Set(messages.flatMap((message) => message[field] ?? [])),
]

/** The log has an index only on what a saga sent. So a start is found by its conversation, and a reply by its cause. */
const findSagas = (ask: AskAll, messages: CoveredMessage[]) =>
  ask<CoveredSaga>(
    `${READ_SAGAS} where position = any (array(
       select position from tandem.sagas where correlation_id = any ($2)
       union select saga from tandem.saga_log where message_id = any ($1::text[] || $3) and kind in ('sent', 'undo_sent', 'maybe_sent')))
     and (select true from tandem.saga_log where saga = s.position and message_id = any ($1) limit 1)`,
    [distinct(messages, 'id'), distinct(messages, 'conversation'), distinct(messages, 'cause')],
  )

/** A conversation has all of its sagas' messages, whatever their keys. `key is null` would draw the planner to the wrong index. */
const findFollowers = (ask: AskAll, causes: CoveredMessage[], sagas: CoveredSaga[], withAnyKey: boolean) =>
  ask<CoveredMessage>(
    `${READ} where correlation_id = any ($1) and causation_id = any ($2) and coalesce(key, '') = ''
     union all
     ${READ} where message_id = any ($3) and ($5 or coalesce(key, '') = any ($4))`,
    [
      distinct(causes, 'conversation'),
      distinct(causes, 'id'),
      sagas.flatMap(({ messageIds }) => messageIds),
      ['', ...sagas.map(({ id }) => id)],
      withAnyKey,
    ],
  )

/** The rows of one database that lie in the scope now. */
export async function locate(db: Queryable, { target, followers, sagas }: ErasureScope): Promise<Positions> {
  const { value, ofMessage } = conditionsOf(target)
  const rows = await select<{ table: keyof Positions; position: string }>(
    db,
    `select "table", position::text from ${MESSAGES} where ${ofMessage}
     union
     select "table", position::text from jsonb_to_recordset($2) f (id text, type text, key text), lateral (
       select * from ${MESSAGES} where message_id = f.id offset 0) m
     where m.type = f.type and m.key is not distinct from f.key
     union
     select 'sagas', (select position::text from tandem.sagas where id = f.id and name = f.name)
     from jsonb_to_recordset($3) f (name text, id text)`,
    [value, JSON.stringify(followers), JSON.stringify(sagas)],
  )
  const positions: Positions = { outbox: [], held: [], inbox: [], sagas: [] }
  for (const { table, position } of rows) if (position !== null) positions[table].push(position)
  return positions
}
