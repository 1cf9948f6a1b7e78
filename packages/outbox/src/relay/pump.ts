import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import type { Observer } from '../runtime/observer.ts'
import { atMost, backoffMs } from '../runtime/time.ts'
import { BATCH_BYTES, BATCH_ROWS, Lanes } from './lanes.ts'
import { markPublished, type OutboxRow, type Refusal, readOutbox, recordRefusals } from './outbox-queries.ts'
import type { Publisher } from './publisher.ts'

const POLL_MS = 500
/** Nothing waits for a mark, so confirms are gathered for this long into one statement. */
const MARK_GAP_MS = 25
const MAX_UNMARKED = 5000

/** Moves rows from the outbox to the broker. Reading, publishing and marking overlap. */
export class Pump {
  readonly #reader: Loop
  readonly #marker: Loop
  /** Confirmed, but still pending in the database. */
  readonly #unmarked = new Set<string>()
  readonly #refusals: (Refusal & { key: string | null })[] = []
  #lanes: Lanes | undefined
  #active = false
  lastPassAt: Date | null = null

  constructor(
    private readonly pool: pg.Pool,
    private readonly logger: Logger,
    private readonly observer: Observer,
    private readonly onRefusal: () => void,
  ) {
    this.#reader = new Loop({ duty: 'read outbox', logger, everyMs: POLL_MS, pass: () => this.#read() })
    this.#marker = new Loop({ duty: 'mark published', logger, everyMs: 60_000, pass: () => this.#mark() })
  }

  get active(): boolean {
    return this.#active
  }

  set active(active: boolean) {
    if (active && !this.#active) this.wake()
    this.#active = active
  }

  wake = (): void => this.#reader.wake()

  start(): void {
    this.#reader.start()
    this.#marker.start()
  }

  /** Each connection starts with empty lanes. What the last one left unconfirmed is simply read again. */
  use(publisher: Publisher | undefined): void {
    this.#lanes =
      publisher &&
      new Lanes({
        publish: (row, answered) => publisher.publish(row, answered),
        confirmed: (row) => this.#confirmed(row),
        refused: (row, error) => this.#refused(row, error),
        hungry: this.wake,
      })
    this.wake()
  }

  /** Gives what is on the wire a moment to be confirmed and marked, which saves the next relay repeating it. */
  async stop(drainMs: number): Promise<void> {
    const deadline = Date.now() + drainMs
    await atMost(drainMs, this.#reader.stop())
    while (this.#lanes?.positions.size && Date.now() < deadline) await sleep(10)
    await this.#marker.stop()
    await this.#mark()
  }

  async #read(): Promise<boolean> {
    const lanes = this.#lanes
    // Before the read, so that it sees every refusal whose lane has been dropped, or finds the key closed.
    while (this.#refusals.length > 0) {
      const refusals = [...this.#refusals]
      await recordRefusals(this.pool, refusals)
      this.#refusals.splice(0, refusals.length)
      for (const { key } of refusals) lanes?.reopen(key)
    }
    if (!this.#active || !lanes?.hasRoom || this.#unmarked.size > MAX_UNMARKED) return false

    const rows = await readOutbox(this.pool, {
      maxRows: BATCH_ROWS,
      maxBytes: BATCH_BYTES,
      inMemory: [...lanes.positions, ...this.#unmarked],
      busyKeys: lanes.busyKeys,
    })
    this.lastPassAt = new Date()
    // The read left out what these lanes held. To any other lanes, it has gaps.
    if (lanes !== this.#lanes) return true
    let bytes = 0
    for (const row of rows) {
      if (row.blocked) continue
      bytes += row.data.length
      lanes.add(row)
    }
    const cutShort = rows.length >= BATCH_ROWS || bytes >= BATCH_BYTES / 4
    return cutShort || rows.some((row) => row.blocked || row.attempts > 0)
  }

  async #mark(): Promise<void> {
    if (this.#unmarked.size === 0) return
    if (this.#unmarked.size < BATCH_ROWS) await sleep(MARK_GAP_MS)
    const positions = [...this.#unmarked]
    await markPublished(this.pool, positions)
    if (this.#unmarked.size > MAX_UNMARKED) this.wake()
    for (const position of positions) this.#unmarked.delete(position)
  }

  #confirmed(row: OutboxRow): void {
    this.#unmarked.add(row.position)
    this.#marker.wake()
    this.observer.published?.({
      type: row.type,
      outcome: 'confirmed',
      latencyMs: Date.now() - row.created_at_ms,
    })
  }

  #refused(row: OutboxRow, error: string): void {
    const { position, key, type } = row
    const attempt = row.attempts + 1
    this.#refusals.push({ position, key, error, delay_ms: backoffMs(attempt, 500, 15_000) })
    this.logger.warn({ messageId: row.message_id, type, key, attempt, error }, 'message not published')
    this.observer.published?.({ type, outcome: 'refused', latencyMs: Date.now() - row.created_at_ms })
    this.onRefusal()
    this.wake()
  }
}
