import type pg from 'pg'
import { steadyNow } from '../runtime/time.ts'
import type { Heard } from '../stream/receipt.ts'
import { type Numbered, Sequencer } from '../stream/sequencer.ts'
import { type LaneEvents, Lanes } from './lanes.ts'
import { markPublished, type UnpublishedRow } from './outbox-queries.ts'
import type { Pipelining } from './pipelining.ts'
import type { Publisher } from './publisher.ts'
import type { Begun, Subscriber } from './subscribers.ts'

// A row stays in memory until it is marked, because a resend cannot find it in the log before that.
const MAX_UNMARKED = 8000
const MAX_UNMARKED_BYTES = 24 * 2 ** 20
/** A subscriber that has read a marker this recent is running, keeps a cursor, and is not far behind. */
const VOUCHED_MS = 10_000

interface EpochOptions {
  pool: pg.Pool
  begun: Begun
  publisher: Publisher
  events: LaneEvents
  /** Whether receipts can be heard. If not, messages carry no links, so that no subscriber waits for a resend. */
  linked(): boolean
  /** The types that need no subscriber. */
  unsubscribed: readonly string[]
  pipelining: Pipelining
}

/** One relay's publishes on one connection, to one set of subscribers. */
export class Epoch {
  readonly sequencer: Sequencer<UnpublishedRow>
  readonly lanes: Lanes
  readonly publisher: Publisher
  readonly subscribers: ReadonlyMap<string, Subscriber>
  /** The ids that the stream had before `renew-id`. */
  readonly formerIds: string[]
  readonly #onWire = new Map<UnpublishedRow, Numbered<UnpublishedRow>>()
  readonly #markerReadMs = new Map<string, number>()
  #ended = false
  #unanswered = 0
  #unmarkedBytes = 0
  #log: Promise<unknown> = Promise.resolve()

  constructor(private readonly options: EpochOptions) {
    const { begun, events } = options
    this.publisher = options.publisher
    this.subscribers = new Map(begun.subscribers.map((one) => [one.name, one]))
    this.formerIds = begun.former_ids
    this.sequencer = new Sequencer(begun.id, begun, begun.subscribers)
    this.lanes = new Lanes(
      {
        wantsRows: events.wantsRows,
        confirmed: (row) => {
          this.#record(row, 'confirmed')
          events.confirmed(row)
        },
        refused: (row, error) => {
          this.#record(row, 'refused')
          events.refused(row, error)
        },
      },
      {
        publish: (row, answered) => this.#publish(row, answered),
        isWatched: (row) => this.#isWatched(row),
        pipelineRefused: (error) => {
          options.pipelining.suspend(error)
          this.end()
        },
      },
    )
  }

  get ended(): boolean {
    return this.#ended || this.publisher.session.ended.aborted
  }

  /** An answer from the broker is still to come. */
  get isSending(): boolean {
    return this.#unanswered > 0 && !this.publisher.session.ended.aborted
  }

  get hasRoom(): boolean {
    return this.lanes.hasRoom && !this.#isFull
  }

  get hasRoomToSweep(): boolean {
    return this.lanes.hasRoomToSweep && !this.#isFull
  }

  /** The rows that a read must leave out, although the database shows them as pending. */
  get positions(): string[] {
    const positions = [...this.lanes.positions]
    for (const { row, answer } of this.sequencer.unmarked)
      if (answer === 'confirmed') positions.push(row.position)
    return positions
  }

  /** Nothing more is published. The publish loop begins the next epoch once the answers are in. */
  end(): void {
    if (this.#ended) return
    this.#ended = true
    this.options.events.wantsRows()
  }

  /**
   * A publish that was never answered stays pending, like a refused one, so those after it can be marked. No resend
   * may see that: it would take a cursor past a message whose successor can still turn up in the queue.
   */
  async close(): Promise<void> {
    this.#ended = true
    await this.withLog(async () => {
      for (const sent of this.sequencer.unmarked) sent.answer ??= 'refused'
    })
    await this.mark()
  }

  hear({ subscription, cursor: { marker, gap } }: Heard): void {
    if (marker?.epoch === this.sequencer.epoch && !gap) this.#markerReadMs.set(subscription, marker.atMs)
    else this.#markerReadMs.delete(subscription)
  }

  mark(): Promise<void> {
    return this.withLog(async () => {
      const mark = this.sequencer.nextMark()
      if (mark.run.length === 0) return
      if (!(await markPublished(this.options.pool, this.sequencer, mark, this.#isUntaken))) return this.end()
      if (this.#isFull) this.options.events.wantsRows()
      this.sequencer.recorded(mark)
      for (const { row } of mark.run) this.#unmarkedBytes -= row.data.length
    })
  }

  /** Marks and resends take turns, so that a resend finds each number either in the log or in the sequencer. */
  withLog<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#log.then(work)
    this.#log = result.catch(() => {})
    return result
  }

  get #isFull(): boolean {
    return this.sequencer.unmarked.length > MAX_UNMARKED || this.#unmarkedBytes > MAX_UNMARKED_BYTES
  }

  #isUntaken = (type: string): boolean => {
    const { linked, unsubscribed } = this.options
    return linked() && this.sequencer.takersOf(type).length === 0 && !unsubscribed.includes(type)
  }

  /** Without receipts, only the broker can say whether anybody takes a type. */
  #expectsQueue(type: string): boolean {
    const { linked, unsubscribed } = this.options
    return !unsubscribed.includes(type) && (!linked() || this.sequencer.takersOf(type).length > 0)
  }

  /** A message that reached no queue counts as published if all who want it can ask for it. */
  #canBeResent(type: string): boolean {
    return (
      this.options.linked() &&
      this.sequencer.takersOf(type).every((name) => this.subscribers.get(name)?.heard_at)
    )
  }

  #isWatched({ type, attempts }: UnpublishedRow): boolean {
    const { linked, pipelining } = this.options
    if (!pipelining.on || attempts > 0 || !linked()) return false
    const takers = this.sequencer.takersOf(type)
    const now = steadyNow()
    return takers.length > 0 && takers.every((name) => now - (this.#markerReadMs.get(name) ?? 0) < VOUCHED_MS)
  }

  #record(row: UnpublishedRow, answer: 'confirmed' | 'refused'): void {
    const sent = this.#onWire.get(row)
    this.#onWire.delete(row)
    if (sent) sent.answer ??= answer
  }

  #publish(row: UnpublishedRow, answered: (refusal?: string) => void): void {
    if (this.#ended) return
    const number = () => {
      const numbered = this.sequencer.number(row)
      this.#onWire.set(row, numbered.sent)
      this.#unmarkedBytes += row.data.length
      return this.options.linked() ? numbered.links : undefined
    }
    this.#unanswered++
    this.publisher.publish(row, this.#expectsQueue(row.type), number, (refusal, unrouted) => {
      this.#unanswered--
      answered(unrouted && this.#canBeResent(row.type) ? undefined : refusal)
    })
  }
}
