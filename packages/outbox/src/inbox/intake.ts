import type { Channel, ConsumeMessage } from 'amqplib'
import type pg from 'pg'
import type { Broker, Session } from '../broker/broker.ts'
import { declareTopology, queueName } from '../broker/topology.ts'
import { attributeProblem } from '../events/storable.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import { appendInbox, recordMarker, registerSubscription } from './inbox-queries.ts'
import { type Arrival, readDelivery } from './read-delivery.ts'
import type { SubscriptionDefinition } from './subscription.ts'

/** Consumers with different prefetch reorder a quorum queue at failover, so this is never a setting. */
const PREFETCH = 1000
const BATCH_ROWS = PREFETCH / 2
const BATCH_BYTES = 4 * 2 ** 20

/** The AMQP `type` property of a message that only shows how far a queue has been read. */
export const MARKER_TYPE = 'tandem.marker'

interface IntakeOptions<Tx> {
  pool: pg.Pool
  broker: Broker
  exchange: string
  subscription: SubscriptionDefinition<Tx>
  retentionDays: number
  logger: Logger
  stored(): void
}

/**
 * Copies a queue into the inbox in arrival order, and acknowledges after the commit. No handler runs here.
 * A nack or a cancel would reorder the queue, so its one answer to trouble is to close the channel,
 * which puts everything unacknowledged back in its place.
 */
export class Intake<Tx> {
  readonly #loop: Loop
  connected = false
  unacknowledged = 0

  constructor(private readonly options: IntakeOptions<Tx>) {
    const { pool, broker, subscription, logger } = options
    this.#loop = new Loop({
      duty: `intake of ${subscription.name}`,
      logger,
      everyMs: 0,
      pass: async (stopping) => {
        // First, so that a process without its database does not become the active consumer.
        await registerSubscription(pool, subscription)
        stopping.throwIfAborted()
        await broker.session(stopping, (session) => this.#consume(session))
      },
    })
  }

  start = (): void => this.#loop.start()
  stop = (): Promise<void> => this.#loop.stop()

  async #consume(session: Session): Promise<void> {
    const { exchange, subscription, logger } = this.options
    const { name } = subscription
    const channel = await session.watch(session.connection.createChannel())
    const subscriptions = [{ name, types: [...subscription.handlers.keys()] }]
    await session.reply(declareTopology(channel, { exchange, subscriptions }))
    await session.reply(channel.prefetch(PREFETCH))

    const buffer: ConsumeMessage[] = []
    let draining: Promise<void> | undefined
    const onDelivery = (delivery: ConsumeMessage | null) => {
      if (!delivery)
        return session.fail(new Error('The broker cancelled the consumer; the queue may have been deleted'))
      if (session.ended.aborted) return
      this.unacknowledged++
      if (buffer.push(delivery) === 1) draining = this.#drain(session, channel, buffer).catch(session.fail)
    }
    try {
      await session.reply(channel.consume(queueName(exchange, name), onDelivery))
      this.connected = true
      logger.info({ subscription: name }, 'intake connected to the broker')
      await session.failed
    } finally {
      this.connected = false
      await draining
      this.unacknowledged = 0
    }
  }

  /** Deliveries stay in the buffer until they are acknowledged, so only one batch is ever under way. */
  async #drain(session: Session, channel: Channel, buffer: ConsumeMessage[]): Promise<void> {
    await new Promise(setImmediate) // Lets the rest of this network read join the batch.
    while (buffer.length > 0 && !session.ended.aborted) {
      let bytes = 0
      const batch = buffer.slice(0, BATCH_ROWS).filter(({ content }) => {
        const fits = bytes < BATCH_BYTES
        bytes += content.length
        return fits
      })
      await this.#store(batch)
      for (const last of batch.slice(-1)) channel.ack(last, true)
      buffer.splice(0, batch.length)
      this.unacknowledged -= batch.length
    }
  }

  async #store(batch: ConsumeMessage[]): Promise<void> {
    const { pool, subscription, retentionDays, logger, stored } = this.options
    const oldestMs = Date.now() - retentionDays * 86_400_000
    const arrivals: Arrival[] = []
    const markers: string[] = []
    for (const { properties, content } of batch) {
      const isMarker = properties.type === MARKER_TYPE && !attributeProblem('id', properties.messageId, 255)
      if (isMarker) markers.push(properties.messageId)
      else arrivals.push(readDelivery(content, subscription, oldestMs))
    }
    await appendInbox(pool, subscription, arrivals)
    stored()
    for (const id of markers) await recordMarker(pool, subscription.name, id)
    for (const { message_id: messageId, type, key, parked_reason: reason, last_error: error } of arrivals) {
      if (!reason) continue
      logger.error(
        { subscription: subscription.name, messageId, type, key, attempt: 0, reason, error },
        'message parked',
      )
    }
  }
}
