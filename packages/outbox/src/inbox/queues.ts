// Where a worker's next claim looks. Due lanes stand in queues: one for each type and version, split in turn into
// lanes that have yet to be served and lanes that are busy with a backlog. The queues take turns, so a flood of one
// type holds up no other, and a key with one message does not wait behind a thousand keys with many.

import type { ClaimedLane } from './store.ts'

/** A lane becomes due a little before the statement that makes it so commits. Later than this, only the poll finds it. */
const COMMIT_MS = 100

interface LaneQueue {
  name: string
  type: string
  version: number
  busy: boolean
  /**
   * The due time at which its next scan begins. While a backup holds a snapshot, the index keeps an entry for every
   * lane that was ever in the queue, and a scan from the front would read them all again.
   */
  fromMs: number
}

/** Whether a lane of this queue has more to do after its last turn. */
export const isBusy = (queue: string): boolean => queue.startsWith('t')

export class LaneQueues {
  #queues: LaneQueue[]
  #backToMs = Infinity

  constructor(known: Record<string, number>) {
    this.#queues = Object.entries(known).flatMap(([type, newest]) =>
      Array.from({ length: newest }, (_, at) => at + 1).flatMap((version) =>
        [false, true].map((busy) => ({
          name: `${busy ? 't' : 'f'} ${version} ${type}`,
          type,
          version,
          busy,
          fromMs: 0,
        })),
      ),
    )
  }

  /** Has the next claim look at lanes that the scans have passed, such as those of a process that has died since. */
  rewind(toMs = 0): void {
    this.#backToMs = Math.min(this.#backToMs, toMs)
  }

  /** For one claim, as `tandem.claim_lanes` takes them. */
  next(): string {
    for (const queue of this.#queues) queue.fromMs = Math.min(queue.fromMs, this.#backToMs)
    this.#backToMs = Infinity
    return JSON.stringify(this.#queues)
  }

  /** After a claim. One that was `full` stopped in the last queue that it took from, and never saw those behind it. */
  advance(lanes: ClaimedLane[], full: boolean, nowMs: number): void {
    const reachedMs = new Map<string, number>()
    for (const { queue, dueMs } of lanes) reachedMs.set(queue, Math.max(dueMs, reachedMs.get(queue) ?? 0))
    const last = full ? this.#queues.findLastIndex(({ name }) => reachedMs.has(name)) : this.#queues.length
    const seen = this.#queues.slice(0, last + 1)
    for (const [at, queue] of seen.entries())
      queue.fromMs = Math.min(at === last ? (reachedMs.get(queue.name) ?? 0) : Infinity, nowMs - COMMIT_MS)
    this.#queues = [...this.#queues.slice(last + 1), ...seen]
  }
}
