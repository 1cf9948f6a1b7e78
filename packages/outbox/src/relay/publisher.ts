import type { ConfirmChannel } from 'amqplib'
import type { Session } from '../broker/broker.ts'
import type { Topology } from '../broker/topology.ts'
import { describeError } from '../runtime/describe-error.ts'
import { endSpan, startSpan, traceparentOf } from '../runtime/tracing.ts'
import { CONTENT_TYPE, toCloudEvent } from './cloud-event.ts'
import type { OutboxRow } from './outbox-queries.ts'

const CONFIRM_TIMEOUT_MS = 15_000

/**
 * The broker tells its size limit only by closing the channel, which fails every message on it. With the
 * limit known, the next connection refuses just the large one. It is forgotten in case it gets raised.
 */
export class SizeLimit {
  #bytes = Infinity
  #learnedAt = 0

  get bytes(): number {
    return Date.now() - this.#learnedAt < 60_000 ? this.#bytes : Infinity
  }

  learnFrom = (error: Error): void => {
    const bytes = /larger than .*max size (\d+)/.exec(error.message)?.[1]
    if (!bytes) return
    this.#bytes = Number(bytes)
    this.#learnedAt = Date.now()
  }
}

/** Publishes on one confirm channel, and turns each of the broker's ways to say no into a refusal. */
export class Publisher {
  readonly #returned = new Set<string>()
  readonly #unsubscribed: Set<string>
  /** When each unconfirmed message was sent, oldest first. */
  readonly #unconfirmed = new Map<OutboxRow, number>()
  #blockedAt = 0

  constructor(
    private readonly session: Session,
    private readonly channel: ConfirmChannel,
    private readonly topology: Topology,
    private readonly sizeLimit: SizeLimit,
  ) {
    this.#unsubscribed = new Set(topology.unsubscribedTypes)
    // An unroutable message is returned first, and then confirmed like any other.
    channel.on('return', (message) => this.#returned.add(message.properties.messageId))
    channel.on('error', sizeLimit.learnFrom)
    const watchdog = setInterval(() => this.#checkProgress(), 1000)
    session.failed.catch(() => clearInterval(watchdog))
  }

  /** Calls `answered` with the refusal, or with nothing for a confirm. If the session ends first, never. */
  publish(row: OutboxRow, answered: (refusal?: string) => void): void {
    const { source, exchange } = this.topology
    const span = startSpan('publish', { id: row.message_id, type: row.type, traceparent: row.traceparent })
    const answer = (refusal?: string) => {
      this.#unconfirmed.delete(row)
      endSpan(span, refusal)
      if (!this.session.ended.aborted) answered(refusal)
    }
    try {
      const body = toCloudEvent(row, source, traceparentOf(span) ?? row.traceparent)
      const limit = this.sizeLimit.bytes
      if (body.length > limit)
        throw new Error(`The message is ${body.length} bytes, over the broker's limit of ${limit}`)
      const properties = {
        messageId: row.message_id,
        contentType: CONTENT_TYPE,
        persistent: true,
        mandatory: !this.#unsubscribed.has(row.type),
      }
      this.#unconfirmed.set(row, Date.now())
      this.channel.publish(exchange, row.type, body, properties, (error) => {
        if (this.#returned.delete(row.message_id))
          answer(`No queue is bound to ${row.type} on exchange ${exchange}`)
        else answer(error ? 'The broker did not accept the message' : undefined)
      })
    } catch (error) {
      answer(describeError(error).error)
    }
  }

  /** Confirms have no timeout of their own. An alarm is waited out: another connection would stall too. */
  #checkProgress(): void {
    if (this.session.blocked) this.#blockedAt = Date.now()
    const [oldest = Infinity] = this.#unconfirmed.values()
    if (Date.now() - Math.max(oldest, this.#blockedAt) > CONFIRM_TIMEOUT_MS) {
      this.session.fail(new Error(`The broker left a message unconfirmed for ${CONFIRM_TIMEOUT_MS} ms`))
    }
  }
}
