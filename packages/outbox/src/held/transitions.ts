// A held message waits outside the outbox: a prepared one for a decision, and a scheduled one for its time.
//
//   prepared ── its checks run out ─▶ parked
//   prepared, parked or scheduled ─▶ committed, as it enters the outbox, or rolled_back
//
// The first decision stands. Every change of state is here. Storing one, and those that need a lock, are in sql/held/.

import { positionsOf, type Rows, type Sql } from '../database/sql.ts'
import { ENVELOPE_COLUMNS, type Envelope, MAX_ID_BYTES } from '../message/envelope.ts'
import { attributeProblem } from '../message/storable.ts'

export type Decision = 'commit' | 'rollback'
export type Decider = 'caller' | 'check' | 'operator'

export interface DecisionResult {
  /** `repeated`: it had been decided the same way. `conflict`: the opposite way, and that stands. */
  outcome: 'decided' | 'repeated' | 'conflict' | 'not_found'
}

export interface HeldMessage extends Envelope {
  data: unknown
  created_at_ms: number
}

export interface DueRow extends HeldMessage {
  checks: number
  requested: Decision | null
  /** The lease's end, to the microsecond. It fences the recording of an answer. */
  lease: string
}

const HELD_COLUMNS = `${ENVELOPE_COLUMNS}, data, date_part('epoch', created_at) * 1000 as created_at_ms`

/** → committed or rolled_back. `prepared` is set when this call decided one whose owner must now follow. */
export async function decideHeld(
  sql: Sql,
  id: string,
  decision: Decision,
  by: Decider,
): Promise<DecisionResult & { prepared?: HeldMessage | undefined }> {
  if (attributeProblem('id', id, MAX_ID_BYTES)) return { outcome: 'not_found' }
  const [result] = await sql<DecisionResult>(
    'select tandem.decide_held($1, $2, $3) as outcome',
    id,
    decision,
    by,
  )
  if (result?.outcome !== 'decided') return result ?? { outcome: 'not_found' }
  // As text, since this runs through the application's client and its type parsers.
  const [prepared] = await sql<{ json: string }>(
    `with counted as (
       update tandem.held set checks = checks + ($2 = 'check')::integer
       where message_id = $1 and deliver_at is null returning ${HELD_COLUMNS}
     )
     select to_json(counted)::text as json from counted`,
    id,
    by,
  )
  return { outcome: 'decided', prepared: prepared && JSON.parse(prepared.json) }
}

/** An operator's decision. A prepared message has hooks that only its service can run, so it gets a request. */
export async function requestDecision(sql: Sql, rows: Rows, decision: Decision): Promise<void> {
  // By key, as every writer locks keys.
  await sql(
    `select tandem.decide_held(message_id, $2, 'operator')
     from (select message_id from tandem.held where position = any ($1) and status = 'scheduled'
           order by key, deliver_at, position) scheduled`,
    positionsOf(rows),
    decision,
  )
  await sql(
    `update tandem.held set requested = $2, next_check_at = now()
     where position = any ($1) and status in ('prepared', 'parked')`,
    positionsOf(rows),
    decision,
  )
}

/** Moving the next check past the call's timeout is the lease, so no transaction stays open for the call. */
export const claimDue = (sql: Sql, known: Record<string, number>, limit: number, leaseMs: number) =>
  sql<DueRow>(
    `with due as materialized (
       select position from tandem.held where next_check_at <= now() and version <= ($1::jsonb ->> type)::integer
       order by next_check_at limit $2 for update skip locked
     )
     update tandem.held set next_check_at = now() + $3::float8 * interval '1 millisecond'
     where position = any (array(select position from due))
     returning ${HELD_COLUMNS}, checks, requested, extract(epoch from next_check_at)::text as lease`,
    JSON.stringify(known),
    limit,
    leaseMs,
  )

/** prepared → prepared or parked. A request that failed still stands. Says whether the lease still held. */
export async function recordUndecided(
  sql: Sql,
  row: DueRow,
  result: { checks: number; parked: boolean; error: string | null; everyMs: number },
): Promise<boolean> {
  const recorded = await sql(
    `update tandem.held
     set checks = $3, last_error = $5, status = case when $4 then 'parked' else 'prepared' end,
         next_check_at = case when not $4 then now() + $6::float8 * interval '1 millisecond' end,
         check_log = jsonb_path_query_array(coalesce(check_log, '[]'), '$[last - 48 to last]') || jsonb_build_object(
           'at', now(), 'checks', $3::integer, 'request', requested, 'error', left($5::text, 300), 'parked', $4::boolean)
     where message_id = $1 and extract(epoch from next_check_at) = $2 returning 1`,
    row.message_id,
    row.lease,
    result.checks,
    result.parked,
    result.error,
    result.everyMs,
  )
  return recorded.length === 1
}

/** Committed and rolled back messages lose their contents. */
export const eraseDecided = (sql: Sql, rows: Rows) =>
  sql(
    `update tandem.held
     set erased_at = now(), data = 'null', headers = null, subject = null, traceparent = null, last_error = null,
         check_log = null, replace_key = null
     where position = any ($1) and status in ('committed', 'rolled_back') and erased_at is null`,
    positionsOf(rows),
  )

/** Ends a lease with no check spent. */
export async function askAgainSoon(sql: Sql, row: DueRow): Promise<void> {
  await sql(
    `update tandem.held set next_check_at = now() + interval '1 second'
     where message_id = $1 and extract(epoch from next_check_at) = $2`,
    row.message_id,
    row.lease,
  )
}

export interface Released {
  released: number
  more: boolean
  busyKeys: string[]
}

/**
 * scheduled → committed, for one batch of those that are due. While there is `more`, pass its `busyKeys` to the next
 * as JSON, which then gets past the keys that open transactions hold.
 */
export const RELEASE_SCHEDULED = `
  select released, more, busy_keys as "busyKeys"
  from tandem.release_scheduled(500, array(select jsonb_array_elements_text($1)))`

export async function releaseScheduled(sql: Sql, busyKeys: string[]): Promise<Released> {
  const [batch] = await sql<Released>(RELEASE_SCHEDULED, JSON.stringify(busyKeys))
  return batch as Released
}

/** For the test kit: scheduled messages are this much older, and those that are due are released. */
export async function hastenSchedule(sql: Sql, ms: number): Promise<void> {
  await sql(
    `update tandem.held set deliver_at = deliver_at - skipped, created_at = created_at - skipped
     from (select $1::float8 * interval '1 millisecond' as skipped) s where status = 'scheduled'`,
    ms,
  )
  let batch = await releaseScheduled(sql, [])
  while (batch.more) batch = await releaseScheduled(sql, batch.busyKeys)
}

/** For the test kit: every check is due now. */
export const hastenChecks = (sql: Sql) =>
  sql('update tandem.held set next_check_at = now() where next_check_at > now()')
