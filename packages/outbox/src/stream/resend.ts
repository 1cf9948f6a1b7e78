// The relay's rules for what it sends again.

import { MAX_EPOCHS } from './cursor.ts'
import { START, type StreamPlace, withAnswer, writeLinks } from './link.ts'
import { type Route, takes } from './routes.ts'
import type { Sequencer } from './sequencer.ts'

/** Where each earlier epoch ended in this database's log. */
export type Ends = ReadonlyMap<number, number | undefined>

/** How far a cursor is in this database's log. What an epoch sent beyond its end there does not count. */
export function placeInLog(reached: StreamPlace[], epoch: number, ends: Ends): StreamPlace | undefined {
  let best: StreamPlace | undefined
  for (const reach of reached) {
    const end = reach.epoch === epoch ? reach.n : ends.get(reach.epoch)
    if (end === undefined) continue
    const n = Math.min(reach.n, end)
    if (!best || n > best.n) best = { epoch: reach.epoch, n }
  }
  return best
}

/**
 * A full cursor may have dropped every epoch that a restored database knows. It is then as far as the subscriber
 * had acknowledged before the backup.
 */
export function placeBeforeRestore(
  reached: StreamPlace[],
  acknowledged: number | null,
): StreamPlace | undefined {
  const oldest = reached[MAX_EPOCHS - 1]
  if (!oldest || acknowledged === null) return undefined
  return { epoch: oldest.epoch, n: Math.min(oldest.n, acknowledged) }
}

/** One window of numbers on its way to a subscriber. */
export interface Flight {
  from: number
  through: number
  window: number
}

const FIRST_WINDOW = 200
const MAX_WINDOW = 50_000

/** Doubles while whole windows arrive, and halves when one does not, so that even a capped queue drains. */
export function nextWindow(before: Flight | undefined, reached: number): number {
  if (!before) return FIRST_WINDOW
  const sent = before.through - before.from
  if (reached < before.through) return Math.max(1, Math.floor(sent / 2))
  return Math.min(2 * before.window, Math.max(2 * sent, FIRST_WINDOW), MAX_WINDOW)
}

/** A subscriber's part of the log, from some number up to `through`. A row that has been deleted is null. */
export interface Logged<Row> {
  entries: { n: number; row: Row | null }[]
  through: number
}

export interface Resend<Row> {
  /** For that subscriber's queue only, in this order. One without a row is a marker. */
  deliveries: { row?: Row; links: string }[]
  through: number
  /** The next message cannot be sent, because its row is gone. */
  stopped: boolean
}

/**
 * Links a window afresh: the log above `from`, then what has not been marked yet. `after` is the subscriber's
 * cursor, if it has one here, and `stray` the last that its receipt names.
 * Publish it at once, so that a window which reaches the end joins the live stream.
 */
export function planResend<Row extends { type: string }>(
  sequencer: Sequencer<Row>,
  subscriber: { name: string; routes: Route[]; skip_deleted_through: number },
  {
    after = { epoch: START, n: 0 },
    from,
    window,
    stray,
  }: { after: StreamPlace | undefined; from: number; window: number; stray: number | undefined },
  logged: Logged<Row>,
): Resend<Row> {
  const { epoch, stream } = sequencer
  const through = logged.through < sequencer.marked ? logged.through : Math.min(from + window, sequencer.n)
  const unmarked = sequencer.unmarked.filter(
    ({ n, row, answer }) =>
      n > from && n <= through && answer !== 'refused' && takes(subscriber.routes, row.type, n),
  )
  const deliveries: Resend<Row>['deliveries'] = []
  const linkTo = (n: number) => {
    const links = writeLinks(stream, { epoch, n }, [[subscriber.name, after]])
    after = { epoch, n }
    return stray === undefined ? links : withAnswer(links, stray)
  }
  for (const { n, row } of [...logged.entries, ...unmarked]) {
    if (row) deliveries.push({ row, links: linkTo(n) })
    else if (n > subscriber.skip_deleted_through)
      return { deliveries, through: Math.max(from, after.n), stopped: true }
  }
  // The cursor passes what was refused, deleted and skipped, or for somebody else.
  deliveries.push({ links: linkTo(through) })
  return { deliveries, through, stopped: false }
}
