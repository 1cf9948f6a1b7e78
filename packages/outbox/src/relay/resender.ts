import { Loop } from '../runtime/loop.ts'
import { steadyNow } from '../runtime/time.ts'
import { CloneWatch } from '../stream/clone-watch.ts'
import { START, type StreamPlace } from '../stream/link.ts'
import { type Heard, MAX_TYPES, type Request, readReceipt, requestsIn } from '../stream/receipt.ts'
import { placeBeforeRestore, placeInLog } from '../stream/resend.ts'
import { isFilling, rewound, stillLacking } from '../stream/routes.ts'
import type { Sequencer } from '../stream/sequencer.ts'
import type { Epoch } from './epoch.ts'
import type { UnpublishedRow } from './outbox-queries.ts'
import { countBadReceipts, recallEpochs, recordFinding, recordReceipt } from './receipt-queries.ts'
import { type FeedOptions, SubscriberFeed } from './subscriber-feed.ts'
import type { Requests } from './subscribers.ts'

/** Each subscriber of a type adds to the header of its messages, and a header must fit in one AMQP frame. */
const MAX_TAKERS = 200
/** A relay hears every subscription on its exchange, and keeps a row for each. */
const MAX_SUBSCRIBERS = 2000
/** An epoch is the time at which it began, in microseconds. */
const MAX_CLOCK_SKEW = 86_400_000_000

/** A subscriber, for one epoch. */
interface Peer {
  epoch: Epoch
  feed: SubscriberFeed
  watch: CloneWatch
  /** Its receipts have nothing new to say until it is first sent a message. */
  idle: boolean
}

/** Hears receipts, records them, and has each answered. Of one subscriber's, only the latest waits its turn. */
export class Resender {
  readonly #loop: Loop
  readonly #waiting = new Map<string, { epoch: Epoch; heard: Heard; atMs: number }>()
  readonly #peers = new Map<string, Peer>()
  /** What subscriptions have asked for. Routes stay as they are for an epoch, so it has to wait for the next. */
  #requests: Requests = new Map()
  /** The subscribers whose open gap has been logged. */
  readonly #losses = new Set<string>()
  #uncounted = 0
  #warnedAt = 0

  constructor(private readonly options: FeedOptions & { epoch(): Epoch | undefined }) {
    this.#loop = new Loop({ duty: 'resend', logger: options.logger, everyMs: 1000, pass: () => this.#pass() })
  }

  start = (): void => this.#loop.start()
  stop = (): Promise<void> => this.#loop.stop()

  hear = (bytes: Buffer): void => {
    const epoch = this.options.epoch()
    if (!epoch || epoch.ended) return
    const heard = readReceipt(bytes, epoch.sequencer.stream, epoch.formerIds)
    const problem = typeof heard === 'string' ? heard : absurdity(heard, epoch.sequencer)
    if (problem) this.#ignore(problem)
    else if (this.#waiting.size >= MAX_SUBSCRIBERS) this.#ignore('Too many receipts wait for an answer')
    else if (typeof heard !== 'string' && !this.#isIdle(epoch, heard)) {
      this.#waiting.set(heard.subscription, { epoch, heard, atMs: steadyNow() })
      this.#loop.wake()
    }
  }

  /** For the epoch that is to begin. If it does not, the next receipts ask again. */
  takeRequests(): Requests {
    const requests = this.#requests
    this.#requests = new Map()
    return requests
  }

  /** Tells those who asked that their routes are there, which saves them waiting for their next receipt. */
  greet(epoch: Epoch, requests: Requests): void {
    for (const name of requests.keys()) this.#peer(epoch, name).feed.showTail()
  }

  #isIdle(epoch: Epoch, heard: Heard): boolean {
    const { subscription, cursor } = heard
    const peer = this.#peers.get(subscription)
    if (
      peer?.epoch !== epoch ||
      !peer.idle ||
      cursor.gap ||
      epoch.sequencer.lastFor(subscription).epoch !== START
    )
      return false
    return requestsIn(heard, epoch.subscribers.get(subscription)?.routes ?? []).length === 0
  }

  /** Those who have only just asked count too. */
  #excess({ subscribers, sequencer }: Epoch, name: string, requests: Request[]): string | undefined {
    const known = subscribers.get(name)
    if (!known && subscribers.size + this.#requests.size >= MAX_SUBSCRIBERS)
      return `The stream knows ${MAX_SUBSCRIBERS} subscriptions already`
    if (requests.length + (known?.routes.length ?? 0) > 2 * MAX_TYPES)
      return `The subscriber has named over ${2 * MAX_TYPES} types`
    const asking = [...this.#requests].map(([other, { types }]) => ({
      other,
      types: new Set(types.map(({ type }) => type)),
    }))
    const full = requests.find(({ type }) => {
      const takers = new Set([
        name,
        ...sequencer.takersOf(type),
        ...asking.flatMap(({ other, types }) => (types.has(type) ? other : [])),
      ])
      return takers.size > MAX_TAKERS
    })
    return full && `The type ${full.type} has ${MAX_TAKERS} subscribers already`
  }

  #ignore(reason: string): void {
    this.#uncounted++
    this.options.observer.badReceipt?.({ reason })
    if (steadyNow() - this.#warnedAt < 60_000) return
    this.#warnedAt = steadyNow()
    this.options.logger.warn({ reason }, 'receipt ignored')
  }

  async #pass(): Promise<boolean> {
    const count = this.#uncounted
    if (count > 0) await countBadReceipts(this.options.pool, count)
    this.#uncounted -= count
    // A process sends all its receipts at once. One new epoch serves every new subscriber among them.
    let left = MAX_TAKERS
    try {
      for (const [name, { epoch, heard, atMs }] of this.#waiting) {
        this.#waiting.delete(name)
        if (!epoch.ended) await this.#answer(epoch, heard, atMs)
        if (--left === 0) break
      }
    } finally {
      if (this.#requests.size > 0) this.options.epoch()?.end()
    }
    return this.#waiting.size > 0
  }

  async #answer(epoch: Epoch, heard: Heard, atMs: number): Promise<void> {
    const { pool, logger, observer } = this.options
    const { subscription, cursor, formerly } = heard
    const served = epoch.subscribers.get(subscription)
    const { routes = [], rewinds = [], acknowledged = null } = served ?? {}
    const requests = requestsIn(heard, routes)
    const isNew = !served || served.retired_at !== null || requests.length > 0
    const excess = isNew && this.#excess(epoch, subscription, requests)
    if (excess) return this.#ignore(excess)

    const current = epoch.sequencer.epoch
    const vouched = [...cursor.reached, ...formerly]
    const others = vouched.filter((reach) => reach.epoch !== current)
    const recalled = others.length > 0 ? await recallEpochs(pool, others) : []
    const ends = new Map(recalled.map((one) => [one.epoch, one.end ?? undefined]))
    const reached = rewound(vouched, rewinds)
    const place = placeInLog(reached, current, ends) ?? placeBeforeRestore(reached, acknowledged)
    // A link may name an epoch from which the cursor has nothing, although a resend has taken it past that number.
    const isBehind = (place?.n ?? 0) < (cursor.gap?.n ?? 0)
    const isLoss = isBehind && !isNew && !cursor.strays && !isFilling(vouched, rewinds)
    const recorded = await recordReceipt(pool, current, heard, place?.n, isLoss)
    if (!recorded) return epoch.end()
    if (isNew) return void this.#requests.set(subscription, { types: requests, atMs })

    // A link can only name what the cursor has under the present id.
    const after = formerly.length > 0 ? undefined : place
    const { subscriber, had_gap: hadGap } = recorded
    const peer = this.#peer(epoch, subscription)
    const { feed, watch } = peer
    if (cursor.gap ? !hadGap && isLoss : hadGap && this.#losses.delete(subscription)) {
      if (cursor.gap) this.#losses.add(subscription)
      const state = cursor.gap ? 'opened' : 'closed'
      logger[cursor.gap ? 'warn' : 'info']({ subscription, reached: place?.n }, `gap ${state}`)
      observer.gap?.({ subscription, state })
    }
    const hasNews = cursor.gap !== null || cursor.incomplete === true || subscriber.incomplete.length > 0
    peer.idle = !hasNews && after !== undefined && !subscriber.in_topology

    epoch.hear(heard)
    // Under a former id, it may well have heard the database of which this is a copy.
    for (const { epoch: other, forgotten } of formerly.length > 0 ? [] : recalled) {
      if (forgotten && (await recordFinding(pool, 'restored', other, subscription)))
        logger.error(
          { subscription, epoch: other },
          'a subscriber has messages that this outbox has forgotten',
        )
    }
    for (const other of watch.rivals(cursor, current)) {
      if (await recordFinding(pool, 'cloned', other, subscription))
        logger.error({ subscription, epoch: other }, 'another database publishes with this stream id')
    }
    // A window takes long, and the newcomers wait for the end of this pass.
    if (epoch.ended || this.#requests.size > 0 || epoch.publisher.session.blocked) return
    const reachOf = (places: StreamPlace[]) => placeInLog(places, current, ends)?.n ?? 0
    const lacking = stillLacking(subscriber.routes, vouched, rewinds, reachOf)
    await feed.answer({ ...subscriber, routes: lacking }, heard, after)
  }

  #peer(epoch: Epoch, name: string) {
    const known = this.#peers.get(name)
    if (known?.epoch === epoch) return known
    for (const [other, peer] of this.#peers) if (peer.epoch !== epoch) this.#peers.delete(other)
    const peer = {
      epoch,
      feed: new SubscriberFeed(this.options, epoch, name),
      watch: new CloneWatch(),
      idle: false,
    }
    this.#peers.set(name, peer)
    return peer
  }
}

function absurdity(
  { cursor: { reached, gap } }: Heard,
  sequencer: Sequencer<UnpublishedRow>,
): string | undefined {
  const latest = Math.max(sequencer.epoch, Date.now() * 1000) + MAX_CLOCK_SKEW
  for (const { epoch, n } of gap ? [...reached, gap] : reached) {
    if (epoch > latest) return 'The receipt names an epoch from the future'
    if (epoch === sequencer.epoch && n > sequencer.n)
      return 'The receipt names a number that has not been given'
  }
  return undefined
}
