import type { Pool } from 'pg'
import { withoutJit } from '../in-transaction.ts'
import { iso, select } from '../select.ts'
import { sourceOf, toCause, withoutOwnIds } from './filter.ts'
import type { ParkedGroup } from './row-types.ts'

/** With `maxRows`, it groups only the newest of each table. */
export async function groupParked(
  pool: Pool,
  maxRows: number | null,
): Promise<{ value: ParkedGroup[]; cut: boolean }> {
  const parkedIn = (table: 'inbox' | 'held') =>
    `(select * from ${sourceOf(table, { status: 'parked' })} p ${maxRows ? `order by position desc limit ${maxRows}` : ''}) m`
  // Equal errors are grouped first, so that the costly pattern runs once for each.
  const groups = await select<Omit<ParkedGroup, 'filter'> & { total: number }>(
    withoutJit(pool, maxRows !== null),
    `with by_error as (
       select 'inbox' as "table", subscription, type, parked_reason as reason, ${withoutOwnIds('inbox')} as error,
              count(*), min(received_at) as oldest, min(position) as position
       from ${parkedIn('inbox')} group by 2, 3, 4, 5
       union all
       select 'held', null, type, case when bool_and(requested is not null and next_check_at is null)
                then 'request_failed' else 'checks_exhausted' end,
              ${withoutOwnIds('held')}, count(*), min(created_at), min(position)
       from ${parkedIn('held')} group by 3, 5
     ), by_cause as (
       select "table", subscription, type, min(reason) as reason, ${toCause('error')} as cause,
              sum(count)::integer as count, min(oldest) as oldest, min(position) as position,
              sum(sum(count)) over ()::integer as total
       from by_error group by 1, 2, 3, 5, case when "table" = 'inbox' then reason end
       order by count desc, position limit 100
     )
     select "table", subscription, type, reason, cause, count, total, ${iso('oldest')} as "oldestAt",
       case "table"
         when 'inbox' then (select json_build_object('messageId', message_id, 'error', last_error)
                            from tandem.inbox where position = g.position)
         else (select json_build_object('messageId', message_id, 'error', last_error)
               from tandem.held where position = g.position)
       end as example
     from by_cause g order by count desc, position`,
  )
  const value = groups.map(({ total, ...group }) => {
    const { subscription, type, reason, cause } = group
    const inInbox = subscription === null ? {} : { subscription, reason }
    return { ...group, filter: { status: 'parked', type, cause, ...inInbox } }
  })
  return { value, cut: (groups[0]?.total ?? 0) >= (maxRows ?? Infinity) }
}
