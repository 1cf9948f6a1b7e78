import type { Database, Sql } from '../database/database.ts'
import { IDLE_IN_TRANSACTION_MS } from '../database/pool.ts'
import { requireInteger, TandemError } from '../errors.ts'
import type { EventType, Message } from '../events/define-event.ts'
import { toMessage } from '../events/stored-message.ts'
import { withDeadline } from '../runtime/time.ts'
import type { Decider, Decision, DecisionResult, RegisteredCheckBack } from './check-back.ts'
import { decideHeld } from './decide-held.ts'
import { draftMessage, type MessageOptions } from './draft.ts'
import { type Enqueued, Writer } from './writer.ts'

export const DEFAULT_TIMEOUT_MS = 15_000
export const MAX_TIMEOUT_MS = 86_400_000

export interface EnqueueOptions extends MessageOptions {
  /** Holds the message back until then. `rollback(id)` cancels it up to its release. */
  deliverAt?: Date | undefined
}

/** A bad message throws at once, so that it fails the transaction even when the call is not awaited. */
export type Enqueue = <Data>(
  event: EventType<Data>,
  data: NoInfer<Data>,
  options?: EnqueueOptions,
) => Promise<Enqueued>

/** What can be done to messages inside a transaction. All of it commits or rolls back with that. */
export interface Outbox {
  enqueue: Enqueue
  /** Stores a message that stays invisible until it is committed. Its type needs a `checkBack`. */
  prepare<Data>(event: EventType<Data>, data: NoInfer<Data>, options?: MessageOptions): Promise<Enqueued>
  /** Releases a prepared or scheduled message now. */
  commit(id: string): Promise<DecisionResult>
  /** Drops a prepared or scheduled message. */
  rollback(id: string): Promise<DecisionResult>
}

export interface TransactionOptions {
  /** The transaction is rolled back after this long. Default 15 s. */
  timeoutMs?: number | undefined
  /** Replaces the pool's lock timeout for this transaction. */
  lockTimeoutMs?: number | undefined
}

/** What the transactions of one Tandem share. */
export interface Sender<Tx> {
  db: Database<Tx>
  source: string
  maxPayloadBytes: number
  checkBacks: Map<string, RegisteredCheckBack<Tx>>
  wakeRelay(messages: number): void
}

/** One open transaction, with its messages. */
export class Transaction<Tx> {
  readonly #writer: Writer
  readonly #decisions: Promise<DecisionResult>[] = []

  constructor(
    private readonly sender: Sender<Tx>,
    readonly tx: Tx,
    readonly sql: Sql,
  ) {
    this.#writer = new Writer(sql)
  }

  outbox(causedBy?: Message): Outbox {
    const { maxPayloadBytes } = this.sender
    return {
      enqueue: (event, data, options) =>
        this.#writer.write(draftEnqueue(event, data, { causedBy, ...options }, maxPayloadBytes)),
      prepare: (event, data, options) => {
        const hold = { check_after_ms: this.#checkBack(event.type).afterMs }
        return this.#writer.write(draftMessage(event, data, { causedBy, ...options, maxPayloadBytes, hold }))
      },
      commit: (id) => this.decide(id, 'commit', 'caller'),
      rollback: (id) => this.decide(id, 'rollback', 'caller'),
    }
  }

  decide(id: string, decision: Decision, by: Decider): Promise<DecisionResult> {
    const deciding = this.#decide(id, decision, by)
    deciding.catch(() => {}) // `close` reports it to a caller that does not await this.
    this.#decisions.push(deciding)
    return deciding
  }

  /** Waits for what is still being written, and says how many messages the relay may find. */
  async close(): Promise<number> {
    // Even if the caller did not await a decision, or caught its error, it must not commit without its hook.
    for (const deciding of this.#decisions) await deciding
    return (await this.#writer.close()) + this.#decisions.length
  }

  async #decide(id: string, decision: Decision, by: Decider): Promise<DecisionResult> {
    this.#writer.requireOpen()
    const { outcome, prepared } = await decideHeld(this.sql, id, decision, by)
    if (prepared) {
      const message = toMessage(prepared, this.sender.source, prepared.created_at_ms)
      const { enqueue } = this.outbox(message)
      await this.#checkBack(message.type).hooks.onDecision?.(message, { tx: this.tx, decision, by, enqueue })
    }
    return { outcome }
  }

  #checkBack(type: string): RegisteredCheckBack<Tx> {
    const checkBack = this.sender.checkBacks.get(type)
    if (checkBack) return checkBack
    throw new TandemError(
      'no_check_back',
      `Prepared ${type} messages need tandem.checkBack(...) in this process`,
    )
  }
}

export function draftEnqueue<Data>(
  event: EventType<Data>,
  data: Data,
  options: EnqueueOptions,
  maxPayloadBytes: number,
) {
  const { deliverAt } = options
  if (deliverAt !== undefined && !(deliverAt instanceof Date && deliverAt.getTime() >= 0)) {
    throw new TandemError(
      'invalid_message',
      `Cannot enqueue ${event.type}: deliverAt must be a valid Date, from 1970 on`,
    )
  }
  const hold = deliverAt && { deliver_at_ms: deliverAt.getTime() }
  return draftMessage(event, data, { ...options, maxPayloadBytes, hold })
}

/** Runs `work` in a transaction with a deadline, and wakes the relay after the commit. */
export async function runTransaction<Tx, T>(
  sender: Sender<Tx>,
  options: TransactionOptions & { cancel?: AbortSignal; timeoutError?: () => Error },
  work: (transaction: Transaction<Tx>, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const ms = requireInteger('timeoutMs', options.timeoutMs ?? DEFAULT_TIMEOUT_MS, 1, MAX_TIMEOUT_MS)
  const { lockTimeoutMs, cancel } = options
  const error =
    options.timeoutError ??
    (() => new TandemError('transaction_timeout', `The transaction outlasted ${ms} ms`))
  let messages = 0

  const result = await sender.db.transaction(ms, (tx, sql) =>
    withDeadline({ ms, error, cancel }, async (signal) => {
      if (lockTimeoutMs !== undefined)
        await setLocal(sql, 'lock_timeout', requireInteger('lockTimeoutMs', lockTimeoutMs, 1))
      if (ms > DEFAULT_TIMEOUT_MS) {
        await setLocal(
          sql,
          'idle_in_transaction_session_timeout',
          ms + IDLE_IN_TRANSACTION_MS - DEFAULT_TIMEOUT_MS,
        )
      }
      const transaction = new Transaction(sender, tx, sql)
      const value = await work(transaction, signal)
      messages = await transaction.close()
      return value
    }),
  )
  sender.wakeRelay(messages)
  return result
}

const setLocal = (sql: Sql, name: string, ms: number) => sql('select set_config($1, $2, true)', name, `${ms}`)
