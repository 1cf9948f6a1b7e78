import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import type { Observer } from '../runtime/observer.ts'
import { atMost, backoffMs } from '../runtime/time.ts'
import type { Epoch } from './epoch.ts'
import { BATCH_BYTES, BATCH_ROWS, type LaneEvents } from './lanes.ts'
import { type OutboxRow, type Refusal, readOutbox, recordRefusals, sweepOutbox } from './outbox-queries.ts'

const POLL_MS = 500
const SWEEP_GAP_MS = 400
const FEW_ROWS = { maxRows: 20, maxBytes: BATCH_BYTES / 16 }
/** Nothing waits for a mark, so confirms are gathered for this long into one statement. */
const MARK_GAP_MS = 25

interface PumpOptions {
  pool: pg.Pool
  logger: Logger
  observer: Observer
  /** Undefined while this relay has no broker or no lease. */
  beginEpoch(events: LaneEvents): Promise<Epoch | undefined>
  onRefusal(): void
}

const readingOf = ({ chain, positions }: Epoch) => ({
  chain,
  maxRows: BATCH_ROWS,
  maxBytes: BATCH_BYTES,
  inMemory: positions,
})

/** Moves rows from the outbox to the broker. Reading, publishing and marking overlap. */
export class Pump {
  readonly #reader: Loop
  readonly #marker: Loop
  readonly #refusals: (Refusal & { key: string | null })[] = []
  #active = false
  #sweptAtMs = 0
  /** The last read brought mostly rows of a stuck key, and so gave the wire little to do. */
  #stuck = false
  #nextKey: string | null = null
  epoch: Epoch | undefined
  lastPassAt: Date | null = null

  constructor(private readonly options: PumpOptions) {
    const { logger } = options
    this.#reader = new Loop({ duty: 'read outbox', logger, everyMs: POLL_MS, pass: () => this.#read() })
    this.#marker = new Loop({ duty: 'mark published', logger, everyMs: 60_000, pass: () => this.#mark() })
  }

  get active(): boolean {
    return this.#active
  }

  set active(active: boolean) {
    this.#active = active
    if (!active) this.epoch?.end()
    this.wake()
  }

  wake = (): void => this.#reader.wake()

  start(): void {
    this.#reader.start()
    this.#marker.start()
  }

  /** Gives what is on the wire a moment to be confirmed and marked, which saves the next relay repeating it. */
  async stop(drainMs: number): Promise<void> {
    const deadline = Date.now() + drainMs
    await atMost(drainMs, this.#reader.stop())
    while (this.epoch?.isSending && Date.now() < deadline) await sleep(10)
    await this.#marker.stop()
    await this.epoch?.close()
  }

  async #read(): Promise<boolean> {
    const { pool, beginEpoch } = this.options
    if (this.epoch?.ended) {
      while (this.epoch.isSending) await sleep(10, undefined, { signal: this.#reader.stopping })
      await this.epoch.close()
      this.epoch = undefined
    }
    // Before the read, so that it sees every refusal whose lane has been dropped, or finds the key closed.
    while (this.#refusals.length > 0) {
      const refusals = [...this.#refusals]
      await recordRefusals(pool, refusals)
      this.#refusals.splice(0, refusals.length)
      for (const { key } of refusals) this.epoch?.lanes.reopen(key)
    }
    if (!this.#active) {
      this.epoch?.end()
      return false
    }
    // Each epoch starts with empty lanes. What the last one left unconfirmed is simply read again.
    this.epoch ??= await beginEpoch({
      confirmed: (row) => this.#confirmed(row),
      refused: (row, error) => this.#refused(row, error),
      hungry: this.wake,
    })
    const { epoch } = this
    if (!epoch) return false
    const more = epoch.hasRoom && (await this.#readOldest(epoch))
    const behind = more || !epoch.hasRoom
    const hadRoom = epoch.hasRoomToSweep
    const swept = behind && (await this.#sweep(epoch))
    // Sweeps may keep the lanes full for as long as a backlog lasts, and they pass over refused messages.
    const overdue = Date.now() - Number(this.lastPassAt) >= POLL_MS
    if (overdue && hadRoom && !epoch.ended) await this.#readOldest(epoch, FEW_ROWS)
    return swept || more
  }

  /** Says whether there may be more to read. */
  async #readOldest(epoch: Epoch, limits = {}): Promise<boolean> {
    const rows = await readOutbox(this.options.pool, { ...readingOf(epoch), ...limits })
    this.lastPassAt = new Date()
    if (!rows) epoch.end()
    if (!rows || epoch.ended) return true
    this.#stuck = rows.filter((row) => row.blocked).length > BATCH_ROWS / 2
    let bytes = 0
    for (const row of rows) {
      if (row.blocked) continue
      bytes += row.data.length
      epoch.lanes.add(row)
    }
    const cutShort = rows.length >= BATCH_ROWS || bytes >= BATCH_BYTES / 4
    return cutShort || rows.some((row) => row.blocked || row.attempts > 0)
  }

  /** Lets other keys past a backlog. It goes on at once, and says so, only while busy keys leave the wire idle. */
  async #sweep(epoch: Epoch): Promise<boolean> {
    const { lanes } = epoch
    const due =
      lanes.crowded || (this.#stuck && epoch.hasRoom) || performance.now() - this.#sweptAtMs >= SWEEP_GAP_MS
    if (!due || epoch.ended || !epoch.hasRoomToSweep) return false
    const swept = await sweepOutbox(this.options.pool, readingOf(epoch), lanes.keys, this.#nextKey)
    this.#sweptAtMs = performance.now()
    if (!swept) epoch.end()
    if (!swept || epoch.ended) return true
    this.#nextKey = swept.nextKey
    for (const row of swept.rows) lanes.add(row)
    return lanes.crowded && swept.nextKey !== null && swept.rows.length > 0
  }

  async #mark(): Promise<void> {
    const { epoch } = this
    if (!epoch?.chain.unmarked[0]?.answer) return
    if (!epoch.chain.unmarked[BATCH_ROWS - 1]?.answer && epoch.hasRoom) await sleep(MARK_GAP_MS)
    await epoch.mark()
  }

  #confirmed(row: OutboxRow): void {
    this.#marker.wake()
    this.options.observer.published?.({
      type: row.type,
      outcome: 'confirmed',
      latencyMs: Date.now() - row.created_at_ms,
    })
  }

  #refused(row: OutboxRow, error: string): void {
    const { position, key, type } = row
    const attempt = row.attempts + 1
    this.#refusals.push({ position, key, error, delay_ms: backoffMs(attempt, 500, 15_000) })
    this.options.logger.warn(
      { messageId: row.message_id, type, key, attempt, error },
      'message not published',
    )
    this.options.observer.published?.({ type, outcome: 'refused', latencyMs: Date.now() - row.created_at_ms })
    this.options.onRefusal()
    this.#marker.wake()
    this.wake()
  }
}
