import type { Pool } from 'pg'
import { readBacklog } from './read-backlog.ts'
import { iso, type Queryable, selectOne } from './select.ts'
import type { Status } from './types.ts'

export type Machinery = Omit<Status, 'database' | 'backlog'>

export async function readStatus(pool: Pool, database: string): Promise<Status> {
  const [backlog, machinery] = await Promise.all([readBacklog(pool), readMachinery(pool)])
  return { database, backlog, ...machinery }
}

/** The processes, queues and subscriptions that move this database's messages. */
export function readMachinery(db: Queryable): Promise<Machinery> {
  return selectOne(
    db,
    `select ${iso('now()')} as now,
      (select coalesce(json_agg(json_build_object(
          'id', id, 'role', role, 'source', source, 'host', host, 'pid', pid,
          'startedAt', ${iso('started_at')}, 'seenAt', ${iso('seen_at')},
          'broker', coalesce(details -> 'broker', 'false'), 'active', coalesce(details -> 'active', 'false'),
          'subscriptions', coalesce(details -> 'subscriptions', '[]'),
          'checkBacks', coalesce(details -> 'checkBacks', '[]')) order by role, started_at), '[]')
       from tandem.processes where seen_at > now() - interval '10 seconds') as processes,
      (select coalesce(json_agg(json_build_object(
          'name', name, 'types', types, 'compensatedTypes', compensated_types, 'ordered', ordered,
          'paused', paused) order by name), '[]')
       from tandem.subscriptions) as subscriptions,
      coalesce(queues, '[]') as queues, ${iso('queues_seen_at')} as "queuesSeenAt"
     from tandem.relay`,
  )
}
