// Has the relay send published messages again, to one subscriber that lacks them although its cursor has passed them.
// They get new numbers in the log, on a route that is only this subscriber's. Its next link then shows a gap, and the
// resend fills that as it does any other: in order, and before anything newer.

import type { Queryable } from '../database/sql.ts'

/** Call it in a transaction, with the positions in order. It ends the relay's epoch, whose log this changes. */
export async function sendAgain(tx: Queryable, subscription: string, positions: string[]): Promise<void> {
  await tx.query('select tandem.next_epoch()')
  await tx.query(
    `with moved as (
       update tandem.stream set head = head + cardinality($2::bigint[])
       returning epoch, head, head - cardinality($2::bigint[]) as old_head
     ), logged as (
       insert into tandem.stream_log (first_n, last_n, positions, types)
       select old_head + 1, head, $2, array_fill($3::text, array[cardinality($2::bigint[])]) from moved
     )
     update tandem.subscribers set last_epoch = epoch, last_n = head, routes = (
       select coalesce(jsonb_agg(route) filter (where route ->> 'type' <> $3), '[]') || jsonb_build_object(
         'type', $3, 'until', head,
         'since', coalesce(min((route ->> 'since')::bigint) filter (where route ->> 'type' = $3), old_head))
       from jsonb_array_elements(routes) route)
     from moved where name = $1`,
    [subscription, positions, `tandem.repair.${subscription}`],
  )
}
