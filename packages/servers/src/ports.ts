import { randomInt } from 'node:crypto'
import { createSocket, type Socket } from 'node:dgram'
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

/** Holds the UDP port of that number until this process ends. No finder, in any process, then gives it out again. */
function reserve(port: number): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const token = createSocket('udp4').unref()
    token.once('error', () => token.close(() => resolve(undefined)))
    token.bind(port, LOOPBACK, () => resolve(token))
  })
}

/**
 * The first of `count` consecutive free ports. They lie below the range from which the kernel serves
 * outgoing connections, so none of those takes a port while its server is down.
 */
export async function findFreePorts(count = 1): Promise<number> {
  for (;;) {
    // Above 10080, which fetch and browsers refuse to call.
    const first = randomInt(10_100, 20_000)
    const ports = Array.from({ length: count }, (_, index) => first + index)
    // Reserved first: to probe a port is to hold it for a moment, which could keep its owner from listening.
    const tokens = await Promise.all(ports.map(reserve))
    const free = await Promise.all(ports.map((port, at) => tokens[at] && isPortFree(port)))
    if (free.every(Boolean)) return first
    for (const token of tokens) token?.close()
  }
}
