// How much a worker claims. It aims to hold a tenth of a second's work: less, and claims cost more than handlers;
// more, and messages wait here that another process could run.

import { type ClaimSize, MAX_CLAIM_BYTES } from './store.ts'

export const SLICE_MS = 100
export const MAX_DEPTH = 200
const MAX_IN_HAND = 2000
/** With many lanes due, no claim goes deeper than this, so that all of them soon have a turn. */
const USUAL_DEPTH = 25

export class Pace {
  /** How many messages of one lane fit in a slice. It starts at one, and at most doubles with each transaction. */
  #depth = 1
  #messagesPerLane = 1
  #bytesPerMessage = 1

  /** A transaction took this long over `turns` messages, or one batch. */
  ran(turns: number, tookMs: number): void {
    const fit = Math.floor((turns * SLICE_MS) / tookMs)
    // One slow transaction among quick ones is usually the machine's doing.
    this.#depth = Math.max(1, this.#depth >> 1, Math.min(fit, 2 * this.#depth, MAX_DEPTH))
    if (tookMs > 2 * SLICE_MS) this.#depth = 1
  }

  /** How many messages keep this many slots busy for a slice, if each takes `width` at once. */
  target(slots: number, width: number): number {
    return Math.min(slots * width * this.#depth, Math.max(MAX_IN_HAND, slots * width))
  }

  /** A claim of about `wanted` messages, from at least `lanes` lanes if there are so many. */
  sizeOf(wanted: number, lanes: number): ClaimSize {
    const messages = Math.max(1, Math.min(wanted, Math.floor(MAX_CLAIM_BYTES / this.#bytesPerMessage)))
    const enough = Math.max(lanes, Math.ceil(messages / this.#messagesPerLane))
    return { messages, lanes: Math.min(messages, enough), depth: this.#depth }
  }

  claimed(asked: ClaimSize, got: { lanes: number; messages: number; bytes: number }): void {
    if (got.messages === 0) return
    this.#bytesPerMessage = got.bytes / got.messages
    const mean = got.messages / got.lanes
    const mayHaveMore = mean >= Math.min(asked.depth, Math.floor(asked.messages / got.lanes))
    // A small claim says nothing against the depth that a large one has found.
    const expected = mayHaveMore ? Math.max(2 * mean, this.#messagesPerLane) : mean
    this.#messagesPerLane = Math.max(1, Math.min(expected, USUAL_DEPTH, this.#depth))
  }
}
