import type { UnpublishedRow } from './outbox-queries.ts'

export const BATCH_ROWS = 1000
export const BATCH_BYTES = 4 * 2 ** 20
/** The oldest rows are read while no more than this is in hand. A sweep for other keys may go two batches further. */
const ROOM_ROWS = 2000
const ROOM_BYTES = 12 * 2 ** 20
/** With fewer lanes, the wire waits for confirms, and other keys would cost the busy ones nothing. */
const FEW_LANES = 250

/** A key that may have several rows on the wire gets its part of this many, since a fresh key's row waits behind them all. */
const ALL_IN_FLIGHT = 1000
const MIN_IN_FLIGHT_PER_KEY = 4

export interface LaneEvents {
  confirmed(row: UnpublishedRow): void
  refused(row: UnpublishedRow, error: string): void
  /** A read that was held back is worth making now. */
  wantsRows(): void
}

export interface Outlet {
  publish(row: UnpublishedRow, answered: (refusal?: string) => void): void
  /** Whether everybody who takes this row would notice a loss before it, and wait. */
  isWatched(row: UnpublishedRow): boolean
  /** One of several on the wire was refused. None of them will be reported, and nothing more may be published. */
  pipelineRefused(error: string): void
}

interface Lane {
  rows: UnpublishedRow[]
  /** For each of the first rows, which have been published: whether the broker has confirmed it. */
  sent: { confirmed: boolean }[]
}

/**
 * The rows that a relay has read and the broker has not confirmed, in one lane per key. Only a lane's first row is
 * on the wire, so the first copies of a key's messages reach a queue in order, whatever is repeated later and however
 * many relays overlap. Watched rows need not wait for that: their subscribers' cursors keep the order.
 */
export class Lanes {
  readonly #lanes = new Map<string, Lane>()
  readonly #positions = new Set<string>()
  /** Keys with a refusal that the database does not show yet. A read may still bring their later rows. */
  readonly #closed = new Set<string>()
  #bytes = 0

  constructor(
    private readonly events: LaneEvents,
    private readonly wire: Outlet,
  ) {}

  get positions(): ReadonlySet<string> {
    return this.#positions
  }

  get hasRoom(): boolean {
    return this.#positions.size <= ROOM_ROWS && this.#bytes <= ROOM_BYTES
  }

  get hasRoomToSweep(): boolean {
    return this.#positions.size <= ROOM_ROWS + 2 * BATCH_ROWS && this.#bytes <= ROOM_BYTES + 2 * BATCH_BYTES
  }

  /** A few busy keys have taken up the room. */
  get crowded(): boolean {
    return !this.hasRoom && this.#lanes.size < FEW_LANES
  }

  get keys(): string[] {
    return [...this.#lanes.keys()]
  }

  add(row: UnpublishedRow): void {
    if (row.key !== null && this.#closed.has(row.key)) return
    this.#positions.add(row.position)
    this.#bytes += row.data.length
    const lane = (row.key !== null && this.#lanes.get(row.key)) || { rows: [], sent: [] }
    if (lane.rows.push(row) === 1 && row.key !== null) this.#lanes.set(row.key, lane)
    this.#send(lane)
  }

  /** Call when the key's refusal is recorded and no read is under way. */
  reopen(key: string | null): void {
    if (key !== null) this.#closed.delete(key)
  }

  #send(lane: Lane): void {
    const { rows, sent } = lane
    const { isWatched } = this.wire
    const inFlightPerKey = Math.max(MIN_IN_FLIGHT_PER_KEY, ALL_IN_FLIGHT / this.#lanes.size)
    while (sent.length < inFlightPerKey) {
      const row = rows[sent.length]
      const before = rows[sent.length - 1]
      if (!row || (before && !(isWatched(row) && isWatched(before)))) return
      const flight = { confirmed: false }
      sent.push(flight)
      this.wire.publish(row, (refusal) => {
        if (refusal !== undefined && sent.length > 1) return this.wire.pipelineRefused(refusal)
        flight.confirmed = refusal === undefined
        this.#answer(lane, row, refusal)
      })
    }
  }

  /** Confirms are reported in the lane's order, so no row is marked ahead of one that may yet be refused. */
  #answer(lane: Lane, answered: UnpublishedRow, refusal: string | undefined): void {
    const { rows, sent } = lane
    const { key } = answered
    const hadRoom = this.hasRoom
    while (sent[0]?.confirmed) {
      sent.shift()
      this.events.confirmed(this.#forget(rows.shift() as UnpublishedRow))
    }
    if (refusal !== undefined) {
      for (const row of rows.splice(0)) this.#forget(row)
      if (key !== null) this.#closed.add(key)
      this.events.refused(answered, refusal)
    }
    if (!hadRoom && (this.hasRoom || (rows.length === 0 && this.crowded))) this.events.wantsRows()
    if (rows.length > 0) this.#send(lane)
    else if (key !== null) this.#lanes.delete(key)
  }

  #forget(row: UnpublishedRow): UnpublishedRow {
    this.#positions.delete(row.position)
    this.#bytes -= row.data.length
    return row
  }
}
