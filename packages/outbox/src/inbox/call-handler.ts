// What a handler sees of a run: its message, its context and its span.

import { TandemError } from '../errors.ts'
import { readMessage } from '../message/define-event.ts'
import { deriveIds, type NextId } from '../message/derive-ids.ts'
import type { Message } from '../message/envelope.ts'
import { Postponed } from '../outbox/postponed.ts'
import type { Sender, Transaction } from '../outbox/transaction.ts'
import { startSpan, traceparentOf, withSpan } from '../runtime/tracing.ts'
import type { Handler } from './handler.ts'
import { type Middleware, throughMiddleware } from './middleware.ts'
import { judgeFailure } from './outcome.ts'
import type { Failure, InboxRow } from './types.ts'

/** What the runs of one subscription share. */
export interface Caller<Tx> {
  sender: Sender<Tx>
  subscription: { name: string }
  middleware: Middleware<Tx>[]
  /** The way by which its messages came, for their spans. */
  via: { exchange: string; queue: string }
}

export interface Run {
  row: InboxRow
  message: Message
  span: ReturnType<typeof startSpan>
  failure?: Failure
}

export type Runs = [Run, ...Run[]]

export function startRun<Tx>({ via }: Caller<Tx>, { event }: Handler<Tx>, row: InboxRow): Run {
  const span = startSpan(row, via)
  // Whatever this message causes continues the trace from this span.
  const traced = span ? { ...row, traceparent: traceparentOf(span) } : row
  return { row, message: readMessage(event, traced, row.source, row.sent_at_ms), span }
}

/** Calls `compensate`, `handle` or `handleBatch`, whichever these messages need. */
export function callInTransaction<Tx>(
  caller: Caller<Tx>,
  handler: Handler<Tx>,
  runs: Runs,
  transaction: Transaction<Tx>,
  signal: AbortSignal,
): unknown {
  const [{ row, message }] = runs
  const alone = runs.length === 1
  const reason = row.compensation_reason
  const { tx, sql } = transaction
  const outbox = transaction.outbox(alone ? message : undefined, idsFor(caller, runs))
  // A spread would cost a quick handler a tenth of its time in Node.
  const context = Object.assign(outbox, { tx, sql, signal })

  return around(caller, runs, tx, signal, () => {
    if (reason !== null) return handler.compensate?.(message, { ...context, reason })
    if (alone && handler.handle) {
      const payload = { data: row.data, version: row.version }
      return handler.handle(message, Object.assign(context, { payload, attempt: row.attempts + 1 }))
    }

    const byMessage = new Map(runs.map((run) => [run.message, run]))
    const runOf = (given: Message) => {
      const run = byMessage.get(given)
      if (run) return run
      throw new TandemError('invalid_option', 'Pass one of the message objects of this batch')
    }
    return handler.handleBatch?.([...byMessage.keys()], {
      ...context,
      attemptOf: (given) => runOf(given).row.attempts + 1,
      fail(given, error) {
        const run = runOf(given)
        run.failure = { ...judgeFailure(run.row, error, handler), inBatch: !alone }
      },
    })
  })
}

/** Calls a handler that has no transaction, and gives what it enqueued. */
export async function callOutside<Tx>(
  caller: Caller<Tx>,
  handler: Handler<Tx>,
  run: Run,
  signal: AbortSignal,
): Promise<Postponed> {
  const postponed = new Postponed(caller.sender, run.message, idsFor(caller, [run]))
  const context = { enqueue: postponed.enqueue, signal, attempt: run.row.attempts + 1 }
  try {
    await around(caller, [run], undefined, signal, () => handler.call?.(run.message, context))
    return postponed
  } finally {
    postponed.close()
  }
}

const stepOf = ([{ row }]: Runs) => (row.compensation_reason === null ? 'handle' : 'compensate')

const idsFor = <Tx>({ sender, subscription }: Caller<Tx>, runs: Runs): NextId =>
  deriveIds(
    [sender.source, subscription.name, stepOf(runs)],
    runs.map((run) => run.message),
  )

function around<Tx>(
  caller: Caller<Tx>,
  runs: Runs,
  tx: Tx | undefined,
  signal: AbortSignal,
  call: () => unknown,
) {
  const [{ message, span }] = runs
  return withSpan(runs.length === 1 ? span : undefined, () => {
    if (caller.middleware.length === 0) return call()
    const messages = runs.map((run) => run.message)
    const context = {
      tx,
      subscription: caller.subscription.name,
      step: stepOf(runs),
      messages,
      signal,
    } as const
    return throughMiddleware(caller.middleware, message, context, call)
  })
}
