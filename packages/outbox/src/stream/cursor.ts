// The subscriber's rules.

import { START, type StreamLink, type StreamPlace } from './link.ts'

/** The inbox has every message for this subscription up to `n`, as this epoch numbered them. */
export interface Reach extends StreamPlace {
  /** The last of them. An outbox that never heard of it, or wrote it at another time, has been restored. */
  message?: { n: number; id: string; sentAtMs?: number | undefined } | undefined
  /** When this epoch's relay last wrote a marker, by its own clock. Two at once are a clone. */
  aliveAtMs?: number | undefined
}

/**
 * How far a subscription has read one stream. It keeps a number for each epoch, so that a relay which has been
 * replaced, a restored sender and a clone can none of them vouch for what another has sent.
 */
export interface Cursor {
  /** The epoch last heard from is first. */
  reached: Reach[]
  /** What a delivery said should have come before it, and did not. */
  gap: StreamPlace | null
  /** The last marker to arrive, past a gap or not. It tells the relay that what it sent before has come or is lost. */
  marker?: { epoch: number; atMs: number } | undefined
  /** Messages that came before the relay knew that the subscription takes their type: the first of each, and the last. */
  strays?: { first: { type: string; n: number }[]; last: number } | undefined
  /** The sender no longer had all that the subscription asked for. */
  incomplete?: true | undefined
}

export const MAX_EPOCHS = 16

/** What came with a link: a message, or a marker, which only carries the link. */
export type Carried =
  | {
      id: string
      /** Given if the relay will learn from a receipt that the subscription takes this type. */
      type?: string | undefined
    }
  | { aliveAtMs: number }

/**
 * Says whether a delivery may be stored, and moves the cursor. Past a gap nothing may, since it could overtake
 * a lost message with its key. A repeat may: the inbox recognises it.
 */
export function admit(cursor: Cursor, link: StreamLink, carried: Carried, earliest: boolean): boolean {
  if (!('id' in carried)) cursor.marker = { epoch: link.epoch, atMs: carried.aliveAtMs }
  else if (!link.after && carried.type !== undefined) noteStray(cursor, carried.type, link.n)
  if (link.answers === cursor.strays?.last) delete cursor.strays
  if (cursor.strays || !follows(cursor, link, earliest)) {
    const known = cursor.gap?.epoch === link.epoch ? cursor.gap.n : 0
    cursor.gap = { epoch: link.epoch, n: Math.max(known, (link.after ?? link).n) }
    return false
  }
  if (link.after) advance(cursor, link, carried)
  return true
}

/**
 * A stray could overtake earlier messages of its type, which the outbox has kept for this subscription. So it is
 * dropped, and so is all that follows, until a resend shows that the relay has heard of it.
 */
function noteStray(cursor: Cursor, type: string, n: number): void {
  const first = cursor.strays?.first ?? []
  const known = first.find((one) => one.type === type)
  if (known) known.n = Math.min(known.n, n)
  else first.push({ type, n })
  cursor.strays = { first, last: n }
}

function follows({ reached, gap }: Cursor, { epoch, after }: StreamLink, earliest: boolean): boolean {
  // One that starts at the earliest message must not take whatever happens to be live before it has caught up.
  if (!after) return !earliest || (!gap && reached.some((one) => one.epoch === epoch))
  if (after.n === 0 || (after.epoch === START && !earliest)) return true
  return reached.some((reach) => (reach.epoch === after.epoch || reach.epoch === epoch) && reach.n >= after.n)
}

function advance(cursor: Cursor, { epoch, n }: StreamLink, carried: Carried): void {
  const reach = cursor.reached.find((one) => one.epoch === epoch) ?? { epoch, n }
  if (cursor.reached[0] !== reach) {
    cursor.reached = [reach, ...cursor.reached.filter((one) => one !== reach)].slice(0, MAX_EPOCHS)
  }
  if (!('id' in carried)) reach.aliveAtMs = carried.aliveAtMs
  else if (n >= reach.n) reach.message = { n, id: carried.id }
  reach.n = Math.max(reach.n, n)

  // A gap in another epoch is forgotten at a marker. If that epoch is still alive, its next marker opens it again.
  const { gap } = cursor
  if (gap && (gap.epoch === epoch ? reach.n >= gap.n : !('id' in carried))) cursor.gap = null
}
