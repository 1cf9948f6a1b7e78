import type pg from 'pg'
import type { StoredAttributes } from '../events/stored-message.ts'

export interface OutboxRow extends StoredAttributes {
  position: string
  /** Behind a refused message with its key, and so not to be published. */
  blocked: boolean
  /** The payload's JSON, which the relay never parses. */
  data: string
  attempts: number
  created_at_ms: number
}

export interface Refusal {
  position: string
  error: string
  delay_ms: number
}

export async function readOutbox(
  pool: pg.Pool,
  request: { maxRows: number; maxBytes: number; inMemory: string[]; busyKeys: string[] },
): Promise<OutboxRow[]> {
  const { rows } = await pool.query<OutboxRow>('select * from tandem.read_outbox($1, $2, $3, $4)', [
    request.maxRows,
    request.maxBytes,
    `{${request.inMemory.join()}}`,
    request.busyKeys,
  ])
  return rows
}

export async function markPublished(pool: pg.Pool, positions: string[]): Promise<void> {
  await pool.query('select tandem.mark_published($1)', [`{${positions.join()}}`])
}

export async function recordRefusals(pool: pg.Pool, refusals: Refusal[]): Promise<void> {
  await pool.query(
    `update tandem.outbox o
     set waiting = true, attempts = o.attempts + 1, last_error = r.error,
         next_attempt_at = now() + r.delay_ms * interval '1 millisecond'
     from jsonb_to_recordset($1) as r (position bigint, error text, delay_ms integer)
     where o.position = r.position and o.status = 'pending'`,
    [JSON.stringify(refusals)],
  )
}

/** Makes ready the rows that no longer wait for a predecessor or a time, and returns how many. */
export async function releaseWaiting(pool: pg.Pool): Promise<number> {
  const { rows } = await pool.query<{ released: number }>(
    'select tandem.wake_outbox(5000) + tandem.release_scheduled(500) as released',
  )
  return rows[0]?.released ?? 0
}
