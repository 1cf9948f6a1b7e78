import type pg from 'pg'
import { isDatabaseFault } from '../database/faults.ts'
import { toMessage } from '../events/stored-message.ts'
import type { Decision, RegisteredCheckBack } from '../outbox/check-back.ts'
import { HELD_COLUMNS, type HeldRow } from '../outbox/decide-held.ts'
import { runTransaction, type Sender } from '../outbox/transaction.ts'
import { describeError } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import { withDeadline } from '../runtime/time.ts'

const CONCURRENCY = 32
const LEASE_MARGIN_MS = 5000

interface DueRow extends HeldRow {
  checks: number
  requested: Decision | null
  /** The lease's end, to the microsecond. It fences the recording of an answer. */
  lease: string
}

/** Asks about prepared messages that nobody has decided, and carries out operators' decisions. */
export class Checker<Tx> {
  readonly #loop: Loop
  readonly #running = new Set<Promise<void>>()

  constructor(
    private readonly sender: Sender<Tx>,
    private readonly logger: Logger,
  ) {
    this.#loop = new Loop({
      duty: 'check-back',
      logger,
      everyMs: 500,
      pass: (stopping) => this.#pass(stopping),
    })
  }

  start = (): void => this.#loop.start()
  wake = (): void => this.#loop.wake()

  async stop(): Promise<void> {
    await this.#loop.stop()
    await Promise.all(this.#running)
  }

  /** Checks what is due and waits for the answers. Says whether there was anything. */
  async runOnce(): Promise<boolean> {
    const found = await this.#pass(this.#loop.stopping)
    await Promise.all(this.#running)
    return found
  }

  async #pass(stopping: AbortSignal): Promise<boolean> {
    const { checkBacks, db } = this.sender
    const room = CONCURRENCY - this.#running.size
    if (room === 0 || checkBacks.size === 0) return false
    const leaseMs = Math.max(...[...checkBacks.values()].map(({ timeoutMs }) => timeoutMs)) + LEASE_MARGIN_MS
    const rows = await claimDue(db.pool, [...checkBacks.keys()], room, leaseMs)
    for (const row of rows) {
      const checkBack = checkBacks.get(row.type)
      if (!checkBack) continue
      const running = this.#check(row, checkBack, stopping)
        // The lease lapses, and the message is asked about again with no check spent.
        .catch((error) =>
          this.logger.warn({ ...logFields(row), ...describeError(error) }, 'check-back not recorded'),
        )
        .finally(() => {
          this.#running.delete(running)
          this.wake()
        })
      this.#running.add(running)
    }
    return rows.length > 0
  }

  async #check(row: DueRow, checkBack: RegisteredCheckBack<Tx>, stopping: AbortSignal): Promise<void> {
    const { pool } = this.sender.db
    let error: string | null = null
    try {
      const answer = row.requested ?? (await this.#ask(row, checkBack, stopping))
      if (answer === 'commit' || answer === 'rollback') return await this.#decide(row, answer)
    } catch (thrown) {
      if (stopping.aborted || isDatabaseFault(thrown)) return await askAgainSoon(pool, row)
      error = describeError(thrown).error
      this.logger.warn(
        { ...logFields(row), error },
        row.requested ? 'requested decision failed' : 'check-back failed',
      )
    }
    const checks = row.requested ? row.checks : row.checks + 1
    const parked = checks >= checkBack.maxChecks
    const recorded = await recordUndecided(pool, row, { checks, parked, error, everyMs: checkBack.everyMs })
    if (recorded && parked) this.logger.error(logFields(row), 'prepared message parked')
  }

  #ask(row: DueRow, { hooks, timeoutMs }: RegisteredCheckBack<Tx>, cancel: AbortSignal) {
    const message = toMessage(row, this.sender.source, row.created_at_ms)
    const error = () => new Error(`The check-back outlasted ${timeoutMs} ms`)
    return withDeadline({ ms: timeoutMs, error, cancel }, async (signal) =>
      hooks.check(message, { signal, checks: row.checks + 1 }),
    )
  }

  #decide(row: DueRow, decision: Decision): Promise<void> {
    return runTransaction(this.sender, {}, async (transaction) => {
      const { outcome } = await transaction.decide(
        row.message_id,
        decision,
        row.requested ? 'operator' : 'check',
      )
      if (outcome !== 'decided' || row.requested) return
      await transaction.sql(
        'update tandem.held set checks = checks + 1 where message_id = $1',
        row.message_id,
      )
    })
  }
}

const logFields = (row: DueRow) => ({
  messageId: row.message_id,
  type: row.type,
  key: row.key,
  checks: row.checks,
})

/** Moving the next check past the call's timeout is the lease, so no transaction stays open for the call. */
async function claimDue(pool: pg.Pool, types: string[], limit: number, leaseMs: number): Promise<DueRow[]> {
  const { rows } = await pool.query<DueRow>(
    `with due as materialized (
       select position from tandem.held where next_check_at <= now() and type = any ($1)
       order by next_check_at limit $2 for update skip locked
     )
     update tandem.held set next_check_at = now() + $3::float8 * interval '1 millisecond'
     where position = any (array(select position from due))
     returning ${HELD_COLUMNS}, checks, requested, extract(epoch from next_check_at)::text as lease`,
    [types, limit, leaseMs],
  )
  return rows
}

async function recordUndecided(
  pool: pg.Pool,
  row: DueRow,
  result: { checks: number; parked: boolean; error: string | null; everyMs: number },
): Promise<boolean> {
  const { rowCount } = await pool.query(
    `update tandem.held
     set checks = $3, last_error = $5, requested = null, status = case when $4 then 'parked' else 'prepared' end,
         next_check_at = case when not $4 then now() + $6::float8 * interval '1 millisecond' end
     where message_id = $1 and extract(epoch from next_check_at) = $2`,
    [row.message_id, row.lease, result.checks, result.parked, result.error, result.everyMs],
  )
  return rowCount === 1
}

async function askAgainSoon(pool: pg.Pool, row: DueRow): Promise<void> {
  await pool.query(
    `update tandem.held set next_check_at = now() + interval '1 second'
     where message_id = $1 and extract(epoch from next_check_at) = $2`,
    [row.message_id, row.lease],
  )
}
