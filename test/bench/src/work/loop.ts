import { setTimeout as sleep } from 'node:timers/promises'
import type { PeerSettings } from '../peer/settings.ts'
import { mean } from '../statistics.ts'
import type { Figures, Trial } from '../trial.ts'
import { type Stack, startStack } from './stack.ts'

const SAMPLE_MS = 100
const WARM_UP_MS = 5000
const TIMED_MS = 8000
const WINDOWS = 6
/** Open orders allowed: as many as were completed in this time, and no fewer than MIN_BACKLOG. */
const BACKLOG_MS = 1000
const MIN_BACKLOG = 256
/** Growth of the backlog that still counts as level, as a share of the orders completed meanwhile. */
const MAX_GROWTH = 0.05

interface Sample {
  atMs: number
  accepted: number
  backlog: number
}

const completed = ({ accepted, backlog }: Sample) => accepted - backlog

/** Orders come as fast as they are completed. A window counts only if its backlog was level. */
export async function sustainLoop(trial: Trial, peer?: PeerSettings): Promise<Figures> {
  const stack = await startStack(trial, peer)
  const load = paceOrders(stack)

  async function findLevelWindow(): Promise<Figures> {
    await load.watch(trial.scaled(WARM_UP_MS))
    for (let window = 1; window <= WINDOWS; window++) {
      const readMeter = await trial.startMeter()
      const samples = await load.watch(Math.max(trial.scaled(TIMED_MS), 3 * BACKLOG_MS))
      const [first, last] = [samples[0], samples.at(-1)] as [Sample, Sample]
      // The lesser, so that neither filling the backlog nor emptying it passes for speed.
      const orders = Math.min(last.accepted - first.accepted, completed(last) - completed(first))
      const backlogs = samples.map(({ backlog }) => backlog)
      const half = Math.floor(samples.length / 2)
      const growth = mean(backlogs.slice(half)) - mean(backlogs.slice(0, half))
      // The middles of the two halves lie half a window apart.
      if (orders <= 0 || growth > (MAX_GROWTH * orders) / 2) continue
      const rate = (orders * 1000) / (last.atMs - first.atMs)
      return { rate, backlog: mean(backlogs), growth, window, ...(await readMeter(orders)) }
    }
    throw new Error(`The backlog grew in each of ${WINDOWS} windows`)
  }

  const [figures] = await Promise.all([
    findLevelWindow().finally(load.stop),
    stack.customers.flood(load.mayOrder),
  ])
  await stack.check()
  return figures
}

function paceOrders({ customers, backlog }: Stack) {
  const history: Sample[] = []
  const waiting: (() => void)[] = []
  let sent = customers.accepted()
  let allowed = 0
  let stopped = false
  const release = () => {
    for (const resume of waiting.splice(0)) resume()
  }
  return {
    async mayOrder() {
      while (!stopped && sent >= allowed) await new Promise<void>((resume) => waiting.push(resume))
      sent++
      return !stopped
    },
    /** Lets orders in for a time, and returns what it saw. */
    async watch(ms: number) {
      const [from, endMs] = [history.length, performance.now() + ms]
      do {
        const now = { backlog: await backlog(), accepted: customers.accepted(), atMs: performance.now() }
        const before = history.find(({ atMs }) => atMs >= now.atMs - BACKLOG_MS) ?? now
        history.push(now)
        allowed = completed(now) + Math.max(MIN_BACKLOG, completed(now) - completed(before))
        release()
        await sleep(SAMPLE_MS)
      } while (performance.now() < endMs)
      return history.slice(from)
    },
    stop() {
      stopped = true
      release()
    },
  }
}
