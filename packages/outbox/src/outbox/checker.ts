import { isDatabaseFault } from '../database/faults.ts'
import { hasLeaked } from '../database/guard.ts'
import { pgSql } from '../database/sql.ts'
import { askAgainSoon, claimDue, type Decision, type DueRow, recordUndecided } from '../held/transitions.ts'
import { readMessage } from '../message/define-event.ts'
import { sensitivePaths, sensitiveValues } from '../message/sensitive.ts'
import { knownVersions } from '../message/versions.ts'
import { conceal, describeError } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import { withDeadline } from '../runtime/time.ts'
import { withSpan } from '../runtime/tracing.ts'
import type { RegisteredCheckBack } from './check-back.ts'
import { runTransaction, type Sender } from './transaction.ts'

const CONCURRENCY = 32
const LEASE_MARGIN_MS = 5000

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
    const { checkBacks, own } = this.sender
    const room = CONCURRENCY - this.#running.size
    if (room === 0 || checkBacks.size === 0) return false
    const leaseMs = Math.max(...[...checkBacks.values()].map(({ timeoutMs }) => timeoutMs)) + LEASE_MARGIN_MS
    const rows = await claimDue(pgSql(own), knownVersions(checkBacks), room, leaseMs)
    for (const row of rows) {
      const checkBack = checkBacks.get(row.type)
      if (!checkBack) continue
      const running = withSpan(undefined, () => this.#check(row, checkBack, stopping))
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
    const sql = pgSql(this.sender.own)
    let error: string | null = null
    let leaked = false
    try {
      const answer = row.requested ?? (await this.#ask(row, checkBack, stopping))
      if (answer === 'commit' || answer === 'rollback') return await this.#decide(row, answer)
    } catch (thrown) {
      leaked = hasLeaked(thrown)
      if ((stopping.aborted && !leaked) || isDatabaseFault(thrown)) return await askAgainSoon(sql, row)
      const values = sensitiveValues(JSON.stringify(row.data), sensitivePaths(row.headers, checkBack.event))
      error = describeError(conceal(thrown, values)).error
      this.logger.warn(
        { ...logFields(row), error },
        row.requested ? 'requested decision failed' : 'check-back failed',
      )
    }
    const checks = row.requested ? row.checks : row.checks + 1
    const parked = leaked || row.requested !== null || checks >= checkBack.maxChecks
    const recorded = await recordUndecided(sql, row, { checks, parked, error, everyMs: checkBack.everyMs })
    if (recorded && parked) this.logger.error(logFields(row), 'prepared message parked')
  }

  #ask(row: DueRow, { event, hooks, timeoutMs }: RegisteredCheckBack<Tx>, cancel: AbortSignal) {
    const message = readMessage(event, row, this.sender.source, row.created_at_ms)
    const error = () => new Error(`The check-back outlasted ${timeoutMs} ms`)
    return withDeadline({ ms: timeoutMs, error, cancel }, async (signal) =>
      hooks.check(message, { signal, checks: row.checks + 1 }),
    )
  }

  async #decide(row: DueRow, decision: Decision): Promise<void> {
    await runTransaction(this.sender, {}, (transaction) =>
      transaction.decide(row.message_id, decision, row.requested ? 'operator' : 'check'),
    )
  }
}

const logFields = (row: DueRow) => ({
  messageId: row.message_id,
  type: row.type,
  key: row.key,
  checks: row.checks,
})
