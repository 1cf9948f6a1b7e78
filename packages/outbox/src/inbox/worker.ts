// One subscription's worker in one process. It takes turns with the database: each turn hands back the lanes that it
// has finished with, and claims more. Between turns, up to `concurrency` slots run the messages in hand.

import { AsyncResource } from 'node:async_hooks'
import { setMaxListeners } from 'node:events'
import { queueName } from '../broker/topology.ts'
import { pgSql } from '../database/sql.ts'
import { Unavailable } from '../errors.ts'
import { describeError } from '../runtime/describe-error.ts'
import { Loop, WHEN_WOKEN } from '../runtime/loop.ts'
import type { Observer } from '../runtime/observer.ts'
import { atMost, pause } from '../runtime/time.ts'
import { untraced } from '../runtime/tracing.ts'
import { companyOf } from './company.ts'
import { type Executor, execute } from './execute.ts'
import { type Group, Hand, type Lane } from './hand.ts'
import type { Handler } from './handler.ts'
import type { Lease } from './lease.ts'
import { Pace } from './pace.ts'
import { Permits } from './permits.ts'
import { isBusy, LaneQueues } from './queues.ts'
import { Recorder } from './recorder.ts'
import { CommitSharing } from './sharing.ts'
import { type ClaimSize, MAX_CLAIM_BYTES, takeTurn, tend } from './store.ts'
import type { SubscriptionDefinition } from './subscription.ts'
import type { Claimed } from './types.ts'

const DRAIN_MS = 3500
/** What arrives during a batch waits for its end, and makes the next one larger. Only a slower batch is overtaken. */
const LINGER_MS = 50
/** Hundreds of calls begun in one tick would hold the application's own work up. */
const MAX_BURST = 4
/** A nearer retry gets a timer. The poll finds the others. */
const MAX_ALARM_MS = 10_000
const NOTHING: ClaimSize = { lanes: 0, messages: 1, depth: 1 }

export interface WorkerOptions<Tx>
  extends Pick<Executor<Tx>, 'sender' | 'capacity' | 'logger' | 'middleware'> {
  lease: Lease
  observer: Observer
  exchange: string
}

export class Worker<Tx> {
  readonly #turns: Loop
  readonly #tending: Loop
  readonly #hand: Hand
  readonly #pace = new Pace()
  readonly #recorder: Recorder
  readonly #executor: Executor<Tx>
  readonly #cancel = new AbortController()
  readonly #running = new Set<Promise<void>>()
  readonly #alarms = new Set<number>()
  /** Every group starts from this context, and not from that of whichever run ended last. */
  readonly #cleanContext = untraced(() => new AsyncResource('tandem.worker'))
  #queues: LaneQueues | undefined
  #permits: Permits | undefined
  #claims = 0
  /** Lanes may be due that no claim has seen. */
  #moreDue = true
  /** A group has ended since the last claim. While every handler hangs, claiming ahead would only keep work from others. */
  #progressed = false
  /** The last claim brought several messages, or a lane that has had a turn before. */
  #inBacklog = false
  #lingerUntil = 0
  #justStarted = true
  #mayHaveUnknown = true
  #stopping = false

  constructor(
    readonly subscription: SubscriptionDefinition<Tx>,
    private readonly options: WorkerOptions<Tx>,
  ) {
    const { name } = subscription
    const { sender, capacity, lease, logger, exchange } = options
    const loop = (duty: string, pass: () => Promise<boolean>) =>
      new Loop({ duty: `${duty} for ${name}`, logger, everyMs: WHEN_WOKEN, pass })
    this.#turns = loop('claim', () => this.#takeTurn())
    this.#tending = loop('tend', () => this.#tend(subscription.unknownWaitMs))
    this.#hand = new Hand((bytes) => capacity.holdBytes(subscription, bytes))

    const cancel = this.#cancel.signal
    setMaxListeners(0, cancel)
    const asker = { sql: pgSql(sender.own), subscription: name, workerId: lease.id }
    this.#recorder = new Recorder({
      ...options,
      ...asker,
      pool: sender.own,
      cancel,
      dueIn: (ms) => this.#wakeIn(ms),
      fuseChanged: this.#tending.wake,
    })
    this.#executor = {
      ...options,
      subscription,
      asker,
      cancel,
      via: { exchange, queue: queueName(exchange, name) },
      sharing: subscription.shareCommits ? new CommitSharing(asker.sql, name, logger) : undefined,
      untied: new Set(),
      wasRecalled: this.#hand.wasRecalled,
      isInBacklog: () => this.#inBacklog,
    }
  }

  /** The test kit never starts a worker, so no rate limit makes a test wait. */
  start(): void {
    const { rateLimit } = this.subscription
    this.#permits = rateLimit && new Permits(rateLimit, this.#turns.wake)
    this.#turns.start()
    this.#tending.start()
  }

  /** A lane has just become due. */
  wake = (): void => {
    this.#moreDue = true
    this.#turns.wake()
  }

  /** Something may be due anywhere, or wait for a release. */
  lookAround(): void {
    this.#queues?.rewind()
    this.#mayHaveUnknown = true
    this.glance()
  }

  /** The same without reading any queue from its front. */
  glance(): void {
    this.wake()
    this.#tending.wake()
  }

  /** What is in hand may be out of date, so it is handed back unless it has begun. */
  recall(): void {
    this.#hand.recall()
    this.lookAround()
  }

  /** Claims once and waits for the outcomes. Says whether anything was due. No other process is waited for. */
  async runOnce(): Promise<boolean> {
    this.#queues?.rewind()
    this.#mayHaveUnknown = true
    while (await this.#tend(0));
    this.#moreDue = true
    await this.#takeTurn()
    const found = this.#running.size + this.#hand.handedBack.length > 0
    await this.#idle()
    if (found) await this.#takeTurn(NOTHING)
    else this.#queues = undefined // Handlers may be added before the next run.
    return found
  }

  /** Lets running handlers finish for a moment, then aborts them. No message loses an attempt by it. */
  async stop(): Promise<void> {
    this.#stopping = true
    this.#hand.recall()
    this.#turns.wake()
    await atMost(DRAIN_MS, this.#idle())
    this.#cancel.abort(new Unavailable('The process is stopping'))
    await Promise.all([this.#turns.stop(), this.#tending.stop(), this.#idle()])
    this.#hand.recall()
    await this.#takeTurn()
  }

  /** Says whether another turn should follow at once. */
  async #takeTurn(given?: ClaimSize): Promise<boolean> {
    const hand = this.#hand
    hand.dropStale()
    const size = given ?? this.#sizeOfClaim()
    const spending = hand.handedBack.length > 0 || Boolean(this.#permits?.someArrived)
    if (size === NOTHING && !spending) return false
    if (size !== NOTHING) await this.options.lease.require()
    if (this.#inBacklog) await this.#executor.sharing?.lookForHazards()

    const handedBack = [...hand.handedBack]
    this.#queues ??= new LaneQueues(this.subscription.known)
    // A lane that has not moved keeps its place, which the scans have passed.
    for (const { advanced, dueMs } of handedBack) if (!advanced) this.#queues.rewind(dueMs)
    const claim = ++this.#claims
    const claimedAt = performance.now()
    // A turn that claims nothing cannot tell.
    this.#moreDue = size === NOTHING && this.#mayFindWork
    const { lanes, bytes, nowMs } = await takeTurn(this.#executor.asker, {
      ...size,
      claim,
      openClaims: hand.openClaims,
      handedBack,
      successes: this.#recorder.takeSuccesses(),
      queues: size === NOTHING ? '[]' : this.#queues.next(),
      rateLimit: this.#permits?.describe(hand.messages),
    }).catch((error: unknown) => {
      this.lookAround()
      throw error
    })
    hand.handedBack.splice(0, handedBack.length)
    if (this.#permits && spending) this.#wakeIn(this.#permits.limit.perMs)
    if (size === NOTHING) return false

    const full = lanes.length === size.lanes || bytes >= MAX_CLAIM_BYTES
    const messages = lanes.reduce((sum, lane) => sum + lane.messages.length, 0)
    // A claim that ran out of permits has not seen the ends of the queues either.
    this.#queues.advance(lanes, full || this.#permits !== undefined, nowMs)
    this.#pace.claimed(size, { lanes: lanes.length, messages, bytes })
    this.#moreDue ||= full
    this.#progressed = false
    this.#inBacklog = messages > 1 || lanes.some(({ queue }) => isBusy(queue))
    if (messages > 0) this.#lingerUntil = full ? 0 : performance.now() + LINGER_MS
    const { known } = this.subscription
    hand.add(claim, lanes, ({ type, version }) => version <= (known[type] ?? 0))
    if (this.#stopping) hand.recall()
    this.#fillSlots()
    await this.#permits?.spread(messages, claimedAt)
    return full || hand.handedBack.length > 0
  }

  /** How much to claim now, which may be nothing. */
  #sizeOfClaim(): ClaimSize {
    const { concurrency, calls, rateLimit, width } = this.subscription
    const hand = this.#hand
    const freeSlots = hand.hasReady ? 0 : concurrency - this.#running.size
    if (this.#stopping || !this.#mayFindWork) return NOTHING
    if (!this.options.capacity.mayClaim(this.subscription, this.#turns.wake)) return NOTHING
    // A call cannot be rolled back and a permit should be used at once, so for those nothing is claimed ahead.
    if (calls || rateLimit) {
      const lanes = Math.min(freeSlots, MAX_BURST)
      return lanes > 0 ? { lanes, messages: lanes, depth: 1 } : NOTHING
    }
    const lingerMs = this.#lingerUntil - performance.now()
    if (width > 1 && this.#running.size > 0 && lingerMs > 0) {
      this.#wakeIn(lingerMs)
      return NOTHING
    }
    if (freeSlots === 0 && !(this.#progressed && this.#isRunningLow())) return NOTHING
    const lacking = this.#pace.target(concurrency, width) - hand.size
    return this.#pace.sizeOf(Math.max(lacking, freeSlots), Math.max(freeSlots, width))
  }

  /** A lane that is handed back may have more to do. */
  get #mayFindWork(): boolean {
    return this.#moreDue || this.#hand.handedBack.length > 0
  }

  #isRunningLow(): boolean {
    const { concurrency, width } = this.subscription
    return 2 * this.#hand.size <= this.#pace.target(concurrency, width)
  }

  #handlerOf = ({ type }: Claimed) => this.subscription.handlers.get(type) as Handler<Tx>

  #companyOf = (first: Claimed, lane: Lane) =>
    companyOf(this.#executor, this.#handlerOf(first), first, lane, this.#hand.size)

  #fillSlots(): void {
    const { concurrency } = this.subscription
    while (this.#running.size < concurrency) {
      const group = this.#hand.take(this.#companyOf)
      if (!group) return
      const running = this.#cleanContext.runInAsyncScope(this.#run, this, group).then(() => {
        this.#running.delete(running)
        this.#progressed = true
        this.#fillSlots()
        const hasRoom = this.#running.size < concurrency || this.#isRunningLow()
        if (hasRoom && this.#mayFindWork) this.#turns.wake()
      })
      this.#running.add(running)
    }
  }

  /** Runs a group, records how it ended, and then gives its lanes back to the hand. Never rejects. */
  async #run(group: Group): Promise<void> {
    const hand = this.#hand
    const [{ message: first }] = group
    const handler = this.#handlerOf(first)
    let beganAt: number | undefined
    let travelling: NodeJS.Timeout | undefined
    const { ran, finished, failures, split } = await execute(this.#executor, group, handler, () => {
      beganAt ??= performance.now()
      travelling ??= this.#permits?.begin(first)
    })
    clearTimeout(travelling)
    if (beganAt !== undefined) this.#pace.ran(handler.handleBatch ? 1 : ran, performance.now() - beganAt)

    const closing = this.#recorder.finished(finished)
    if (closing) await closing
    if (failures.length > 0)
      await this.#recorder.failed(failures).catch((error) => this.#notRecorded(first, error))

    let next = 0
    for (const { lane, message } of group.slice(0, ran)) {
      if (message === finished[next]) {
        next++
        hand.advance(lane)
      } else {
        if (split) lane.splitThrough = message.position
        hand.handBack(lane)
      }
    }
    for (const [at, { lane }] of group.entries()) if (lane !== group[at - 1]?.lane) hand.putBack(lane)
    if (finished.length < ran) this.#turns.wake()
  }

  async #notRecorded({ message_id: messageId }: Claimed, error: unknown): Promise<void> {
    const fields = { subscription: this.subscription.name, messageId, ...describeError(error) }
    this.options.logger.warn(fields, 'failure not recorded, the message will run again')
    await pause(1000, this.#cancel.signal)
  }

  /** Looks after the messages that wait for a release: those at a fuse, and those that no process knows. */
  async #tend(unknownWaitMs: number): Promise<boolean> {
    const { name: subscription, known } = this.subscription
    const { lease, logger, observer } = this.options
    await lease.require()
    const forUnknown = this.#mayHaveUnknown
    this.#mayHaveUnknown = false
    const { due, unknown } = await tend(this.#executor.asker, {
      known,
      justStarted: this.#justStarted,
      unknownWaitMs: forUnknown ? unknownWaitMs : null,
    })
    this.#justStarted = false

    for (const error of new Set(unknown.flatMap((row) => (row.change === 'waits' ? row.error : []))))
      logger.warn({ subscription, error }, 'messages wait for a process that knows them')
    for (const { change, message_id: messageId, type, key, error, sent_at_ms } of unknown) {
      if (change !== 'parked') continue
      observer.settled?.({ subscription, type, outcome: 'parked', latencyMs: Date.now() - sent_at_ms })
      logger.error(
        { subscription, messageId, type, key, attempt: 0, reason: 'unknown_type', error },
        'message parked',
      )
    }
    if (due + unknown.length === 0) return false
    if (unknown.length > 0) this.lookAround()
    else this.wake()
    return true
  }

  /** Alarms that fall in the same 10 ms share a timer. */
  #wakeIn(delayMs: number): void {
    const at = Math.ceil((performance.now() + delayMs + 2) / 10) * 10
    if (delayMs > MAX_ALARM_MS || this.#alarms.has(at)) return
    this.#alarms.add(at)
    setTimeout(() => {
      this.#alarms.delete(at)
      this.wake()
    }, at - performance.now()).unref()
  }

  async #idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running)
  }
}
