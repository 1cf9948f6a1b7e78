import { requireName } from '../broker/topology.ts'
import { requireInteger, TandemError } from '../errors.ts'
import type { EventType, Message } from '../events/define-event.ts'
import { DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS, type Outbox } from '../outbox/transaction.ts'
import { exponential, type RetryPolicy } from './retry.ts'

interface Context<Tx> extends Outbox {
  /** What is written here commits together with the message's new state, or not at all. */
  tx: Tx
  /** Aborts on timeout or shutdown. The transaction is rolled back by then. */
  signal: AbortSignal
}

export interface HandlerContext<Tx> extends Context<Tx> {
  /** From 1. A run lost to an outage keeps its number. */
  attempt: number
}

export interface BatchContext<Tx> extends Context<Tx> {
  attemptOf(message: Message): number
  /** Fails one message as if its handler had thrown `error`. The rest commit, so write nothing for it. */
  fail(message: Message, error: unknown): void
}

export interface CompensationContext<Tx> extends Context<Tx> {
  /** A `Rejection`'s reason, `retries_exhausted` or `operator`. */
  reason: string
}

export type HandlerOptions<Tx, Data = unknown> = {
  /** Default: 10 retries, doubling from 1 s to 5 min. */
  retry?: RetryPolicy
  /** Default 15 s. */
  timeoutMs?: number
  /** The last resort. Without one, the message is parked. */
  compensate?(message: Message<Data>, context: CompensationContext<Tx>): unknown
} & (
  | { handle(message: Message<Data>, context: HandlerContext<Tx>): unknown; handleBatch?: never }
  | {
      /** Takes at most one message per key. If it throws, nobody is blamed, and they run again one by one. */
      handleBatch(messages: Message<Data>[], context: BatchContext<Tx>): unknown
      handle?: never
    }
)

export type Handler<Tx> = HandlerOptions<Tx> & { event: EventType; retry: RetryPolicy; timeoutMs: number }

export interface SubscriptionOptions {
  /** When false, a failing message does not hold back later ones with its key. Default true. */
  ordered?: boolean
  /** Transactions at once in this process. Default 8, or the pool's size less 2. */
  concurrency?: number
  /** Messages per call of a batch handler, at most. Default 250. */
  batchSize?: number
}

/** One queue and one ordering, with a handler for each type in it. */
export interface Subscription<Tx> {
  on<Data>(event: EventType<Data>, options: HandlerOptions<Tx, NoInfer<Data>>): Subscription<Tx>
}

export class SubscriptionDefinition<Tx> implements Subscription<Tx> {
  readonly handlers = new Map<string, Handler<Tx>>()
  readonly ordered: boolean
  readonly concurrency: number
  readonly batchSize: number

  constructor(
    readonly name: string,
    options: SubscriptionOptions & { concurrency: number },
    private readonly requireNotStarted: () => void,
  ) {
    requireName('The subscription name', name)
    this.ordered = options.ordered ?? true
    this.concurrency = requireInteger('concurrency', options.concurrency, 1, 1000)
    this.batchSize = requireInteger('batchSize', options.batchSize ?? 250, 1, 10_000)
  }

  on<Data>(event: EventType<Data>, options: HandlerOptions<Tx, Data>): this {
    this.requireNotStarted()
    if (this.handlers.has(event.type)) {
      throw new TandemError('invalid_option', `Subscription ${this.name} already handles ${event.type}`)
    }
    if (!options.handle === !options.handleBatch) {
      throw new TandemError('invalid_option', `${event.type} needs either handle or handleBatch`)
    }
    this.handlers.set(event.type, {
      ...(options as HandlerOptions<Tx>),
      event,
      retry: options.retry ?? exponential({ retries: 10 }),
      timeoutMs: requireInteger('timeoutMs', options.timeoutMs ?? DEFAULT_TIMEOUT_MS, 1, MAX_TIMEOUT_MS),
    })
    return this
  }

  /** The handler for a message, or why none may see it. */
  match(
    type: string,
    data: unknown,
  ): Handler<Tx> | { parkedReason: 'unknown_type' | 'invalid'; error: string } {
    const handler = this.handlers.get(type)
    if (!handler)
      return { parkedReason: 'unknown_type', error: `Subscription ${this.name} has no handler for ${type}` }
    const error = handler.event.problemWith(data)
    return error ? { parkedReason: 'invalid', error } : handler
  }
}
