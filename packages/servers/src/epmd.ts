import { type Child, startChild } from './child.ts'
import { assertPortFree, LOOPBACK } from './ports.ts'

/** Erlang's name server, shared by the nodes of one cluster. Left to itself Erlang starts one that never ends. */
export interface Epmd {
  port: number
  /** Starts it for its first user. */
  acquire(program: string): Promise<Child>
  /** Stops it after its last user. */
  release(): Promise<void>
}

export function createEpmd(port: number): Epmd {
  let users = 0
  let child: Child | undefined
  let lastChange: Promise<unknown> = Promise.resolve()
  const inTurn = <T>(change: () => Promise<T>) => {
    const changed = lastChange.then(change, change)
    lastChange = changed
    return changed
  }

  return {
    port,
    acquire: (program) =>
      inTurn(async () => {
        if (!child?.running) {
          await assertPortFree(port, "RabbitMQ's epmd")
          child = await startChild(program, ['-port', `${port}`, '-address', LOOPBACK], { stdio: 'ignore' })
        }
        users++
        return child
      }),
    release: () =>
      inTurn(async () => {
        if (--users === 0) await child?.stop()
      }),
  }
}
