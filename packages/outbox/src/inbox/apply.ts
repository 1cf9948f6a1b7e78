import { pgSql } from '../database/sql.ts'
import { TandemError } from '../errors.ts'
import { runTransaction, type Transaction } from '../outbox/transaction.ts'
import { describeError } from '../runtime/describe-error.ts'
import { withDeadline } from '../runtime/time.ts'
import { endSpan } from '../runtime/tracing.ts'
import { type Caller, callInTransaction, callOutside, type Runs, startRun } from './call-handler.ts'
import type { Gate } from './gate.ts'
import type { Handler } from './handler.ts'
import { HandlerTimeout } from './outcome.ts'
import { persist } from './persist.ts'
import type { Rows } from './plan-jobs.ts'
import { SHARE_TIMEOUT_MS, type Shares } from './shares.ts'
import { fail, finishing, inheriting, pin, type Successor } from './transitions.ts'
import type { Failure, InboxRow } from './types.ts'

const LONG_WAIT_MS = 1000

/** One locked row keeps a whole batch waiting, so a batch gives up early and its messages run singly. */
const BATCH_LOCK_TIMEOUT_MS = 500

export interface Applier<Tx> extends Caller<Tx> {
  workerId: string
  /** Aborts when shutdown can wait no longer. */
  cancel: AbortSignal
  /** Limits how many of the application's connections the subscription holds. */
  transactions: Gate
  /** Set when plain handlers may share commits. */
  shares: Shares | undefined
  /** The lease with which finished messages pass their claim to the next of each key, or null not to. */
  nextLeaseMs(messages: number, shared?: boolean): number | null
}

interface Runnable<Tx> {
  claimId: string
  rows: Rows
  handler: Handler<Tx>
}

export interface Applied {
  /** How many of the job's messages ran, from its first. A shared transaction may end before the last. */
  count: number
  /** Those that a batch handler named, which the transaction recorded. */
  failures: Failure[]
  /** The messages to which the claim was passed on. */
  successors: InboxRow[]
}

/** Runs a handler or compensation, and records its success. `onCall` is told just before the application's code runs. */
export async function apply<Tx>(env: Applier<Tx>, job: Runnable<Tx>, onCall: () => void): Promise<Applied> {
  const { rows, handler } = job
  const plain = handler.transaction && !handler.handleBatch
  const shares = plain ? env.shares : undefined
  const runs = (shares ? [rows[0]] : rows).map((row) => startRun(env, handler, row)) as Runs
  const timeoutMs = Math.min(handler.timeoutMs, shares && rows.length > 1 ? SHARE_TIMEOUT_MS : Infinity)
  const timeoutError = () => new HandlerTimeout(`The handler outlasted ${timeoutMs} ms`)
  let error: string | undefined
  try {
    if (handler.transaction || rows[0].compensation_reason !== null) {
      return await commitWith(env, job, runs, { timeoutMs, timeoutError }, (transaction, signal) => {
        const call = (together: Runs) => {
          signal.throwIfAborted()
          onCall()
          return callInTransaction(env, handler, together, transaction, signal)
        }
        if (!shares) return call(runs)
        runs.splice(1) // A transaction may be begun again, and only those that ran in it may be finished.
        return shares.takeTurns(transaction.guard, rows, (row) => {
          if (row !== rows[0]) runs.push(startRun(env, handler, row))
          return call(runs.slice(-1) as Runs)
        })
      })
    }
    const { writes } = await withDeadline(
      { ms: timeoutMs, error: timeoutError, cancel: env.cancel },
      (signal) => {
        onCall()
        return callOutside(env, handler, runs[0], signal)
      },
    )
    // The call has been made. Waiting for the database is better than making it again.
    return await persist(env.cancel, () =>
      writes.length === 0
        ? finishAlone(env, job)
        : commitWith(env, job, runs, {}, ({ writer }) =>
            Promise.all(writes.map((one) => writer.write(...one))),
          ),
    )
  } catch (thrown) {
    if (rows.length > 1) shares?.reset()
    error = describeError(thrown).error
    throw thrown
  } finally {
    for (const { span, failure } of runs) endSpan(span, error ?? failure?.error)
  }
}

/** Does `work` and changes the messages' state, in one transaction. */
function commitWith<Tx>(
  env: Applier<Tx>,
  { claimId, rows, handler }: Runnable<Tx>,
  runs: Runs,
  limit: { timeoutMs?: number; timeoutError?: () => Error },
  work: (transaction: Transaction<Tx>, signal: AbortSignal) => unknown,
): Promise<Applied> {
  const { sender, cancel, workerId } = env
  const backlog = rows.length > 1 && Date.now() - rows[0].sent_at_ms > LONG_WAIT_MS
  const options = {
    ...limit,
    cancel,
    backlog,
    lockTimeoutMs: rows.length > 1 ? BATCH_LOCK_TIMEOUT_MS : undefined,
  }
  const nextLeaseMs = env.nextLeaseMs(rows.length, rows.length > 1 && !handler.handleBatch)

  async function inside(transaction: Transaction<Tx>, signal: AbortSignal): Promise<Applied> {
    const { guard } = transaction
    const { isolation } = guard
    const pinRows = () =>
      pin(
        guard.link,
        pgSql(sender.own),
        claimId,
        runs.map(({ row }) => row),
      )
    let finishingPinned = isolation && isolation !== 'read committed' && (await pinRows())
    try {
      await work(transaction, signal)
    } catch (thrown) {
      // The handler may have met an outage and thrown something else for it.
      throw guard.outage ?? thrown
    }
    await transaction.close()
    signal.throwIfAborted()

    // The state changes last, under the role that the transaction began with. It is the fence.
    guard.resumeRole()
    const named = runs.flatMap(({ failure }) => failure ?? [])
    if (named.length > 0 || !isolation) await guard.seal()
    // Nothing could precede the handler's SET TRANSACTION. If a renewal has come between, it runs again.
    if (!isolation) finishingPinned = await pinRows()
    const failures = await fail(guard.link, { claimId, workerId }, named)
    if (failures.length !== named.length) {
      throw new TandemError('claim_lost', 'Another worker or an operator took the message over')
    }
    const status = rows[0].compensation_reason === null ? 'done' : 'compensated'
    if (finishingPinned) {
      await guard.finish(finishingPinned(status))
      return { count: runs.length, failures, successors: [] }
    }
    const finished = runs.flatMap(({ row, failure }) => (failure ? [] : row))
    const passOn = guard.direct ? nextLeaseMs : null
    const successors = await guard.finish<Successor>(
      finishing({ claimId, rows: finished, status, nextLeaseMs: passOn }),
    )
    return { count: runs.length, failures, successors: inheriting(rows[0], successors) }
  }
  return env.transactions.through(false, () => runTransaction(sender, options, inside))
}

/** With nothing to write beside it, the change of state needs none of the application's connections. */
async function finishAlone<Tx>(env: Applier<Tx>, { claimId, rows }: Runnable<Tx>): Promise<Applied> {
  const statement = finishing({ claimId, rows, status: 'done', nextLeaseMs: env.nextLeaseMs(1) })
  const successors = inheriting(rows[0], await pgSql(env.sender.own)<Successor>(statement))
  return { count: 1, failures: [], successors }
}
