import { setTimeout as sleep } from 'node:timers/promises'
import { errorLine } from '../error-line.ts'
import type { StackLog } from './stack-log.ts'

const FIRST_DELAY_MS = 100
const LONGEST_DELAY_MS = 3000
const STEADY_AFTER_MS = 5000

/** A process of the stack: a server or a service. `pid` and `exited` are those of its latest start. */
export interface Part {
  readonly pid: number
  readonly exited: Promise<string>
  start(): Promise<void>
  stop(): Promise<void>
}

interface Supervision {
  log: StackLog
  signal: AbortSignal
  onRestart(): void
}

/** Restarts a part whenever it ends, until `signal` aborts; then resolves, with no start under way. */
export async function keepRunning(name: string, part: Part, { log, signal, onRestart }: Supervision) {
  let delayMs = FIRST_DELAY_MS
  const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve))

  while (!signal.aborted) {
    const startedAt = performance.now()
    const ending = await Promise.race([part.exited, aborted])
    if (signal.aborted) return
    if (performance.now() - startedAt > STEADY_AFTER_MS) delayMs = FIRST_DELAY_MS
    log.warn(`${name} ended with ${ending}; restarting it`)
    await restart()
  }

  async function restart() {
    while (!signal.aborted) {
      try {
        await sleep(delayMs, undefined, { signal })
        delayMs = Math.min(delayMs * 2, LONGEST_DELAY_MS)
        await part.start()
        onRestart()
        return log.info(`${name} is running again, as pid ${part.pid}`)
      } catch (error) {
        if (!signal.aborted) log.warn(errorLine(error))
      }
    }
  }
}
