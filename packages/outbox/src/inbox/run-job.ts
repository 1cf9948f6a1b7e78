import { pgSql } from '../database/database.ts'
import { isDatabaseFault } from '../database/faults.ts'
import type { Sender } from '../outbox/transaction.ts'
import { describeError } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'
import type { Observer } from '../runtime/observer.ts'
import { backoffMs, pause } from '../runtime/time.ts'
import { type Applied, apply } from './apply.ts'
import type { Gate } from './gate.ts'
import {
  type InboxRow,
  markRunningAlone,
  recordFailures,
  releaseClaim,
  releaseSuccessors,
  stillClaimed,
} from './inbox-queries.ts'
import { type Failure, judgeFailure } from './outcome.ts'
import { type Job, planJobs } from './plan-jobs.ts'
import type { SubscriptionDefinition } from './subscription.ts'

export interface JobEnvironment<Tx> {
  sender: Sender<Tx>
  subscription: SubscriptionDefinition<Tx>
  gate: Gate
  logger: Logger
  observer: Observer
  /** Aborts when shutdown can wait no longer. */
  cancel: AbortSignal
  dueIn(delayMs: number): void
  /** The lease with which finished messages pass their claim to the next of each key, or null not to. */
  nextLeaseMs(messages: number): number | null
}

/**
 * Takes a job to a recorded outcome, and returns the jobs that follow from it: the next message
 * with its key, or the messages of a batch that failed as a whole.
 */
export async function runJob<Tx>(env: JobEnvironment<Tx>, job: Job<Tx>): Promise<Job<Tx>[]> {
  const { pool } = env.sender.db
  const { claimId, rows } = job
  const [first] = rows
  // A COMMIT whose answer was lost may have claimed more messages. Left to lapse, each would count a death.
  const afterLostAnswer = () => persist(env, () => releaseSuccessors(pool, claimId, rows))
  const record = async (failure: Failure) => {
    if (await persist(env, () => recordFailures(pgSql(pool), claimId, [failure]))) report(env, first, failure)
    else await afterLostAnswer()
    return []
  }
  if ('refusal' in job) return record(job.refusal)

  let applied: Applied | undefined
  try {
    applied = await env.gate.through(first.quarantined, async () => {
      if (first.quarantined && !(await markRunningAlone(pool, claimId, first))) return undefined
      return apply(env.sender, job, env.cancel, env.nextLeaseMs(rows.length))
    })
  } catch (thrown) {
    if (env.cancel.aborted) {
      await releaseClaim(pool, claimId, rows)
      return []
    }
    if (rows.length === 1) return record(judgeFailure(first, thrown, job.handler))

    const { error } = describeError(thrown)
    env.logger.info(
      { subscription: env.subscription.name, size: rows.length, error },
      'batch failed, running its messages singly',
    )
    const unfinished = await persist(env, () => stillClaimed(pool, claimId, rows))
    if (unfinished.length < rows.length) await afterLostAnswer()
    return unfinished.map((row) => ({ ...job, rows: [row] }))
  }
  if (!applied) return []
  const byPosition = new Map(applied.failures.map((failure) => [failure.position, failure]))
  for (const row of rows) report(env, row, byPosition.get(row.position))
  return planJobs(env.subscription, claimId, applied.successors)
}

/** Waits out an outage. Giving up would let the claim lapse, and the outage count as a death. */
async function persist<Tx, T>({ cancel }: JobEnvironment<Tx>, query: () => Promise<T>): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await query()
    } catch (error) {
      if (cancel.aborted || !isDatabaseFault(error)) throw error
      await pause(backoffMs(failures, 50, 500), cancel)
    }
  }
}

function report<Tx>(env: JobEnvironment<Tx>, row: InboxRow, failure: Failure | undefined): void {
  const { logger } = env
  const subscription = env.subscription.name
  const compensating = row.compensation_reason !== null
  const outcome = failure?.outcome ?? (compensating ? 'compensated' : 'done')
  const attempt = compensating ? row.attempts : row.attempts + 1
  const fields = { subscription, messageId: row.message_id, type: row.type, key: row.key, attempt }
  env.observer.settled?.({ subscription, type: row.type, outcome, latencyMs: Date.now() - row.sent_at_ms })

  if (failure?.outcome === 'parked') {
    logger.error({ ...fields, reason: failure.parkedReason, error: failure.error }, 'message parked')
  } else if (failure) {
    logger.warn({ ...fields, outcome, error: failure.error }, 'handler failed')
    env.dueIn(failure.delayMs)
  } else if (compensating) {
    logger.info({ ...fields, reason: row.compensation_reason }, 'message compensated')
  } else {
    logger.debug(fields, 'message applied')
  }
}
