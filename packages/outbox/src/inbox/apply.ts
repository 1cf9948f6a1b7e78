import { isDatabaseFault } from '../database/faults.ts'
import { TandemError } from '../errors.ts'
import type { Message } from '../events/define-event.ts'
import { toMessage } from '../events/stored-message.ts'
import { runTransaction, type Sender, type Transaction } from '../outbox/transaction.ts'
import { describeError } from '../runtime/describe-error.ts'
import { endSpan, startSpan, traceparentOf, withSpan } from '../runtime/tracing.ts'
import { finishInbox, type InboxRow, recordFailures } from './inbox-queries.ts'
import { type Failure, HandlerTimeout, judgeFailure } from './outcome.ts'
import type { Rows } from './plan-jobs.ts'
import type { Handler } from './subscription.ts'

/** One locked row keeps a whole batch waiting, so a batch gives up early and its messages run singly. */
const BATCH_LOCK_TIMEOUT_MS = 500

interface Run {
  row: InboxRow
  message: Message
  span: ReturnType<typeof startSpan>
  failure?: Failure
}

export interface Applied {
  /** Those that a batch handler named, which the transaction recorded. */
  failures: Failure[]
  /** The messages to which the claim was passed on. */
  successors: InboxRow[]
}

/** Runs a handler or compensation, and changes the messages' state, in one transaction. */
export async function apply<Tx>(
  sender: Sender<Tx>,
  job: { claimId: string; rows: Rows; handler: Handler<Tx> },
  cancel: AbortSignal,
  nextLeaseMs: number | null,
): Promise<Applied> {
  const { claimId, rows, handler } = job
  const { timeoutMs } = handler
  const runs = rows.map(startRun) as [Run, ...Run[]]
  const options = {
    timeoutMs,
    timeoutError: () => new HandlerTimeout(`The handler outlasted ${timeoutMs} ms`),
    lockTimeoutMs: rows.length > 1 ? BATCH_LOCK_TIMEOUT_MS : undefined,
    cancel,
  }
  let error: string | undefined
  try {
    return await runTransaction(sender, options, async (transaction, signal) => {
      const { sql } = transaction
      try {
        await callHandler(handler, runs, transaction, signal)
      } catch (thrown) {
        // The handler may have met an outage and thrown something else for it. The connection knows.
        const fault = await sql('select 1 as alive').then(undefined, (probed: unknown) => probed)
        throw isDatabaseFault(fault) ? fault : thrown
      }
      await transaction.close()

      // The state changes last: it fails if the handler swallowed an error, and it is the fence.
      const failures = runs.flatMap(({ failure }) => failure ?? [])
      const finished = runs.flatMap(({ row, failure }) => (failure ? [] : row))
      const status = rows[0].compensation_reason === null ? 'done' : 'compensated'
      if ((await recordFailures(sql, claimId, failures)) !== failures.length) {
        throw new TandemError('claim_lost', 'Another worker or an operator took the message over')
      }
      const successors = await finishInbox(sql, { claimId, rows: finished, status, nextLeaseMs })
      return { failures, successors }
    })
  } catch (thrown) {
    error = describeError(thrown).error
    throw thrown
  } finally {
    for (const { span, failure } of runs) endSpan(span, error ?? failure?.error)
  }
}

function startRun(row: InboxRow): Run {
  const span = startSpan('process', { id: row.message_id, type: row.type, traceparent: row.traceparent })
  // Whatever this message causes continues the trace from this span.
  const message = toMessage(
    span ? { ...row, traceparent: traceparentOf(span) } : row,
    row.source,
    row.sent_at_ms,
  )
  return { row, message, span }
}

function callHandler<Tx>(
  handler: Handler<Tx>,
  runs: [Run, ...Run[]],
  transaction: Transaction<Tx>,
  signal: AbortSignal,
) {
  const [{ row, message, span }] = runs
  const alone = runs.length === 1
  const context = { ...transaction.outbox(alone ? message : undefined), tx: transaction.tx, signal }
  const reason = row.compensation_reason

  return withSpan(alone ? span : undefined, () => {
    if (reason !== null) return handler.compensate?.(message, { ...context, reason })
    if (!handler.handleBatch) return handler.handle(message, { ...context, attempt: row.attempts + 1 })

    const byMessage = new Map(runs.map((run) => [run.message, run]))
    const runOf = (given: Message) => {
      const run = byMessage.get(given)
      if (run) return run
      throw new TandemError('invalid_option', 'Pass one of the message objects of this batch')
    }
    return handler.handleBatch([...byMessage.keys()], {
      ...context,
      attemptOf: (given) => runOf(given).row.attempts + 1,
      fail(given, error) {
        const run = runOf(given)
        run.failure = judgeFailure(run.row, error, handler)
      },
    })
  })
}
