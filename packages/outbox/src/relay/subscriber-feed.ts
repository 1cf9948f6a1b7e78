import type pg from 'pg'
import type { Logger } from '../runtime/logger.ts'
import type { Observer } from '../runtime/observer.ts'
import { atMost, steadyNow } from '../runtime/time.ts'
import type { Cursor } from '../stream/cursor.ts'
import type { StreamPlace } from '../stream/link.ts'
import type { Heard } from '../stream/receipt.ts'
import { type Flight, nextWindow, planResend } from '../stream/resend.ts'
import type { Sequencer } from '../stream/sequencer.ts'
import type { Epoch } from './epoch.ts'
import { type Extent, readExtent, readLog, recordResend, surveyMissing } from './log-queries.ts'
import type { Sendable } from './outbox-queries.ts'
import type { Subscriber } from './subscribers.ts'

const MARKER_GAP_MS = 1000
const CONFIRM_WAIT_MS = 5000

export interface FeedOptions {
  pool: pg.Pool
  logger: Logger
  observer: Observer
}

/** What one epoch sends to one subscriber alone, in answer to its receipts: markers, and windows of a resend. */
export class SubscriberFeed {
  #flight: Flight | undefined
  /** The marker that followed the last window. */
  #closingAtMs = 0
  #markerAtMs = 0
  #stoppedAtMs = 0
  #incomplete = false

  constructor(
    private readonly options: FeedOptions,
    private readonly epoch: Epoch,
    private readonly name: string,
  ) {}

  async answer(subscriber: Subscriber, { cursor }: Heard, after: StreamPlace | undefined): Promise<void> {
    this.#incomplete = subscriber.incomplete.length > 0
    if (!cursor.gap) this.#flight = undefined
    if (this.#wantsWindow(cursor)) await this.#resend(subscriber, cursor, after)
    else if (steadyNow() - this.#markerAtMs >= MARKER_GAP_MS) this.showTail()
  }

  showTail(): void {
    void this.#sendMarker(this.epoch.sequencer.marker(this.name))
  }

  /** One window at a time. Once any later marker has come through the queue, the window has arrived or is lost. */
  #wantsWindow({ gap, marker }: Cursor): boolean {
    const { epoch } = this.epoch.sequencer
    if (gap?.epoch !== epoch || steadyNow() - this.#stoppedAtMs < MARKER_GAP_MS) return false
    return this.#closingAtMs === 0 || (marker?.epoch === epoch && marker.atMs >= this.#closingAtMs)
  }

  async #resend(known: Subscriber, cursor: Cursor, after: StreamPlace | undefined): Promise<void> {
    const { pool, logger, observer } = this.options
    const { epoch, name } = this
    const sent = await epoch.withLog(async () => {
      if (epoch.ended) return undefined
      const extent = await readExtent(pool)
      if (!epoch.sequencer.matchesLog(extent)) return epoch.end()
      return this.#sendWindow(known, cursor, after, extent)
    })
    if (!sent) return

    const { messages, stoppedAt, confirmed } = sent
    let missing: Subscriber['missing'] = null
    if (stoppedAt !== undefined) {
      this.#stoppedAtMs = steadyNow()
      const isKnown = known.missing && messages === 0 && stoppedAt < known.missing.from
      missing = isKnown
        ? known.missing
        : await surveyMissing(pool, known, Math.max(stoppedAt, known.skip_deleted_through))
    }
    await recordResend(pool, name, messages, missing)
    if (messages > 0) observer.resent?.({ subscription: name, messages })
    if (missing && !known.missing) {
      logger.error({ subscription: name, ...missing }, 'gap cannot be filled')
      observer.gap?.({ subscription: name, state: 'unfillable' })
    }
    // So that only one window is ever in memory, however many subscribers are behind.
    await atMost(CONFIRM_WAIT_MS, confirmed)
  }

  async #sendWindow(
    subscriber: Subscriber,
    { strays }: Cursor,
    after: StreamPlace | undefined,
    extent: Extent,
  ) {
    const { publisher } = this.epoch
    const sequencer: Sequencer<Sendable> = this.epoch.sequencer
    const from = firstWorthReading(subscriber, subscriber.acknowledged ?? 0, extent)
    const window = nextWindow(this.#flight, from)
    const through = Math.min(from + window, extent.head)
    const logged = await readLog(this.options.pool, subscriber, from, through)

    // Nothing is awaited from here on, so no live message comes between the plan and its last delivery.
    const plan = planResend(sequencer, subscriber, { after, from, window, stray: strays?.last }, logged)
    let messages = 0
    for (const { row, links } of plan.deliveries) {
      if (row && publisher.isTooLarge(row)) {
        this.#stoppedAtMs = steadyNow()
        break
      }
      if (row) messages++
      void (row ? publisher.sendTo(this.name, links, row) : this.#sendMarker(links))
    }
    const confirmed = this.#sendMarker(sequencer.marker(this.name))
    this.#closingAtMs = this.#markerAtMs
    this.#flight = { from, through: plan.through, window }
    return { messages, stoppedAt: plan.stopped ? plan.through : undefined, confirmed }
  }

  #sendMarker(links: string): Promise<unknown> {
    this.#markerAtMs = Math.max(steadyNow(), this.#markerAtMs + 1)
    return this.epoch.publisher.sendTo(this.name, links, {
      markerAtMs: this.#markerAtMs,
      incomplete: this.#incomplete,
    })
  }
}

/** Leaps over what was never meant for the subscriber, and over what has been removed and is not owed to it. */
function firstWorthReading(
  { routes, skip_deleted_through }: Subscriber,
  reached: number,
  extent: Extent,
): number {
  const earliest = Math.min(extent.head, ...routes.map(({ since }) => since))
  return Math.max(reached, earliest, Math.min(skip_deleted_through, extent.floor))
}
