// A rate limit, as rows in tandem.inbox_permits. A claim takes a permit for each message, and gets no more messages
// than there are permits. One comes free a window after it was spent, so no window sees more than `max` runs begin.

import { setTimeout as sleep } from 'node:timers/promises'
import type { RateLimit } from './subscription.ts'
import type { Claimed } from './types.ts'

/** The other system counts a call when it arrives. A slow one is taken to have arrived within this time. */
const MAX_TRAVEL_MS = 1000
const MAX_SPREAD_MS = 50

/** A permit is spent by the first turn after its run has ended, or after its call has had time to arrive. */
export class Permits {
  /** Whether a turn is needed only for that. */
  someArrived = false
  readonly #arrived = new WeakSet<Claimed>()

  constructor(
    readonly limit: RateLimit,
    private readonly askForTurn: () => void,
  ) {}

  /** The run of this message begins now. Gives a timer to clear when it ends. */
  begin(message: Claimed): NodeJS.Timeout {
    const arrive = () => {
      this.#arrived.add(message)
      this.someArrived = true
      this.askForTurn()
    }
    return setTimeout(arrive, Math.min(MAX_TRAVEL_MS, this.limit.perMs))
  }

  /** For a turn. */
  describe(inHand: Claimed[]) {
    this.someArrived = false
    return { ...this.limit, unspent: inHand.filter((message) => !this.#arrived.has(message)) }
  }

  /** Waits after a claim, so that the permits of a window are spread over it, and not all used in its first moment. */
  async spread(claimed: number, claimedAt: number): Promise<void> {
    const { max, perMs } = this.limit
    const waitMs = Math.min((claimed * perMs) / max, MAX_SPREAD_MS) - (performance.now() - claimedAt)
    if (waitMs >= 2) await sleep(waitMs - 1)
  }
}
