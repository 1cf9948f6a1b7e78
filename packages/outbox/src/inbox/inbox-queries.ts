import type pg from 'pg'
import { positionsOf, type Sql } from '../database/database.ts'
import type { StoredAttributes } from '../events/stored-message.ts'
import type { Failure } from './outcome.ts'
import type { Arrival } from './read-delivery.ts'
import type { SubscriptionDefinition } from './subscription.ts'

const MAX_CLAIM_BYTES = 4 * 2 ** 20

export interface InboxRow extends StoredAttributes {
  position: string
  source: string
  data: unknown
  unreadable: boolean
  sent_at_ms: number
  attempts: number
  compensation_reason: string | null
  outages: number
  outage_ms: number
  deaths: number
  quarantined: boolean
}

export async function registerSubscription<Tx>(pool: pg.Pool, subscription: SubscriptionDefinition<Tx>) {
  const handlers = [...subscription.handlers.values()]
  await pool.query(
    `insert into tandem.subscriptions (name, ordered, types, compensated_types) values ($1, $2, $3, $4)
     on conflict (name) do update
     set ordered = excluded.ordered, types = excluded.types, compensated_types = excluded.compensated_types`,
    [
      subscription.name,
      subscription.ordered,
      handlers.map(({ event }) => event.type),
      handlers.flatMap(({ event, compensate }) => (compensate ? [event.type] : [])),
    ],
  )
}

export async function appendInbox<Tx>(
  pool: pg.Pool,
  subscription: SubscriptionDefinition<Tx>,
  arrivals: Arrival[],
) {
  const firstCopies = new Map<string, Arrival>()
  for (const arrival of arrivals) {
    const identity = `${arrival.source}\0${arrival.message_id}`
    if (!firstCopies.has(identity)) firstCopies.set(identity, arrival)
  }
  await pool.query('select tandem.append_inbox($1, $2, $3)', [
    subscription.name,
    subscription.ordered,
    JSON.stringify([...firstCopies.values()]),
  ])
}

export async function recordMarker(pool: pg.Pool, subscription: string, id: string): Promise<void> {
  await pool.query('insert into tandem.markers (id, subscription) values ($1, $2) on conflict do nothing', [
    id,
    subscription,
  ])
}

export async function claimInbox(
  pool: pg.Pool,
  claim: { subscription: string; id: string; maxRows: number; leaseMs: number; wakeAhead: boolean },
): Promise<InboxRow[]> {
  const { rows } = await pool.query<InboxRow>('select * from tandem.claim_inbox($1, $2, $3, $4, $5, $6)', [
    claim.subscription,
    claim.id,
    claim.maxRows,
    MAX_CLAIM_BYTES,
    claim.leaseMs,
    claim.wakeAhead,
  ])
  return rows
}

/** A locked row is being finished, and needs no more time. */
export async function renewClaim(
  pool: pg.Pool,
  claimId: string,
  rows: InboxRow[],
  leaseMs: number,
): Promise<void> {
  await pool.query(
    `with owned as materialized (
       select position from tandem.inbox where position = any ($2) and claim_id = $1 for update skip locked
     )
     update tandem.inbox set claimed_until = now() + $3::integer * interval '1 millisecond'
     where position = any (array(select position from owned))`,
    [claimId, positionsOf(rows), leaseMs],
  )
}

/** Hands messages back as if they had never been claimed. */
export async function releaseClaim(pool: pg.Pool, claimId: string, rows: InboxRow[]): Promise<void> {
  await pool.query(
    `update tandem.inbox
     set claim_id = null, claimed_until = null, quarantine = case when quarantine is not null then 'waiting' end
     where position = any ($2) and claim_id = $1`,
    [claimId, positionsOf(rows)],
  )
}

/** Hands back the messages to which these, once finished, passed the claim on. */
export async function releaseSuccessors(pool: pg.Pool, claimId: string, rows: InboxRow[]): Promise<void> {
  await pool.query(
    `update tandem.inbox set claim_id = null, claimed_until = null
     where claim_id = $1 and position = any (array(
       select (select n.position from tandem.inbox n
               where n.finished_at is null and n.key = f.key and n.subscription = f.subscription
                 and n.position + 0 > f.position
               order by n.position + 0 limit 1)
       from tandem.inbox f where f.position = any ($2) and f.ordered and f.finished_at is not null))`,
    [claimId, positionsOf(rows)],
  )
}

/** The rows that the claim still owns. The lock waits for a COMMIT whose answer was lost. */
export async function stillClaimed(pool: pg.Pool, claimId: string, rows: InboxRow[]): Promise<InboxRow[]> {
  const owned = await pool.query<{ position: string }>(
    'select position::text from tandem.inbox where position = any ($2) and claim_id = $1 for share',
    [claimId, positionsOf(rows)],
  )
  const positions = new Set(owned.rows.map((row) => row.position))
  return rows.filter((row) => positions.has(row.position))
}

/** From here on, a death of this process is this message's doing. */
export async function markRunningAlone(pool: pg.Pool, claimId: string, row: InboxRow): Promise<boolean> {
  const { rowCount } = await pool.query(
    `update tandem.inbox set quarantine = 'running' where position = $2 and claim_id = $1`,
    [claimId, row.position],
  )
  return rowCount === 1
}

/**
 * Finishes messages and commits, in one round trip. With `nextLeaseMs` it also claims the next message of each
 * key, and returns those. That form of query takes no bound values. Inlining is safe: none comes from a message.
 */
export function finishInbox(
  sql: Sql,
  finish: { claimId: string; rows: InboxRow[]; status: 'done' | 'compensated'; nextLeaseMs: number | null },
): Promise<InboxRow[]> {
  const { claimId, rows, status, nextLeaseMs } = finish
  const columns = nextLeaseMs === null ? 'position' : '*'
  return sql(
    `select ${columns} from tandem.finish_inbox('${claimId}', '${positionsOf(rows)}', '${status}', ${nextLeaseMs}); commit`,
  )
}

/**
 * Records failures and ends their claim, and returns how many the claim still owned. After a COMMIT
 * that failed only in its answer, that is none, so a message that was applied stays applied.
 */
export async function recordFailures(sql: Sql, claimId: string, failures: Failure[]): Promise<number> {
  if (failures.length === 0) return 0
  const recorded = await sql(
    `with failed as (
       update tandem.inbox i
       set status = case when f."parkedReason" is null then 'pending' else 'parked' end,
           parked_reason = f."parkedReason",
           next_attempt_at = clock_timestamp() + f."delayMs" * interval '1 millisecond',
           compensation_reason = coalesce(f."compensationReason", i.compensation_reason),
           attempts = i.attempts + (f.kind in ('error', 'rejection', 'timeout'))::integer,
           outages = case when f.kind = 'unavailable' then i.outages + 1 else 0 end,
           -- A longer gap means that nothing could be recorded, so this database was out of reach.
           outage_ms = case when f.kind = 'unavailable' and i.outages > 0
             then i.outage_ms + 1000 * least(date_part('epoch', now() - i.failed_at), 30) else 0 end,
           last_error = f.error, failed_at = now(), claim_id = null, claimed_until = null, quarantine = null
       from jsonb_to_recordset($2::jsonb) as f (
         position bigint, attempt integer, kind text, error text, stack text,
         "delayMs" float8, "compensationReason" text, "parkedReason" text)
       where i.position = any ($3::bigint[]) and i.position = f.position and i.claim_id = $1::uuid
       returning f.*
     )
     insert into tandem.inbox_failures (position, attempt, kind, error, stack)
     select position, attempt, kind, error, stack from failed
     returning attempt`,
    claimId,
    JSON.stringify(failures),
    positionsOf(failures),
  )
  return recorded.length
}
