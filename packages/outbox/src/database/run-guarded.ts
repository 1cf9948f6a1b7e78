import type pg from 'pg'
import { TandemError } from '../errors.ts'
import { describeError } from '../runtime/describe-error.ts'
import { atMost, Deadline } from '../runtime/time.ts'
import type { Database } from './database.ts'
import { ConnectionFault, isDatabaseFault, sqlState } from './faults.ts'
import { Guard, hasLeaked, type Settings, StrayEnd } from './guard.ts'

/** For getting a connection, and again for committing, where the application's pool sets no shorter limit. */
const PATIENCE_MS = 15_000
const CLEAN_UP_MS = 2000
const MISSING = ['3F000', '42883']

export interface Limits {
  timeoutMs: number
  timeoutError(): Error
  cancel?: AbortSignal | undefined
  /** Asked for once there is a connection. */
  settings(): Settings
  /** Is told what the client threw after the commit, as from a hook of the application's. */
  onLateError(error: unknown): void
}

type Work<Tx, T> = (tx: Tx, guard: Guard, deadline: Deadline) => Promise<T>

/** Runs `work` in a transaction of the client's. It resolves only if all of that has committed. */
export async function runGuarded<Tx, T>(
  db: Database<Tx, pg.Pool>,
  limits: Limits,
  work: Work<Tx, T>,
  wantedIsolation?: string,
): Promise<T> {
  const { timeoutMs } = limits
  const patienceMs = Math.max(timeoutMs, PATIENCE_MS)
  const silent = () => new ConnectionFault(`The database did not answer within ${patienceMs} ms`)
  let guard: Guard | undefined
  let abandoned: Promise<void> | undefined
  let outcome: { value: T } | { error: unknown } | undefined
  const deadline = new Deadline(limits.cancel, () => {
    abandoned = guard?.abandon()
  })

  async function inside(tx: Tx, opened: Guard): Promise<T> {
    const settings = limits.settings()
    settings.isolationLevel = wantedIsolation ?? settings.isolationLevel
    try {
      await opened.open(settings)
    } catch (error) {
      throw explainMissingGuard(error)
    }
    deadline.set(timeoutMs, limits.timeoutError)
    const value = await work(tx, opened, deadline)
    deadline.set(patienceMs, silent)
    if (!opened.finished) await opened.finish()
    return value
  }

  deadline.set(patienceMs, silent)
  const running = db.transaction(timeoutMs + 2 * patienceMs, async (tx, link) => {
    deadline.throwIfPassed()
    guard = new Guard(link, db)
    try {
      outcome = { value: await deadline.race(inside(tx, guard)) }
      return outcome.value
    } catch (thrown) {
      outcome = { error: await guard.fail(thrown) }
      // Knex would put an error of its own in place of a value that is none.
      throw outcome.error ?? new Error('Rolling back')
    }
  })

  try {
    await deadline.race(running)
  } catch (thrown) {
    if (deadline.passed && guard) await atMost(CLEAN_UP_MS, Promise.allSettled([abandoned, running]))
    if (guard?.committed && outcome && 'value' in outcome) {
      limits.onLateError(thrown)
      return outcome.value
    }
    // The work began with SET TRANSACTION. PostgreSQL accepts that in a transaction which has the level already.
    if (guard?.wantedIsolation && !wantedIsolation) return runGuarded(db, limits, work, guard.wantedIsolation)
    // A client may throw the failure of its ROLLBACK in place of the reason for it.
    if (outcome && 'error' in outcome && (!deadline.passed || hasLeaked(outcome.error))) throw outcome.error
    deadline.throwIfPassed()
    if (guard) throw guard.explain(thrown)
    throw isDatabaseFault(thrown) || thrown instanceof TandemError
      ? thrown
      : new ConnectionFault(`Cannot begin a transaction: ${describeError(thrown).error}`, { cause: thrown })
  } finally {
    deadline.clear()
  }
  if (guard?.rolledBackBy) throw guard.rolledBackBy
  // Knex resolves when the work calls `tx.rollback()`.
  if (!outcome || 'error' in outcome) throw guard?.stray ?? new StrayEnd(false)
  return outcome.value
}

function explainMissingGuard(cause: unknown): unknown {
  if (!MISSING.includes(sqlState(cause) ?? '')) return cause
  const advice = 'The tandem schema is missing or too old. Run: tandem migrate --database-url URL'
  return new TandemError('schema_outdated', advice, { cause })
}
