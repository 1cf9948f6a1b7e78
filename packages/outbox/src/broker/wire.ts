import { randomUUID } from 'node:crypto'
import type { Duplex, Writable } from 'node:stream'
import type { ChannelModel } from 'amqplib'

const MAX_HELD_BYTES = 16 * 2 ** 20

/** One connection's flow, in both directions. */
export class Wire {
  /** For the names of its exclusive queues. */
  readonly id = randomUUID()
  /** True while the broker has a memory or disk alarm, and has stopped reading from this connection. */
  blocked = false
  readonly #socket: Duplex
  #heldBytes = 0

  constructor(readonly connection: ChannelModel) {
    connection.on('blocked', () => {
      this.blocked = true
    })
    connection.on('unblocked', () => {
      this.blocked = false
    })
    const socket: Duplex = Reflect.get(connection.connection, 'stream')
    this.#socket = socket
    gatherWrites(socket)
    // RabbitMQ limits what it sends ahead by count alone, and amqplib reads all that comes. Unread, it waits in the broker.
    const read = socket.read.bind(socket)
    socket.read = (size) => (this.isFull ? null : read(size))
  }

  get isFull(): boolean {
    return this.#heldBytes > MAX_HELD_BYTES
  }

  /** Counts deliveries that are in memory, and with a negative number those that no longer are. */
  hold(bytes: number): void {
    const wasFull = this.isFull
    this.#heldBytes += bytes
    if (wasFull && !this.isFull) process.nextTick(() => this.#socket.emit('readable'))
  }
}

/**
 * amqplib makes a system call for each message. Corked for a tick, a batch takes one, on both ends.
 * This reaches for amqplib's private socket because nothing else serves: it has no batch publish, takes no
 * socket of ours, and writes in a later tick than `publish`. Nagle's algorithm would save no system call here,
 * and would delay a lone message.
 */
function gatherWrites(socket: Writable): void {
  const write = socket.write.bind(socket)
  socket.write = (chunk: Buffer) => {
    if (socket.writableCorked === 0) {
      socket.cork()
      process.nextTick(() => socket.uncork())
    }
    return write(chunk)
  }
}
