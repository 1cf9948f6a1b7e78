import { once } from 'node:events'
import { connect } from 'node:net'
import type { Trial } from '../trial.ts'

const CONNECTIONS = 64
const USERS_PER_CONNECTION = 16

export type Customers = Awaited<ReturnType<typeof connectCustomers>>

/**
 * The load: 1,024 users on 64 connections. A user's orders all go down one connection, one after the other,
 * and the nth earns n points, so the ledger shows whether they were applied once and in order.
 */
export async function connectCustomers(trial: Trial, port: number) {
  let accepted = 0
  const lines = await Promise.all(
    Array.from({ length: CONNECTIONS }, async (_, line) => {
      const post = await openConnection(trial, port)
      let sent = 0
      return async () => {
        const userId = `u${line}-${sent % USERS_PER_CONNECTION}`
        const quantity = Math.floor(sent++ / USERS_PER_CONNECTION) + 1
        const key = `${userId}-${quantity}`
        await post(
          key,
          `{"userId":"${userId}","items":[{"sku":"85123A","quantity":${quantity},"unitPrice":100}]}`,
        )
        accepted++
        return key
      }
    }),
  )
  let turn = 0
  return {
    accepted: () => accepted,
    /** Places one order on the next connection, and returns its idempotency key. */
    order: () => (lines[turn++ % CONNECTIONS] as (typeof lines)[number])(),
    /** Keeps every connection busy for as long as `mayOrder` says so. */
    async flood(mayOrder: () => boolean | Promise<boolean>) {
      await Promise.all(
        lines.map(async (order) => {
          while (await mayOrder()) await order()
        }),
      )
    },
  }
}

/** HTTP on a bare socket. The load shares its cores with what it measures, and node:http would take a good part. */
async function openConnection(trial: Trial, port: number) {
  const socket = connect({ host: '127.0.0.1', port, noDelay: true }).setEncoding('latin1')
  trial.onClose(async () => socket.destroy())
  await once(socket, 'connect')
  const waiting: { resolve(): void; reject(error: Error): void }[] = []
  let received = ''
  socket.on('data', (text) => {
    received += text
    for (let head = received.indexOf('\r\n\r\n'); head >= 0; head = received.indexOf('\r\n\r\n')) {
      const end = head + 4 + Number(/content-length: (\d+)/i.exec(received)?.[1] ?? 0)
      if (received.length < end) return
      if (received.startsWith('HTTP/1.1 201')) waiting.shift()?.resolve()
      else
        waiting
          .shift()
          ?.reject(
            new Error(`POST /orders answered ${received.slice(9, 12)} ${received.slice(head + 4, end)}`),
          )
      received = received.slice(end)
    }
  })
  const closed = () => new Error('The orders API closed a connection')
  socket
    .on('error', () => {})
    .on('close', () => {
      for (const request of waiting) request.reject(closed())
    })
  return (key: string, body: string) =>
    new Promise<void>((resolve, reject) => {
      if (socket.destroyed) return reject(closed())
      waiting.push({ resolve, reject })
      socket.write(
        `POST /orders HTTP/1.1\r\nhost: 127.0.0.1:${port}\r\ncontent-type: application/json\r\n` +
          `idempotency-key: ${key}\r\ncontent-length: ${body.length}\r\n\r\n${body}`,
      )
    })
}
