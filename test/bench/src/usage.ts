import { readdirSync, readFileSync } from 'node:fs'

// Both figures come from /proc. Without it they are NaN, and the report leaves them out.
const MS_PER_TICK = 10

function readProc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

export function peakMemoryMiB(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readProc(pid, 'status'))?.[1]) / 1024
}

/** CPU time of these processes and their children, living or ended. */
export function cpuMs(pids: number[]): number {
  if (process.platform !== 'linux') return Number.NaN
  let ticks = 0
  for (const pid of readdirSync('/proc').filter(Number)) {
    const fields = readProc(pid, 'stat').split(') ').at(-1)?.split(' ').map(Number) ?? []
    if (!pids.includes(Number(pid)) && !pids.includes(fields[1] ?? 0)) continue
    for (const spent of fields.slice(11, 15)) ticks += spent
  }
  return ticks * MS_PER_TICK
}
