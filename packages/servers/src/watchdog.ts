import { spawn } from 'node:child_process'
import { once } from 'node:events'

/** How long a process that was asked to stop may take before it is killed. */
export const STOP_DEADLINE_SECONDS = 15

// Its stdin is a pipe from this process, so `read` returns when this process is gone, however it went.
const WATCHDOG = `
read _
kill -s "$2" -- "$1"; kill -s CONT -- "$1"
waited=0
while kill -s 0 -- "$1"; do
  [ $((waited += 1)) -le "$3" ] || { kill -s KILL -- "$1"; break; }
  sleep 1
done`

/** Stops a process, or with a negative pid its group, if this process dies first. Returns what calls that off. */
export function startWatchdog(pid: number, stopSignal: 'SIGINT' | 'SIGTERM'): () => Promise<void> {
  const watchdog = spawn(
    '/bin/sh',
    ['-c', WATCHDOG, 'tandem-watchdog', `${pid}`, stopSignal.slice(3), `${STOP_DEADLINE_SECONDS}`],
    { detached: true, stdio: ['pipe', 'ignore', 'ignore'] },
  )
  const exited = once(watchdog, 'exit')
  return async () => {
    watchdog.kill('SIGKILL')
    await exited
  }
}
