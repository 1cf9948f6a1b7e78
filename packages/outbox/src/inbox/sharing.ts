// With `shareCommits`, plain handlers take turns in one transaction while there is a backlog. None of them may be
// able to tell: whatever would last from one handler to the next ends the sharing.

import type { Guard } from '../database/guard.ts'
import type { Sql } from '../database/sql.ts'
import type { Logger } from '../runtime/logger.ts'
import { MAX_DEPTH, SLICE_MS } from './pace.ts'

/** One handler that hangs would keep the others' messages waiting for the whole of its own timeout. */
export const SHARE_TIMEOUT_MS = 1000
/** A migration may add a hazard at any time. */
const LOOK_EVERY_MS = 1000
const TRUST_FOR_MS = 3000

/** As `tandem.sharing_hazards` describes them. */
interface Hazards {
  functions: string[]
  hidden: string | null
  deferred: boolean
  immediate: string[]
}

export class CommitSharing {
  /** It starts at one, and grows to twice what has worked, so slow or failing handlers run much as without sharing. */
  #size = 1
  #lookedAt = -Infinity
  #hidden: string | null = null
  #lasting: RegExp | undefined
  #checkDeferred: string | undefined

  constructor(
    private readonly sql: Sql,
    private readonly subscription: string,
    private readonly logger: Logger,
  ) {}

  /** How many messages may share the next transaction. */
  get size(): number {
    return this.#hidden === null && performance.now() - this.#lookedAt < TRUST_FOR_MS ? this.#size : 1
  }

  /** Call it while there is a backlog. */
  async lookForHazards(): Promise<void> {
    const now = performance.now()
    if (now - this.#lookedAt < LOOK_EVERY_MS) return
    // With no answer, the last one grows too old to share on.
    const [row] = await this.sql('select tandem.sharing_hazards() as hazards').catch(() => [])
    if (!row) return
    const { functions, hidden, deferred, immediate } = (row as { hazards: Hazards }).hazards
    if (hidden !== null && hidden !== this.#hidden) {
      const fields = { subscription: this.subscription, function: hidden }
      this.logger.warn(
        fields,
        'commits are not shared, since a function that runs unnamed may change a setting',
      )
    }
    this.#lookedAt = now
    this.#hidden = hidden
    const names = functions.map((name) => name.replace(/\W/g, '.'))
    this.#lasting = names.length > 0 ? new RegExp(names.join('|'), 'i') : undefined
    // Runs the checks that wait for the commit, and leaves every constraint as a new transaction finds it.
    const restore = immediate.length > 0 ? `; set constraints ${immediate.join()} immediate` : ''
    this.#checkDeferred = deferred
      ? `set constraints all immediate; set constraints all deferred${restore}`
      : undefined
  }

  /** Calls `handle` for the first item, and for each further one while the transaction is fit to be shared. */
  async takeTurns<Item>(guard: Guard, items: Item[], handle: (item: Item) => unknown): Promise<void> {
    const beganAt = performance.now()
    for (let done = 1; ; done++) {
      const watch = guard.watchTransactionState(this.#lasting)
      try {
        await handle(items[done - 1] as Item)
      } finally {
        watch.stop()
      }
      if (!watch.isClean()) {
        if (done === 1) return this.reset()
        // The triggers that wait for the commit would run under its settings.
        throw new Error('A handler needs a transaction to itself')
      }
      // No handler begins after the slice, which bounds how long the transaction's locks are held.
      const tookMs = performance.now() - beganAt
      if (done === items.length || tookMs >= SLICE_MS) {
        const fit = Math.floor((done * SLICE_MS) / tookMs)
        this.#size = Math.max(1, Math.min(fit, Math.max(this.#size, 2 * done), MAX_DEPTH))
        return
      }
      if (this.#checkDeferred) await guard.link(this.#checkDeferred)
    }
  }

  reset(): void {
    this.#size = 1
  }
}
