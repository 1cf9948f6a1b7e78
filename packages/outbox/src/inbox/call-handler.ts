// What a handler sees of a run: its message, its context and its span.

import { withEnqueue, withOutbox } from '../database/scope.ts'
import { TandemError } from '../errors.ts'
import { readPayload } from '../message/define-event.ts'
import { deriveIds, type NextId } from '../message/derive-ids.ts'
import { type Message, toMessage } from '../message/envelope.ts'
import { roundedProblem } from '../message/rounded-integers.ts'
import { sensitivePaths } from '../message/sensitive.ts'
import { Postponed } from '../outbox/postponed.ts'
import type { Sender, Transaction } from '../outbox/transaction.ts'
import { startSpan, traceparentOf, withSpan } from '../runtime/tracing.ts'
import { Unfit } from './classify.ts'
import type { Handler } from './handler.ts'
import { BEFORE_MIDDLEWARE, type Middleware, throughMiddleware } from './middleware.ts'
import { NO_PAST } from './store.ts'
import type { Claimed, Some } from './types.ts'

/** What the runs of one subscription share. */
export interface HandlerCaller<Tx> {
  sender: Sender<Tx>
  subscription: { name: string }
  middleware: Middleware<Tx>[]
  /** The way by which its messages came, for their spans. */
  via: { exchange: string; queue: string }
}

export interface Run {
  claimed: Claimed
  message: Message
  span: ReturnType<typeof startSpan>
  /** Set when a batch handler has named it. */
  failed: { with: unknown } | undefined
}

/** A batch enqueued a message and named no cause. A restore would repeat that message, and a saga would ignore it. */
export class UntiedMessage extends Error {}

/** The schema is checked again here: the message may have been stored by another release, or edited. */
export function startRun<Tx>({ via }: HandlerCaller<Tx>, { event }: Handler<Tx>, claimed: Claimed): Run {
  const { message_id, type, version, key, subject, correlation_id, causation_id, traceparent } = claimed
  const headers = claimed.headers === null ? null : JSON.parse(claimed.headers)
  const payload = { version, headers, data: JSON.parse(claimed.data) }
  const rounded = roundedProblem(event, payload)
  const parsed = readPayload(event, payload)
  if (parsed.problem !== undefined || rounded)
    throw new Unfit('invalid', [parsed.problem, rounded].filter(Boolean).join('. '))
  const envelope = {
    message_id,
    type,
    version,
    key,
    subject,
    correlation_id,
    causation_id,
    traceparent,
    headers,
  }
  const span = startSpan(envelope, via)
  // Whatever this message causes continues the trace from this span.
  if (span) envelope.traceparent = traceparentOf(span)
  return {
    claimed,
    message: toMessage(envelope, claimed.source, claimed.sent_at_ms, parsed.data),
    span,
    failed: undefined,
  }
}

/** Calls `compensate`, `handle` or `handleBatch`, whichever these messages need. */
export function callInTransaction<Tx>(
  caller: HandlerCaller<Tx>,
  handler: Handler<Tx>,
  runs: Some<Run>,
  transaction: Transaction<Tx>,
): unknown {
  const [{ claimed, message }] = runs
  const alone = runs.length === 1
  const reason = claimed.past.compensationReason
  const { tx, sql, deadline } = transaction
  // Most handlers look at neither of the two that are made on demand.
  const context = Object.assign(
    {
      tx,
      sql,
      attempt: claimed.past.attempts + 1,
      rebuilding: claimed.past.rebuilding,
      get signal() {
        return deadline.signal
      },
      get payload() {
        const sensitive = sensitivePaths(JSON.parse(claimed.headers ?? 'null'), handler.event)
        return {
          data: JSON.parse(claimed.data),
          version: claimed.version,
          ...(sensitive.length > 0 && { sensitive }),
        }
      },
    },
    transaction.outbox(alone ? message : undefined, idsFor(caller, runs), alone && claimed.past === NO_PAST),
  )

  function call() {
    if (reason !== null) return handler.compensate?.(message, Object.assign(context, { reason }))
    if (alone && handler.handle) return handler.handle(runs[0].message, context)
    return callBatch(handler, runs, transaction, context)
  }
  // In a shared commit, what this handler leaves running must not enqueue as the next message.
  const run = () =>
    withEnqueue(context.enqueue, () => around(caller, runs, context, call), caller.sender.db.key)
  const before = Reflect.get(handler, BEFORE_MIDDLEWARE)
  if (!before) return run()
  return before(message, context).then((given: Message) => {
    runs[0].message = given
    return run()
  })
}

async function callBatch<Tx>(
  handler: Handler<Tx>,
  runs: Some<Run>,
  { writer }: Transaction<Tx>,
  context: Omit<Parameters<NonNullable<Handler<Tx>['handleBatch']>>[1], 'attemptOf' | 'fail'>,
): Promise<void> {
  const byMessage = new Map(runs.map((run) => [run.message, run]))
  const runOf = (given: Message) => {
    const run = byMessage.get(given)
    if (run) return run
    throw new TandemError('invalid_option', 'Pass one of the message objects of this batch')
  }
  const ofBatch = {
    attemptOf: (given: Message) => runOf(given).claimed.past.attempts + 1,
    fail(given: Message, error: unknown) {
      runOf(given).failed = { with: error }
    },
  }
  await handler.handleBatch?.([...byMessage.keys()], Object.assign(context, ofBatch))
  if (runs.length > 1 && writer.wroteWithoutCause) throw new UntiedMessage()
}

/** Calls a handler that has no transaction, and gives what it enqueued. */
export async function callOutside<Tx>(
  caller: HandlerCaller<Tx>,
  handler: Handler<Tx>,
  run: Run,
  signal: AbortSignal,
): Promise<Postponed> {
  const postponed = new Postponed(caller.sender, run.message, idsFor(caller, [run]))
  const { enqueue, cancel } = postponed
  const { attempts, rebuilding } = run.claimed.past
  const context = { enqueue, cancel, signal, attempt: attempts + 1, rebuilding }
  try {
    const call = async () =>
      around(caller, [run], { tx: undefined, signal }, () => handler.call?.(run.message, context))
    await withOutbox({ enqueue, cancel }, call, caller.sender.db.key)
    return postponed
  } finally {
    postponed.close()
  }
}

const stepOf = ([{ claimed }]: Some<Run>) =>
  claimed.past.compensationReason === null ? 'handle' : 'compensate'

const idsFor = <Tx>({ sender, subscription }: HandlerCaller<Tx>, runs: Some<Run>): NextId =>
  deriveIds(
    [sender.source, subscription.name, stepOf(runs)],
    runs.map((run) => run.message),
  )

function around<Tx>(
  caller: HandlerCaller<Tx>,
  runs: Some<Run>,
  given: { tx: Tx | undefined; signal: AbortSignal },
  call: () => unknown,
) {
  const [{ message, span }] = runs
  const work = () => {
    if (caller.middleware.length === 0) return call()
    const context = {
      tx: given.tx,
      subscription: caller.subscription.name,
      step: stepOf(runs),
      messages: runs.map((run) => run.message),
      signal: given.signal,
    } as const
    return throughMiddleware(caller.middleware, message, context, call)
  }
  return runs.length === 1 ? withSpan(span, work, message.headers.baggage) : withSpan(undefined, work)
}
