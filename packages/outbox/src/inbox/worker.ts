import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { pgSql } from '../database/sql.ts'
import { Unavailable } from '../errors.ts'
import { describeError } from '../runtime/describe-error.ts'
import { Loop, WHEN_WOKEN } from '../runtime/loop.ts'
import { atMost } from '../runtime/time.ts'
import { Gate } from './gate.ts'
import { Keeper } from './keeper.ts'
import { Permits } from './permits.ts'
import { type Job, planJobs } from './plan-jobs.ts'
import { type Room, weigh } from './room.ts'
import { type JobEnvironment, runJob } from './run-job.ts'
import { MAX_KEYS_IN_SHARE, Shares } from './shares.ts'
import type { SubscriptionDefinition } from './subscription.ts'
import { claim, MAX_CLAIM_BYTES, release, renew } from './transitions.ts'
import type { InboxRow } from './types.ts'

const SLOW_BATCH_MS = 50
const DRAIN_MS = 3500
/** Hundreds of calls begun in one tick would hold the application's own work up. */
const MAX_BURST = 4
/** Shared transactions pass their claims on for this long after a claim. Then other keys have their turn. */
const PASS_ON_MS = 150

type WorkerOptions<Tx> = Pick<
  JobEnvironment<Tx>,
  'sender' | 'quarantine' | 'logger' | 'observer' | 'middleware' | 'via'
> & {
  leaseMs: number
  room: Room
}

/** Claims one subscription's due messages, and keeps up to `concurrency` handlers busy with them. */
export class Worker<Tx> {
  readonly #claimer: Loop
  readonly #renewer: Loop
  readonly #keeper: Keeper<Tx>
  readonly #keeping: Loop
  readonly #cancel = new AbortController()
  readonly #environment: JobEnvironment<Tx>
  readonly #waiting: (Job<Tx> & { leave(): void })[] = []
  readonly #running = new Map<Job<Tx>, Promise<void>>()
  readonly #alarms = new Set<number>()
  #permits: Permits | undefined
  #stopping = false
  /** When the latest claim came back with less than a full batch. */
  #lastBatchAt = 0
  #claimedAt = 0
  #renewedAt = 0

  constructor(
    readonly subscription: SubscriptionDefinition<Tx>,
    private readonly options: WorkerOptions<Tx>,
  ) {
    const { name } = subscription
    const { logger, leaseMs } = options
    this.#claimer = new Loop({
      duty: `claim for ${name}`,
      logger,
      everyMs: WHEN_WOKEN,
      pass: () => this.#claim(),
    })
    this.#renewer = new Loop({
      duty: `renew for ${name}`,
      logger,
      everyMs: leaseMs / 4,
      pass: () => this.#renew(),
    })
    const workerId = randomUUID()
    this.#keeper = new Keeper({ ...options, sql: pgSql(options.sender.own), subscription, workerId })
    this.#keeping = new Loop({
      duty: `keep for ${name}`,
      logger,
      everyMs: WHEN_WOKEN,
      pass: async () => {
        const changed = await this.#keeper.pass(subscription.unknownWaitMs)
        if (changed) this.wake()
        return changed
      },
    })
    setMaxListeners(0, this.#cancel.signal)
    this.#environment = {
      ...options,
      subscription,
      workerId,
      transactions: new Gate(() => subscription.maxTransactions),
      shares: subscription.shareCommits ? new Shares() : undefined,
      probed: this.#keeping.wake,
      cancel: this.#cancel.signal,
      dueIn: (ms) => this.#wakeIn(ms),
      nextLeaseMs: (messages, shared = false) => (this.#mayPassOn(messages, shared) ? leaseMs : null),
    }
  }

  /** The test kit never starts a worker, so no rate limit makes a test wait. */
  start(): void {
    const { name, rateLimit } = this.subscription
    const sql = pgSql(this.options.sender.own)
    this.#permits = rateLimit && new Permits(sql, name, rateLimit, (ms) => this.#wakeIn(ms))
    this.#claimer.start()
    this.#renewer.start()
    this.#keeping.start()
  }

  wake = (): void => this.#claimer.wake()

  lookAround(): void {
    this.#claimer.wake()
    this.#keeping.wake()
  }

  /** Claims once and waits for the outcomes. Says whether anything was due. No other process is waited for. */
  async runOnce(): Promise<boolean> {
    await this.#keeper.pass(0)
    await this.#claim()
    const found = this.#running.size > 0
    await this.#idle()
    return found
  }

  /** Lets running handlers finish for a moment, then aborts them. No message loses an attempt by it. */
  async stop(): Promise<void> {
    this.#stopping = true
    await atMost(
      DRAIN_MS,
      this.#claimer.stop().then(() => this.#idle()),
    )
    this.#cancel.abort(new Unavailable('The process is stopping'))
    const sql = pgSql(this.options.sender.own)
    const releases = [...rowsByClaim(this.#waiting.splice(0))].map(([id, rows]) => release(sql, id, rows))
    await Promise.allSettled([...releases, this.#idle(), this.#renewer.stop(), this.#keeping.stop()])
  }

  async #claim(): Promise<boolean> {
    const { name, concurrency, batchSize, handlers, known, calls, rateLimit } = this.subscription
    if (this.#waiting.length > 0 || this.#running.size >= concurrency) return false
    // What arrives during a batch waits for its end, and makes the next one larger. Only a slow one is overtaken.
    const lingerMs = this.#lastBatchAt + SLOW_BATCH_MS - Date.now()
    if (this.#running.size > 0 && lingerMs > 0) {
      this.#wakeIn(lingerMs)
      return false
    }
    // After a stall or an outage, it would otherwise take its own running messages for a dead process's.
    if (performance.now() - this.#renewedAt > this.options.leaseMs / 2) await this.#renew()
    // Single handlers may be slow, and what waits here is out of other processes' reach.
    // Calls may hang, and a permit should be used at once, so for those nothing is claimed ahead.
    const ahead = !calls && !rateLimit
    const batching = ahead && [...handlers.values()].some((handler) => handler.handleBatch)
    const shareSize = this.#environment.shares?.size ?? 1
    const maxRows = batching
      ? batchSize
      : ahead
        ? concurrency * Math.max(4, Math.min(shareSize, MAX_KEYS_IN_SHARE))
        : Math.min(concurrency - this.#running.size, MAX_BURST)
    const id = randomUUID()
    const beganMs = performance.now()
    const { sender, leaseMs, room } = this.options
    if (!room.admits(this)) return false
    const rows = await claim(pgSql(sender.own), {
      subscription: name,
      known,
      id,
      maxRows,
      leaseMs,
      wakeAhead: ahead && !batching && shareSize === 1,
      rateLimit: this.#permits && rateLimit,
    })
    this.#claimedAt = performance.now()
    const weight = this.#queue(planJobs(this.#environment, id, rows, concurrency))
    await this.#permits?.spread(rows.length, beganMs)
    const full = rows.length === maxRows || weight >= MAX_CLAIM_BYTES / 2
    if (batching && rows.length > 0) this.#lastBatchAt = full ? 0 : Date.now()
    return full
  }

  /** Starts these jobs as slots come free, and says what they weigh. */
  #queue(jobs: Job<Tx>[]): number {
    let total = 0
    for (const job of jobs) {
      const weight = weigh(job.rows)
      this.#waiting.push({ ...job, leave: this.options.room.take(this, weight) })
      total += weight
    }
    while (!this.#stopping && this.#running.size < this.subscription.concurrency) {
      const job = this.#waiting.shift()
      if (!job) break
      this.#running.set(job, this.#run(job).finally(job.leave))
    }
    return total
  }

  async #run(job: Job<Tx>): Promise<void> {
    let following: Job<Tx>[] = []
    try {
      const run = (onCall = () => {}) => runJob(this.#environment, job, onCall)
      following = await (this.#permits?.spendOn(job.claimId, job.rows, run) ?? run())
    } catch (error) {
      const fields = { subscription: this.subscription.name, messageId: job.rows[0].message_id }
      this.options.logger.warn(
        { ...fields, ...describeError(error) },
        'outcome not recorded, the claim will lapse',
      )
    }
    this.#running.delete(job)
    this.#queue(following)
    // Unless the claim was passed on, the next message of each finished key is due now.
    if (following.length === 0 || job.rows.length > 1) this.wake()
  }

  /**
   * Passing a claim on saves making the next. A slot must stay free for other keys, and a middling
   * batch does better to merge with new arrivals.
   */
  #mayPassOn(messages: number, shared: boolean): boolean {
    const { concurrency, batchSize, rateLimit } = this.subscription
    if (rateLimit) return false // Only a claim takes permits.
    if (this.#stopping || !this.options.room.admits(this)) return false
    const spare = this.#waiting.length === 0 && this.#running.size < concurrency
    if (shared) return spare || performance.now() - this.#claimedAt < PASS_ON_MS
    return spare && (messages === 1 || messages >= batchSize / 2)
  }

  /** All claims at once: there may be hundreds, and one by one the last would lapse before its turn. */
  async #renew(): Promise<void> {
    const { sender, leaseMs } = this.options
    const beganMs = performance.now()
    const jobs = [...this.#running.keys(), ...this.#waiting]
    if (jobs.length > 0) {
      const claimIds = [...new Set(jobs.map((job) => job.claimId))]
      const rows = jobs.flatMap((job) => job.rows)
      await this.#permits?.renew(claimIds, rows, leaseMs)
      await renew(pgSql(sender.own), claimIds, rows, leaseMs)
    }
    this.#renewedAt = beganMs
  }

  /** A near retry gets a timer, shared with its neighbours in time. Polling finds the others. */
  #wakeIn(delayMs: number): void {
    const at = Math.ceil((Date.now() + delayMs + 1) / 10) * 10
    if (delayMs > 10_000 || this.#alarms.has(at)) return
    this.#alarms.add(at)
    setTimeout(() => {
      this.#alarms.delete(at)
      this.wake()
    }, at - Date.now()).unref()
  }

  async #idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running.values())
  }
}

function rowsByClaim<Tx>(jobs: Job<Tx>[]): Map<string, InboxRow[]> {
  const claims = new Map<string, InboxRow[]>()
  for (const { claimId, rows } of jobs) claims.set(claimId, [...(claims.get(claimId) ?? []), ...rows])
  return claims
}
