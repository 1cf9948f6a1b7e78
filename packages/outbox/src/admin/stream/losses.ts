// What an operator's decision takes from a subscriber: counted before it is made, and kept in its record.

import type { ActedBy } from '../act/types.ts'
import { iso, type Queryable, select, selectOne } from '../select.ts'
import type { Loss } from './types.ts'

const byType = (logged: string) => `(
  select coalesce(json_agg(json_build_object('type', type, 'messages', messages) order by messages desc, type), '[]')
  from (select l.type, count(*) as messages from ${logged} group by 1) counted)`

/**
 * The messages, of one type or of all, that a subscriber is not known to have stored. For one that sends no
 * receipts, they are at most its queue's depth as the relay last saw it, if it has.
 */
export async function countOwed(tx: Queryable, subscription: string, type: string | null) {
  const { depth, ...owed } = await selectOne<Omit<Loss, 'messages' | 'text'> & { depth: number | null }>(
    tx,
    `select greatest(acknowledged, skip_deleted_through)::float8 as after, head::float8 as through,
       ${byType(`tandem.logged_for(
         (select jsonb_agg(route) from jsonb_array_elements(routes) route where route ->> 'type' = coalesce($2, route ->> 'type')),
         greatest(acknowledged, skip_deleted_through), head) l`)} as types,
       (select depth from tandem.relay, jsonb_to_recordset(queues) q (subscription text, depth float8, error text)
        where q.subscription = b.name and b.heard_at is null and q.error is null
          and queues_seen_at > (select max(logged_at) from tandem.stream_log)) as depth
     from tandem.subscribers b, tandem.stream where name = $1`,
    [subscription, type],
  )
  return toLoss({ ...owed, messages: Math.min(total(owed.types), depth ?? Infinity) })
}

/** The deleted messages at which a subscriber's resend has stopped. */
export async function countMissing(tx: Queryable, subscription: string) {
  const [missing] = await select<Omit<Loss, 'text'>>(
    tx,
    `select (m."from" - 1)::float8 as after, m.through::float8, m.count::float8 as messages,
       ${byType(`tandem.logged_for(routes, m."from" - 1, m.through) l
                 where (select true from tandem.outbox o where o.position = l.position) is null`)} as types
     from tandem.subscribers, jsonb_to_record(missing) m ("from" bigint, through bigint, count bigint)
     where name = $1 and missing is not null`,
    [subscription],
  )
  if (!missing) return undefined
  // Retention removes the log too, and with it the types.
  const known = missing.types.filter(({ type }) => type !== null)
  const unknown = missing.messages - total(known)
  return toLoss({ ...missing, types: unknown > 0 ? [...known, { type: null, messages: unknown }] : known })
}

const total = (types: Loss['types']) => types.reduce((sum, { messages }) => sum + messages, 0)

function toLoss(loss: Omit<Loss, 'text'>): Loss | undefined {
  const { messages, types } = loss
  if (messages === 0) return undefined
  const count = `${messages} message${messages === 1 ? '' : 's'}`
  const isExact = messages === total(types) && types.every(({ type }) => type !== null)
  const text = isExact
    ? `${count}: ${types.map(({ type, messages }) => `${messages} ${type}`).join(', ')}`
    : `up to ${count}, of ${types.map(({ type }) => type ?? 'types that are no longer known').join(' or ')}`
  return { ...loss, text }
}

export interface RecordedLoss extends ActedBy {
  action: string
  subscription: string
  lost: Loss
}

/** The latest 100. */
export const readLosses = (db: Queryable): Promise<RecordedLoss[]> =>
  select(
    db,
    `select actor, note, ${iso('acted_at')} as at, action, subscription, lost from tandem.actions
     where lost is not null order by id desc limit 100`,
  )
