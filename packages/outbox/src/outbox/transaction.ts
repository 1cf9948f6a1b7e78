// Sending: transactions, and the messages that are written in them (writer.ts). A message commits or rolls back with
// the work that sent it. A writer locks the message's key first, so that one key's positions follow the order of
// commit. checker.ts asks about prepared messages that nobody has decided.

import type pg from 'pg'
import { IN_ABORTED_TRANSACTION } from '../database/connection.ts'
import type { Database } from '../database/database.ts'
import { refusalIn } from '../database/escapes.ts'
import { sqlState } from '../database/faults.ts'
import type { Guard } from '../database/guard.ts'
import type { OwnPool } from '../database/own-pool.ts'
import { runGuarded } from '../database/run-guarded.ts'
import { outside, Scope, surroundings, withEnqueue } from '../database/scope.ts'
import type { Sql } from '../database/sql.ts'
import { TandemError } from '../errors.ts'
import { cancellationOf, type Hold, scheduleOf } from '../held/schedule.ts'
import { type Decider, type Decision, type DecisionResult, decideHeld } from '../held/transitions.ts'
import { type EventType, readMessage } from '../message/define-event.ts'
import { deriveIds, type NextId } from '../message/derive-ids.ts'
import {
  type Draft,
  type DraftRules,
  draftMessage,
  MESSAGE_OPTIONS,
  type MessageOptions,
} from '../message/draft.ts'
import type { Message } from '../message/envelope.ts'
import { requireKnownOptions } from '../options.ts'
import { describeError } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'
import type { Deadline } from '../runtime/time.ts'
import type { RegisteredCheckBack } from './check-back.ts'
import { explainIdConflict } from './id-conflict.ts'
import type { KeyLockWaiters } from './key-lock-waiters.ts'
import { LastWrite } from './last-write.ts'
import { readOptions } from './transaction-settings.ts'
import type { Enqueued, Outbox, TransactionOptions } from './types.ts'
import { Writer } from './writer.ts'

/** What the transactions of one Tandem share. */
export interface Sender<Tx> extends DraftRules {
  db: Database<Tx, pg.Pool>
  own: OwnPool
  /** By `tx`. A managed one belongs to a transaction that Tandem runs. */
  writers: WeakMap<object, { writer: Writer; managed: boolean }>
  keyLockWaiters: KeyLockWaiters
  source: string
  logger: Logger
  checkBacks: Map<string, RegisteredCheckBack<Tx>>
  wakeRelay(messages: number, backlog?: boolean): void
}

/** One open transaction, with its messages. */
export class Transaction<Tx> {
  readonly #decisions: Promise<DecisionResult>[] = []
  readonly #derived: Promise<unknown>[] = []
  #closing: Promise<number> | undefined

  constructor(
    private readonly sender: Sender<Tx>,
    readonly tx: Tx,
    readonly guard: Guard,
    readonly writer: Writer,
    /** Its `signal` aborts when the transaction is given up. That is made on demand; `throwIfPassed` needs none. */
    readonly deadline: Deadline,
    private readonly scope: Scope<Tx>,
  ) {}

  readonly sql: Sql = async (text, ...values) => {
    this.writer.requireOpen()
    return this.guard.link(text, ...values)
  }

  /** From now on, `tandem.enqueue` without a `tx` is this outbox's `enqueue`. */
  outbox(causedBy?: Message, nextId?: NextId, isFirstRun = false): Outbox {
    this.scope.outbox = this.#outbox(causedBy, nextId, isFirstRun)
    return this.scope.outbox
  }

  #outbox(causedBy?: Message, nextId?: NextId, isFirstRun = false): Outbox {
    const write = <Data, Input>(
      event: EventType<Data, Input>,
      data: Input,
      given: MessageOptions | undefined,
      hold: Hold | undefined,
    ) => {
      const options: MessageOptions = causedBy ? Object.assign({ causedBy }, given) : (given ?? {})
      const draft = draftMessage(event, data, options, this.sender)
      if (!nextId || draft.idGiven) return this.writer.write(draft, hold, !draft.idGiven)
      const derive = () => nextId(draft.envelope, options.causedBy)
      const written = this.#writeDerived(draft, hold, derive, isFirstRun)
      this.#derived.push(written.catch(() => {})) // The writer reports a failure to a caller that does not await this.
      return written
    }
    return {
      enqueue: (event, data, options) => write(event, data, options, scheduleOf(event.type, options)),
      cancel: (event, replaceKey) => this.writer.cancel(cancellationOf(event, replaceKey)),
      prepare: (event, data, options) => {
        requireKnownOptions('prepare', options, MESSAGE_OPTIONS)
        return write(event, data, options, { check_after_ms: this.#checkBack(event.type).afterMs })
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
  close(): Promise<number> {
    this.#closing ??= this.#close()
    return this.#closing
  }

  async #close(): Promise<number> {
    const { scope, sender } = this
    if (scope.nested) await scope.nested
    if (sender.db.beforeCommit) await sender.db.beforeCommit(this.tx)
    // Even if the caller did not await a decision, or caught its error, it must not commit without its hook.
    for (const deciding of this.#decisions) await deciding
    if (this.#derived.length > 0) await Promise.all(this.#derived)
    // What began meanwhile must not be cut in half either.
    for (let awaited: unknown; awaited !== scope.nested; await awaited) awaited = scope.nested
    if (scope.spoiled) throw scope.spoiled
    if (scope.state === 'open') scope.state = 'ended'
    return (await this.writer.close()) + this.#decisions.length
  }

  /**
   * If this database has the id, an earlier run committed it, as a batch does that enqueues for a message and then
   * fails it. Both runs count, so this message is a new one, and takes the next id. A first run need not ask.
   */
  #writeDerived(
    draft: Draft,
    hold: Hold | undefined,
    nextId: () => string | undefined,
    isFirstRun = false,
  ): Promise<Enqueued> {
    draft.envelope.message_id = nextId() ?? draft.envelope.message_id
    return this.writer
      .write(draft, hold, isFirstRun)
      .then((written) => (written.duplicate ? this.#writeDerived(draft, hold, nextId) : written))
  }

  async #decide(id: string, decision: Decision, by: Decider): Promise<DecisionResult> {
    this.writer.requireOpen()
    if (this.writer.muted) return { outcome: 'repeated' }
    const { outcome, prepared } = await decideHeld(this.guard.link, id, decision, by)
    if (prepared) {
      const { source } = this.sender
      const { event, hooks } = this.#checkBack(prepared.type)
      if (!hooks.onDecision) return { outcome }
      const message = readMessage(event, prepared, source, prepared.created_at_ms)
      const { enqueue, cancel } = this.#outbox(message, deriveIds([source, decision], [message]))
      const context = { tx: this.tx, decision, by, enqueue, cancel }
      await withEnqueue(enqueue, async () => hooks.onDecision?.(message, context), this.scope.key)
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

/** Runs `work` in the scope of a new transaction with a deadline, and wakes the relay after the commit. */
export async function runTransaction<Tx, T>(
  sender: Sender<Tx>,
  options: TransactionOptions & {
    cancel?: AbortSignal
    timeoutError?: () => Error
    backlog?: boolean
    muted?: boolean
  },
  work: (transaction: Transaction<Tx>) => Promise<T>,
): Promise<T> {
  const { timeoutMs, settings } = readOptions(sender.db.pool, options)
  const {
    cancel,
    timeoutError = () => new TandemError('transaction_timeout', `The transaction outlasted ${timeoutMs} ms`),
  } = options
  const { db, logger } = sender
  const parent = surroundings()
  let writer: Writer | undefined
  let scope: Scope<Tx> | undefined
  let messages = 0

  function onLateError(error: unknown) {
    logger.error(describeError(error), 'hook failed after its transaction had committed')
  }

  async function inScope(opened: Scope<Tx>, guard: Guard, deadline: Deadline): Promise<T> {
    // Whoever names a lock timeout is prepared to wait that long.
    writer = new Writer(
      guard.link,
      options.lockTimeoutMs === undefined ? sender.keyLockWaiters : undefined,
      options.muted,
      new LastWrite(guard, { endsAt: performance.now() + timeoutMs, error: timeoutError }),
    )
    sender.writers.set(Object(opened.tx), { writer, managed: true })
    const transaction = new Transaction(sender, opened.tx, guard, writer, deadline, opened)
    try {
      const value = await work(transaction)
      messages = await transaction.close()
      return value
    } catch (error) {
      opened.state = 'failed'
      throw error
    } finally {
      writer.end()
      opened.holdsUntil = performance.now() + timeoutMs
    }
  }

  try {
    const result = await outside(() =>
      runGuarded(db, { timeoutMs, timeoutError, cancel, settings, onLateError }, (tx, guard, deadline) => {
        const opened = new Scope(db.key, tx, guard.link, guard.isolation, parent)
        scope = opened
        return opened.run(() => inScope(opened, guard, deadline))
      }),
    )
    sender.wakeRelay(messages, options.backlog)
    return result
  } catch (error) {
    writer?.end()
    if (scope) scope.state = 'failed'
    if (sqlState(error) === IN_ABORTED_TRANSACTION) throw writer?.refusal ?? error
    throw refusalIn(error) ?? explainIdConflict(error)
  }
}
