import type { Writable } from 'node:stream'
import { type Channel, type ChannelModel, connect } from 'amqplib'
import { TandemError } from '../errors.ts'
import { atMost, withDeadline } from '../runtime/time.ts'

const HEARTBEAT_SECONDS = 5
const CONNECT_TIMEOUT_MS = 5000
const REPLY_TIMEOUT_MS = 15_000
const CLOSE_TIMEOUT_MS = 1000

/** One connection with one channel. When either fails, both are given up. */
export class Session {
  readonly #end = new AbortController()
  /** Rejects with the reason once the session has failed. It never resolves. */
  readonly failed: Promise<never>
  #channel: Channel | undefined
  /** True while the broker has a memory or disk alarm, and has stopped reading from this connection. */
  blocked = false

  constructor(readonly connection: ChannelModel) {
    this.failed = new Promise((_, reject) => {
      this.ended.addEventListener('abort', () => reject(this.ended.reason))
    })
    this.failed.catch(() => {})
    gatherWrites(Reflect.get(connection.connection, 'stream'))
    connection.on('error', this.fail)
    connection.on('close', (error) => this.fail(error ?? new Error('The broker connection closed')))
    connection.on('blocked', () => {
      this.blocked = true
    })
    connection.on('unblocked', () => {
      this.blocked = false
    })
  }

  get ended(): AbortSignal {
    return this.#end.signal
  }

  fail = (reason: unknown): void => this.#end.abort(reason)

  /** amqplib's own recovery would leave a closed channel closed, and the process idle. */
  async watch<Opened extends Channel>(opening: Promise<Opened>): Promise<Opened> {
    const channel = await this.reply(opening)
    channel.on('error', this.fail)
    // First, so that callbacks which the closing fails already see that the session is over.
    channel.prependListener('close', () =>
      this.fail(new Error('The broker closed the channel or connection')),
    )
    this.#channel = channel
    return channel
  }

  /** amqplib waits for a reply for ever. */
  reply<T>(request: Promise<T>): Promise<T> {
    request.catch(() => {})
    const error = () => new Error(`The broker did not answer within ${REPLY_TIMEOUT_MS} ms`)
    return withDeadline({ ms: REPLY_TIMEOUT_MS, error, cancel: this.ended }, () => request)
  }

  /** The channel goes first, or the connection's close could overtake the last acknowledgements. */
  async close(): Promise<void> {
    this.fail(new Error('The session was closed'))
    await this.#channel?.close().catch(() => {})
    await this.connection.close()
  }
}

/** Connects to the nodes of a cluster in turn: each session goes to the URL after the last one's. */
export class Broker {
  readonly #urls: string[]
  #sessions = 0

  constructor(
    urls: string,
    private readonly connectionName: string,
  ) {
    this.#urls = `${urls}`.split(',').map((url) => withHeartbeat(url.trim()))
  }

  /** Runs `work` on a new connection, until it returns, the connection fails or `stopping` aborts. */
  async session<T>(stopping: AbortSignal, work: (session: Session) => Promise<T>): Promise<T> {
    const socket = new AbortController()
    const hangUp = () => socket.abort()
    let session: Session | undefined
    const onStop = () => (session ? session.fail(stopping.reason) : hangUp())
    stopping.addEventListener('abort', onStop)
    try {
      const options = {
        noDelay: true,
        writableHighWaterMark: 2 ** 18,
        timeout: CONNECT_TIMEOUT_MS,
        signal: socket.signal,
        clientProperties: { connection_name: this.connectionName },
      }
      session = new Session(await connect(this.#urls[this.#sessions++ % this.#urls.length] ?? '', options))
      return await work(session)
    } finally {
      stopping.removeEventListener('abort', onStop)
      // During an alarm or a partition, a polite close never returns.
      if (session) await atMost(CLOSE_TIMEOUT_MS, session.close())
      hangUp()
    }
  }
}

/** amqplib makes a system call for each message. Corked for a tick, a batch takes one, on both ends. */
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

function withHeartbeat(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url?.protocol !== 'amqp:' && url?.protocol !== 'amqps:') {
    throw new TandemError('invalid_option', 'amqpUrl must be amqp:// or amqps:// URLs, separated by commas')
  }
  if (!url.searchParams.has('heartbeat')) url.searchParams.set('heartbeat', `${HEARTBEAT_SECONDS}`)
  return url.href
}
