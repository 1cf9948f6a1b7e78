import type { Channel } from 'amqplib'
import { describeError } from '../runtime/describe-error.ts'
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

const isMissing = (error: unknown) =>
  error instanceof Refused && (error.cause as { code?: number })?.code === 404

function unlessMissing(error: unknown): void {
  if (!isMissing(error)) throw error
}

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
  requireWrite(exchange: string): Promise<void> {
    return this.#ask(`Exchange ${exchange}`, (channel) => {
      let refusal: unknown
      const remember = (error: unknown) => {
        refusal = error
      }
      channel.once('error', remember).publish(exchange, '', Buffer.alloc(0))
      // The broker answers in order, so this reply comes after any refusal of the publish.
      return channel.checkExchange(exchange).then(
        () => void channel.off('error', remember),
        (error) => Promise.reject(refusal ?? error),
      )
    }).catch(unlessMissing)
  }

  /** Removes bindings, or with `all`, a queue that nobody consumes. What is gone already is no obstacle. */
  async remove(queue: string, exchange: string, types: string[] | 'all'): Promise<void> {
    await this.#ask(`Queue ${queue}`, async (channel) => {
      if (types !== 'all') {
        for (const type of types)
          for (const args of [{}, STAND_IN]) await channel.unbindQueue(queue, exchange, type, args)
      } else if ((await channel.checkQueue(queue)).consumerCount === 0) await channel.deleteQueue(queue)
    }).catch(unlessMissing)
  }

  async #ensureAll({ exchanges, queues }: Layout, suspect: Suspect) {
    for (const { name, type } of exchanges) {
      await this.#ask<unknown>(`Exchange ${name}`, (channel) =>
        this.mayDeclare ? channel.assertExchange(name, type, { durable: true }) : channel.checkExchange(name),
      )
    }
    const reports: QueueReport[] = []
    let missed = false
    for (const queue of queues) {
      const state = await this.#ensureQueue(queue, suspect).catch((error) => {
        if (!(error instanceof Refused)) throw error
        missed ||= isMissing(error)
        return { depth: 0, consumers: 0, error: error.message }
      })
      reports.push({ subscription: queue.subscription, queue: queue.name, ...state })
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
    const found = await this.#ask(`Queue ${name}`, async (channel) => {
      // AMQP has no way to ask about a binding, or about a queue's arguments.
      if (!this.mayDeclare) return channel.checkQueue(name)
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
