// Records how runs ended, and tells the log and the observer. A success is in the database already. A failure goes to
// the policy, in a transaction of Tandem's own that it shares with whichever other failures are waiting.

import { isDatabaseFault, sqlState } from '../database/faults.ts'
import { type OwnPool, ownTransaction } from '../database/own-pool.ts'
import type { Sql } from '../database/sql.ts'
import { causesOf, conceal, concealedIn, describeError, storableText } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'
import type { InboxOutcome, Observer } from '../runtime/observer.ts'
import { backoffMs, pause } from '../runtime/time.ts'
import { causeOf } from './cause.ts'
import { classify, type Fault, isUndeclared } from './classify.ts'
import { msUntilExpiry } from './expiry.ts'
import { decide, type Policy, type Verdict, type Witness } from './policy.ts'
import { type Asker, closeFuse } from './store.ts'
import type { Claimed } from './types.ts'

const MAX_FUSE_CAUSE_LENGTH = 200

export interface FailedRun {
  message: Claimed
  policy: Policy
  thrown: unknown
  /** When its run began, by `performance.now`. */
  beganAt: number
}

interface RecorderOptions extends Asker {
  pool: OwnPool
  logger: Logger
  observer: Observer
  cancel: AbortSignal
  /** A message will be due after this long. */
  dueIn(delayMs: number): void
  /** A fuse has blown or closed, or its probe has ended. */
  fuseChanged(): void
}

export class Recorder {
  /** When a message of each type was last applied. */
  readonly #succeededAt = new Map<string, number>()
  #hasNews = false
  #next: { failures: FailedRun[]; recorded: Promise<void> } | undefined
  #last: Promise<unknown> = Promise.resolve()

  constructor(private readonly options: RecorderOptions) {}

  /** For a turn to pass on to the fuses. Null if there has been no success since the last. */
  takeSuccesses(): string | null {
    const successes = this.#hasNews ? this.#successes() : null
    this.#hasNews = false
    return successes
  }

  /** Gives a promise only if there is more to store. */
  finished(messages: Claimed[]): Promise<void> | undefined {
    const [first] = messages
    if (!first) return undefined
    const { logger } = this.options
    const reason = first.past.compensationReason
    if (reason === null) {
      this.#succeededAt.set(first.type, performance.now())
      this.#hasNews = true
    }
    for (const message of messages) {
      const fields = this.#observe(message, reason === null ? 'done' : 'compensated')
      if (reason === null) logger.debug(fields, 'message applied')
      else logger.info({ ...fields, reason }, 'message compensated')
    }
    return first.past.waiting ? this.#closeFuse(first) : undefined
  }

  failed(failures: FailedRun[]): Promise<void> {
    if (!this.#next) {
      const together: FailedRun[] = []
      const recorded = this.#last.then(() => {
        this.#next = undefined
        return this.#record(together)
      })
      this.#next = { failures: together, recorded }
      this.#last = recorded.catch(() => {})
    }
    this.#next.failures.push(...failures)
    return this.#next.recorded
  }

  async #record(failures: FailedRun[]): Promise<void> {
    const { pool, cancel } = this.options
    const judged = await retryWhileDatabaseDown(cancel, () =>
      ownTransaction(pool, (sql) => this.#judge(sql, failures)),
    )
    for (const { message, verdict, error, cause } of judged) this.#report(message, verdict, error, cause)
  }

  async #judge(sql: Sql, failures: FailedRun[]) {
    const { subscription, workerId } = this.options
    const facts = failures.map((failure) => ({
      ...failure,
      fault: classify(failure.thrown),
      beganMsAgo: performance.now() - failure.beganAt,
    }))
    const witnesses = await sql<Witness & { position: string }>(
      'select * from tandem.witness_failures($1, $2, $3, $4)',
      subscription,
      workerId,
      JSON.stringify(facts.map(toWitness)),
      this.#successes(),
    )
    const witnessOf = new Map(witnesses.map((witness) => [witness.position, witness]))

    const judged = facts.flatMap(({ message, policy, thrown, fault, beganMsAgo }) => {
      const witness = witnessOf.get(message.position)
      if (!witnessOf.delete(message.position) || !witness) return []
      const verdict = decide(fault, message.past, policy, witness)
      // It must not hold its key beyond its time, for a retry that will never run.
      if (verdict.next === 'retry') verdict.delayMs = Math.min(verdict.delayMs, msUntilExpiry(message))
      const { error, stack, cause } = describe(thrown, message, verdict)
      const { position, type } = message
      const row = { position, type, attempt: attemptOf(message), error, stack, cause, beganMsAgo, ...verdict }
      return { message, verdict, error, cause, row }
    })
    if (judged.length === 0) return judged
    const rows = JSON.stringify(judged.map(({ row }) => row))
    await sql('select tandem.record_verdicts($1, $2, $3)', subscription, workerId, rows)
    return judged
  }

  #report(message: Claimed, verdict: Verdict, error: string, cause: string | undefined): void {
    const { logger, dueIn, fuseChanged } = this.options
    const outcome = outcomeOf(verdict)
    const fields = { ...this.#observe(message, outcome), error }
    if (message.past.waiting || verdict.next === 'wait') fuseChanged()
    if (verdict.next === 'wait') logger.warn({ ...fields, cause }, 'fuse is blown, the message waits')
    else if (verdict.next === 'resume') logger.warn(fields, 'replay failed, the message keeps its attempts')
    else if (verdict.next === 'park') logger.error({ ...fields, reason: verdict.reason }, 'message parked')
    else {
      logger.warn({ ...fields, outcome }, outcome === 'expired' ? 'message expired' : 'handler failed')
      if (verdict.next !== 'expire') dueIn(verdict.delayMs)
    }
  }

  /** Gives the fields for the log. */
  #observe(message: Claimed, outcome: InboxOutcome) {
    const { subscription, observer } = this.options
    const { message_id: messageId, type, key } = message
    const latencyMs = Date.now() - message.sent_at_ms
    observer.settled?.({
      subscription,
      type,
      outcome,
      latencyMs,
      ...(message.past.rebuilding && { rebuilding: true }),
    })
    return { subscription, messageId, type, key, attempt: attemptOf(message) }
  }

  async #closeFuse(probe: Claimed): Promise<void> {
    const { subscription, logger, fuseChanged } = this.options
    // If this is lost, the next probe closes the fuse.
    const cause = await closeFuse(this.options, probe).catch(() => undefined)
    if (cause !== undefined) logger.info({ subscription, type: probe.type, cause }, 'fuse closed')
    fuseChanged()
  }

  #successes(): string {
    const now = performance.now()
    return JSON.stringify(Object.fromEntries([...this.#succeededAt].map(([type, at]) => [type, now - at])))
  }
}

/** A failure as `tandem.witness_failures` takes it. */
function toWitness({ message, policy, fault, beganMsAgo }: FailedRun & { fault: Fault; beganMsAgo: number }) {
  const { position, instance, source, message_id, past } = message
  return {
    position,
    instance,
    source,
    message_id,
    revision: past.revision,
    generation: past.generation,
    undeclared: policy.fuse && isUndeclared(fault),
    isCall: !policy.transaction && past.compensationReason === null,
    hasLeaked: fault.kind === 'leak',
    beganMsAgo,
  }
}

const attemptOf = ({ past }: Claimed) => past.attempts + (past.compensationReason === null ? 1 : 0)

function outcomeOf(verdict: Verdict): InboxOutcome {
  if (verdict.kind === 'expired') return 'expired'
  if (verdict.next === 'park') return 'parked'
  if (verdict.next === 'compensate') return verdict.kind === 'rejection' ? 'rejected' : 'exhausted'
  return verdict.next === 'wait' || verdict.kind === 'unavailable' ? 'unavailable' : 'retry'
}

function describe(thrown: unknown, message: Claimed, verdict: Verdict) {
  const described = describeError(
    ['invalid', 'death', 'expired'].includes(verdict.kind)
      ? conceal((thrown as Error).message, concealedIn(thrown))
      : thrown,
  )
  const { stack } = described
  const problem = verdict.next === 'park' && verdict.problem
  const error = problem ? `${problem}, after: ${described.error}` : described.error
  if (verdict.next !== 'park' && verdict.next !== 'wait') return { error, stack, cause: undefined }
  // What a schema says of a payload names fields, and no values.
  const own = verdict.kind === 'invalid' ? [] : [message.key, message.subject, JSON.parse(message.data)]
  const cause = causeOf(error, own)
  if (verdict.next === 'park') return { error, stack, cause }
  return {
    error,
    stack,
    cause: storableText(`${nameOf(thrown)}: ${cause.replace(/\s+/g, ' ')}`, MAX_FUSE_CAUSE_LENGTH),
  }
}

function nameOf(thrown: unknown): string {
  try {
    const state = sqlState(thrown)
    return state
      ? `SQLSTATE ${state}`
      : (causesOf(thrown).find((error) => error instanceof Error)?.name ?? 'Error')
  } catch {
    return 'Error'
  }
}

/** For what must be stored before its lane is handed back, or else the message would run again for nothing. */
export async function retryWhileDatabaseDown<T>(cancel: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await work()
    } catch (error) {
      if (cancel.aborted || !isDatabaseFault(error)) throw error
      await pause(backoffMs(failures, 50, 500), cancel)
    }
  }
}
