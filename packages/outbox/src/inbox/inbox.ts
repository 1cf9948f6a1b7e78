// The inbox runs each received message once, and each key's messages in order. Its tables are in sql/schema.sql.
//
// A message is stored once and never moves. What became of it is its row in inbox_outcomes:
//
//   receive ─▶ pending ── the handler commits ──────────────────────────────────▶ done
//      │       (no row) ── a verdict, or an operator ─▶ compensating ── commits ─▶ compensated
//      │          │ no run may follow                        │ its compensation fails
//      │          ▼                                          │
//      └─────▶ parked ◀──────────────────────────────────────┘
//
// Done and compensated are final, except that a rebuild makes a read model's done messages pending (rebuild.ts).
// An operator may make any other state discarded, and may take a parked or discarded
// message back to pending or on to compensating. A new process does so for one that kept failing at a fuse. Any other
// failure leaves the message pending, with the time of its retry, or its wait at a fuse, in inbox_troubles.
//
// Expiry is a verdict too (expiry.ts). With no compensation, it discards the message for good, shown as expired.
//
// The order is in inbox_lanes. A lane is one key's unfinished messages, or one unordered message. Its state is that
// of its head, the first of them:
//
//   receive ─▶ due ── claim ─▶ claimed ── settle ─┬▶ due, if more is left
//               ▲                                 ├▶ delayed until a retry, which makes it due
//               └── settle, once an operator  ◀───┼▶ stopped: its head is parked, or waits at a fuse
//                   or a probe frees its head     └▶ deleted, if nothing is left. A replay opens it again
//
// A claimed lane may be claimed again once its worker's lease has lapsed. A due one is not claimed while its
// subscription is paused, and is delayed while no live process knows its head's type and version.
//
// Whatever changes a message (its run, its failure, a fuse or an operator) ends in a settle, and only that moves a
// lane on. Three rules keep a message from being lost or repeated, and locking.slow.test.ts shows that each is needed:
//
//   1. Intakes take turns, and lock the lanes that they add to.
//   2. A lane is deleted only under a lock that excludes an intake, and only if a later statement finds it empty.
//   3. A handler commits by inserting its outcome, and a compensation by changing it, so a second run cannot: the fence.
//
// So a claim only saves workers from doing the same work, and of two transactions the first to finish wins.
// A restore or a failover can take commits back, so the fence also refuses whatever was claimed before one. Only a call,
// which cannot be rolled back, still counts if its message is its lane's first.
//
// Read on in worker.ts (claims), execute.ts (runs), and policy.ts (what a failure means).

import { sqlState } from '../database/faults.ts'
import { pgSql } from '../database/sql.ts'
import { TandemError } from '../errors.ts'
import { Loop } from '../runtime/loop.ts'
import { Capacity } from './capacity.ts'
import { Lease } from './lease.ts'
import { Rebuilder } from './rebuild.ts'
import { SubscriptionDefinition, type SubscriptionOptions } from './subscription.ts'
import { Worker, type WorkerOptions } from './worker.ts'

const STATEMENT_TIMEOUT = '57014'
export const POLL_MS = 500
/**
 * A look reads each queue from its front. While a backup holds a snapshot, that grows dearer with every message. So
 * one that was slow twice in a row rests for this many times as long as it took, and workers claim on from where they are.
 */
const REST_AFTER_LOOK = 20
/** Only a look finds the lanes of a process that has died. */
const MAX_REST_MS = 30_000

interface InboxOptions<Tx> extends Omit<WorkerOptions<Tx>, 'capacity' | 'lease'> {
  leaseMs: number
}

/** The subscriptions of one process. They share a lease, a poll, and the process's connections and memory. */
export class Inbox<Tx> {
  readonly workers = new Map<string, Worker<Tx>>()
  /** One for each read model. */
  readonly rebuilders = new Map<string, Rebuilder<Tx>>()
  readonly #capacity: Capacity
  readonly #lease: Lease
  readonly #poll: Loop
  #lastLookMs = 0
  #restUntil = 0

  constructor(private readonly options: InboxOptions<Tx>) {
    const { sender, logger, leaseMs } = options
    this.#capacity = new Capacity(sender.db.pool.options.max)
    this.#lease = new Lease(pgSql(sender.own), leaseMs, () => this.known)
    const everyMs = Math.min(POLL_MS, leaseMs / 4)
    this.#poll = new Loop({ duty: 'poll the inbox', logger, everyMs, pass: () => this.#lookForWork() })
  }

  /** For each subscription, the newest version that this process handles of each type. */
  get known(): Record<string, Record<string, number>> {
    return Object.fromEntries([...this.workers].map(([name, { subscription }]) => [name, subscription.known]))
  }

  add(
    name: string,
    options: SubscriptionOptions<Tx>,
    requireNotStarted: () => void,
  ): SubscriptionDefinition<Tx> {
    if (this.workers.has(name))
      throw new TandemError('invalid_option', `Subscription ${name} is defined twice`)
    const capacity = this.#capacity
    const subscription = new SubscriptionDefinition<Tx>(
      name,
      options,
      capacity.perSubscription,
      requireNotStarted,
    )
    capacity.add(subscription)
    const worker = new Worker(subscription, { ...this.options, capacity, lease: this.#lease })
    this.workers.set(name, worker)
    if (subscription.reset) this.rebuilders.set(name, new Rebuilder(worker, this.options))
    return subscription
  }

  start(): void {
    if (this.workers.size === 0) return
    this.#poll.start()
    for (const worker of this.workers.values()) worker.start()
    for (const rebuilder of this.rebuilders.values()) rebuilder.start()
  }

  /** An operator has changed something, which may concern messages that are in hand. */
  recall = (): void => {
    for (const worker of this.workers.values()) worker.recall()
    for (const rebuilder of this.rebuilders.values()) rebuilder.wake()
  }

  async stop(): Promise<void> {
    await Promise.allSettled(
      [...this.workers.values(), ...this.rebuilders.values()].map((part) => part.stop()),
    )
    await this.#poll.stop()
    await this.#lease.end()
  }

  /** For the test kit: runs all that is due in a subscription that was never started. Says whether anything was. */
  async drain(worker: Worker<Tx>): Promise<boolean> {
    let ran = false
    try {
      while (await worker.runOnce()) ran = true
      return ran
    } finally {
      await this.#lease.end()
    }
  }

  /** One statement serves all subscriptions, so idle ones cost nothing each. */
  async #lookForWork(): Promise<void> {
    const beganAt = performance.now()
    if (beganAt < this.#restUntil) {
      await this.#lease.renewAndFindWork([])
      for (const worker of this.workers.values()) worker.glance()
      return
    }
    try {
      const busy = await this.#lease.renewAndFindWork([...this.workers.keys()])
      for (const name of busy) this.workers.get(name)?.lookAround()
      this.#rest(beganAt)
    } catch (error) {
      if (sqlState(error) === STATEMENT_TIMEOUT) this.#rest(beganAt)
      throw error
    }
  }

  #rest(beganAt: number): void {
    const tookMs = performance.now() - beganAt
    this.#restUntil = beganAt + Math.min(REST_AFTER_LOOK * Math.min(tookMs, this.#lastLookMs), MAX_REST_MS)
    this.#lastLookMs = tookMs
  }
}
