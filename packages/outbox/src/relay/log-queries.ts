// What a resend reads and records.

import type pg from 'pg'
import type { Logged } from '../stream/resend.ts'
import type { Stored } from '../stream/sequencer.ts'
import { BATCH_BYTES } from './lanes.ts'
import type { Sendable } from './outbox-queries.ts'
import type { Subscriber } from './subscribers.ts'

/** With `BATCH_BYTES`, all that a resend holds in memory, and the longest that live messages wait behind one. */
const MAX_ROWS = 2000
const MAX_SURVEYED = 500_000

export interface Extent extends Stored {
  /** Retention has removed the log up to this number. */
  floor: number
}

export async function readExtent(pool: pg.Pool): Promise<Extent> {
  const { rows } = await pool.query<Extent>(
    'select to_jsonb(epoch) as epoch, head::float8, tandem.log_floor()::float8 as floor from tandem.stream',
  )
  return rows[0] as Extent
}

export async function readLog(
  pool: pg.Pool,
  { routes }: Subscriber,
  from: number,
  through: number,
): Promise<Logged<Sendable>> {
  const { rows } = await pool.query<Sendable & { n: number; cut: boolean; erased: boolean }>(
    'select * from tandem.read_log($1, $2, $3, $4, $5)',
    [from, through, JSON.stringify(routes), MAX_ROWS, BATCH_BYTES],
  )
  const last = rows.at(-1)
  return {
    // The subscriber's cursor passes an erased message as it passes one that was meant for somebody else.
    entries: rows
      .filter(({ erased }) => !erased)
      .map((row) => ({ n: row.n, row: row.message_id === null ? null : row })),
    through: last?.cut ? last.n : through,
  }
}

/** The subscriber's numbers above `from` whose rows are gone. Below the log's floor, some may have been for others. */
export async function surveyMissing(
  pool: pg.Pool,
  { routes }: Subscriber,
  from: number,
): Promise<Subscriber['missing']> {
  const { rows } = await pool.query(
    `select min(n)::float8 as first, max(n)::float8 as last, count(*)::float8 as count,
            tandem.expired_for($1, $2)::float8 as expired
     from tandem.logged_for($1, $2, $2::bigint + ${MAX_SURVEYED}) l
     where (select true from tandem.outbox o where o.position = l.position) is null`,
    [JSON.stringify(routes), from],
  )
  const { first, last, count, expired } = rows[0]
  if (expired !== null) return { from: from + 1, through: last ?? expired, count: count + expired - from }
  return first === null ? null : { from: first, through: last, count }
}

export async function recordResend(
  pool: pg.Pool,
  name: string,
  messages: number,
  missing: Subscriber['missing'],
) {
  await pool.query(
    // An operator may have accepted the loss since it was found.
    `update tandem.subscribers
     set resent = resent + $2, missing = case when ($3::jsonb ->> 'through')::bigint > skip_deleted_through then $3::jsonb end
     where name = $1`,
    [name, messages, missing && JSON.stringify(missing)],
  )
}
