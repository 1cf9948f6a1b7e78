import type { Channel } from 'amqplib'
import type { Broker } from '../broker/broker.ts'
import { type Declarer, Refused } from '../broker/declarer.ts'
import { RECEIPTS_KEY, resendsLayout, streamExchange } from '../broker/layout.ts'
import type { Session } from '../broker/session.ts'
import type { SubscriptionDefinition } from '../inbox/subscription.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop, WHEN_WOKEN } from '../runtime/loop.ts'
import { atMost } from '../runtime/time.ts'
import type { Receipt } from '../stream/receipt.ts'
import type { Rounds } from './rounds.ts'

const DECLARE_EVERY_MS = 5000
const FIRST_ANSWER_MS = 2000

interface ReceiptsOptions<Tx> {
  rounds: Rounds
  broker: Broker
  exchange: string
  subscription: SubscriptionDefinition<Tx>
  logger: Logger
}

/**
 * Tells the relays how far a subscription has got. It is on another connection than the intake: an alarm stops the broker
 * reading from one that publishes, and the intake's acknowledgements are what ends an alarm.
 */
export class Receipts<Tx> {
  readonly #connection: Loop
  readonly #sender: Loop
  #link: { session: Session; channel: Channel; declarer: Declarer; declaredAt: number } | undefined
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
    return this.#refusal !== undefined
  }

  get error(): string | undefined {
    return this.#refusal ?? (this.#link ? undefined : this.options.broker.lastError)
  }

  /** Resolves once `refused` can be trusted, or the broker has been slow to say. */
  async start(): Promise<void> {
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
    this.#link = { session, channel, declarer: this.options.broker.declarer(session), declaredAt: 0 }
    this.wake()
    await session.failed.finally(() => {
      this.#link = undefined
    })
  }

  async #send(): Promise<void> {
    const link = this.#link
    if (!link || link.session.blocked) return
    const { rounds, exchange, subscription } = this.options
    const types = [...subscription.handlers.keys()]
    // Asked now, with the rest of the round. But whether receipts are refused must not wait for the database.
    const standing = rounds.standingOf(subscription.name)
    standing.catch(() => {})
    if (Date.now() - link.declaredAt > DECLARE_EVERY_MS) {
      await this.#declare(link.declarer, types)
      link.declaredAt = Date.now()
    }
    if (this.refused) return

    const { cursors, upgraded } = await standing
    const earliest = subscription.startAt === 'earliest' && !upgraded
    const receipt: Receipt = { subscription: subscription.name, types, earliest, upgraded, cursors }
    if (link.session.ended.aborted) return
    link.channel.publish(streamExchange(exchange), RECEIPTS_KEY, Buffer.from(JSON.stringify(receipt)), {
      contentType: 'application/json',
      expiration: 10_000,
    })
  }

  /** Again and again, which restores a binding that somebody removed and no relay's topology names. */
  async #declare(declarer: Declarer, types: string[]): Promise<void> {
    const { broker, exchange, subscription, logger } = this.options
    const { name } = subscription
    try {
      await declarer.require(resendsLayout({ exchange, subscriptions: [{ name, types }] }, broker.queueType))
      await declarer.requireWrite(streamExchange(exchange))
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
