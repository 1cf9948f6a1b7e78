// Runs one group of messages. A plain run, a shared commit and a batch are one thing: a list of messages in one
// transaction, whose last statement is the fence. If a list of several fails, nobody is blamed, and it is split.

import { AsyncResource } from 'node:async_hooks'
import { sqlState } from '../database/faults.ts'
import { hasLeaked } from '../database/guard.ts'
import { sensitivePaths, sensitiveValues } from '../message/sensitive.ts'
import { runTransaction, type Transaction } from '../outbox/transaction.ts'
import { conceal, describeError } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'
import { withDeadline } from '../runtime/time.ts'
import { endSpan } from '../runtime/tracing.ts'
import {
  callInTransaction,
  callOutside,
  type HandlerCaller,
  type Run,
  startRun,
  UntiedMessage,
} from './call-handler.ts'
import type { Capacity } from './capacity.ts'
import { HandlerTimeout, Unfit } from './classify.ts'
import { Expired, hasExpired } from './expiry.ts'
import type { Group, Lane } from './hand.ts'
import type { Handler } from './handler.ts'
import { type FailedRun, retryWhileDatabaseDown } from './recorder.ts'
import { type CommitSharing, SHARE_TIMEOUT_MS } from './sharing.ts'
import { type Asker, announceRun, carryOver, finishing } from './store.ts'
import type { SubscriptionDefinition } from './subscription.ts'
import type { Claimed, Some } from './types.ts'

const MAX_DEATHS = 5
/** Its companions are as likely to blame until then, and running alone holds the whole process up. */
const DEATHS_BEFORE_RUNNING_ALONE = 3
/** One locked row keeps a whole group waiting, so a group gives up early and its messages run singly. */
const GROUP_LOCK_TIMEOUT_MS = 500
/**
 * In a backlog, the replies to messages that have waited this long need not wake the relay at once. Woken by each, every
 * later hop would work in batches of three or four, which cost a saga of three steps about 40% more CPU.
 */
const BACKLOG_AGE_MS = 1000
/** What `tandem.require_instance` and `tandem.require_generation` raise. It is no failure of the message. */
const CLAIM_OUTDATED = 'TR001'

export interface Executor<Tx> extends HandlerCaller<Tx> {
  subscription: SubscriptionDefinition<Tx>
  asker: Asker
  capacity: Capacity
  sharing: CommitSharing | undefined
  /** The batch handlers that enqueue without naming a cause, and so get one message at a time. */
  untied: Set<Handler<Tx>>
  wasRecalled(lane: Lane): boolean
  isInBacklog(): boolean
  logger: Logger
  /** Aborts when shutdown can wait no longer. */
  cancel: AbortSignal
}

export interface Executed {
  /** How many of the group ran, from its first. A shared transaction may end before the last. */
  ran: number
  /** Those of them that committed. */
  finished: Claimed[]
  failures: FailedRun[]
  /** Their transaction failed as a whole, so they must run again singly. */
  split: boolean
}

/** `onCall` is told just before the application's code first runs. */
export async function execute<Tx>(
  executor: Executor<Tx>,
  group: Group,
  handler: Handler<Tx>,
  onCall: () => void,
): Promise<Executed> {
  const { capacity, subscription, cancel } = executor
  const messages = group.map(({ message }) => message) as Some<Claimed>
  const { past } = messages[0]
  const inTransaction = handler.transaction || past.compensationReason !== null
  const runs: Run[] = []
  const beganAt = performance.now()
  const blame = (message: Claimed, thrown: unknown) => ({ message, policy: handler, thrown, beganAt })
  let values: string[] | undefined
  // An error may quote any message of its group.
  const concealing = (thrown: unknown) => {
    values ??= messages.flatMap(({ data, headers }) =>
      sensitiveValues(data, sensitivePaths(JSON.parse(headers ?? 'null'), handler.event)),
    )
    return conceal(thrown, values)
  }

  const turn = capacity.beginRun(past.deaths >= DEATHS_BEFORE_RUNNING_ALONE)
  if (turn) await turn
  const connection = inTransaction ? capacity.takeConnection(subscription) : undefined
  if (connection) await connection
  try {
    // It may have waited long, and the subscription have been paused meanwhile.
    if (executor.wasRecalled(group[0].lane)) return { ran: 0, finished: [], failures: [], split: false }
    if (past.deaths >= MAX_DEATHS)
      throw new Unfit('deaths', `A process died ${past.deaths} times while it ran this message`)
    if (past.compensationReason !== null && !handler.compensate)
      throw new Unfit('compensation_failed', `${messages[0].type} has no compensation`)
    if (messages.some(hasExpired)) throw new Expired('Its time ran out before its handler could run')
    if (past.suspect && !(await announceRun(executor.asker, group[0].lane.name, messages[0])))
      return { ran: 1, finished: [], failures: [], split: false }

    await (inTransaction ? transact : call)(executor, handler, messages, runs, onCall)
    const finished: Claimed[] = []
    const failures: FailedRun[] = []
    for (const { claimed, failed, span } of runs) {
      const failure = failed && blame(claimed, concealing(failed.with))
      if (failure) failures.push(failure)
      else finished.push(claimed)
      endSpan(span, failure && describeError(failure.thrown).error)
    }
    return { ran: runs.length, finished, failures, split: false }
  } catch (caught) {
    const thrown = concealing(caught)
    for (const { span } of runs) if (span) endSpan(span, describeError(thrown).error)
    const ran = handler.handleBatch ? messages.length : Math.max(runs.length, 1)
    if (sqlState(thrown) === CLAIM_OUTDATED) return { ran, finished: [], failures: [], split: false }
    // What leaked may be the work of any message whose handler has been called.
    if (hasLeaked(thrown) || (messages.length === 1 && !cancel.aborted)) {
      const failures = messages.slice(0, ran).map((message) => blame(message, thrown))
      return { ran, finished: [], failures, split: false }
    }
    if (!cancel.aborted) noteSplit(executor, handler, messages.length, thrown)
    return { ran, finished: [], failures: [], split: !cancel.aborted }
  } finally {
    if (inTransaction) capacity.giveConnection(subscription)
    capacity.endRun()
  }
}

function transact<Tx>(
  executor: Executor<Tx>,
  handler: Handler<Tx>,
  messages: Some<Claimed>,
  runs: Run[],
  onCall: () => void,
): Promise<void> {
  const sharing = handler.transaction && !handler.handleBatch ? executor.sharing : undefined
  const timeoutMs = Math.min(handler.timeoutMs, sharing && messages.length > 1 ? SHARE_TIMEOUT_MS : Infinity)
  return commitWith(executor, messages, runs, timeoutMs, (transaction) => {
    runs.length = 0 // A transaction may be begun again, and only those that ran in it may be finished.
    const run = (together: Claimed[]) => {
      transaction.deadline.throwIfPassed()
      const from = runs.length
      for (const message of together) runs.push(startRun(executor, handler, message))
      onCall()
      return inScopeOfItsOwn(() =>
        callInTransaction(executor, handler, runs.slice(from) as Some<Run>, transaction),
      )
    }
    if (!sharing) return run(messages)
    return sharing.takeTurns(transaction.guard, messages, async (message) => {
      await run([message])
      // Its reply would pass for a statement that it has left running.
      await transaction.writer.settle()
    })
  })
}

/** A handler with no transaction. What it enqueues is written afterwards, with its outcome. */
async function call<Tx>(
  executor: Executor<Tx>,
  handler: Handler<Tx>,
  [message]: Some<Claimed>,
  runs: Run[],
  onCall: () => void,
): Promise<void> {
  const { cancel, capacity, subscription, asker } = executor
  const run = startRun(executor, handler, message)
  runs.push(run)
  const limit = { ms: handler.timeoutMs, error: () => timedOut(handler.timeoutMs), cancel }
  const { writes } = await withDeadline(limit, (signal) => {
    onCall()
    return inScopeOfItsOwn(() => callOutside(executor, handler, run, signal))
  })
  async function finish() {
    if (writes.length === 0) return asker.sql(finishing(subscription.name, [message]) as string)
    await capacity.takeConnection(subscription)
    return commitWith(executor, [message], runs, undefined, ({ writer }) =>
      Promise.all(writes.map((write) => write(writer))),
    ).finally(() => capacity.giveConnection(subscription))
  }
  // The call has been made. Waiting for the database, through a restart too, is better than making it again.
  await retryWhileDatabaseDown(cancel, () =>
    finish().catch(async (error: unknown) => {
      if (sqlState(error) === CLAIM_OUTDATED && (await carryOver(asker, message))) return finish()
      throw error
    }),
  )
}

/** Does `work` and finishes the runs that did not fail, in one transaction. */
function commitWith<Tx>(
  { sender, subscription, cancel, isInBacklog }: Executor<Tx>,
  messages: Some<Claimed>,
  runs: Run[],
  timeoutMs: number | undefined,
  work: (transaction: Transaction<Tx>) => unknown,
): Promise<void> {
  const several = messages.length > 1
  const options = {
    cancel,
    timeoutMs,
    timeoutError: timeoutMs === undefined ? undefined : () => timedOut(timeoutMs),
    backlog: isInBacklog() && Date.now() - messages[0].sent_at_ms > BACKLOG_AGE_MS,
    lockTimeoutMs: several ? GROUP_LOCK_TIMEOUT_MS : undefined,
    muted: messages[0].past.rebuilding,
  }
  return runTransaction(sender, options, async (transaction) => {
    const { guard } = transaction
    try {
      await work(transaction)
    } catch (thrown) {
      // The handler may have met an outage and thrown something else for it.
      throw guard.outage ?? thrown
    }
    await transaction.close()
    transaction.deadline.throwIfPassed()
    guard.resumeRole()
    const finished = runs.filter(({ failed }) => !failed).map(({ claimed }) => claimed)
    const ran = runs.map(({ claimed }) => claimed)
    await guard.finish(finishing(subscription.name, finished, ran))
  })
}

const timedOut = (ms: number) => new HandlerTimeout(`The handler outlasted ${ms} ms`)

/** `AsyncLocalStorage.enterWith` changes the resource that is running, and so would reach the next handler. */
const inScopeOfItsOwn = <T>(work: () => T): T => new AsyncResource('tandem.run').runInAsyncScope(work)

function noteSplit<Tx>(executor: Executor<Tx>, handler: Handler<Tx>, size: number, thrown: unknown): void {
  const { subscription, sharing, untied, logger } = executor
  const fields = { subscription: subscription.name, type: handler.event.type }
  sharing?.reset()
  if (!(thrown instanceof UntiedMessage)) {
    logger.info(
      { ...fields, size, error: describeError(thrown).error },
      'batch failed, running its messages singly',
    )
  } else if (!untied.has(handler)) {
    untied.add(handler)
    logger.warn(
      fields,
      'a batch enqueued without causedBy, so its handler gets one message at a time from now on',
    )
  }
}
