import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process'
import { once } from 'node:events'
import { STOP_DEADLINE_SECONDS, startWatchdog } from './watchdog.ts'

export interface Child {
  readonly pid: number
  readonly process: ChildProcess
  readonly running: boolean
  /** Resolves with how it ended: "status 1", "SIGKILL". */
  readonly exited: Promise<string>
  /** Asks it to stop, and kills it if it has not within 15 seconds. */
  stop(): Promise<void>
  kill(): Promise<void>
}

export interface ChildOptions extends SpawnOptions {
  stopSignal?: 'SIGINT' | 'SIGTERM'
}

/**
 * Starts a process in a session of its own, so that Ctrl-C reaches only its parent, which then stops its
 * children in order. A watchdog stops it if the parent dies without doing so.
 */
export async function startChild(
  program: string,
  args: string[],
  { stopSignal = 'SIGTERM', ...options }: ChildOptions,
): Promise<Child> {
  const child = spawn(program, args, { ...options, detached: true })
  await once(child, 'spawn')
  const pid = child.pid as number
  const dismissWatchdog = startWatchdog(pid, stopSignal)
  const exited = once(child, 'exit').then(async ([status, signal]) => {
    await dismissWatchdog()
    return signal ?? `status ${status}`
  })

  return {
    pid,
    process: child,
    exited,
    get running() {
      return child.exitCode === null && child.signalCode === null
    },
    async stop() {
      child.kill(stopSignal)
      child.kill('SIGCONT') // a suspended process would never see the request
      const deadline = setTimeout(() => child.kill('SIGKILL'), STOP_DEADLINE_SECONDS * 1000)
      await exited
      clearTimeout(deadline)
    },
    async kill() {
      child.kill('SIGKILL')
      await exited
    },
  }
}

/** The same child, which counts as ended only once `cleanUp` has run after it. */
export function withCleanup(child: Child, cleanUp: () => Promise<unknown>): Child {
  const exited = child.exited.finally(cleanUp)
  return {
    ...child,
    exited,
    get running() {
      return child.running
    },
    stop: async () => void (await Promise.all([child.stop(), exited])),
    kill: async () => void (await Promise.all([child.kill(), exited])),
  }
}
