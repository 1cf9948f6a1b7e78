import { setTimeout as sleep } from 'node:timers/promises'
import { type Fault, overlapFaults } from '../support/faults.ts'
import type { Random } from '../support/random.ts'
import { until } from '../support/until.ts'

const FAULTS_AT_ONCE = 3
/** The kind of each fault in turn: a release, an outage or a loss. */
const TURNS = 'ROLORLOOLROL'
const CATCH_UP_MS = 3000

export interface RunOptions {
  seed: number
  orders: number
  clients: number
  faults: number
}

interface Rounds extends RunOptions {
  random: Random
  draw: Record<string, () => Fault>
  countOpen(): Promise<number>
}

export const elapsed = () => `${process.uptime().toFixed(0)} s`

/** The orders are let out in one round for each fault, which strikes while its round is under way. */
export async function inRounds(
  { orders, faults, random, draw, countOpen }: Rounds,
  traffic: (mayOrder: () => Promise<boolean>) => Promise<unknown>,
) {
  const overlap = overlapFaults(FAULTS_AT_ONCE)
  const perRound = orders / (faults + 1)
  let allowed = 0
  let begun = 0
  let abandoned = false

  async function mayOrder() {
    while (begun >= allowed && begun < orders && !abandoned) await sleep(50)
    return !abandoned && begun++ < orders
  }

  async function strikeInRounds() {
    for (let round = 1; round <= faults && !abandoned; round++) {
      const fault = draw[TURNS[(round - 1) % TURNS.length]]()
      const strikeAt = (round - random.between(10, 60) / 100) * perRound
      await overlap.roomFor(fault)
      // Without this, work would pile up behind one fault, and be done in peace after the last.
      const hasCaughtUp = async () => (await countOpen()) <= perRound
      await until(hasCaughtUp, { timeoutMs: CATCH_UP_MS, everyMs: 200 }).catch(() => {})
      allowed = round * perRound
      while (begun < strikeAt && !abandoned) await sleep(10)
      if (abandoned) return
      console.error(`${elapsed().padStart(6)}  fault ${round} of ${faults}, at order ${begun}: ${fault.name}`)
      overlap.begin(fault)
    }
    allowed = orders
    await overlap.over()
  }

  await Promise.race([overlap.failed, Promise.all([traffic(mayOrder), strikeInRounds()])]).finally(() => {
    abandoned = true
  })
}
