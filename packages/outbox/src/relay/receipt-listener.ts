import { randomUUID } from 'node:crypto'
import type { Channel } from 'amqplib'
import type { Broker } from '../broker/broker.ts'
import { type Declarer, Refused } from '../broker/declarer.ts'
import { type Layout, probeKey, receiptsLayout, streamExchange } from '../broker/layout.ts'
import type { Session } from '../broker/session.ts'
import type { Topology } from '../broker/topology.ts'
import { describeError } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'

interface ListenerOptions {
  session: Session
  broker: Broker
  topology: Topology
  logger: Logger
  heard(receipt: Buffer): void
}

/** Consumes receipts, on channels of its own, so that a broker which forbids it still takes messages. */
export class ReceiptListener {
  readonly #declarer: Declarer
  readonly #layout: Layout
  readonly #probeKey: string
  #channel: Channel | undefined
  #attempt: Promise<void> | undefined
  /** Why the broker does not allow it. */
  error: string | undefined

  constructor(private readonly options: ListenerOptions) {
    const { session, broker, topology } = options
    this.#declarer = broker.declarer(session)
    const own = this.#declarer.mayDeclare ? randomUUID() : undefined
    this.#layout = receiptsLayout(topology, broker.queueType, own)
    this.#probeKey = probeKey(own)
  }

  /** False only after a refusal. A queue that was deleted is back in a moment, and is no reason to drop links. */
  get allowed(): boolean {
    return this.options.broker.usesReceipts && this.error === undefined
  }

  /** Call it again and again: it restores what somebody deleted, and notices a right that has been granted. */
  listen(): Promise<void> {
    this.#attempt ??= this.#listen().finally(() => {
      this.#attempt = undefined
    })
    return this.#attempt
  }

  /** A relay that stands by must not take receipts from a queue that it shares with the active one. */
  async stop(): Promise<void> {
    const channel = this.#channel
    this.#channel = undefined
    if (channel) await this.options.session.reply(channel.close()).catch(() => {})
  }

  async #listen(): Promise<void> {
    const { broker, topology, logger } = this.options
    if (!broker.usesReceipts) return
    try {
      await this.#declarer.require(this.#layout)
      if (!this.#channel) {
        await this.#consume()
        await this.#declarer.requireWrite(streamExchange(topology.exchange), this.#probeKey)
      }
      this.error = undefined
    } catch (error) {
      await this.stop()
      if (!(error instanceof Refused)) throw error
      if (error.message !== this.error)
        logger.warn({ error: error.message }, 'receipts refused by the broker')
      this.error = error.message
    }
  }

  async #consume(): Promise<void> {
    const { session, heard } = this.options
    const queue = this.#layout.queues[0]?.name as string
    // The request's own rejection carries the error.
    const channel = (await session.reply(session.connection.createChannel())).on('error', () => {})
    channel.on('close', () => {
      if (this.#channel === channel) this.#channel = undefined
    })
    const consuming = channel.consume(
      queue,
      (delivery) => (delivery ? delivery.content.length > 0 && heard(delivery.content) : void this.stop()),
      {
        noAck: true,
      },
    )
    await session.reply(consuming).catch((error) => {
      throw error.code === 403
        ? new Refused(`Queue ${queue} cannot be read: ${describeError(error).error}`)
        : error
    })
    this.#channel = channel
  }
}
