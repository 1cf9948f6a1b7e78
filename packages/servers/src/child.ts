import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process'
import { once } from 'node:events'

const STOP_DEADLINE_SECONDS = 15

// Its stdin is a pipe from this process, so `read` returns when this process is gone, however it went.
const WATCHDOG = `
read _
kill -s "$2" "$1"; kill -s CONT "$1"
waited=0
while kill -0 "$1"; do
  [ $((waited += 1)) -le "$3" ] || { kill -s KILL "$1"; break; }
  sleep 1
done`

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
  const watchdog = spawn(
    '/bin/sh',
    ['-c', WATCHDOG, 'tandem-watchdog', `${pid}`, stopSignal.slice(3), `${STOP_DEADLINE_SECONDS}`],
    { detached: true, stdio: ['pipe', 'ignore', 'ignore'] },
  )
  const watchdogExited = once(watchdog, 'exit')
  const exited = once(child, 'exit').then(async ([status, signal]) => {
    watchdog.kill('SIGKILL')
    await watchdogExited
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
