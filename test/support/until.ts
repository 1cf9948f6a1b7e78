import { setTimeout as sleep } from 'node:timers/promises'

/** Polls until `probe` gives something truthy, and returns that. A probe that throws is asked again. */
export async function until(probe, { timeoutMs = 30_000, everyMs = 20 } = {}) {
  const deadline = Date.now() + timeoutMs
  let cause
  do {
    try {
      const found = await probe()
      if (found) return found
    } catch (error) {
      cause = error
    }
    await sleep(everyMs)
  } while (Date.now() < deadline)
  throw new Error(`Still not true after ${timeoutMs} ms: ${probe}`, { cause })
}
