import { randomInt } from 'node:crypto'
import { createServer } from 'node:net'

export const LOOPBACK = '127.0.0.1'

export function isPortFree(port: number, host = LOOPBACK): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const probe = createServer()
    probe.once('error', (error: NodeJS.ErrnoException) =>
      error.code === 'EADDRINUSE' ? resolve(false) : reject(error),
    )
    probe.listen(port, host, () => probe.close(() => resolve(true)))
  })
}

export async function assertPortFree(port: number, user: string): Promise<void> {
  if (!(await isPortFree(port))) throw new Error(`Port ${port}, needed for ${user}, is already in use.`)
}

/**
 * The first of `count` consecutive free ports. They lie below the range from which the kernel serves
 * outgoing connections, so none of those takes a port while its server is down.
 */
export async function findFreePorts(count = 1): Promise<number> {
  for (;;) {
    const first = randomInt(10_000, 20_000)
    const free = await Promise.all(Array.from({ length: count }, (_, index) => isPortFree(first + index)))
    if (free.every(Boolean)) return first
  }
}
