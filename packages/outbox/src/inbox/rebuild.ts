// A rebuild runs a read model's applied messages again. Its row in tandem.rebuilds says where it stands, and each step
// is one transaction, so any process that has the `reset` can take it up after a kill:
//
//   request   The subscription's generation goes up. Nothing more is claimed, and no earlier claim can commit.
//   reopen    Step by step, applied messages lose their outcomes, and their lanes go back to them.
//   reset     The application empties its tables. The same commit lets claims go on.
//   run       The workers drain the lanes as they would any backlog. So each key is in order, with its newer messages last.
//
// The invariant: after the reset, the tables hold the work of exactly those messages that have an outcome since.
// A claim says of each message whether it has been applied before, and the transaction of such a repeat sends nothing.

import { pgSql, type Sql } from '../database/sql.ts'
import { runTransaction } from '../outbox/transaction.ts'
import { describeError } from '../runtime/describe-error.ts'
import { Loop } from '../runtime/loop.ts'
import type { Worker, WorkerOptions } from './worker.ts'

const POLL_MS = 1000
/** Longer than a handler's last statement and its commit usually lie apart. */
const COUNT_LAG_MS = 500
const RESET_TIMEOUT_MS = 5 * 60_000

/** Call it in a transaction. It replaces a rebuild that is under way. */
export async function requestRebuild(sql: Sql, subscription: string): Promise<void> {
  await sql(`select pg_advisory_xact_lock(hashtext('tandem.rebuild'), hashtext($1))`, subscription)
  await sql('update tandem.subscriptions set generation = generation + 1 where name = $1', subscription)
  await sql(
    `insert into tandem.rebuilds (subscription, through) select $1, coalesce(max(position), 0) from tandem.inbox_messages
     on conflict (subscription) do update
     set requested_at = now(), through = greatest(excluded.through, rebuilds.repeats_through), reopened_through = 0,
         messages = 0, done = 0, reset_at = null, reset_error = null, finished_at = null`,
    subscription,
  )
}

/** Carries out the rebuilds of one read model. */
export class Rebuilder<Tx> {
  readonly #loop: Loop
  readonly #sql: Sql
  readonly #name: string

  constructor(
    private readonly worker: Worker<Tx>,
    private readonly options: Pick<WorkerOptions<Tx>, 'sender' | 'logger'>,
  ) {
    this.#name = worker.subscription.name
    this.#sql = pgSql(options.sender.own)
    const duty = `rebuild of ${this.#name}`
    this.#loop = new Loop({ duty, logger: options.logger, everyMs: POLL_MS, pass: () => this.runOnce() })
  }

  start = (): void => this.#loop.start()
  wake = (): void => this.#loop.wake()
  stop = (): Promise<void> => this.#loop.stop()

  /** Takes the next step, and says whether another should follow at once. */
  async runOnce(countLagMs = COUNT_LAG_MS): Promise<boolean> {
    // A paused subscription keeps its rows, since nothing would fill them again.
    const [next] = await this.#sql<{ step: 'reopen' | 'reset' | 'run' }>(
      `select case when reopened_through < through then 'reopen' when reset_at is null then 'reset' else 'run' end as step
       from tandem.rebuilds join tandem.subscriptions on name = subscription
       where name = $1 and finished_at is null and (reset_at is not null or not paused)`,
      this.#name,
    )
    if (next?.step === 'reopen') return this.#ask('tandem.reopen_applied($1)')
    if (next?.step === 'reset') return this.#reset()
    if (next && (await this.#ask('tandem.count_rebuilt($1, $2)', countLagMs)))
      this.options.logger.info({ subscription: this.#name }, 'rebuild finished')
    return false
  }

  async #ask(call: string, ...values: number[]): Promise<boolean> {
    const [row] = await this.#sql<{ answer: boolean }>(`select ${call} as answer`, this.#name, ...values)
    return row?.answer === true
  }

  async #reset(): Promise<boolean> {
    const { sender, logger } = this.options
    const { stopping } = this.#loop
    const limits = { timeoutMs: RESET_TIMEOUT_MS, cancel: stopping, muted: true }
    const didReset = await runTransaction(sender, limits, async (transaction) => {
      const { tx, sql, deadline } = transaction
      // Whoever holds this row runs the reset. Claims see the change only if that commits.
      const mine = await sql(
        `update tandem.rebuilds set reset_at = now(), counted_at = now(), reset_error = null
         where subscription = (
           select subscription from tandem.rebuilds
           where subscription = $1 and reopened_through = through and reset_at is null for update skip locked)
         returning subscription`,
        this.#name,
      )
      if (mine.length === 0) return false
      transaction.outbox() // So that `tandem.enqueue` works here too, and is muted.
      await this.worker.subscription.reset?.({ tx, sql, signal: deadline.signal })
      return true
    }).catch(async (thrown: unknown) => {
      if (!stopping.aborted) await this.#recordFailure(thrown)
      throw thrown
    })
    if (didReset) logger.info({ subscription: this.#name }, 'read model reset, its messages run again')
    this.worker.lookAround()
    return didReset
  }

  #recordFailure(thrown: unknown): Promise<unknown> {
    return this.#sql(
      'update tandem.rebuilds set reset_error = $2 where subscription = $1 and reset_at is null',
      this.#name,
      describeError(thrown).error,
    ).catch(() => {}) // The loop logs the reset's own error, and tries again.
  }
}
