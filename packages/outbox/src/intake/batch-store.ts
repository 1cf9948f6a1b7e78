import type { ConsumeMessage } from 'amqplib'
import type { Broker } from '../broker/broker.ts'
import { streamExchange } from '../broker/layout.ts'
import type { Pool } from '../database/pool.ts'
import { arrayOf, pgSql, type Sql } from '../database/sql.ts'
import { jsonOf, receive } from '../inbox/store.ts'
import type { SubscriptionDefinition } from '../inbox/subscription.ts'
import type { Arrival } from '../inbox/types.ts'
import { readEvent } from '../message/read-event.ts'
import { attributeProblem } from '../message/storable.ts'
import type { Logger } from '../runtime/logger.ts'
import { admit, type Carried, type Cursor, type Reach } from '../stream/cursor.ts'
import {
  INCOMPLETE_HEADER,
  LINK_HEADER,
  MARKER_HEADER,
  MARKER_TYPE,
  readLink,
  type StreamLink,
} from '../stream/link.ts'
import type { Beginning } from '../stream/receipt.ts'
import { BEGINNINGS, inForce } from './beginnings.ts'
import { readDelivery } from './read-delivery.ts'

interface StoreOptions<Tx> {
  pool: Pool
  subscription: SubscriptionDefinition<Tx>
  exchange: string
  broker: Pick<Broker, 'homeOf'>
  logger: Logger
}

type Cursors = Record<string, Cursor>

/** What was last read of the subscription. `memoryMs` is how far back its inbox recognises a repeat. */
interface Known {
  cursors: Cursors
  began: Beginning[]
  memoryMs: number
}

/** Another process may have shortened the retention since it was read. */
const KNOWN_FOR_MS = 5000

/** Federation and shovels add these. Receipts do not go back the way that such a message came. */
const FORWARDING_HEADERS = ['x-received-from', 'x-shovelled']

const isWhole = (cursor: Cursor | undefined) => cursor?.gap === null

/**
 * Stores deliveries and moves their streams' cursors, in one statement. It goes by the cursors that it last wrote,
 * and starts again from the database's when the statement finds others. Markers that show nothing amiss wait for the
 * next statement, or the next round of receipts. Losing one does no harm: the broker may lose it too.
 */
export class BatchStore<Tx> {
  readonly #sql: Sql
  #known: Known = { cursors: {}, began: [], memoryMs: Infinity }
  readonly #home: string
  #readAtMs = -Infinity
  #unsaved: Cursors = {}

  constructor(private readonly options: StoreOptions<Tx>) {
    this.#sql = pgSql(options.pool)
    this.#home = options.broker.homeOf(options.exchange)
  }

  /**
   * With `canAsk`, it leaves out what came past a gap, since the relay will send that again. `news` says that a
   * relay is waiting for a receipt.
   */
  async store(batch: ConsumeMessage[], canAsk: boolean): Promise<{ arrivals: Arrival[]; news: boolean }> {
    const { subscription } = this.options
    const links = batch.map(({ properties }) =>
      readLink(properties.headers?.[LINK_HEADER], subscription.name),
    )
    const streams = [...new Set(links.flatMap((link) => link?.stream ?? []))]
    // A stray may be of a type that another process has only just begun to handle.
    const hasStrays = links.some((link) => link?.home === this.#home && !link.after)
    const isStale =
      performance.now() - this.#readAtMs > KNOWN_FOR_MS &&
      batch.some(({ properties }) => properties.type !== MARKER_TYPE)
    if (hasStrays || isStale || streams.some((stream) => !this.#known.cursors[stream]))
      await this.#readCursors(streams)

    for (;;) {
      const before = this.#saved([...streams, ...Object.keys(this.#unsaved)])
      const latest = structuredClone({ ...before, ...this.#unsaved })
      const { after, arrivals, markers, news } = this.#sort(batch, links, latest, canAsk)
      const whole = streams.every((stream) => isWhole(before[stream]) && isWhole(after[stream]))
      const mayWait = whole && !news && arrivals.length + markers.length === 0
      this.#unsaved = mayWait ? after : {}
      if (mayWait) return { arrivals, news }
      const appended = await receive(this.#sql, subscription, arrivals, { before, after })
      if (appended === null) {
        await this.#readCursors(streams)
        continue
      }
      Object.assign(this.#known.cursors, after)
      if (appended < arrivals.length) await this.#reportDifferingRepeats(arrivals)
      for (const id of markers) await this.#recordMarker(id)
      return { arrivals, news }
    }
  }

  /** The caller is to make this move, and to call `forgetCursors` if it cannot. */
  takeUnsaved(): { before: Cursors; after: Cursors } | undefined {
    const after = this.#unsaved
    const before = this.#saved(Object.keys(after))
    this.#unsaved = {}
    Object.assign(this.#known.cursors, after)
    return Object.keys(after).length > 0 ? { before, after } : undefined
  }

  forgetCursors(): void {
    this.#known.cursors = {}
    this.#unsaved = {}
  }

  #saved(streams: string[]): Cursors {
    return Object.fromEntries(streams.map((stream) => [stream, this.#known.cursors[stream] as Cursor]))
  }

  #sort(batch: ConsumeMessage[], links: (StreamLink | undefined)[], cursors: Cursors, canAsk: boolean) {
    const { earliest } = inForce(this.#known.began, this.options.subscription)
    const arrivals: (Arrival | undefined)[] = []
    const markers: string[] = []
    const lastOf = new Map<Reach, ConsumeMessage>()
    let news = false
    for (const [at, delivery] of batch.entries()) {
      const { properties } = delivery
      const link = links[at]
      const id: string = attributeProblem('id', properties.messageId, 255) ? '' : properties.messageId
      const isMarker = properties.type === MARKER_TYPE && id !== ''
      if (link) {
        cursors[link.stream] ??= { reached: [], gap: null }
        const cursor = cursors[link.stream] as Cursor
        const hadGap = cursor.gap !== null
        const carried: Carried = isMarker
          ? { aliveAtMs: timeOf(properties.headers?.[MARKER_HEADER]) }
          : { id, type: canAsk && !link.after ? this.#typeToAskFor(delivery, link) : undefined }
        const admitted = admit(cursor, link, carried, earliest)
        const [reach] = cursor.reached
        if (isMarker) cursor.incomplete = properties.headers?.[INCOMPLETE_HEADER] ? true : undefined
        else if (admitted && reach?.message?.id === id) lastOf.set(reach, delivery)
        news ||= hadGap ? isMarker : !admitted
        if (isMarker || (!admitted && canAsk)) continue
      }
      if (isMarker) markers.push(id)
      else arrivals.push(this.#read(delivery, link))
    }
    for (const [{ message }, delivery] of lastOf) {
      const sentAtMs = readEvent(delivery).received.sent_at_ms ?? -1
      if (message && sentAtMs >= 0) message.sentAtMs = sentAtMs
    }
    return { after: cursors, arrivals: arrivals.filter((one) => one !== undefined), markers, news }
  }

  /** The type of a delivery that names no predecessor, if its relay will hear that this subscription takes it. */
  #typeToAskFor({ fields, properties }: ConsumeMessage, link: StreamLink): string | undefined {
    const { exchange, subscription } = this.options
    const type = fields.routingKey
    const isForwarded = FORWARDING_HEADERS.some((name) => properties.headers?.[name] !== undefined)
    const isHandled = subscription.handlers.has(type) || this.#known.began.some((one) => one.type === type)
    return link.home === this.#home && fields.exchange === exchange && !isForwarded && isHandled
      ? type
      : undefined
  }

  /** A delivery names the exchange that it was published to, which may lie before the one that is bound. */
  #cameThroughBindings({ fields }: ConsumeMessage, link: StreamLink | undefined): boolean {
    const { exchange, subscription } = this.options
    if (fields.exchange === exchange)
      return !link && subscription.bindings.some((one) => one.exchange === exchange)
    return (
      subscription.bindings.length > 0 &&
      fields.exchange !== '' &&
      fields.exchange !== streamExchange(exchange)
    )
  }

  #read(delivery: ConsumeMessage, link: StreamLink | undefined): Arrival | undefined {
    const { exchange, subscription } = this.options
    const { memoryMs } = this.#known
    const read = (oldestMs: number) =>
      readDelivery(delivery, subscription, oldestMs, this.#cameThroughBindings(delivery, link))
    const arrival = read(Date.now() - memoryMs)
    if (arrival?.parked?.reason !== 'too_old') return arrival
    // The inbox has forgotten nothing of a type that is new to it, however old the messages that it is filled with.
    const began = inForce(this.#known.began, subscription).began.find(({ type }) => type === arrival.type)
    const isNew = began && began.ageMs + performance.now() - this.#readAtMs < memoryMs
    const isFill = began?.earliest || delivery.fields.exchange === streamExchange(exchange)
    return isNew && isFill ? read(-Infinity) : arrival
  }

  async #readCursors(streams: string[]): Promise<void> {
    const [row] = await this.#sql<Known>(
      `select cursors, ${BEGINNINGS} as began, least(
         'Infinity', retention_days * 86400000, date_part('epoch', now() - forgotten_through) * 1000) as "memoryMs"
       from (select coalesce(jsonb_object_agg(stream, state), '{}') as cursors from tandem.cursors
             where subscription = $1 and (stream = any ($2) or heard_at > now() - interval '1 minute')) c
       left join tandem.subscriptions on name = $1`,
      this.options.subscription.name,
      arrayOf(streams),
    )
    if (row) this.#known = row
    this.#readAtMs = performance.now()
    this.#unsaved = {}
  }

  /** A handler that runs again after a restore uses the same ids, and may have come to another result. */
  async #reportDifferingRepeats(arrivals: Arrival[]): Promise<void> {
    const { subscription, logger } = this.options
    const differing = await this.#sql<object>(
      `select d.source, d.message_id as "messageId", d.type, d.key
       from jsonb_to_recordset($2) d (source text, message_id text, type text, key text, data jsonb, event text)
       where (select i.data <> coalesce(tandem.exact_data(d.event, d.data), d.data) from tandem.inbox_messages i
              where i.message_id = d.message_id and i.subscription = $1 and i.source = d.source)`,
      subscription.name,
      jsonOf(arrivals),
    )
    for (const message of differing)
      logger.warn(
        { subscription: subscription.name, ...message },
        'repeat differs from the message that was kept',
      )
  }

  /** Reconciliation waits for this. */
  #recordMarker(id: string): Promise<unknown> {
    return this.#sql(
      'insert into tandem.markers (id, subscription) values ($1, $2) on conflict do nothing',
      id,
      this.options.subscription.name,
    )
  }
}

const timeOf = (header: unknown) =>
  typeof header === 'string' && /^\d{1,15}$/.test(header) ? Number(header) : 0
