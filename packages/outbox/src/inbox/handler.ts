import type { Sql } from '../database/sql.ts'
import { requireInteger, TandemError } from '../errors.ts'
import type { EventType, Payload } from '../message/define-event.ts'
import type { Message } from '../message/envelope.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS } from '../outbox/transaction-settings.ts'
import type { Cancel, Enqueue, Outbox } from '../outbox/types.ts'
import { exponential, type RetryPolicy } from './retry.ts'

interface Context<Tx> extends Outbox {
  /** What is written here commits together with the message's new state, or not at all. */
  tx: Tx
  /** Runs a statement in `tx`, whichever client that belongs to. It is for code that must work with all of them. */
  sql: Sql
  /** Aborts on timeout or shutdown. The transaction is rolled back by then. */
  signal: AbortSignal
  /** The message has been applied before, and its read model is being rebuilt. What is enqueued now is not sent. */
  rebuilding: boolean
}

export type ResetContext<Tx> = Pick<Context<Tx>, 'tx' | 'sql' | 'signal'>

export interface HandlerContext<Tx> extends Context<Tx> {
  /** The JSON that arrived, before upcasts and transforms. Store this, and `readData` reads it in any later release. */
  payload: Payload
  /** From 1. A run lost to an outage keeps its number. */
  attempt: number
}

export interface BatchContext<Tx> extends Context<Tx> {
  attemptOf(message: Message): number
  /** Fails one message as if its handler had thrown `error`. The rest commit, so write nothing for it. */
  fail(message: Message, error: unknown): void
}

export interface CompensationContext<Tx> extends Context<Tx> {
  /** A `Rejection`'s reason, `retries_exhausted`, `expired` or `operator`. */
  reason: string
}

/** What a handler with `transaction: false` is given. */
export interface CallContext {
  /** Its messages are written after the handler returns, together with the outcome. If it throws, none is. */
  enqueue: Enqueue
  /** Takes effect then too. */
  cancel: Cancel
  /** Aborts on timeout or shutdown. Pass it on to the call. */
  signal: AbortSignal
  /** The message has been applied before, and its read model is being rebuilt. What is enqueued now is not sent. */
  rebuilding: boolean
  /** From 1. A run lost to an outage keeps its number. */
  attempt: number
}

interface PolicyOptions<Tx, Data> {
  /** Default: 10 retries, doubling from 1 s to 5 min. */
  retry?: RetryPolicy
  /** Default 15 s. */
  timeoutMs?: number
  /** A message is parked once it has met nothing but outages for this long. Default 15 min; Infinity waits on. */
  maxUnavailableMs?: number
  /** The last resort. Without one, the message is parked. */
  compensate?(message: Message<Data>, context: CompensationContext<Tx>): unknown
}

interface Handling<Tx, Data> extends PolicyOptions<Tx, Data> {
  transaction?: true
  /** Applies one message. Beside `handleBatch`, it takes each that runs alone. */
  handle?(message: Message<Data>, context: HandlerContext<Tx>): unknown
  /** Takes at most one message per key. If it throws, nobody is blamed, and they run again one by one. */
  handleBatch?(messages: Message<Data>[], context: BatchContext<Tx>): unknown
}

export type HandlerOptions<Tx, Data = unknown> = Handling<Tx, Data> &
  (Required<Pick<Handling<Tx, Data>, 'handle'>> | Required<Pick<Handling<Tx, Data>, 'handleBatch'>>)

/** A handler that calls another system. Its compensation still gets a transaction. */
export interface CallOptions<Tx, Data = unknown> extends PolicyOptions<Tx, Data> {
  /** It holds no connection while it runs. Nothing can roll its effect back, so that can repeat. */
  transaction: false
  handle(message: Message<Data>, context: CallContext): unknown
}

export type Handler<Tx> = Omit<Handling<Tx, unknown>, 'transaction'> & {
  event: EventType
  transaction: boolean
  /** The `handle` of one that has no transaction. */
  call?: CallOptions<Tx>['handle']
  retry: RetryPolicy
  timeoutMs: number
  maxUnavailableMs: number
  fuse: boolean
}

const OPTIONS: OptionNames<HandlerOptions<unknown> | CallOptions<unknown>> = {
  handle: true,
  handleBatch: true,
  compensate: true,
  retry: true,
  timeoutMs: true,
  transaction: true,
  maxUnavailableMs: true,
}

/** Checks a handler's options, and fills in the defaults. */
export function defineHandler<Tx>(
  event: EventType,
  options: HandlerOptions<Tx> | CallOptions<Tx>,
  fuse: boolean,
): Handler<Tx> {
  requireKnownOptions(`The handler of ${event.type}`, options, OPTIONS)
  const { transaction = true, maxUnavailableMs = 15 * 60_000 } = options
  const { handle, handleBatch } = options as Handling<Tx, unknown>
  const refuse = (problem: string) => new TandemError('invalid_option', `${event.type} ${problem}`)
  if (typeof transaction !== 'boolean') throw refuse('needs true or false for transaction')
  if (!handle && !handleBatch) throw refuse('needs handle or handleBatch')
  if (handleBatch && !transaction) throw refuse('cannot have handleBatch without a transaction')
  if (maxUnavailableMs !== Infinity) requireInteger('maxUnavailableMs', maxUnavailableMs, 0)
  return {
    ...(options as Handling<Tx, unknown>),
    ...(options.transaction === false && { call: options.handle }),
    event,
    fuse,
    transaction,
    maxUnavailableMs,
    retry: options.retry ?? exponential({ retries: 10 }),
    timeoutMs: requireInteger('timeoutMs', options.timeoutMs ?? DEFAULT_TIMEOUT_MS, 1, MAX_TIMEOUT_MS),
  }
}
