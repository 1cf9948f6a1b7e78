import { open, readFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Child } from './child.ts'
import { assertPortFree } from './ports.ts'

const START_DEADLINE_MS = 120_000

export interface ServerOptions {
  /** Holds the data, the password and `server.log`. Made if missing. */
  folder: string
  port: number
  /** Lines of postgresql.conf or rabbitmq.conf, over the defaults. */
  settings?: Record<string, string | number>
  /** The folder of the server's programs, in place of searching for them. */
  programs?: string
  /** Abandons an install or a start that is under way. */
  signal?: AbortSignal
  onProgress?(line: string): void
}

export interface Server {
  /** With the generated password of its administrator. */
  readonly url: string
  readonly port: number
  /** Of the server itself, not of a wrapper. It changes with each start, as `exited` does. */
  readonly pid: number
  readonly exited: Promise<string>
  /** Starts it again on the same data and port, unless it runs. Resolves when it accepts clients. */
  start(): Promise<void>
  stop(): Promise<void>
  /** Ends it as a crash would. */
  kill(): Promise<void>
}

/** Starts the server's process with its output on the given file descriptor. */
export type Launch = (log: number) => Promise<Child>

interface Definition {
  name: string
  url: string
  log: string
  launch: Launch
  /** Rejects unless a client can log in. */
  connect(): Promise<void>
  /** Matches a refusal to start that goes away by itself. */
  passing?: RegExp
}

export async function startServer(definition: Definition, { port, signal }: ServerOptions): Promise<Server> {
  const { name, url, log, launch, connect, passing } = definition

  async function launchUntilReady(deadline = performance.now() + START_DEADLINE_MS): Promise<Child> {
    await assertPortFree(port, name)
    const logFile = await open(log, 'a', 0o600)
    const { size } = await logFile.stat()
    const child = await launch(logFile.fd).finally(() => logFile.close())
    while (child.running && !signal?.aborted && performance.now() < deadline) {
      try {
        await connect()
        return child
      } catch {
        await sleep(100)
      }
    }
    await child.kill()
    signal?.throwIfAborted()
    const lines = (await readFile(log)).subarray(size).toString().trim().split('\n')
    // After a crash, what is left of the old server writes its own last words to the same log, in any order.
    const obstacle = lines.find((line) => passing?.test(line))
    if (obstacle && performance.now() < deadline) return launchUntilReady(deadline)
    const failures = lines.filter((line) => /FATAL|error|exception/i.test(line))
    const reason =
      obstacle ?? failures.find((line) => line.includes(`[${child.pid}]`)) ?? failures[0] ?? lines.at(-1)
    throw new Error(`${name} did not start (see ${log}): ${reason}`)
  }

  let current = await launchUntilReady()
  return {
    url,
    port,
    get pid() {
      return current.pid
    },
    get exited() {
      return current.exited
    },
    async start() {
      if (current.running) return
      await current.exited
      current = await launchUntilReady()
    },
    stop: () => current.stop(),
    kill: () => current.kill(),
  }
}
