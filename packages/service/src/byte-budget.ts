import { overloaded } from './problem.ts'

/** What is admitted at all, whether it is worked on, waits unread, or is an answer that its client has yet to read. */
const MAX_ADMITTED_BYTES = 64 * 2 ** 20
/** On its way to the database and back, JSON takes about ten times its size. */
const MAX_WORKING_BYTES = 2 * 2 ** 20
/** Requests up to this size are bounded by their number, and never wait for a large one. */
export const SMALL_BYTES = 16 * 1024

/** One request's part of the budget. */
export interface Share {
  /** Counts bytes that are in memory already, and says whether they fit. */
  admit(bytes: number): boolean
  /** Resolves when it may work on this many bytes. It rejects at once if too many wait, or once it has ended. */
  awaitTurn(bytes: number): Promise<void>
  end(): void
}

/** Lets large requests take turns, in order of arrival. */
export class ByteBudget {
  readonly #waiting = new Map<Share, { bytes: number; begin(): void; refuse(error: Error): void }>()
  #admitted = 0
  #working = 0

  open(): Share {
    let admitted = 0
    let working = 0
    let ended = false
    const share: Share = {
      admit: (bytes) => {
        if (bytes <= Math.max(admitted, SMALL_BYTES)) return true
        if (ended || this.#admitted - admitted + bytes > MAX_ADMITTED_BYTES) return false
        this.#admitted += bytes - admitted
        admitted = bytes
        return true
      },
      awaitTurn: async (bytes) => {
        if (bytes <= SMALL_BYTES || working > 0) return
        if (ended || !share.admit(bytes)) throw overloaded()
        await new Promise<void>((resolve, refuse) => {
          const begin = () => {
            working = bytes
            resolve()
          }
          this.#waiting.set(share, { bytes, begin, refuse })
          this.#next()
        })
      },
      end: () => {
        ended = true
        this.#admitted -= admitted
        this.#working -= working
        this.#waiting.get(share)?.refuse(overloaded())
        this.#waiting.delete(share)
        this.#next()
      },
    }
    return share
  }

  #next(): void {
    for (const [share, { bytes, begin }] of this.#waiting) {
      if (this.#working > 0 && this.#working + bytes > MAX_WORKING_BYTES) return
      this.#waiting.delete(share)
      this.#working += bytes
      begin()
    }
  }
}
