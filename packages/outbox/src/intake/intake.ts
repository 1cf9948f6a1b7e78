// An intake takes one subscription's messages from RabbitMQ to the inbox, and tells their relays how far it has got
// (receipts.ts). It is consuming, or waiting to connect again. The invariant: no message is acknowledged before the
// inbox's commit.

import type { Channel, ConsumeMessage } from 'amqplib'
import type { Broker } from '../broker/broker.ts'
import type { Claims } from '../broker/claims.ts'
import { layoutOf } from '../broker/layout.ts'
import type { Session } from '../broker/session.ts'
import { queueName } from '../broker/topology.ts'
import type { Pool } from '../database/pool.ts'
import { registerSubscription } from '../inbox/register-subscription.ts'
import type { SubscriptionDefinition } from '../inbox/subscription.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import { pause } from '../runtime/time.ts'
import { BatchStore } from './batch-store.ts'
import { Ownership } from './ownership.ts'
import type { ReceiptSchedule } from './receipt-schedule.ts'
import { Receipts } from './receipts.ts'

/** Consumers with different prefetch reorder a quorum queue at failover, so this is never a setting. */
const PREFETCH = 1000
const BATCH_ROWS = PREFETCH / 2
const BATCH_BYTES = 4 * 2 ** 20
/** A relay's markers come more often than this, so it is mostly a standby that hears nothing for so long. */
const SILENCE_MS = 5000

interface IntakeOptions<Tx> {
  pool: Pool
  broker: Broker
  receiptsBroker: Broker
  receiptSchedule: ReceiptSchedule
  claims: Claims
  exchange: string
  subscription: SubscriptionDefinition<Tx>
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
  readonly #batches: BatchStore<Tx>
  #receipts: Receipts<Tx> | undefined
  connected = false
  unacknowledged = 0

  constructor(private readonly options: IntakeOptions<Tx>) {
    const { pool, broker, subscription, logger } = options
    this.#batches = new BatchStore(options)
    options.receiptSchedule.add(subscription.name, {
      batches: this.#batches,
      sendReceipt: () => this.#receipts?.wake(),
    })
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

  /** Why it is not connected. */
  get error(): string | undefined {
    return this.connected ? undefined : this.options.broker.lastError
  }

  /** Why it cannot ask for what the broker loses. */
  get streamError(): string | undefined {
    return this.connected ? this.#receipts?.error : undefined
  }

  start = (): void => this.#loop.start()
  stop = (): Promise<void> => this.#loop.stop()

  async #consume(session: Session): Promise<void> {
    const { broker, claims, exchange, subscription, logger } = this.options
    const { name } = subscription
    const channel = await session.watch(session.connection.createChannel())
    const subscriptions = [{ name, types: [...subscription.handlers.keys()] }]
    const layout = layoutOf({ exchange, subscriptions }, broker.queueType)
    for (const { bindings } of layout.queues) bindings.push(...subscription.bindings)
    const declarer = broker.declarer(session)
    const ownership = new Ownership(claims, exchange, name)
    await ownership.require(declarer)
    await declarer.require(layout)
    await session.reply(channel.prefetch(PREFETCH))

    const receipts = new Receipts({ ...this.options, broker: this.options.receiptsBroker })
    this.#receipts = receipts
    const buffer: ConsumeMessage[] = []
    let draining: Promise<void> | undefined
    let heard = false
    const onDelivery = (delivery: ConsumeMessage | null) => {
      if (!delivery)
        return session.fail(new Error('The broker cancelled the consumer; the queue may have been deleted'))
      if (session.ended.aborted) return
      heard = true
      this.unacknowledged++
      session.wire.hold(delivery.content.length)
      if (buffer.push(delivery) === 1)
        draining = this.#drain(session, channel, buffer, receipts).catch(session.fail)
    }
    try {
      await receipts.start()
      await session.reply(channel.consume(queueName(exchange, name), onDelivery))
      this.connected = true
      logger.info({ subscription: name }, 'intake connected to the broker')
      for (;;) {
        heard = buffer.length > 0
        await pause(SILENCE_MS, session.ended)
        session.ended.throwIfAborted()
        if (!heard) await this.#requireAnswer(session)
        // A connection that holds all that it may reads no answer either.
        if (!session.wire.isFull) await ownership.recheck(declarer)
      }
    } catch (error) {
      session.fail(error) // So that no delivery is taken after those below have been let go.
      throw error
    } finally {
      this.connected = false
      await Promise.all([draining, receipts.stop()])
      this.#letGo(session, buffer.splice(0))
    }
  }

  /**
   * A node that is cut off from its cluster keeps its consumers, delivers nothing, and answers a passive declaration
   * from memory. Joining the line of consumers needs the queue's majority, and no right but to read.
   */
  async #requireAnswer(session: Session): Promise<void> {
    const { exchange, subscription } = this.options
    const channel = await session.own(session.connection.createChannel())
    await session.reply(channel.prefetch(PREFETCH))
    await session.reply(channel.consume(queueName(exchange, subscription.name), () => {}))
    await session.reply(channel.close())
  }

  /** Deliveries stay in the buffer until they are acknowledged, so only one batch is ever under way. */
  async #drain(
    session: Session,
    channel: Channel,
    buffer: ConsumeMessage[],
    receipts: Receipts<Tx>,
  ): Promise<void> {
    await new Promise(setImmediate) // Lets the rest of this network read join the batch.
    while (buffer.length > 0 && !session.ended.aborted) {
      let bytes = 0
      const batch = buffer.slice(0, BATCH_ROWS).filter(({ content }) => {
        const fits = bytes < BATCH_BYTES
        bytes += content.length
        return fits
      })
      await this.#store(batch, receipts)
      for (const last of batch.slice(-1)) channel.ack(last, true)
      this.#letGo(session, buffer.splice(0, batch.length))
    }
  }

  #letGo({ wire }: Session, deliveries: ConsumeMessage[]): void {
    this.unacknowledged -= deliveries.length
    wire.hold(-deliveries.reduce((bytes, { content }) => bytes + content.length, 0))
  }

  async #store(batch: ConsumeMessage[], receipts: Receipts<Tx>): Promise<void> {
    const { subscription, logger, stored } = this.options
    const { arrivals, news } = await this.#batches.store(batch, !receipts.refused)
    if (arrivals.length > 0) stored()
    if (news) receipts.wake()
    for (const { message_id: messageId, type, key, parked } of arrivals) {
      if (!parked) continue
      logger.error(
        { subscription: subscription.name, messageId, type, key, attempt: 0, ...parked },
        'message parked',
      )
    }
  }
}
