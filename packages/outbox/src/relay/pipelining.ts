import type { Logger } from '../runtime/logger.ts'
import { steadyNow } from '../runtime/time.ts'

const SUSPENDED_MS = 60_000

/** Whether a key may have several messages on the wire. It outlives an epoch, so that a full queue does not end each one. */
export class Pipelining {
  #resumesAtMs = 0

  constructor(
    private readonly wanted: boolean,
    private readonly logger: Logger,
  ) {}

  get on(): boolean {
    return this.wanted && steadyNow() >= this.#resumesAtMs
  }

  suspend(error: string): void {
    if (this.on) this.logger.warn({ error, forMs: SUSPENDED_MS }, 'pipelining suspended after a refusal')
    this.#resumesAtMs = steadyNow() + SUSPENDED_MS
  }
}
