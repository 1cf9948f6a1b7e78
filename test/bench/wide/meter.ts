import { cpuMs } from '../src/usage.ts'

/** For each operation. The CPU time is that of this process and the servers together. */
export interface Cost {
  us: number
  cpuUs: number
  nodeUs: number
}

/** Reading the servers' CPU time is slow, so it is done outside the measured span. */
export function startMeter(serverPids: number[]): (operations: number) => Cost {
  const serversBeforeMs = cpuMs(serverPids)
  const ownBefore = process.cpuUsage()
  const beganAt = performance.now()
  return (operations) => {
    const us = ((performance.now() - beganAt) * 1000) / operations
    const { user, system } = process.cpuUsage(ownBefore)
    const nodeUs = (user + system) / operations
    return { us, nodeUs, cpuUs: nodeUs + ((cpuMs(serverPids) - serversBeforeMs) * 1000) / operations }
  }
}

/** Measures `count` calls of `tick`, after `warmUp` calls that open the connections and fill their caches. */
export function meterTicks(serverPids: number[], warmUp: number, count: number) {
  let ticks = 0
  let read: ReturnType<typeof startMeter>
  let finish: (cost: Cost) => void
  const cost = new Promise<Cost>((resolve) => (finish = resolve))
  function tick() {
    if (++ticks === warmUp) read = startMeter(serverPids)
    if (ticks === warmUp + count) finish(read(count))
  }
  return { tick, cost }
}
