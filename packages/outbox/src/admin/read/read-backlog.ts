import type { Pool } from 'pg'
import { withoutJit } from '../in-transaction.ts'
import { ageMs, selectOne } from '../select.ts'
import type { Backlog } from './status-types.ts'

/** What a rebuild runs again has waited since that was requested, however long ago it arrived. */
const WAITS_SINCE = `case when oldest is not null then greatest(oldest, (
  select requested_at from tandem.rebuilds r where r.subscription = name and finished_at is null)) end`

/** One statement that reads only unfinished rows and what lanes have yet to pass, so its cost follows the backlog and not the history. */
export const readBacklog = async (pool: Pool): Promise<Backlog> => (await countBacklog(pool, null)).value

export async function countBacklog(
  pool: Pool,
  maxRows: number | null,
): Promise<{ value: Backlog; cut: boolean }> {
  const limit = maxRows === null ? '' : `limit ${maxRows}`
  const { reached, ...value } = await selectOne<Backlog & { reached: number }>(
    withoutJit(pool, maxRows !== null),
    `with in_lanes as (
       select subscription as name, count(*) as reached, count(*) filter (where status = 'pending') as pending,
              count(*) filter (where status = 'parked') as parked, min(received_at) filter (where status = 'pending') as oldest
       from (select l.subscription, m.received_at, coalesce((
               select nullif(outcome::text, 'compensating') from tandem.inbox_outcomes o where o.position = m.position
             ), 'pending') as status
             from tandem.inbox_lanes l, tandem.lane_reach(l) m ${limit} offset 0) m
       group by subscription)
     select (select sum(reached)::float8 from in_lanes) as reached,

      (select json_build_object(
          'pending', count(*), 'refused', count(next_attempt_at), 'oldestAgeMs', ${ageMs('min(created_at)')})
       from (select created_at, next_attempt_at from tandem.outbox where status = 'pending' and not waiting
             union all
             select created_at, next_attempt_at from tandem.outbox where waiting ${limit}) o) as outbox,

      (select coalesce(json_agg(json_build_object(
          'subscription', name, 'pending', coalesce(pending, 0), 'parked', coalesce(parked, 0),
          'oldestAgeMs', ${ageMs(WAITS_SINCE)}) order by name), '[]')
       from tandem.subscriptions full join (select * from in_lanes where pending + parked > 0) i using (name)) as inbox,

      (select json_build_object(
          'prepared', count(*) filter (where status = 'prepared'),
          'scheduled', count(*) filter (where status = 'scheduled'),
          'parked', count(*) filter (where status = 'parked'),
          'overdueMs', ${ageMs('min(due_at) filter (where due_at < now())')})
       from (select status, coalesce(deliver_at, next_check_at) as due_at from tandem.held
             where status in ('prepared', 'scheduled', 'parked') ${limit}) h) as held`,
  )
  const { outbox, held } = value
  return {
    value,
    cut: [outbox.pending, reached, held.prepared + held.scheduled + held.parked].includes(maxRows ?? -1),
  }
}
