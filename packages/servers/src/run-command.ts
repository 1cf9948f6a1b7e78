import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { STOP_DEADLINE_SECONDS, startWatchdog } from './watchdog.ts'

/**
 * Runs a user's command on this terminal, and resolves with its status as a shell would give it. The command leads a
 * process group, which is stopped as a whole: `npm run` and shells start processes that would outlive them.
 * When `signal` aborts, the group is sent the signal that is its reason.
 */
export async function runCommand(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<number> {
  const child = spawn(program, args, { env, stdio: 'inherit', detached: true })
  await once(child, 'spawn')
  const group = -(child.pid as number)
  const dismissWatchdog = startWatchdog(group, 'SIGTERM')
  // The terminal tells only its own session of a new size.
  const resize = () => send(group, 'SIGWINCH')
  process.on('SIGWINCH', resize)

  const exited = once(child, 'exit')
  if (!signal.aborted) await Promise.race([exited, once(signal, 'abort')])
  await stopGroup(group, signal.reason ?? 'SIGTERM')
  const [status, fatalSignal] = await exited
  process.off('SIGWINCH', resize)
  await dismissWatchdog()
  return status ?? 128 + constants.signals[fatalSignal as NodeJS.Signals]
}

async function stopGroup(group: number, stopSignal: NodeJS.Signals): Promise<void> {
  const deadline = performance.now() + STOP_DEADLINE_SECONDS * 1000
  send(group, stopSignal)
  while (send(group, 0)) {
    if (performance.now() > deadline) return void send(group, 'SIGKILL')
    await sleep(50)
  }
}

/** False once the group has no process left. */
function send(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(group, signal)
  } catch {
    return false
  }
}
