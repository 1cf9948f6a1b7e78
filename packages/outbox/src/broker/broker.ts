// The way to RabbitMQ: connections, and the exchanges and queues that Tandem needs there (layout.ts, declarer.ts). Work
// runs in a session, which is open or has failed. A failed one is never mended: its loop begins another.

import { createHash } from 'node:crypto'
import { connect } from 'amqplib'
import { requireSwitch } from '../errors.ts'
import { requireKnownOptions } from '../options.ts'
import { describeError } from '../runtime/describe-error.ts'
import { atMost } from '../runtime/time.ts'
import { Declarer } from './declarer.ts'
import {
  BROKER_OPTIONS,
  type BrokerOptions,
  type QueueType,
  requireDeclare,
  requireQueueType,
  requireTls,
} from './options.ts'
import { Session } from './session.ts'
import { type Address, parseBrokerUrls } from './urls.ts'
import { Wire } from './wire.ts'

const CONNECT_TIMEOUT_MS = 5000
export const CLOSE_TIMEOUT_MS = 1000

/** Connects to the nodes of a cluster in turn: each session goes to the URL after the last one's. */
export class Broker {
  readonly queueType: QueueType
  readonly usesReceipts: boolean
  readonly #addresses: Address[]
  readonly #tls: BrokerOptions['amqpTls']
  readonly #mayDeclare: boolean
  #sessions = 0
  /** Why the last session failed, to show while there is no new one. */
  lastError: string | undefined

  constructor(
    options: BrokerOptions,
    private readonly connectionName: string,
  ) {
    this.#addresses = parseBrokerUrls(options.amqpUrl)
    this.#tls = requireTls(
      options.amqpTls,
      this.#addresses.map(({ url }) => url),
    )
    this.#mayDeclare = requireDeclare(options.amqpDeclare)
    this.usesReceipts = requireSwitch('amqpReceipts', options.amqpReceipts ?? true)
    this.queueType = requireQueueType(options.queueType)
  }

  /** A short name for an exchange in this virtual host. A message that bears another has come by a shovel or the like. */
  homeOf(exchange: string): string {
    const { pathname } = new URL((this.#addresses[0] as Address).url)
    return createHash('sha256')
      .update(`${unescape(pathname.slice(1)) || '/'} ${exchange}`)
      .digest('hex')
      .slice(0, 8)
  }

  declarer(session: Session): Declarer {
    return new Declarer(session, this.#mayDeclare)
  }

  /** Runs `work` on a new connection, until it returns, the connection fails or `stopping` aborts. */
  async session<T>(stopping: AbortSignal, work: (session: Session) => Promise<T>): Promise<T> {
    const socket = new AbortController()
    const hangUp = () => socket.abort()
    let session: Session | undefined
    const onStop = () => (session ? session.fail(stopping.reason) : hangUp())
    stopping.addEventListener('abort', onStop)
    try {
      const { url, credentials } = this.#addresses[this.#sessions++ % this.#addresses.length] as Address
      const options = {
        ...this.#tls,
        credentials,
        noDelay: true,
        writableHighWaterMark: 2 ** 18,
        timeout: CONNECT_TIMEOUT_MS,
        signal: socket.signal,
        clientProperties: { connection_name: this.connectionName },
      }
      session = new Session(new Wire(await connect(url, options)))
      return await work(session)
    } catch (error) {
      this.lastError = stopping.aborted ? undefined : describeError(error).error
      throw error
    } finally {
      stopping.removeEventListener('abort', onStop)
      // During an alarm or a partition, a polite close never returns.
      if (session) await atMost(CLOSE_TIMEOUT_MS, session.close())
      hangUp()
    }
  }
}

/** Throws what a relay or consumer would throw for these options, and connects to nothing. */
export function checkBrokerOptions(options: BrokerOptions): void {
  requireKnownOptions('checkBrokerOptions', options, BROKER_OPTIONS)
  new Broker(options, '')
}
