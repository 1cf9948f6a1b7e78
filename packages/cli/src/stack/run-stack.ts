// A stack is what `tandem dev` runs on one machine: private servers, and services on them, with their data in one
// folder, its home. It locks the home, starts its parts, restarts those that end, and stops them in order.
// However it ends, no part outlives it: each has a watchdog, in case this process is killed.
import { setMaxListeners } from 'node:events'
import { join } from 'node:path'
import type { Server, ServerOptions } from '@tandem/servers'
import { keepRunning, type Part } from './keep-running.ts'
import { lockHome } from './lock-home.ts'
import { checkPorts } from './ports.ts'
import { type ServiceDefinition, startService } from './service-process.ts'
import { removeStackFile, type StackFile, stackHome, writeStackFile } from './stack-file.ts'
import type { StackLog } from './stack-log.ts'

/** Longer than the watchdogs of a killed stack take to end its processes. */
const CRASH_PATIENCE_MS = 20_000

export interface StackPlan<Name extends string> {
  /** Every part that will be started. Each stage drains while the later ones, on which it depends, still run. */
  stopOrder: Name[][]
  portOf(part: Name | 'lock'): number
  log: StackLog
  /** Aborts when the user wants it stopped. */
  stop: AbortSignal
}

export interface Stack<Name extends string> {
  home: string
  /** Aborts when the stack is to stop. */
  signal: AbortSignal
  /** The first failure abandons the other starts, which are awaited, so that none outlives the stop. */
  together<T extends unknown[]>(starts: { [K in keyof T]: Promise<T[K]> }): Promise<T>
  startServer<S extends Server>(name: Name, start: (options: ServerOptions) => Promise<S>): Promise<S>
  startService(service: ServiceDefinition): Promise<void>
  /** Writes stack.json, and from now on restarts whatever ends. Resolves when the stack is to stop. */
  supervise(addresses: Omit<StackFile, 'pids'>): Promise<unknown>
}

/** Runs a stack for as long as `use` takes, which starts its parts and should return once `signal` aborts. */
export async function runStack<Name extends string>(
  { stopOrder, portOf, log, stop }: StackPlan<Name>,
  use: (stack: Stack<Name>) => Promise<void>,
): Promise<void> {
  const home = stackHome()
  const parts = new Map<string, Part>()
  const stopping = new AbortController()
  const signal = AbortSignal.any([stop, stopping.signal])
  setMaxListeners(0, signal)
  let supervision: Promise<unknown> | undefined
  let failure: unknown

  function fail(error: unknown) {
    if (!signal.aborted) failure = error
    stopping.abort()
  }

  const stack: Stack<Name> = {
    home,
    signal,
    async together<T extends unknown[]>(starts: { [K in keyof T]: Promise<T[K]> }) {
      await Promise.all(starts.map((start) => start.catch(fail)))
      signal.throwIfAborted()
      return Promise.all(starts) as Promise<T>
    },
    async startServer(name, start) {
      const server = await start({
        folder: join(home, name),
        port: portOf(name),
        signal,
        onProgress: log.info,
      })
      parts.set(name, server)
      log.info(`${name} is listening on port ${server.port}`)
      return server
    },
    async startService(service) {
      parts.set(service.name, await startService(service, log, signal))
    },
    supervise(addresses) {
      signal.throwIfAborted()
      const onRestart = () => {
        const pids = Object.fromEntries([...parts].map(([name, part]) => [name, part.pid]))
        writeStackFile({ ...addresses, pids: { up: process.pid, ...pids } })
      }
      onRestart()
      supervision = Promise.all(
        [...parts].map(([name, part]) => keepRunning(name, part, { log, signal, onRestart })),
      )
      return supervision
    },
  }

  const lock = await lockHome(home, portOf('lock'))
  try {
    removeStackFile()
    const ports = stopOrder.flat().map((name): [string, number] => [name, portOf(name)])
    await checkPorts(ports, lock.afterCrash ? CRASH_PATIENCE_MS : 0, signal)
    log.info(`Starting in ${home}`)
    await use(stack)
  } catch (error) {
    fail(error)
  }

  stopping.abort()
  await supervision
  removeStackFile()
  if (parts.size > 0) log.info('Stopping')
  for (const stage of stopOrder) await Promise.all(stage.map((name) => parts.get(name)?.stop()))
  lock.release()
  if (failure) throw failure
  log.info('Stopped')
}
