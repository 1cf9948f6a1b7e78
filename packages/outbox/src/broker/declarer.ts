import { createHash } from 'node:crypto'
import type { Channel, ConsumeMessage } from 'amqplib'
import { describeError } from '../runtime/describe-error.ts'
import { atMost } from '../runtime/time.ts'
import type { Layout, QueueLayout } from './layout.ts'
import type { Session } from './session.ts'

export interface QueueReport {
  subscription: string
  queue: string
  depth: number
  consumers: number
  /** Why the queue cannot be used, and what to do. */
  error?: string
}

const IMPORT = 'import what `tandem definitions` prints'

/** By the AMQP code with which the broker closes a channel, and leaves the connection open. */
const CURES: Record<number, string> = {
  403: `Grant the right, or ${IMPORT} and turn declaring off (amqpDeclare, AMQP_DECLARE)`,
  404: `If it is missing, ${IMPORT}`,
  405: 'Close the connection that holds it exclusively',
  406:
    'It exists with other settings. Give every relay and consumer the same queue type (queueType, ' +
    'AMQP_QUEUE_TYPE), or delete it once it is empty',
}

/** The broker said no, and the connection is still good. */
export class Refused extends Error {}

const codeOf = (error: unknown) =>
  error instanceof Refused ? (error.cause as { code?: number })?.code : undefined
const isMissing = (error: unknown) => codeOf(error) === 404

function unlessMissing(error: unknown): void {
  if (!isMissing(error)) throw error
}

function unlessRefused(error: unknown): void {
  if (!(error instanceof Refused)) throw error
}

/** Other senders' messages are held in memory while a retired queue is cleared of ours. */
const MAX_PASSED_OVER = 200
const DROP_MS = 2000

type Suspect = (routingKey: string) => boolean

/** With other arguments it is another binding, which routes just the same. */
const STAND_IN = { 'tandem-stand-in': true }

/**
 * RabbitMQ 4.2 can keep a binding that was made while its exchange was being deleted. It is listed and routes
 * nothing, and binding again changes nothing. The stand-in routes meanwhile, in case the binding was sound.
 */
async function bindAfresh(channel: Channel, ...binding: [queue: string, exchange: string, key: string]) {
  await channel.bindQueue(...binding, STAND_IN)
  await channel.unbindQueue(...binding)
  await channel.bindQueue(...binding)
  await channel.unbindQueue(...binding, STAND_IN)
}

/** Declares a layout, or only checks it. A refusal closes the channel, so this has one of its own. */
export class Declarer {
  #channel: Channel | undefined
  #locked: string | undefined
  /** What the user may not ask about. Each refusal is an error in the broker's log, so it is asked once. */
  readonly #forbidden = new Set<string>()

  constructor(
    private readonly session: Session,
    readonly mayDeclare: boolean,
  ) {}

  /**
   * Reports on each queue, refused ones too. Without its exchanges nothing works, so their refusal throws.
   * The bindings of the routing keys that are `suspect` are made afresh.
   */
  async ensure(layout: Layout, suspect: Suspect = () => false): Promise<QueueReport[]> {
    const { reports, missed } = await this.#ensureAll(layout, suspect)
    if (!this.mayDeclare) return reports
    // What somebody deleted meanwhile is no refusal, but it may have left a dead binding behind.
    const deleted = await this.#lacksExchange(layout)
    if (!deleted && !missed) return reports
    return (await this.#ensureAll(layout, deleted ? () => true : suspect)).reports
  }

  /** The same, for a consumer, which has no use for a layout with a queue missing. */
  async require(layout: Layout): Promise<void> {
    for (const { error } of await this.ensure(layout)) if (error) throw new Refused(error)
  }

  /** Throws if the user may not write to this exchange, which would close the channel that found out. */
  requireWrite(exchange: string, routingKey: string): Promise<void> {
    return this.#ask(`Exchange ${exchange}`, (channel) => {
      let refusal: unknown
      const remember = (error: unknown) => {
        refusal = error
      }
      channel.once('error', remember).publish(exchange, routingKey, Buffer.alloc(0))
      // The broker answers in order, so this reply comes after any refusal of the publish.
      return channel.prefetch(0).then(
        () => void channel.off('error', remember),
        (error) => Promise.reject(refusal ?? error),
      )
    }).catch(unlessMissing)
  }

  /** Reports on queues that their consumers declare, leaves out those that are missing, and mends `suspect` bindings. */
  async watch({ queues }: Layout, suspect: Suspect): Promise<QueueReport[]> {
    const reports: QueueReport[] = []
    for (const { name, subscription, bindings } of queues) {
      await this.#askIfAllowed(`Queue ${name}`, async (channel) => {
        const { messageCount: depth, consumerCount: consumers } = await channel.checkQueue(name)
        reports.push({ subscription, queue: name, depth, consumers })
        for (const { exchange, routingKey: key } of bindings)
          if (this.mayDeclare && suspect(key)) await bindAfresh(channel, name, exchange, key)
      }).catch(unlessRefused)
    }
    return reports
  }

  /** 0 for a queue that is missing, or that the user may not ask about. */
  async countConsumers(queue: string): Promise<number> {
    const found = await this.#checkQueue(queue).catch(unlessMissing)
    return found?.consumers ?? 0
  }

  /**
   * Keeps a value in the broker, as the argument of an exchange. False if it has another, since the broker refuses
   * a declaration that differs from the first. Where the user may not declare, nothing is kept.
   */
  record(exchange: string, value: string): Promise<boolean> {
    // The broker asks for the right to write to this name, and a user's rights may end at the exchange's prefix.
    const alternateExchange = `${exchange.slice(0, 190)}:${createHash('sha256').update(value).digest('hex')}`
    return this.#tryToDeclare(`Exchange ${exchange}`, 406, (channel) =>
      channel.assertExchange(exchange, 'direct', { durable: true, internal: true, alternateExchange }),
    )
  }

  /** Holds an exclusive queue, in place of any before, while the connection lasts. False if another connection does. */
  async lock(queue: string): Promise<boolean> {
    if (this.#locked !== queue) await this.unlock()
    const settings = { exclusive: true, durable: false, arguments: { 'x-queue-type': 'classic' } }
    return this.#tryToDeclare(`Queue ${queue}`, 405, async (channel) => {
      await channel.assertQueue(queue, settings)
      this.#locked = queue
    })
  }

  async unlock(): Promise<void> {
    const queue = this.#locked
    this.#locked = undefined
    if (queue) await this.#ask(`Queue ${queue}`, (channel) => channel.deleteQueue(queue))
  }

  async #tryToDeclare(subject: string, taken: number, request: (channel: Channel) => Promise<unknown>) {
    try {
      if (this.mayDeclare) await this.#askIfAllowed(subject, request)
      return true
    } catch (error) {
      if (codeOf(error) === taken) return false
      throw error
    }
  }

  async removeExchange(exchange: string): Promise<void> {
    await this.#askIfAllowed(`Exchange ${exchange}`, (channel) => channel.deleteExchange(exchange))
  }

  /** What is gone already is no obstacle. */
  async unbind(queue: string, exchange: string, types: string[]): Promise<void> {
    await this.#ask(`Queue ${queue}`, async (channel) => {
      for (const type of types)
        for (const args of [{}, STAND_IN]) await channel.unbindQueue(queue, exchange, type, args)
    }).catch(unlessMissing)
  }

  /** Unbinds a queue that nobody consumes, takes out the messages that `mayDrop`, and deletes it if no other is left. */
  async removeQueue(
    queue: string,
    exchange: string,
    types: string[],
    mayDrop: (message: ConsumeMessage) => boolean,
  ) {
    const check = () => this.#ask(`Queue ${queue}`, (channel) => channel.checkQueue(queue))
    try {
      if ((await check()).consumerCount > 0) return 'in use'
      await this.unbind(queue, exchange, types)
      const others = await this.#dropMessages(queue, (await check()).messageCount, mayDrop)
      if (others === undefined) return 'in use'
      if (others > 0 || (await check()).messageCount > 0) return 'kept'
      await this.#ask(`Queue ${queue}`, (channel) => channel.deleteQueue(queue))
    } catch (error) {
      unlessMissing(error)
    }
    return 'deleted'
  }

  /** Gives how many others it met, which go back to their places with the channel. Undefined if it did not get through. */
  async #dropMessages(queue: string, count: number, mayDrop: (message: ConsumeMessage) => boolean) {
    let seen = 0
    let others = 0
    const isDone = () => seen >= count || others >= MAX_PASSED_OVER
    await this.#ask(`Queue ${queue}`, async (channel) => {
      let finish = () => {}
      const finished = new Promise<void>((resolve) => {
        finish = resolve
      })
      await channel.prefetch(MAX_PASSED_OVER)
      await channel.consume(queue, (message) => {
        if (!message || this.#channel !== channel) return
        seen++
        if (mayDrop(message)) channel.ack(message)
        else others++
        if (isDone()) finish()
      })
      if (!isDone()) await atMost(DROP_MS, finished)
      this.#channel = undefined
      await channel.close()
    })
    return isDone() ? others : undefined
  }

  async #ensureAll({ exchanges, queues }: Layout, suspect: Suspect) {
    for (const { name, type } of exchanges) {
      await (this.mayDeclare
        ? this.#ask(`Exchange ${name}`, (channel) => channel.assertExchange(name, type, { durable: true }))
        : this.#askIfAllowed(`Exchange ${name}`, (channel) => channel.checkExchange(name)))
    }
    const reports: QueueReport[] = []
    let missed = false
    for (const queue of queues) {
      const state = await this.#ensureQueue(queue, suspect).catch((error) => {
        if (!(error instanceof Refused)) throw error
        missed ||= isMissing(error)
        return { depth: 0, consumers: 0, error: error.message }
      })
      if (state) reports.push({ subscription: queue.subscription, queue: queue.name, ...state })
    }
    return { reports, missed }
  }

  async #lacksExchange({ exchanges }: Layout): Promise<boolean> {
    try {
      for (const { name } of exchanges)
        await this.#ask(`Exchange ${name}`, (channel) => channel.checkExchange(name))
      return false
    } catch (error) {
      unlessMissing(error)
      return true
    }
  }

  async #ensureQueue(
    { name, bindings, exclusive = false, arguments: settings }: QueueLayout,
    suspect: Suspect,
  ) {
    // AMQP has no way to ask about a binding, or about a queue's arguments.
    if (!this.mayDeclare) return this.#checkQueue(name)
    const found = await this.#ask(`Queue ${name}`, async (channel) => {
      const queue = await channel.assertQueue(name, {
        durable: !exclusive,
        exclusive,
        autoDelete: exclusive,
        arguments: settings,
      })
      for (const { exchange, routingKey: key } of bindings)
        await (suspect(key)
          ? bindAfresh(channel, name, exchange, key)
          : channel.bindQueue(name, exchange, key))
      return queue
    })
    return { depth: found.messageCount, consumers: found.consumerCount }
  }

  async #checkQueue(name: string) {
    const found = await this.#askIfAllowed(`Queue ${name}`, (channel) => channel.checkQueue(name))
    return found && { depth: found.messageCount, consumers: found.consumerCount }
  }

  /** For what Tandem can do without. From RabbitMQ 4.2.6, even asking whether something exists takes a right. */
  async #askIfAllowed<T>(subject: string, request: (channel: Channel) => Promise<T>): Promise<T | undefined> {
    if (this.#forbidden.has(subject)) return undefined
    try {
      return await this.#ask(subject, request)
    } catch (error) {
      if (codeOf(error) !== 403) throw error
      this.#forbidden.add(subject)
      return undefined
    }
  }

  async #ask<T>(subject: string, request: (channel: Channel) => Promise<T>): Promise<T> {
    const { session } = this
    try {
      // The request's own rejection carries the error.
      this.#channel ??= await session.own(session.connection.createChannel())
      return await session.reply(request(this.#channel))
    } catch (thrown) {
      const cure = CURES[(thrown as { code: number }).code]
      if (!cure) {
        session.fail(thrown)
        throw thrown
      }
      this.#channel = undefined
      const { error } = describeError(thrown)
      throw new Refused(
        `${subject} cannot be used: ${/with message "(.*)"$/s.exec(error)?.[1] ?? error}. ${cure}`,
        { cause: thrown },
      )
    }
  }
}
