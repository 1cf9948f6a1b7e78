import { ageMs, iso, type Queryable, selectOne } from '../select.ts'
import type { Fuse, UnknownMessages } from './types.ts'

/** SQL on an inbox row `m`. */
export const IS_UNKNOWN = `m.status = 'pending' and m.unknown_since is not null`

/** SQL for the messages `b` that wait behind one that waits for a fuse. */
export const behindFuse = (id: string) => `tandem.inbox_waiting w
  join tandem.inbox_messages h using (position)
  join tandem.inbox_lanes l on l.name = tandem.lane_name(h.ordered, h.key, h.position) and l.subscription = h.subscription,
  tandem.lane_line(l) b
  where w.fuse_id = ${id} and b.position <> w.position`

/** The messages that wait for a release: those behind a blown fuse, and those that no process knows. */
export function readWaiting(db: Queryable): Promise<{ fuses: Fuse[]; unknown: UnknownMessages[] }> {
  return selectOne(
    db,
    `select
      (select coalesce(json_agg(json_build_object(
          'id', id::text, 'subscription', subscription, 'type', type, 'cause', cause, 'lastError', last_error,
          'blownAt', ${iso('blown_at')},
          'waiting', (select count(*) from tandem.inbox_waiting where fuse_id = f.id),
          'behind', (select count(*) from (select from ${behindFuse('f.id')} limit 20000) behind)
        ) order by blown_at, id), '[]')
       from tandem.fuses f where blown_at is not null) as fuses,

      (select coalesce(json_agg(kinds order by subscription, type, version), '[]')
       from (select l.subscription, l.type, l.version, count(*) as waiting, ${ageMs('min(received_at)')} as "oldestAgeMs",
                    ${iso('min(due_at)')} as "parksAt"
             from tandem.inbox_lanes l join tandem.inbox_messages m on m.position = l.head
             where unknown_since is not null group by 1, 2, 3) kinds) as unknown`,
  )
}

export const typeAndVersion = ({ type, version }: { type: string; version: number }) =>
  version > 1 ? `${type} version ${version}` : type
