// The status of one database. This folder has the operator's lists, counts and history too, and changes nothing.

import type { Pool } from 'pg'
import { LIVE_PROCESSES } from '../../runtime/heartbeat.ts'
import { readWaiting } from '../fuse/read-waiting.ts'
import { readReadModels } from '../rebuild/read-models.ts'
import { countSagas } from '../saga/read-sagas.ts'
import { iso, type Queryable, selectOne } from '../select.ts'
import { readStreams } from '../stream/read-streams.ts'
import { readBacklog } from './read-backlog.ts'
import type { Backlog, Status } from './status-types.ts'

export type Machinery = Omit<
  Status,
  'database' | 'backlog' | 'fuses' | 'unknown' | 'sagas' | 'readModels' | 'stream' | 'cursors'
>

/** One query after another, so that a scrape of the metrics takes one connection. */
export async function readStatus(pool: Pool, database: string, counted?: Backlog): Promise<Status> {
  const backlog = counted ?? (await readBacklog(pool))
  return {
    database,
    backlog,
    ...(await readMachinery(pool)),
    ...(await readWaiting(pool)),
    ...(await readStreams(pool)),
    readModels: await readReadModels(pool),
    sagas: await countSagas(pool),
  }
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
          'brokerError', details -> 'brokerError', 'streamError', details -> 'streamError',
          'receipts', coalesce(details -> 'receipts', 'true'),
          'subscriptions', coalesce(details -> 'subscriptions', '[]'),
          'checkBacks', coalesce(details -> 'checkBacks', '[]')) order by role, started_at), '[]')
       from ${LIVE_PROCESSES} p) as processes,
      (select coalesce(json_agg(json_build_object(
          'name', name, 'types', types, 'compensatedTypes', compensated_types, 'ordered', ordered,
          'paused', paused, 'rateLimit', rate_limit,
          'pausedBy', (
            select json_build_object('actor', actor, 'note', note, 'at', ${iso('acted_at')}) from tandem.actions
            where s.paused and not follows and action = 'inbox.pause' and subscription = s.name and batch is null
            order by acted_at desc limit 1)) order by name), '[]')
       from tandem.subscriptions s) as subscriptions,
      coalesce(queues, '[]') as queues, ${iso('queues_seen_at')} as "queuesSeenAt"
     from tandem.relay`,
  )
}
