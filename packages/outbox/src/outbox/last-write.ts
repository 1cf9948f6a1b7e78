// An enqueue whose id is new has nothing to answer, and is usually a transaction's last statement. So it waits for
// the COMMIT and shares its round trip. It goes at once, as any other write, when the application gives a statement
// or waits for anything, so that the key is locked before whatever follows.

import { sqlState } from '../database/faults.ts'
import type { Guard } from '../database/guard.ts'
import type { KeyLockWaiters } from './key-lock-waiters.ts'
import { APPEND_LAST } from './transitions.ts'

const LOCK_TIMEOUT = '55P03'

export interface Kept {
  id: string
  key: string | null
  json: string
}

/** The transaction's own. */
export interface TimeLimit {
  /** On the monotonic clock. */
  endsAt: number
  error(): Error
}

export class LastWrite {
  #kept: Kept | undefined

  constructor(
    private readonly guard: Guard,
    private readonly limit: TimeLimit,
  ) {}

  /** Says whether it has kept the message. If so, it calls `sendNow` when that can wait no longer. */
  keep(message: Kept, sendNow: () => void): boolean {
    if (this.#kept || !this.guard.takesLastWrite) return false
    this.#kept = message
    this.guard.link.connection.statementListeners.add(sendNow)
    process.nextTick(sendNow)
    return true
  }

  take(): Kept | undefined {
    const kept = this.#kept
    this.#kept = undefined
    return kept
  }

  /** The work is over, so what is still kept goes with the COMMIT. */
  close(waiters: KeyLockWaiters | undefined): void {
    const kept = this.take()
    if (!kept) return
    const keys = new Set(kept.key === null ? [] : [kept.key])
    const { endsAt, error: timedOut } = this.limit
    this.guard.lastWrite = (send) => {
      const leftMs = Math.max(1, Math.ceil(endsAt - performance.now()))
      return send(APPEND_LAST, [kept.json, waiters?.join(keys) ?? null, leftMs]).then(
        () => waiters?.leave(keys, true),
        (error: unknown) => {
          waiters?.leave(keys, false)
          throw sqlState(error) === LOCK_TIMEOUT && performance.now() >= endsAt ? timedOut() : error
        },
      )
    }
  }
}

/** As `tandem.append_last` raises it. The next run of a handler asks about its ids. */
export const idWasUsed = () =>
  Object.assign(new Error('Another run has used the id of this message'), {
    code: '40001',
    severity: 'ERROR',
  })
