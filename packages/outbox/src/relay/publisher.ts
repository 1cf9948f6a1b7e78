import type { Span } from '@opentelemetry/api'
import type { ConfirmChannel, Options } from 'amqplib'
import { streamExchange } from '../broker/layout.ts'
import type { Session } from '../broker/session.ts'
import type { Topology } from '../broker/topology.ts'
import { CONTENT_TYPE, toCloudEvent } from '../message/cloud-event.ts'
import { traceHeaders, UNSAMPLED } from '../message/trace-headers.ts'
import { describeError } from '../runtime/describe-error.ts'
import { steadyNow } from '../runtime/time.ts'
import { endSpan, startSpan, traceparentOf } from '../runtime/tracing.ts'
import { INCOMPLETE_HEADER, LINK_HEADER, MARKER_HEADER, MARKER_TYPE, withHome } from '../stream/link.ts'
import type { BrokerLimits, Forbidden } from './broker-limits.ts'
import type { Sendable, UnpublishedRow } from './outbox-queries.ts'

const CONFIRM_TIMEOUT_MS = 15_000
const RETRY_FORBIDDEN_MS = 5000
/** A nack gives no reason, and names no queue. */
const NOT_ACCEPTED =
  'The broker did not accept the message. A queue that takes this type is full and has overflow: reject-publish, ' +
  'or is down. It may be the queue of another program: see rabbitmqctl list_queues name messages policy state'

/** Nothing for a confirm. `unrouted` says that the refusal is only that no queue took the message. */
type Answered = (refusal?: string, unrouted?: boolean) => void

/** The message as its subscribers see it, who continue the trace from this span. */
const under = (span: Span | undefined, row: Sendable): Sendable =>
  span ? { ...row, traceparent: traceparentOf(span) ?? row.traceparent } : row

/** Publishes on one confirm channel, and turns each of the broker's ways to say no into a refusal. */
export class Publisher {
  readonly #returned = new Set<string>()
  readonly #unrouted = new Set<string>()
  /** One for all publishes. amqplib encodes it at once, but makes it a prototype, which is slow for a new object. */
  readonly #headers: Record<string, string | undefined> = {}
  /** When each unconfirmed message was sent, oldest first. */
  readonly #unconfirmed = new Map<UnpublishedRow, number>()
  #blockedAt = 0

  constructor(
    readonly session: Session,
    private readonly channel: ConfirmChannel,
    private readonly topology: Topology,
    private readonly home: string,
    private readonly limits: BrokerLimits,
    /** Why a queue that takes this type cannot be used, if one cannot. */
    private readonly obstacleTo: (type: string) => string | undefined,
  ) {
    this.#listenTo(channel)
    const watchdog = setInterval(() => this.#checkProgress(), 1000)
    session.failed.catch(() => clearInterval(watchdog))
  }

  /**
   * Calls `number` for the row's links if it goes on the wire. Calls `answered` unless the session ends first.
   */
  publish(
    row: UnpublishedRow,
    mandatory: boolean,
    number: () => string | undefined,
    answered: Answered,
  ): void {
    const forbidden = this.limits.forbidding(row.type)
    const publishOn = (channel: ConfirmChannel, answer: Answered) =>
      this.#publishOn(channel, row, mandatory, number, answer)
    if (!forbidden) publishOn(this.channel, answered)
    else if (steadyNow() - forbidden.triedAtMs < RETRY_FORBIDDEN_MS) answered(forbidden.error)
    else this.#tryForbidden(forbidden, publishOn, answered).catch(this.session.fail)
  }

  /** On a channel of its own, which the broker may close. */
  async #tryForbidden(
    forbidden: Forbidden,
    publishOn: (channel: ConfirmChannel, answer: Answered) => void,
    answered: Answered,
  ): Promise<void> {
    forbidden.triedAtMs = steadyNow()
    const channel = await this.session.own(this.session.connection.createConfirmChannel())
    let isClosed = false
    this.#listenTo(channel).on('error', () => {
      isClosed = true
    })
    publishOn(channel, (refusal, unrouted) => {
      if (isClosed) return answered(forbidden.error)
      this.limits.allow(forbidden)
      channel.close().catch(() => {})
      answered(refusal, unrouted)
    })
  }

  #listenTo(channel: ConfirmChannel): ConfirmChannel {
    // An unroutable message is returned first, and then confirmed like any other.
    channel.on('return', ({ properties, fields }) => {
      this.#returned.add(properties.messageId)
      this.#unrouted.add(fields.routingKey)
    })
    return channel.on('error', this.limits.learnFrom)
  }

  #publishOn(
    channel: ConfirmChannel,
    row: UnpublishedRow,
    mandatory: boolean,
    number: () => string | undefined,
    answered: Answered,
  ): void {
    const { source, exchange } = this.topology
    const span = startSpan(row, { exchange })
    const answer: Answered = (refusal, unrouted) => {
      this.#unconfirmed.delete(row)
      endSpan(span, unrouted ? undefined : refusal)
      if (!this.session.ended.aborted) answered(refusal, unrouted)
    }
    try {
      // Any one queue satisfies the broker, so a confirm says nothing of the unusable one, and the message
      // must stay in the outbox. The other queues get its first attempt, and are spared the retries.
      const obstacle = this.obstacleTo(row.type)
      if (obstacle && row.attempts > 0) throw new Error(obstacle)
      const traced = under(span, row)
      const body = toCloudEvent(traced, source)
      const limit = this.limits.maxBytes
      if (body.length > limit)
        throw new Error(`The message is ${body.length} bytes, over the broker's limit of ${limit}`)
      const links = number()
      this.#headers[LINK_HEADER] = links && withHome(links, this.home)
      const properties = {
        headers: Object.assign(this.#headers, traceHeaders(traced)),
        messageId: row.message_id,
        contentType: CONTENT_TYPE,
        persistent: true,
        mandatory,
      }
      this.#unconfirmed.set(row, steadyNow())
      channel.publish(exchange, row.type, body, properties, (error) => {
        if (this.#returned.delete(row.message_id))
          answer(obstacle ?? `No queue is bound to ${row.type} on exchange ${exchange}`, !obstacle)
        else answer(error ? NOT_ACCEPTED : obstacle)
      })
    } catch (error) {
      answer(describeError(error).error)
    }
  }

  /**
   * Sends to one subscription's queue, in order with what `publish` sends, and resolves on the broker's answer.
   * A refusal is just one more loss, which the subscriber's next receipt shows.
   */
  sendTo(
    subscription: string,
    links: string,
    content: Sendable | { markerAtMs: number; incomplete: boolean },
  ): Promise<unknown> {
    const { source, exchange } = this.topology
    const send = (body: Buffer, properties: Options.Publish, more: object) =>
      new Promise((answered) => {
        if (this.session.ended.aborted) return answered(undefined)
        const headers = { [LINK_HEADER]: links, ...more }
        this.channel.publish(
          streamExchange(exchange),
          subscription,
          body,
          { ...properties, headers },
          answered,
        )
      })
    if ('markerAtMs' in content) {
      return send(
        Buffer.alloc(0),
        { type: MARKER_TYPE, messageId: 'stream' },
        {
          ...UNSAMPLED,
          [MARKER_HEADER]: `${content.markerAtMs}`,
          [INCOMPLETE_HEADER]: content.incomplete ? 'true' : undefined,
        },
      )
    }
    const span = startSpan(content, { exchange })
    const traced = under(span, content)
    const properties = { messageId: content.message_id, contentType: CONTENT_TYPE, persistent: true }
    return send(toCloudEvent(traced, source), properties, traceHeaders(traced)).then((refused) =>
      endSpan(span, refused ? NOT_ACCEPTED : undefined),
    )
  }

  /** The types that reached no queue since this was last asked. */
  takeUnrouted(): Set<string> {
    const types = new Set(this.#unrouted)
    this.#unrouted.clear()
    return types
  }

  /** A message that the broker would close the channel for. */
  isTooLarge(row: Sendable): boolean {
    const limit = this.limits.maxBytes
    return limit < Infinity && toCloudEvent(row, this.topology.source).length > limit
  }

  /** Confirms have no timeout of their own. An alarm is waited out: another connection would stall too. */
  #checkProgress(): void {
    if (this.session.blocked) this.#blockedAt = steadyNow()
    const [oldest = Infinity] = this.#unconfirmed.values()
    if (steadyNow() - Math.max(oldest, this.#blockedAt) > CONFIRM_TIMEOUT_MS) {
      this.session.fail(new Error(`The broker left a message unconfirmed for ${CONFIRM_TIMEOUT_MS} ms`))
    }
  }
}
