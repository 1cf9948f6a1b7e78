import { setTimeout as sleep } from 'node:timers/promises'
import type { PeerSettings } from '../peer/settings.ts'
import type { Database, Figures, Trial } from '../trial.ts'

export interface Drain {
  target: number
  /** Ends the run early, with the rate so far. */
  limitMs?: number | undefined
  /** For the peer: a run that ends early counts as its faster half, so that no slow start is held against it. */
  bestHalf?: boolean
  /** The time starts no sooner than this is true. */
  warm?(): Promise<unknown>
  /** Messages through so far. */
  count(): Promise<number>
  /** Cheaper than `count`, and never less. */
  estimate?(): Promise<number>
  /** Work that belongs in the time, though it follows the last message. */
  settle?(): Promise<void>
}

interface Sample {
  done: number
  atMs: number
}

/** The peer's replication reads a whole backlog into memory, and gets little else done meanwhile. That is not timed. */
export function peerAllowances(
  { number }: Database,
  { listener }: PeerSettings,
): Pick<Drain, 'bestHalf' | 'warm'> {
  const caughtUp = `select count(*) from pg_stat_replication where state = 'streaming'`
  return { bestHalf: true, warm: async () => listener === 'polling' || (await number(caughtUp)) > 0 }
}

const STALL_MS = 60_000
const rateOf = (from: Sample, to: Sample) => ((to.done - from.done) * 1000) / (to.atMs - from.atMs)

/** Times a backlog from its first message out, so that no side is charged for starting its process. */
export async function timeDrain(trial: Trial, drain: Drain): Promise<Figures & { messages: number }> {
  const { target, count, estimate = count } = drain
  const limitMs = trial.lab.full ? Infinity : trial.scaled(drain.limitMs ?? Infinity)
  const sample = async () => ({ done: await count(), atMs: performance.now() })
  const startedAtMs = performance.now()
  await trial.waitFor('the first message', count, 10)
  if (drain.warm) await trial.waitFor('the warm-up', drain.warm)
  const readMeter = await trial.startMeter()
  const first = await sample()
  let middle: Sample | undefined
  let moved = first
  for (;;) {
    await sleep(25)
    trial.assertRunning()
    const now = { done: await estimate(), atMs: performance.now() }
    if (now.atMs - first.atMs >= limitMs || (now.done >= target && (await count()) >= target)) break
    if (now.atMs - first.atMs >= limitMs / 2) middle ??= await sample()
    if (now.done > moved.done) moved = now
    if (now.atMs - moved.atMs > STALL_MS) throw new Error(`Stalled at ${now.done} of ${target} messages`)
  }
  const last = await sample()
  const finished = last.done >= target
  if (finished) await drain.settle?.()
  last.atMs = performance.now()
  const halves = drain.bestHalf && !finished && middle ? [rateOf(first, middle), rateOf(middle, last)] : []
  return {
    rate: Math.max(rateOf(first, last), ...halves),
    messages: last.done,
    firstMessageMs: first.atMs - startedAtMs,
    ...(await readMeter(last.done - first.done)),
  }
}
