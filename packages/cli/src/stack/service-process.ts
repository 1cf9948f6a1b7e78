import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Child, startChild } from '@tandem/servers'
import type { Part } from './keep-running.ts'
import { parseEntry, type StackLog } from './stack-log.ts'

const READY_DEADLINE_MS = 60_000

export interface ServiceDefinition {
  name: string
  url: string
  /** Node's: the file of a `tandem` command, and its arguments. */
  args: string[]
  env: NodeJS.ProcessEnv
}

/** Resolves when the service is ready. One that refuses to start rejects with its own words. */
export async function startService(
  service: ServiceDefinition,
  log: StackLog,
  signal: AbortSignal,
): Promise<Part> {
  const { name, url, args, env } = service

  async function launchUntilAnswering(path: string): Promise<Child> {
    const child = await startChild(process.execPath, args, {
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    let refusal: string | undefined
    const outputEnded = Promise.all(
      [child.process.stdout, child.process.stderr].map((output) => {
        const lines = createInterface({ input: output as Readable })
        lines.on('line', (line) => {
          if (line.startsWith('error: ')) refusal = line.slice('error: '.length)
          else log.forward(name, line)
          const entry = parseEntry(line)
          if (entry?.level === 'fatal' || entry?.level === 60) refusal = `${entry.msg}`
        })
        return once(lines, 'close')
      }),
    )
    void outputEnded.then(() => answered && refusal && log.forward(name, refusal))

    let answered = false
    let lastAnswer = 'no answer'
    const deadline = performance.now() + READY_DEADLINE_MS
    while (child.running && !signal.aborted && performance.now() < deadline) {
      const response = await fetch(url + path, { signal: AbortSignal.timeout(3000) }).catch(() => undefined)
      lastAnswer = (await response?.text().catch(() => undefined)) ?? lastAnswer
      answered = response?.ok ?? false
      if (answered) return child
      await sleep(100)
    }

    const timedOut = child.running
    await Promise.all([child.stop(), outputEnded])
    signal.throwIfAborted()
    if (timedOut) throw new Error(`${name} was not ready within ${READY_DEADLINE_MS / 1000} s: ${lastAnswer}`)
    throw new Error(`${name} did not start: ${refusal ?? `it ended with ${await child.exited}`}`)
  }

  let current = await launchUntilAnswering('/readyz')
  return {
    get pid() {
      return current.pid
    },
    get exited() {
      return current.exited
    },
    // Alive is enough for a restart, which may fall within an outage that keeps it from being ready.
    async start() {
      current = await launchUntilAnswering('/healthz')
    },
    stop: () => current.stop(),
  }
}
