// Deletes what is finished and old. How long a row stays is stored in the database, with the subscription or the
// outbox that it belongs to. So any process may do the deleting, and its own options play no part in that.
// Where nothing is stored yet, nothing is deleted.
import type pg from 'pg'
import { TandemError } from '../errors.ts'
import type { Logger } from './logger.ts'
import { Loop } from './loop.ts'

// The inbox remembers for longer, so that whatever can still be republished is still recognised.
const OUTBOX_RETENTION_DAYS = 7
export const INBOX_RETENTION_DAYS = 30
const BATCH_SIZE = 1000
/** A large value is stored in pieces of 2 KB, and each is deleted like a row. */
const BATCH_BYTES = 32 * 2 ** 20

interface Expiry {
  table: string
  /** An indexed time. Unfinished rows have none, so they never expire. */
  time: string
  /** Rows that have `retention_days`. `only` knows each as `keeper`. */
  keepers: string
  only?: string
  /** The size of what a row holds, where that can be large. */
  bytes?: string
  /** The columns of the index, where it does not begin with the time. */
  order?: string
  /** A function that deletes the rows with these positions and what belongs to them, or else their contents. */
  forget?: string
}

const OUTBOX = 'tandem.relay'
const SUBSCRIPTIONS = 'tandem.subscriptions'
const INBOX_BYTES =
  '(select size_bytes from tandem.inbox_messages m where m.position = inbox_outcomes.position)'
const fixedHours = (hours: number) => `(select ${hours}::float8 / 24 as retention_days)`

/** What relays clear: the sending side, besides the outbox itself. */
const OUTBOX_EXPIRIES: Expiry[] = [
  { table: 'outbox_ids', time: 'deleted_at', keepers: fixedHours(24 * INBOX_RETENTION_DAYS) },
  { table: 'held', time: 'decided_at', keepers: OUTBOX, bytes: 'size_bytes' },
  { table: 'key_locks', time: 'created_at', keepers: fixedHours(1) },
  { table: 'processes', time: 'seen_at', keepers: fixedHours(1) },
]

/** What workers clear. A compensated message only loses its contents: its row keeps a late copy from being applied. */
const INBOX_EXPIRIES: Expiry[] = [
  {
    table: 'inbox_outcomes',
    time: 'finished_at',
    keepers: `(select * from ${SUBSCRIPTIONS} where not keeps_applied)`,
    only: `subscription = keeper.name and outcome in ('done', 'discarded')`,
    bytes: INBOX_BYTES,
    forget: 'tandem.forget_messages',
  },
  // A read model keeps what it has applied.
  {
    table: 'inbox_outcomes',
    time: 'finished_at',
    keepers: `(select * from ${SUBSCRIPTIONS} where keeps_applied)`,
    only: `subscription = keeper.name and outcome = 'discarded'`,
    order: 'erased_at, finished_at',
    bytes: INBOX_BYTES,
    forget: 'tandem.forget_messages',
  },
  {
    table: 'inbox_outcomes',
    time: 'finished_at',
    keepers: SUBSCRIPTIONS,
    only: `subscription = keeper.name and outcome = 'compensated' and erased_at is null`,
    order: 'erased_at, finished_at',
    bytes: INBOX_BYTES,
    forget: 'tandem.erase_inbox',
  },
  {
    table: 'fuses',
    time: 'failed_at',
    keepers: SUBSCRIPTIONS,
    only: `subscription = keeper.name and blown_at is null and not releasing and not exists (
      select from tandem.inbox_troubles where fuse_id = fuses.id and parked_reason = 'keeps_failing')`,
  },
  // A saga is a subscription of the same name.
  {
    table: 'sagas',
    time: 'finished_at',
    keepers: SUBSCRIPTIONS,
    bytes: 'pg_column_size(start) + pg_column_size(progress)',
    only: 'name = keeper.name',
    forget: 'tandem.forget_sagas',
  },
  {
    table: 'saga_strays',
    time: 'received_at',
    keepers: SUBSCRIPTIONS,
    bytes: 'pg_column_size(reply)',
    only: 'name = keeper.name',
  },
  { table: 'markers', time: 'received_at', keepers: fixedHours(24) },
  { table: 'processes', time: 'seen_at', keepers: fixedHours(1) },
]

export function requireRetention(days: number | undefined): number | undefined {
  if (days === undefined || (days > 0 && (days <= 36_500 || days === Infinity))) return days
  throw new TandemError(
    'invalid_option',
    `retentionDays must be above 0 and at most 36500, or Infinity, not ${days}`,
  )
}

/** Only a number that somebody gave, as $1, can shorten what is stored. A default never does. */
const setDays = (defaultDays: number) =>
  `set retention_days = coalesce($1::float8, greatest(retention_days, ${defaultDays}))`

/** Call it once the subscriptions are registered. */
export async function storeInboxRetention(pool: pg.Pool, subscriptions: string[], days: number | undefined) {
  if (subscriptions.length === 0) return
  // A longer retention does not bring back what the shorter one has deleted, so the intake must know of that.
  await pool.query(
    `update ${SUBSCRIPTIONS} ${setDays(INBOX_RETENTION_DAYS)}, keeps_applied = keeps_applied and (has_reset or $1 is null),
       forgotten_through = greatest(forgotten_through, (
         select max(cutoff) from jsonb_each(types_since), lateral (
           select now() - nullif(retention_days, 'Infinity') * interval '24 hours') c (cutoff)
         where (value ->> 'at')::timestamptz < cutoff))
     where name = any ($2)`,
    [days, subscriptions],
  )
}

export const createInboxRetention = (pool: pg.Pool, logger: Logger) =>
  createLoop(logger, async () => {
    await pool.query('select tandem.erase_edits()')
    // A fuse may outlast the message whose error it shows, and shows it only while it is blown.
    await pool.query(
      `update tandem.fuses set last_error = '' where blown_at is null and not releasing and last_error <> ''`,
    )
    return deleteExpired(pool, INBOX_EXPIRIES)
  })

/** The outbox's retention is that of the relay which publishes. Wake this when the relay becomes active. */
export const createOutboxRetention = (
  pool: pg.Pool,
  logger: Logger,
  days: number | undefined,
  isActive: () => boolean,
) =>
  createLoop(logger, async (stopping) => {
    // A relay that is about to take over may want more kept than its predecessor did.
    if (!isActive()) return false
    await pool.query(`update ${OUTBOX} ${setDays(OUTBOX_RETENTION_DAYS)}`, [days])
    await expireOutbox(pool, stopping)
    return deleteExpired(pool, OUTBOX_EXPIRIES)
  })

const createLoop = (logger: Logger, pass: (stopping: AbortSignal) => Promise<boolean>) =>
  new Loop({ duty: 'retention', logger, everyMs: 60_000, pass })

/** Goes through the outbox and its log in short steps. What a subscriber may still need stays. */
async function expireOutbox(pool: pg.Pool, stopping: AbortSignal): Promise<void> {
  for (let after: string | null = '-infinity'; after !== null && !stopping.aborted; ) {
    const step: pg.QueryResult = await pool.query('select to_json(tandem.expire_outbox($1)) as next', [after])
    after = step.rows[0].next
  }
}

/** Deletes one small batch from each table, and says whether there may be more. */
async function deleteExpired(pool: pg.Pool, expiries: Expiry[]): Promise<boolean> {
  let more = false
  for (const { table, time, keepers, only = 'true', order = time, bytes = '0', forget } of expiries) {
    const expired = `array(select id from expired where bytes_before < ${BATCH_BYTES})`
    const deleting = forget
      ? `select from generate_series(1, ${forget}(${expired}))`
      : `delete from tandem.${table} where ctid = any (${expired}) returning 1`
    const { rows } = await pool.query(
      `with expired as materialized (
         select old.id, sum(old.bytes) over (rows unbounded preceding) - old.bytes as bytes_before
         from ${keepers} keeper, lateral (
           select ${forget ? 'position' : 'ctid'} as id, coalesce(${bytes}, 0) as bytes from tandem.${table}
           where ${time} < now() - nullif(keeper.retention_days, 'Infinity') * interval '24 hours' and ${only}
           order by ${order} limit ${BATCH_SIZE} for update skip locked) old
         limit ${BATCH_SIZE}
       ), gone as (${deleting})
       select count(*) = ${BATCH_SIZE} or count(*) > 0 and exists (select from expired where bytes_before >= ${BATCH_BYTES}) as more
       from gone`,
    )
    more ||= rows[0].more
  }
  return more
}
