import type { Channel } from 'amqplib'
import type { Broker } from '../broker/broker.ts'
import { type Declarer, Refused } from '../broker/declarer.ts'
import { probeKey, RECEIPTS_KEY, resendsLayout, sinkLayout, streamExchange } from '../broker/layout.ts'
import type { Session } from '../broker/session.ts'
import type { SubscriptionDefinition } from '../inbox/subscription.ts'
import { UNSAMPLED } from '../message/trace-headers.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop, WHEN_WOKEN } from '../runtime/loop.ts'
import { atMost, steadyNow } from '../runtime/time.ts'
import type { Receipt } from '../stream/receipt.ts'
import { inForce } from './beginnings.ts'
import type { ReceiptSchedule } from './receipt-schedule.ts'

const DECLARE_EVERY_MS = 5000
const FIRST_ANSWER_MS = 2000

interface ReceiptsOptions<Tx> {
  receiptSchedule: ReceiptSchedule
  broker: Broker
  exchange: string
  subscription: SubscriptionDefinition<Tx>
  logger: Logger
}

interface Connected {
  session: Session
  channel: Channel
  declarer: Declarer
  declaredAt: number
  /** The right to write has been tried. If it is withdrawn, the next receipt ends the session. */
  mayWrite?: true
  /** The routing key of this connection's sink, if it has one. */
  sink?: string | undefined
}

/**
 * Tells the relays how far a subscription has got. It is on another connection than the intake: an alarm stops the broker
 * reading from one that publishes, and the intake's acknowledgements are what ends an alarm.
 */
export class Receipts<Tx> {
  readonly #connection: Loop
  readonly #sender: Loop
  #connected: Connected | undefined
  #refusal: string | undefined
  #answered = () => {}

  constructor(private readonly options: ReceiptsOptions<Tx>) {
    const { broker, subscription, logger } = options
    const duty = `receipts of ${subscription.name}`
    const pass = (stopping: AbortSignal) =>
      broker.session(stopping, (session) => this.#stayConnected(session))
    this.#connection = new Loop({ duty, logger, everyMs: 0, pass })
    this.#sender = new Loop({ duty, logger, everyMs: WHEN_WOKEN, pass: () => this.#send() })
  }

  /** The broker does not let this user send receipts, so nothing will be sent again. */
  get refused(): boolean {
    return !this.options.broker.usesReceipts || this.#refusal !== undefined
  }

  get error(): string | undefined {
    return this.#refusal ?? (this.#connected ? undefined : this.options.broker.lastError)
  }

  /** Resolves once `refused` can be trusted, or the broker has been slow to say. */
  async start(): Promise<void> {
    if (!this.options.broker.usesReceipts) return
    const answer = new Promise<void>((resolve) => {
      this.#answered = resolve
    })
    this.#connection.start()
    this.#sender.start()
    await atMost(FIRST_ANSWER_MS, answer)
  }

  wake = (): void => this.#sender.wake()

  async stop(): Promise<void> {
    await Promise.all([this.#connection.stop(), this.#sender.stop()])
  }

  async #stayConnected(session: Session): Promise<void> {
    const channel = await session.watch(session.connection.createChannel())
    this.#connected = { session, channel, declarer: this.options.broker.declarer(session), declaredAt: 0 }
    this.wake()
    await session.failed.finally(() => {
      this.#connected = undefined
    })
  }

  async #send(): Promise<void> {
    const connected = this.#connected
    if (!connected || connected.session.blocked) return
    const { receiptSchedule, exchange, subscription } = this.options
    const types = [...subscription.handlers.keys()]
    // Asked now, with the rest of the round. But whether receipts are refused must not wait for the database.
    const standing = receiptSchedule.standingOf(subscription.name)
    standing.catch(() => {})
    if (steadyNow() - connected.declaredAt > DECLARE_EVERY_MS) {
      await this.#declare(connected, types)
      connected.declaredAt = steadyNow()
    }
    if (this.refused) return

    const { cursors, began } = await standing
    const receipt: Receipt = {
      subscription: subscription.name,
      types,
      ...inForce(began, subscription),
      cursors,
    }
    if (connected.session.ended.aborted) return
    connected.channel.publish(streamExchange(exchange), RECEIPTS_KEY, Buffer.from(JSON.stringify(receipt)), {
      contentType: 'application/json',
      expiration: 10_000,
      ...(connected.sink && { BCC: connected.sink }),
      headers: UNSAMPLED,
    })
  }

  /** Receipts work without one. Where Tandem may not declare, the relays' queues are there for good. */
  async #openSink({ session, declarer }: Connected): Promise<string | undefined> {
    if (!declarer.mayDeclare) return undefined
    const layout = sinkLayout(this.options.exchange, session.wire.id)
    const [sink] = await declarer.ensure(layout)
    if (!sink || sink.error) return undefined
    const channel = await session.own(session.connection.createChannel())
    await session.reply(channel.consume(sink.queue, () => {}, { noAck: true }))
    return probeKey(session.wire.id)
  }

  /** Again and again, which restores a binding that somebody removed and no relay's topology names. */
  async #declare(connected: Connected, types: string[]): Promise<void> {
    const { broker, exchange, subscription, logger } = this.options
    const { name } = subscription
    const { declarer } = connected
    try {
      await declarer.require(resendsLayout({ exchange, subscriptions: [{ name, types }] }, broker.queueType))
      if (!connected.mayWrite) {
        connected.sink ??= await this.#openSink(connected)
        await declarer.requireWrite(streamExchange(exchange), connected.sink ?? RECEIPTS_KEY)
        connected.mayWrite = true
      }
      this.#refusal = undefined
    } catch (error) {
      if (!(error instanceof Refused)) throw error
      if (error.message !== this.#refusal)
        logger.warn({ subscription: name, error: error.message }, 'receipts refused by the broker')
      this.#refusal = error.message
    }
    this.#answered()
  }
}
