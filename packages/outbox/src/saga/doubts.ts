// A saga's database may have been restored, and its queue may have lost messages. Participants send their replies
// again, but that takes a while, and nobody sends again what the saga itself had decided. These rules say when a
// saga must not trust the absence of a reply, or its presence.

import type { Kept, ReplyWait, StoredSaga } from './store.ts'

export interface Doubts {
  /** The database may have been restored since the saga began. A restart looks the same. */
  restored: boolean
  /** The reply is in the inbox, where it waits in a backlog or for a fix. */
  unread: boolean
  /** The subscription reads numbered streams, as it does everywhere but under the test kit. */
  live: boolean
  /** One of them is known to lack messages. */
  gap: boolean
  /** One of them has not been heard lately, so nobody knows whether it does. */
  silent: boolean
}

/** Long enough for a round of receipts and its answers, which is what shows a gap. */
const FIRST_PUT_OFF_MS = 5000
const MAX_PUT_OFF_MS = 300_000
/** A timeout that is later than this finds its service just back from an outage. */
const LATE_MS = 3000
/** How far a participant's clock may be behind ours. */
const SKEW_MS = 2000

/** For how much longer a step whose time is up must wait, if at all. Each wait is twice the last. */
export function putOffMs({ ageMs }: StoredSaga, wait: ReplyWait, doubts: Doubts): number | undefined {
  const { restored, unread, live, gap, silent } = doubts
  const next = Math.min(wait.putOffMs ? 2 * wait.putOffMs : FIRST_PUT_OFF_MS, MAX_PUT_OFF_MS)
  if (unread || gap) return next
  if (!wait.putOffMs)
    return live && (restored || ageMs > Number(wait.timeoutAgeMs) + LATE_MS) ? next : undefined
  // A participant that stays away is what timeouts are for, so this wait has an end.
  return restored && silent && next < MAX_PUT_OFF_MS ? next : undefined
}

/**
 * Whether a reply was written so late that, if the saga has been restored, it may have timed out on this step and sent
 * its undos before that. It must then not go on. To turn back is safe, since participants drop an undo that they have had.
 */
export function mayHaveTimedOut(
  { start, startedAtMs, ageMs, progress }: StoredSaga,
  { timeoutAgeMs }: ReplyWait,
  timeoutMs: number | undefined,
  { timeMs }: Kept,
): boolean {
  if (!timeoutAgeMs || !timeoutMs || !timeMs) return false
  // One that was written in the last fifth of its time may have lost the race with the timeout.
  const isLateFor = (sentAtMs = Infinity) => timeMs > sentAtMs + 0.8 * timeoutMs
  const sentAtMs = startedAtMs + timeoutAgeMs - timeoutMs
  // One that is older than its command answers an earlier sending, which came no sooner than the message before it.
  if (timeMs < sentAtMs - SKEW_MS) return isLateFor((progress.replies.at(-1)?.[1] ?? start).timeMs)
  return ageMs >= timeoutAgeMs && isLateFor(sentAtMs)
}
