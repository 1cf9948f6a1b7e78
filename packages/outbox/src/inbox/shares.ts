// With `shareCommits`, plain handlers take turns in one transaction while there is a backlog.

import type { Guard } from '../database/guard.ts'

const MAX_SHARE = 200
/** Each key brings locks of its own, which the rest of one key's run do not. */
export const MAX_KEYS_IN_SHARE = 50
/** No handler begins later than this in a shared transaction, which bounds how long its locks are held. */
const SHARE_MS = 100
/** One handler that hangs would keep the others' messages waiting for the whole of its own timeout. */
export const SHARE_TIMEOUT_MS = 1000

/**
 * Learns how many of a subscription's messages should share a transaction. It starts at one, and grows to twice
 * what has worked, so slow or failing handlers run much as they would without sharing.
 */
export class Shares {
  #size = 1

  get size(): number {
    return this.#size
  }

  /** Calls `handle` for the first item, and for each further one while the transaction is fit to be shared. */
  async takeTurns<Item>(guard: Guard, items: Item[], handle: (item: Item) => unknown): Promise<void> {
    const beganMs = performance.now()
    const watch = guard.watchForTraces()
    try {
      for (const [index, item] of items.entries()) {
        await handle(item)
        if (!watch.isClean()) {
          if (index === 0) return this.reset()
          // The deferred triggers of those before it would run under its settings.
          throw new Error('A handler needs a transaction to itself')
        }
        const tookMs = performance.now() - beganMs
        if (tookMs < SHARE_MS && index + 1 < items.length) continue
        const wouldFit = Math.floor(((index + 1) * SHARE_MS) / tookMs)
        const proven = Math.max(this.#size, 2 * (index + 1))
        this.#size = Math.max(1, Math.min(wouldFit, proven, MAX_SHARE))
        return
      }
    } finally {
      watch.stop()
    }
  }

  reset(): void {
    this.#size = 1
  }
}
