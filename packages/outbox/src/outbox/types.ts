import type { DecisionResult } from '../held/transitions.ts'
import type { EventType } from '../message/define-event.ts'
import type { EnqueueOptions, MessageOptions } from '../message/draft.ts'
import type { OptionNames } from '../options.ts'

export interface Enqueued {
  id: string
  /** True when this message's id was already there, and nothing was written. */
  duplicate: boolean
}

/** A bad message throws at once, so that it fails the transaction even when the call is not awaited. */
export type Enqueue = <Data, Input = Data>(
  event: EventType<Data, Input>,
  data: NoInfer<Input>,
  options?: EnqueueOptions,
) => Promise<Enqueued>

export interface Cancelled {
  /** `not_found`: none is scheduled, or it has gone out. `postponed`: this handler has no transaction yet. */
  outcome: 'decided' | 'not_found' | 'postponed'
}

/** Drops the scheduled message that has this type and `replaceKey`. */
export type Cancel = (event: EventType, replaceKey: string) => Promise<Cancelled>

/** What can be done to messages inside a transaction. All of it commits or rolls back with that. */
export interface Outbox {
  enqueue: Enqueue
  cancel: Cancel
  /** Stores a message that stays invisible until it is committed. Its type needs a `checkBack`. */
  prepare<Data, Input = Data>(
    event: EventType<Data, Input>,
    data: NoInfer<Input>,
    options?: MessageOptions,
  ): Promise<Enqueued>
  /** Releases a prepared or scheduled message now. */
  commit(id: string): Promise<DecisionResult>
  /** Drops a prepared or scheduled message. */
  rollback(id: string): Promise<DecisionResult>
}

export const ISOLATION_LEVELS = ['read committed', 'repeatable read', 'serializable'] as const
export type IsolationLevel = (typeof ISOLATION_LEVELS)[number]

export interface TransactionOptions {
  /** The transaction is rolled back after this long. Default 15 s. */
  timeoutMs?: number | undefined
  /** Replaces the pool's lock timeout for this transaction. */
  lockTimeoutMs?: number | undefined
  /** Replaces the database's default for this transaction. */
  isolationLevel?: IsolationLevel | undefined
}

export const TRANSACTION_OPTIONS: OptionNames<TransactionOptions> = {
  timeoutMs: true,
  lockTimeoutMs: true,
  isolationLevel: true,
}
