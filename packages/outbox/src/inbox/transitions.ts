// Every change of an inbox row's state, in the order in which a message meets them. Those that keep a
// key's order are functions in sql/inbox/. `done` and `compensated` are final: nothing here leaves them.

import { arrayOf, positionsOf, type Rows, type Sql } from '../database/sql.ts'
import type { RateLimit } from './subscription.ts'
import type { Arrival, Failure, InboxRow } from './types.ts'

type Finished = 'done' | 'compensated'
type Known = Record<string, number>
export type Successor = Omit<InboxRow, 'version' | 'probe'>

export const MAX_CLAIM_BYTES = 2 ** 20

/** Clearing the claim fences out a handler that is running: its transaction can no longer commit. */
const UNCLAIMED = 'claim_id = null, claimed_until = null'

export const jsonOf = (arrivals: Arrival[]): string => `[${arrivals.map(({ json }) => json).join()}]`

/**
 * → pending, or parked. A message that the inbox knows is dropped. The cursors move with it, from `before` to
 * `after`. Returns how many messages were new, or null, with nothing stored, if the cursors were not as `before`.
 */
export async function receive(
  sql: Sql,
  to: { name: string; ordered: boolean },
  arrivals: Arrival[],
  cursors: { before: object; after: object } = { before: {}, after: {} },
): Promise<number | null> {
  const firstCopies = new Map<string, Arrival>()
  for (const arrival of arrivals) {
    const identity = `${arrival.source}\0${arrival.message_id}`
    if (!firstCopies.has(identity)) firstCopies.set(identity, arrival)
  }
  const [row] = await sql<{ appended: number | null }>(
    'select case when tandem.move_cursors($1, $4, $5) then tandem.append_inbox($1, $2, $3) end as appended',
    to.name,
    to.ordered,
    jsonOf([...firstCopies.values()]),
    JSON.stringify(cursors.before),
    JSON.stringify(cursors.after),
  )
  return row?.appended ?? null
}

/** pending → pending, claimed. A claim that has lapsed counts a death. Under a rate limit, each takes a permit. */
export function claim(
  sql: Sql,
  wanted: {
    subscription: string
    known: Known
    id: string
    maxRows: number
    leaseMs: number
    wakeAhead: boolean
    rateLimit?: RateLimit | undefined
  },
): Promise<InboxRow[]> {
  const { subscription, id, maxRows, leaseMs, wakeAhead, known, rateLimit } = wanted
  const values = [subscription, id, maxRows, MAX_CLAIM_BYTES, leaseMs, wakeAhead, JSON.stringify(known)]
  if (!rateLimit) return sql('select * from tandem.claim_inbox($1, $2, $3, $4, $5, $6, $7)', ...values)
  return sql(
    `with claimed as materialized (
       select * from tandem.claim_inbox($1, $2, least($3, tandem.free_permits($1, $8)), $4, $5, $6, $7)
     ), taken as (
       insert into tandem.permits (claim_id, position, subscription, free_at)
       select $2, position::bigint, $1, clock_timestamp() + $9::float8 * interval '1 millisecond' from claimed
     )
     select * from claimed`,
    ...values,
    rateLimit.max,
    leaseMs + rateLimit.perMs,
  )
}

/** pending → pending, claimed, for the messages right behind one that the claim has. They come in order. */
export async function claimRun(sql: Sql, claimId: string, head: InboxRow, maxRows: number) {
  const text = 'select * from tandem.claim_run($1, $2, $3, $4)'
  return inheriting(head, await sql<Successor>(text, claimId, head.position, maxRows, MAX_CLAIM_BYTES / 4))
}

/** Hands back the messages that wait behind `head` under its claim. */
export const releaseRun = (sql: Sql, claimId: string, head: InboxRow) =>
  sql(
    `update tandem.inbox set ${UNCLAIMED}
     where claim_id = $1 and ordered and finished_at is null and position + 0 > $2
       and (key, subscription) = (select key, subscription from tandem.inbox where position = $2)`,
    claimId,
    head.position,
  )

/** A claim spreads only to messages of the same version that wait for no fuse. */
export const inheriting = ({ version }: InboxRow, successors: Successor[]): InboxRow[] =>
  successors.map((row) => Object.assign(row, { version, probe: false }))

/** A locked row is being finished, and needs no more time. */
export const renew = (sql: Sql, claimIds: string[], rows: Rows, leaseMs: number) =>
  sql(
    `with owned as materialized (
       select position from tandem.inbox where position = any ($2) and claim_id = any ($1) for update skip locked
     )
     update tandem.inbox set claimed_until = now() + $3::integer * interval '1 millisecond'
     where position = any (array(select position from owned))`,
    arrayOf(claimIds),
    positionsOf(rows),
    leaseMs,
  )

/** From here on, a death of this process is this message's doing. Says whether the claim still holds. */
export async function runAlone(sql: Sql, claimId: string, row: InboxRow): Promise<boolean> {
  const owned = await sql(
    `update tandem.inbox set quarantine = 'running' where position = $2 and claim_id = $1 returning 1`,
    claimId,
    row.position,
  )
  return owned.length === 1
}

/** Hands messages back as if they had never been claimed. */
export const release = (sql: Sql, claimId: string, rows: Rows) =>
  sql(
    `update tandem.inbox set ${UNCLAIMED}, quarantine = case when quarantine is not null then 'waiting' end
     where position = any ($2) and claim_id = $1`,
    claimId,
    positionsOf(rows),
  )

/**
 * pending → done or compensated. With `nextLeaseMs` it also claims the next message of each key, and gives those.
 * It shares a round trip with the COMMIT, so it can take no bound values. Inlining is safe: none comes from a message.
 */
export function finishing(outcome: {
  claimId: string
  rows: Rows
  status: Finished
  nextLeaseMs: number | null
}): string {
  const { claimId, rows, status, nextLeaseMs } = outcome
  const columns = nextLeaseMs === null ? 'position' : '*'
  return `select ${columns} from tandem.finish_inbox('${claimId}', '${positionsOf(rows)}', '${status}', ${nextLeaseMs})`
}

/**
 * For a transaction above READ COMMITTED, which cannot see a successor that arrives while it runs. It locks the
 * rows, so that none more can go to sleep behind them, and `own` wakes those that sleep. Gives its `finishing`.
 */
export async function pin(
  tx: Sql,
  own: Sql,
  claimId: string,
  rows: Rows,
): Promise<(status: Finished) => string> {
  const [{ places = '{}' } = {}] = await own<{ places: string }>(
    'select array(select ctid from tandem.inbox where position = any ($1))::text as places',
    positionsOf(rows),
  )
  await tx('select tandem.pin_inbox($1::uuid, $2::text::tid[], $3::integer)', claimId, places, rows.length)
  await wakeSuccessors(own, rows)
  return (status) => `select tandem.finish_pinned('${places}', '${status}')`
}

/**
 * pending → pending or parked. Records failures, and gives those that the claim still owned, as the fuses left them.
 * After a COMMIT that failed only in its answer, that is none, so a message that was applied stays applied.
 */
export async function fail(
  sql: Sql,
  by: { claimId: string; workerId: string },
  failures: Failure[],
): Promise<Failure[]> {
  if (failures.length === 0) return []
  const recorded = await sql<Pick<Failure, 'position' | 'kind'>>(
    'select * from tandem.fail_inbox($1::uuid, $2::jsonb, $3::uuid)',
    by.claimId,
    JSON.stringify(failures),
    by.workerId,
  )
  const kinds = new Map(recorded.map(({ position, kind }) => [position, kind]))
  return failures.flatMap((failure) => {
    const kind = kinds.get(failure.position)
    return kind ? { ...failure, kind } : []
  })
}

interface Tended {
  /** How many messages the fuses made due: a probe of each that is blown, and those of any that has closed. */
  due: number
  /** The messages that no live process knew, and what became of each. */
  unknown: (Pick<InboxRow, 'message_id' | 'type' | 'key' | 'sent_at_ms'> & {
    change: 'waits' | 'due' | 'parked'
    error: string
  })[]
}

/** pending → pending or parked, for messages that wait for a release. One statement, since an idle worker repeats it. */
export async function tend(
  sql: Sql,
  by: { subscription: string; known: Known; workerId: string; eager: boolean; unknownWaitMs: number },
): Promise<Tended> {
  const [tended] = await sql<Tended>(
    `select tandem.tend_fuses($1, $2, $3, $4) as due,
            (select coalesce(json_agg(u), '[]') from tandem.tend_unknown($1, $2, $5) u) as unknown`,
    by.subscription,
    JSON.stringify(by.known),
    by.workerId,
    by.eager,
    by.unknownWaitMs,
  )
  return tended as Tended
}

/** After a probe's success. Gives the fuse's cause, if it was still blown. */
export async function closeFuse(sql: Sql, probe: InboxRow, workerId: string): Promise<string | undefined> {
  const [closed] = await sql<{ cause: string }>(
    `update tandem.fuses
     set blown_at = null, probe = null, closed_at = clock_timestamp(), closed_by = $2, releasing = true
     where id = (select fuse_id from tandem.inbox where position = $1) and blown_at is not null
     returning cause`,
    probe.position,
    workerId,
  )
  return closed?.cause
}

/** parked or discarded → pending, from the start. With a reason, for its compensation. */
async function restart(sql: Sql, rows: Rows, compensationReason: 'operator' | null): Promise<void> {
  await sql('select tandem.contest_inbox($1)', positionsOf(rows))
  await sql(
    `update tandem.inbox
     set status = 'pending', next_attempt_at = now(), ${UNCLAIMED}, finished_at = null, compensation_reason = $2,
         attempts = 0, outages = 0, outage_ms = 0, deaths = 0, quarantine = null, parked_reason = null,
         unknown_since = null, fuse_state = null, cleared_by = null, replayed_from = null
     where position = any ($1) and (status <> 'pending' or $2::text is not null)`,
    positionsOf(rows),
    compensationReason,
  )
}

/** For the test kit: a message that waits for a retry is due now. */
export const hasten = (sql: Sql, rows: Rows) =>
  sql(
    'update tandem.inbox set next_attempt_at = now() where position = any ($1) and next_attempt_at > now()',
    positionsOf(rows),
  )

/** One that waits for a retry gets a run now, beside those of its policy. The others start again. */
export async function replay(sql: Sql, rows: Rows): Promise<void> {
  await sql(
    `update tandem.inbox
     set next_attempt_at = now(),
         replayed_from = case when fuse_state = 'waiting' then now() else coalesce(replayed_from, next_attempt_at) end
     where position = any ($1) and next_attempt_at > now()`,
    positionsOf(rows),
  )
  await restart(sql, rows, null)
}

export const compensate = (sql: Sql, rows: Rows) => restart(sql, rows, 'operator')

/** pending or parked → discarded, which lets the key go on. */
export async function discard(sql: Sql, rows: Rows): Promise<void> {
  await sql(
    `update tandem.inbox
     set status = 'discarded', finished_at = now(), next_attempt_at = null, ${UNCLAIMED}, quarantine = null
     where position = any ($1)`,
    positionsOf(rows),
  )
  await wakeSuccessors(sql, rows)
}

const wakeSuccessors = (sql: Sql, rows: Rows) =>
  sql('select tandem.wake_inbox(tandem.sleeping_successors($1))', positionsOf(rows))

/** Closes a fuse with no probe. It clears no process, so the same bug blows it again. */
export const resetFuse = (sql: Sql, fuseId: string) =>
  sql(
    `update tandem.fuses
     set blown_at = null, probe = null, closed_at = clock_timestamp(), closed_by = null, releasing = true
     where id = $1`,
    fuseId,
  )

/** pending → parked, for messages that an operator no longer lets wait for their fuse. */
export const giveUp = (sql: Sql, rows: Rows) =>
  sql(
    `update tandem.inbox
     set status = 'parked', next_attempt_at = null, ${UNCLAIMED}, quarantine = null, fuse_state = null, failed_at = now(),
         parked_reason = case when compensation_reason is null then 'given_up' else 'compensation_failed' end
     where position = any ($1)`,
    positionsOf(rows),
  )

/** parked → pending, with another payload, which is JSON text. */
export async function edit(sql: Sql, rows: Rows, payload: string): Promise<void> {
  await sql(
    'update tandem.inbox set data = $2::jsonb, size_bytes = octet_length($2::jsonb::text) where position = any ($1)',
    positionsOf(rows),
    payload,
  )
  await restart(sql, rows, null)
}

/** A fuse for which nothing waits is no longer blown. A worker would find that too, but there may be none. */
export const endIdleFuse = (sql: Sql, fuseId: string) =>
  sql(
    `update tandem.fuses set blown_at = null, probe = null
     where id = $1 and not exists (
       select from tandem.inbox where fuse_id = $1 and fuse_state = 'waiting' and status = 'pending')`,
    fuseId,
  )
