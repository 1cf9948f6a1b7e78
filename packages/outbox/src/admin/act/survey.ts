import { invalid } from '../check-input.ts'
import { sourceOf, toCondition } from '../read/filter.ts'
import type { Filter } from '../read/row-types.ts'
import { type Queryable, selectOne } from '../select.ts'
import type { ActionOf, Table } from '../tables.ts'
import { listOf, stateOf, toPreview } from './preview.ts'
import { refusals } from './refusals.ts'
import type { ActResult } from './types.ts'

/** SQL on a row `m`: whether the filter selects it, and why the action is refused. */
export interface Selection {
  table: Table
  /** Rows of the table, among which are all that match. */
  source: string
  condition: string
  refusal: string
  values: unknown[]
}

export function toSelection<T extends Table>(table: T, action: ActionOf<T>, filter: Filter): Selection {
  const values: unknown[] = []
  const condition = toCondition(table, filter, values)
  if (Object.entries(filter).every(([name, value]) => name === 'except' || value === undefined)) {
    invalid('An action needs a message id or a filter')
  }
  // A broad filter must not undo somebody's discard or decision in passing.
  const named = filter.ids ?? filter.positions ?? (table === 'held' ? undefined : filter.status)
  const keep =
    table === 'held'
      ? `when requested <> '${action}' then 'a ' || requested || ' was requested, and failed; select it by id'`
      : `when status = 'discarded' then 'it has been discarded; select it by id or by status'`
  return {
    table,
    source: sourceOf(table, filter),
    condition,
    values,
    refusal: `(case ${refusals[table][action]} ${named ? '' : keep} end)`,
  }
}

/** SQL for the oldest five of `rows`, as a list of `Sampled`. */
export const sampleOf = (table: Table, rows: string) => `(
  select coalesce(json_agg(json_build_object(
    'messageId', message_id, 'type', type, 'key', key, 'correlationId', correlation_id, 'status', status,
    'lastError', last_error) order by position), '[]')
  from tandem.${table} where position = any (array(select position from ${rows} order by position limit 5)))`

/** What an action would do now, from one snapshot. */
export async function survey(
  db: Queryable,
  { table, source, condition, refusal, values }: Selection,
): Promise<ActResult> {
  const { list, ...found } = await selectOne<Omit<ActResult, 'dryRun' | 'preview'> & { list: string }>(
    db,
    `with matches as materialized (
       select position, type, ${refusal} as reason, ${stateOf(table)} as state from ${source} m where ${condition}
     ), allowed as (select * from matches where reason is null)
     select (select count(*) from matches)::integer as matched, (select count(*) from allowed)::integer as changed,
       ${listOf('allowed')} as list,
       (select coalesce(json_agg(distinct type), '[]') from allowed) as types,
       (select coalesce(json_agg(json_build_object('reason', reason, 'count', count, 'messageIds', array(
           select message_id from tandem.${table} where position = any (array(
             select position from matches where reason = r.reason limit 10)))) order by count desc, reason), '[]')
        from (select reason, count(*) from matches where reason is not null group by reason) r) as refused,
       ${sampleOf(table, 'allowed')} as sample`,
    values,
  )
  return { dryRun: true, ...found, preview: toPreview(list) }
}
