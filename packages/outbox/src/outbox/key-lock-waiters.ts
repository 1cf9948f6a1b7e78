/** Long enough for a busy key's queue to move, and short enough for the rest of the service not to notice. */
const CROWDED_WAIT_MS = 500

/**
 * Counts this process's writes that wait for each key. Every one holds a connection, so one open transaction
 * could fill the pool with them. Past a limit, a write waits only while the key moves, and not at all if it is stuck.
 */
export class KeyLockWaiters {
  readonly #waiting = new Map<string, { count: number; movedAt: number }>()

  constructor(private readonly limit: number) {}

  /** Returns how long this write may wait for a key to move, or null for as long as usual. */
  join(keys: Set<string>): number | null {
    const now = performance.now()
    let waitMs: number | null = null
    for (const key of keys) {
      const crowd = this.#waiting.get(key) ?? { count: 0, movedAt: now }
      this.#waiting.set(key, crowd)
      if (crowd.count++ < this.limit) continue
      waitMs = Math.min(
        waitMs ?? CROWDED_WAIT_MS,
        now - crowd.movedAt < CROWDED_WAIT_MS ? CROWDED_WAIT_MS : 1,
      )
    }
    return waitMs
  }

  leave(keys: Set<string>, gotThem: boolean): void {
    for (const key of keys) {
      const crowd = this.#waiting.get(key)
      if (!crowd || --crowd.count === 0) this.#waiting.delete(key)
      else if (gotThem) crowd.movedAt = performance.now()
    }
  }
}
