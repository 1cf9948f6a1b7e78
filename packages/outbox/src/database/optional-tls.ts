import type { Socket } from 'node:net'
import pg from 'pg'

/** A server's answer to the request for TLS, when it has none. */
const DECLINED = 'N'

/** The client for `sslmode=prefer`. Where pg would fail, it goes on in plain text on the same socket, as libpq does. */
export class OptionalTlsClient extends pg.Client {
  constructor(config?: string | pg.ClientConfig) {
    super(config)
    const connection = this.connection as pg.Connection & { attachListeners(socket: Socket): void }
    connection.once('connect', () => {
      const socket = connection.stream as Socket
      const [startTls] = socket.listeners('data')
      socket.removeAllListeners('data').once('data', (answer: Buffer) => {
        if (answer.toString() !== DECLINED) return startTls?.(answer)
        connection.attachListeners(socket)
        // pg waits for this event before it logs in.
        connection.emit('sslconnect')
      })
    })
  }
}
