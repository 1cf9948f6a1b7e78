import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import type { Observer } from '../runtime/observer.ts'
import { atMost, backoffMs } from '../runtime/time.ts'
import type { Epoch } from './epoch.ts'
import { BATCH_BYTES, BATCH_ROWS, type LaneEvents } from './lanes.ts'
import { type Refusal, readOutbox, recordRefusals, type UnpublishedRow } from './outbox-queries.ts'

const POLL_MS = 500
const SWEEP_GAP_MS = 400
const FEW_ROWS = 20
/** Nothing waits for a mark, so confirms are gathered for this long into one statement. */
const MARK_GAP_MS = 25

interface PublishLoopOptions {
  pool: pg.Pool
  logger: Logger
  observer: Observer
  /** Undefined while this relay has no broker or no lease. */
  beginEpoch(events: LaneEvents): Promise<Epoch | undefined>
  onRefusal(): void
}

/** Moves rows from the outbox to the broker. Reading, publishing and marking overlap. */
export class PublishLoop {
  readonly #reader: Loop
  readonly #marker: Loop
  readonly #refusals: (Refusal & { key: string | null })[] = []
  #active = false
  #readAtMs = 0
  #sweptAtMs = 0
  /** The last read of the oldest rows left some. */
  #behind = false
  /** The last read brought mostly rows of a stuck key, and so gave the wire little to do. */
  #stuck = false
  #nextKey: string | null = null
  epoch: Epoch | undefined
  lastPassAt: Date | null = null

  constructor(private readonly options: PublishLoopOptions) {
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
    const deadline = performance.now() + drainMs
    await atMost(drainMs, this.#reader.stop())
    while (this.epoch?.isSending && performance.now() < deadline) await sleep(10)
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
      wantsRows: this.wake,
    })
    return this.epoch !== undefined && this.#fillLanes(this.epoch)
  }

  /** Reads the oldest rows, and in a backlog lets other keys past it. Says whether to read again at once. */
  async #fillLanes(epoch: Epoch): Promise<boolean> {
    const { lanes, hasRoom } = epoch
    const now = performance.now()
    // Sweeps may keep the lanes full for as long as a backlog lasts, and they pass over refused messages.
    const isOverdue = now - this.#readAtMs >= POLL_MS && epoch.hasRoomToSweep
    const oldest = hasRoom ? BATCH_ROWS : isOverdue ? FEW_ROWS : 0
    const wireIsIdle = lanes.crowded || (this.#stuck && hasRoom)
    const sweeps =
      (this.#behind || !hasRoom) &&
      epoch.hasRoomToSweep &&
      (wireIsIdle || now - this.#sweptAtMs >= SWEEP_GAP_MS)
    if (oldest === 0 && !sweeps) return false

    const read = await readOutbox(this.options.pool, epoch.sequencer, {
      oldest,
      maxBytes: hasRoom || sweeps ? BATCH_BYTES : BATCH_BYTES / 16,
      inMemory: epoch.positions,
      sweep: sweeps ? { rows: BATCH_ROWS, heldKeys: lanes.keys, belowKey: this.#nextKey } : undefined,
    })
    if (!read) epoch.end()
    if (!read || epoch.ended) return true
    const { rows, nextKey } = read
    const ready = rows.filter((row) => !row.blocked)
    for (const row of ready) lanes.add(row)

    if (sweeps) {
      this.#sweptAtMs = performance.now()
      this.#nextKey = nextKey
    }
    if (oldest > 0) {
      this.#readAtMs = performance.now()
      this.lastPassAt = new Date()
    }
    if (!hasRoom) return lanes.crowded && nextKey !== null && rows.length > 0
    const bytes = ready.reduce((sum, row) => sum + row.data.length, 0)
    const cutShort = rows.length >= BATCH_ROWS || bytes >= BATCH_BYTES / 4
    this.#stuck = rows.length - ready.length > BATCH_ROWS / 2
    this.#behind = cutShort || rows.some((row) => row.blocked || row.attempts > 0)
    return this.#behind
  }

  async #mark(): Promise<void> {
    const { epoch } = this
    if (!epoch?.sequencer.unmarked[0]?.answer) return
    if (!epoch.sequencer.unmarked[BATCH_ROWS - 1]?.answer && epoch.hasRoom) await sleep(MARK_GAP_MS)
    await epoch.mark()
  }

  #confirmed(row: UnpublishedRow): void {
    this.#marker.wake()
    this.options.observer.published?.({
      type: row.type,
      outcome: 'confirmed',
      latencyMs: Date.now() - row.created_at_ms,
    })
  }

  #refused(row: UnpublishedRow, error: string): void {
    const { position, message_id, key, type } = row
    const attempt = row.attempts + 1
    this.#refusals.push({ position, message_id, key, error, delay_ms: backoffMs(attempt, 500, 15_000) })
    this.options.logger.warn({ messageId: message_id, type, key, attempt, error }, 'message not published')
    this.options.observer.published?.({ type, outcome: 'refused', latencyMs: Date.now() - row.created_at_ms })
    this.options.onRefusal()
    this.#marker.wake()
    this.wake()
  }
}
