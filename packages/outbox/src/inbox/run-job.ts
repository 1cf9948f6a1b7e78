import { pgSql } from '../database/database.ts'
import { isDatabaseFault } from '../database/faults.ts'
import type { Sender } from '../outbox/transaction.ts'
import { describeError } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'
import type { Observer } from '../runtime/observer.ts'
import { backoffMs, pause } from '../runtime/time.ts'
import { apply } from './apply.ts'
import type { Gate } from './gate.ts'
import {
  type InboxRow,
  markRunningAlone,
  recordFailures,
  releaseClaim,
  stillClaimed,
} from './inbox-queries.ts'
import { type Failure, judgeFailure } from './outcome.ts'
import type { Job } from './plan-jobs.ts'

export interface JobEnvironment<Tx> {
  sender: Sender<Tx>
  subscription: string
  gate: Gate
  logger: Logger
  observer: Observer
  /** Aborts when shutdown can wait no longer. */
  cancel: AbortSignal
  dueIn(delayMs: number): void
}

/** Takes a job to a recorded outcome. A batch that failed as a whole comes back as one job per message. */
export async function runJob<Tx>(env: JobEnvironment<Tx>, job: Job<Tx>): Promise<Job<Tx>[]> {
  const { pool } = env.sender.db
  const { claimId, rows } = job
  const [first] = rows
  const record = async (failure: Failure) => {
    if (await persist(env, () => recordFailures(pgSql(pool), claimId, [failure]))) report(env, first, failure)
    return []
  }
  if ('refusal' in job) return record(job.refusal)

  let failures: Failure[] | undefined
  try {
    failures = await env.gate.through(first.quarantined, async () => {
      if (first.quarantined && !(await markRunningAlone(pool, claimId, first))) return undefined
      return apply(env.sender, job, env.cancel)
    })
  } catch (thrown) {
    if (env.cancel.aborted) {
      await releaseClaim(pool, claimId, rows)
      return []
    }
    if (rows.length === 1) return record(judgeFailure(first, thrown, job.handler))

    const { error } = describeError(thrown)
    env.logger.info(
      { subscription: env.subscription, size: rows.length, error },
      'batch failed, running its messages singly',
    )
    const unfinished = await persist(env, () => stillClaimed(pool, claimId, rows))
    return unfinished.map((row) => ({ ...job, rows: [row] }))
  }
  if (failures) {
    const byPosition = new Map(failures.map((failure) => [failure.position, failure]))
    for (const row of rows) report(env, row, byPosition.get(row.position))
  }
  return []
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
  const { subscription, logger } = env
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
