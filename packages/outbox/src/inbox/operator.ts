// What an operator may do to inbox messages. Call `lock` first, in the same transaction, and judge the rows after it.
// Each change ends by settling the lanes, so none of them knows anything of the order.

import { positionsOf, type Rows, type Sql } from '../database/sql.ts'

/** Takes turns with the intake, and with whatever else may open a lane for these messages. */
const lockSubscriptions = (sql: Sql, rows: Rows) =>
  sql(
    `select pg_advisory_xact_lock(hashtext('tandem.inbox'), hashtext(subscription))
     from (select distinct subscription from tandem.inbox_messages where position = any ($1) order by 1) named`,
    positionsOf(rows),
  )

/** Waits for handlers that are committing these messages, and keeps later ones waiting until the change is made. */
export async function lock(sql: Sql, rows: Rows): Promise<void> {
  // A discarded message that comes back may open a lane.
  await lockSubscriptions(sql, rows)
  await sql('select tandem.lock_messages($1)', positionsOf(rows))
}

const settle = (sql: Sql, rows: Rows) => sql('select tandem.settle_messages($1)', positionsOf(rows))

/** From the start, with a fresh retry budget. `reason` is SQL for the reason of its compensation, or for null. */
async function restart(sql: Sql, rows: Rows, reason: string): Promise<void> {
  if (rows.length === 0) return
  await addTroubles(sql, rows)
  await sql(
    `update tandem.inbox_troubles
     set attempts = 0, runs = 0, outages = 0, outage_ms = 0, deaths = 0, failing_since = null, fuse_id = null,
         compensation_reason = ${reason}
     where position = any ($1)`,
    positionsOf(rows),
  )
  await sql('select tandem.restart_messages($1)', positionsOf(rows))
}

const addTroubles = (sql: Sql, rows: Rows) =>
  sql(
    'insert into tandem.inbox_troubles (position) select unnest($1::bigint[]) on conflict do nothing',
    positionsOf(rows),
  )

/** A decision to compensate stands. Only where Tandem made it, and it could not be carried out, may the handler run again. */
const DECIDED = `case when parked_reason = 'compensation_failed' and compensation_reason <> 'operator' then null
                      else compensation_reason end`

/** One that waits for a retry or a probe gets a run now, beside those of its policy. The others start again. */
export async function replay(sql: Sql, rows: Rows): Promise<void> {
  const early = await sql<{ position: string }>(
    `update tandem.inbox_troubles t
     set revision = revision + 1, retry_at = now(), runs = case when waiting then 0 else runs end,
         replayed_from = case when not waiting then coalesce(replayed_from, retry_at) end
     where position = any ($1) and (select status from tandem.inbox i where i.position = t.position) = 'pending'
     returning position::text`,
    positionsOf(rows),
  )
  await settle(sql, early)
  const hastened = new Set(early.map(({ position }) => position))
  await restart(
    sql,
    rows.filter(({ position }) => !hastened.has(position)),
    DECIDED,
  )
}

export const compensate = (sql: Sql, rows: Rows) => restart(sql, rows, `'operator'`)

/** Lets the key go on without them. */
export async function discard(sql: Sql, rows: Rows): Promise<void> {
  await sql(
    `insert into tandem.inbox_outcomes (position, subscription, finished_at, outcome)
     select position, subscription, now(), 'discarded' from tandem.inbox_messages where position = any ($1)
     on conflict (position) do update set finished_at = now(), outcome = 'discarded'`,
    positionsOf(rows),
  )
  await sql(
    'update tandem.inbox_troubles set waiting = false, failing_since = null where position = any ($1)',
    positionsOf(rows),
  )
  await settle(sql, rows)
}

/** Gives a parked message another payload, which is JSON text, and replays it. */
export async function edit(sql: Sql, rows: Rows, payload: string): Promise<void> {
  await sql(
    `update tandem.inbox_messages set data = $2::jsonb, size_bytes = octet_length($2::jsonb::text)
     where position = any ($1)`,
    positionsOf(rows),
    payload,
  )
  await restart(sql, rows, DECIDED)
}

/** Finished messages lose their contents. This takes its own locks. */
export async function eraseFinished(sql: Sql, rows: Rows): Promise<void> {
  await lockSubscriptions(sql, rows)
  await sql('select tandem.erase_inbox($1)', positionsOf(rows))
}

/** Parks messages that may no longer wait for their fuse. */
export async function giveUp(sql: Sql, rows: Rows): Promise<void> {
  await sql(
    `select tandem.park_messages(array_agg(position), case when compensation_reason is null then 'given_up' else 'compensation_failed' end)
     from tandem.inbox_troubles where position = any ($1)
     group by case when compensation_reason is null then 'given_up' else 'compensation_failed' end`,
    positionsOf(rows),
  )
  await settle(sql, rows)
}

/** Closes a fuse with no probe. If the bug is still there, the first message that meets it blows the fuse again. */
export const resetFuse = (sql: Sql, fuseId: string) =>
  sql(
    `with unspaced as (
       update tandem.inbox_troubles set probe_after = null where waiting and fuse_id = $1 and probe_after is not null)
     update tandem.fuses set blown_at = null, closed_at = clock_timestamp(), releasing = true where id = $1`,
    fuseId,
  )

/** A fuse at which nothing waits is no longer blown. A worker would find that too, but there may be none. */
export const endIdleFuse = (sql: Sql, fuseId: string) =>
  sql(
    `update tandem.fuses set blown_at = null
     where id = $1 and not exists (select from tandem.inbox_waiting where fuse_id = $1)`,
    fuseId,
  )

/** For the test kit: a subscription's messages that wait for a retry or a probe are due now. */
export const hasten = (sql: Sql, subscription: string) =>
  sql<{ position: string }>(
    `update tandem.inbox_troubles set retry_at = now()
     where retry_at > now() and position in (select head from tandem.inbox_lanes where subscription = $1)
     returning position::text`,
    subscription,
  ).then((rows) => settle(sql, rows))
