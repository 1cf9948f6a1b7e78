import { Loop } from '../runtime/loop.ts'
import type { Chain } from '../stream/chain.ts'
import { CloneWatch } from '../stream/clone-watch.ts'
import { type Heard, MAX_TYPES, readReceipt } from '../stream/receipt.ts'
import { placeBeforeRestore, placeOf } from '../stream/resend.ts'
import { openTypes } from '../stream/routes.ts'
import type { Epoch } from './epoch.ts'
import { Feed, type FeedOptions } from './feed.ts'
import type { OutboxRow } from './outbox-queries.ts'
import { countBadReceipts, recallEpochs, recordFinding, recordReceipt } from './receipt-queries.ts'

/** Each subscriber of a type adds to the header of its messages, and a header must fit in one AMQP frame. */
const MAX_SUBSCRIBERS = 200
/** An epoch is the time at which it began, in microseconds. */
const MAX_CLOCK_SKEW = 86_400_000_000

/** Hears receipts, records them, and has each answered. Of one subscriber's, only the latest waits its turn. */
export class Resender {
  readonly #loop: Loop
  readonly #waiting = new Map<string, { epoch: Epoch; heard: Heard }>()
  readonly #peers = new Map<string, { epoch: Epoch; feed: Feed; watch: CloneWatch }>()
  /** The subscribers that this pass has found the epoch not to serve. */
  readonly #newcomers = new Map<string, Epoch>()
  #answering: string | undefined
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
    const heard = readReceipt(bytes, epoch.chain.stream)
    const problem =
      typeof heard === 'string' ? heard : (absurdity(heard, epoch.chain) ?? this.#excess(heard, epoch))
    if (problem) this.#ignore(problem)
    else if (typeof heard !== 'string') {
      this.#waiting.set(heard.subscription, { epoch, heard })
      this.#loop.wake()
    }
  }

  #excess({ subscription, types }: Heard, { subscribers }: Epoch): string | undefined {
    const known = subscribers.find(({ name }) => name === subscription)
    const joins = !known || known.retired_at !== null
    if (joins && this.#countOthers(subscription, subscribers) >= MAX_SUBSCRIBERS)
      return `The stream has ${MAX_SUBSCRIBERS} subscribers already`
    const all = new Set([...types, ...(known?.routes ?? []).map(({ type }) => type)])
    return all.size > 2 * MAX_TYPES ? `The subscriber has named over ${2 * MAX_TYPES} types` : undefined
  }

  /** Those who have only just been heard count too. */
  #countOthers(subscription: string, subscribers: Epoch['subscribers']): number {
    const names = new Set([
      ...subscribers.flatMap(({ name, retired_at: retired }) => (retired ? [] : [name])),
      ...this.#waiting.keys(),
      ...this.#newcomers.keys(),
      ...(this.#answering ? [this.#answering] : []),
    ])
    names.delete(subscription)
    return names.size
  }

  #ignore(reason: string): void {
    this.#uncounted++
    this.options.observer.badReceipt?.({ reason })
    if (Date.now() - this.#warnedAt < 60_000) return
    this.#warnedAt = Date.now()
    this.options.logger.warn({ reason }, 'receipt ignored')
  }

  async #pass(): Promise<void> {
    const count = this.#uncounted
    if (count > 0) await countBadReceipts(this.options.pool, count)
    this.#uncounted -= count
    // A process sends all its receipts at once. One new epoch serves every new subscriber among them.
    let left = MAX_SUBSCRIBERS
    try {
      for (const [name, { epoch, heard }] of this.#waiting) {
        this.#waiting.delete(name)
        this.#answering = name
        if (!epoch.ended) await this.#answer(epoch, heard)
        if (--left === 0) break
      }
    } finally {
      for (const epoch of this.#newcomers.values()) epoch.end()
      this.#newcomers.clear()
      this.#answering = undefined
    }
  }

  async #answer(epoch: Epoch, heard: Heard): Promise<void> {
    const { pool, logger, observer } = this.options
    const { subscription, cursor } = heard
    const current = epoch.chain.epoch
    const others = cursor.reached.filter((reach) => reach.epoch !== current)
    const recalled = others.length > 0 ? await recallEpochs(pool, others) : []
    const ends = new Map(recalled.map((one) => [one.epoch, one.end ?? undefined]))
    const served = epoch.subscribers.find(({ name }) => name === subscription)
    const after =
      placeOf(cursor.reached, current, ends) ??
      placeBeforeRestore(cursor.reached, served?.acknowledged ?? null)
    const recorded = await recordReceipt(pool, current, heard, after?.n)
    if (!recorded) return epoch.end()
    const { subscriber, had_gap: hadGap } = recorded
    if (hadGap !== (subscriber.gap_since !== null)) {
      logger[hadGap ? 'info' : 'warn'](
        { subscription, reached: after?.n },
        hadGap ? 'gap closed' : 'gap opened',
      )
      observer.gap?.({ subscription, state: hadGap ? 'closed' : 'opened' })
    }

    // Routes stay as they are for an epoch, so a new subscriber or type needs the next.
    const open = openTypes(served?.routes ?? [])
    const same = served?.handled.length === subscriber.handled.length
    if (!same || !subscriber.handled.every((type) => open.includes(type)))
      return void this.#newcomers.set(subscription, epoch)

    epoch.hear(heard)
    const { feed, watch } = this.#peer(epoch, subscription)
    for (const { epoch: other, forgotten } of recalled) {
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
    const ending = epoch.ended || this.#newcomers.size > 0
    if (!ending && !epoch.publisher.session.blocked) await feed.answer(subscriber, heard, after)
  }

  #peer(epoch: Epoch, name: string) {
    const known = this.#peers.get(name)
    if (known?.epoch === epoch) return known
    for (const [other, peer] of this.#peers) if (peer.epoch !== epoch) this.#peers.delete(other)
    const peer = { epoch, feed: new Feed(this.options, epoch, name), watch: new CloneWatch() }
    this.#peers.set(name, peer)
    return peer
  }
}

function absurdity({ cursor: { reached, gap } }: Heard, chain: Chain<OutboxRow>): string | undefined {
  const latest = Math.max(chain.epoch, Date.now() * 1000) + MAX_CLOCK_SKEW
  for (const { epoch, n } of gap ? [...reached, gap] : reached) {
    if (epoch > latest) return 'The receipt names an epoch from the future'
    if (epoch === chain.epoch && n > chain.n) return 'The receipt names a number that has not been given'
  }
  return undefined
}
