import type pg from 'pg'
import { sqlState } from '../database/faults.ts'
import { prepared } from '../database/own-pool.ts'
import { arrayOf } from '../database/sql.ts'
import { RELEASE_SCHEDULED, type Released } from '../held/transitions.ts'
import type { Envelope } from '../message/envelope.ts'
import type { Mark, Sequencer } from '../stream/sequencer.ts'

export interface Sendable extends Envelope {
  /** The payload's JSON, which the relay never parses. */
  data: string
  created_at_ms: number
}

export interface UnpublishedRow extends Sendable {
  position: string
  /** Behind a refused message with its key, and so not to be published. */
  blocked: boolean
  attempts: number
}

export interface Refusal {
  position: string
  /** A refusal outlasts its epoch, and after a restore its position may be another message's. */
  message_id: string
  error: string
  delay_ms: number
}

const EPOCH_ENDED = '55000'

const READ = prepared('select * from tandem.read_outbox($1, $2, $3, $4, $5, $6, $7, $8)')
const MARK = prepared('select tandem.mark_numbered($1, $2, $3, $4, $5, $6) as marked')

export interface Reading {
  /** How many of the oldest rows to read. */
  oldest: number
  maxBytes: number
  inMemory: string[]
  /** To read the first rows of other keys than those held as well, going on below the last sweep's `nextKey`. */
  sweep: { rows: number; heldKeys: string[]; belowKey: string | null } | undefined
}

/** The next rows to publish, in order. Undefined if the epoch has ended. */
export async function readOutbox(pool: pg.Pool, sequencer: Sequencer<UnpublishedRow>, reading: Reading) {
  const { oldest, maxBytes, inMemory, sweep = { rows: 0, heldKeys: [], belowKey: null } } = reading
  try {
    const { rows } = await pool.query<UnpublishedRow & { next_key: string | null }>(READ, [
      sequencer.epoch,
      sequencer.marked,
      oldest,
      maxBytes,
      arrayOf(inMemory),
      sweep.rows,
      sweep.heldKeys,
      sweep.belowKey,
    ])
    return { rows: rows[0]?.position ? rows : [], nextKey: rows[0]?.next_key ?? null }
  } catch (error) {
    if (sqlState(error) === EPOCH_ENDED) return undefined
    throw error
  }
}

/** Says whether the log was still as the sequencer left it. If not, nothing is marked. */
export async function markPublished(
  pool: pg.Pool,
  sequencer: Sequencer<UnpublishedRow>,
  { run, last }: Mark<UnpublishedRow>,
  isUntaken: (type: string) => boolean,
) {
  const positions = run.map(({ row, answer }) => (answer === 'confirmed' ? row.position : 'null'))
  const types = run.map(({ row, answer }) => (answer === 'confirmed' ? row.type : null))
  const untaken = [...new Set(types)].filter((type) => type !== null && isUntaken(type))
  const lasts = Object.fromEntries(last.map(([subscription, { n }]) => [subscription, n]))
  const { rows } = await pool.query<{ marked: boolean }>(MARK, [
    sequencer.epoch,
    sequencer.marked,
    arrayOf(positions),
    types,
    JSON.stringify(lasts),
    untaken,
  ])
  return rows[0]?.marked === true
}

export async function recordRefusals(pool: pg.Pool, refusals: Refusal[]): Promise<void> {
  await pool.query(
    `update tandem.outbox o
     set waiting = true, attempts = o.attempts + 1, last_error = r.error,
         next_attempt_at = now() + r.delay_ms * interval '1 millisecond'
     from jsonb_to_recordset($1) as r (position bigint, message_id text, error text, delay_ms integer)
     where o.position = r.position and o.message_id = r.message_id and o.status = 'pending'`,
    [JSON.stringify(refusals)],
  )
}

/**
 * Makes ready the rows that no longer wait for a predecessor, and then a batch of scheduled messages. The WHERE keeps
 * that order, so that no key stays locked during the first.
 */
export async function releaseDue(pool: pg.Pool, busyKeys: string[]) {
  const { rows } = await pool.query<Released & { woken: number }>(
    `select * from tandem.wake_outbox(5000) woken, lateral (${RELEASE_SCHEDULED} where woken >= 0 offset 0) scheduled`,
    [JSON.stringify(busyKeys)],
  )
  return rows[0] as (typeof rows)[number]
}
