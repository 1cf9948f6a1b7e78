import type { ConsumeMessage } from 'amqplib'
import type { Pool } from '../database/pool.ts'
import { arrayOf, pgSql, type Sql } from '../database/sql.ts'
import type { SubscriptionDefinition } from '../inbox/subscription.ts'
import { jsonOf, receive } from '../inbox/transitions.ts'
import type { Arrival } from '../inbox/types.ts'
import { attributeProblem } from '../message/storable.ts'
import type { Logger } from '../runtime/logger.ts'
import { admit, type Carried, type Cursor } from '../stream/cursor.ts'
import { LINK_HEADER, type Link, MARKER_HEADER, MARKER_TYPE, readLink } from '../stream/link.ts'
import { readDelivery } from './read-delivery.ts'

interface StoreOptions<Tx> {
  pool: Pool
  subscription: SubscriptionDefinition<Tx>
  retentionDays: number
  logger: Logger
}

type Cursors = Record<string, Cursor>

const isWhole = (cursor: Cursor | undefined) => cursor?.gap === null

/**
 * Stores deliveries and moves their streams' cursors, in one statement. It goes by the cursors that it last wrote,
 * and starts again from the database's when the statement finds others. Markers that show nothing amiss wait for the
 * next statement, or the next round of receipts. Losing one does no harm: the broker may lose it too.
 */
export class BatchStore<Tx> {
  readonly #sql: Sql
  #known = { cursors: {} as Cursors, upgraded: false, beganAtMs: 0 }
  #unsaved: Cursors = {}

  constructor(private readonly options: StoreOptions<Tx>) {
    this.#sql = pgSql(options.pool)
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
    if (streams.some((stream) => !this.#known.cursors[stream])) await this.#readCursors(streams)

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

  #sort(batch: ConsumeMessage[], links: (Link | undefined)[], cursors: Cursors, canAsk: boolean) {
    const { subscription, retentionDays } = this.options
    const { upgraded, beganAtMs } = this.#known
    const earliest = subscription.startAt === 'earliest' && !upgraded
    const remembersFromMs = Date.now() - retentionDays * 86_400_000
    // A subscription that is being filled has forgotten nothing yet, however old the messages are.
    const oldestMs = earliest && beganAtMs > remembersFromMs ? -Infinity : remembersFromMs
    const arrivals: Arrival[] = []
    const markers: string[] = []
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
          : { id }
        const admitted = admit(cursor, link, carried, earliest)
        news ||= hadGap ? isMarker : !admitted
        // Until its first cursor, an upgraded subscription cannot tell a gap from what 0.1.0 stored.
        const waits = !admitted && canAsk && !(upgraded && cursor.reached.length === 0)
        if (isMarker || waits) continue
      }
      if (isMarker) markers.push(id)
      else arrivals.push(readDelivery(delivery, subscription, oldestMs))
    }
    return { after: cursors, arrivals, markers, news }
  }

  async #readCursors(streams: string[]): Promise<void> {
    const [row] = await this.#sql<{ cursors: Cursors; upgraded: boolean; beganAtMs: number }>(
      `select cursors, upgraded is true as upgraded, coalesce(date_part('epoch', began_at) * 1000, 0) as "beganAtMs"
       from (select coalesce(jsonb_object_agg(stream, state), '{}') as cursors from tandem.cursors
             where subscription = $1 and (stream = any ($2) or heard_at > now() - interval '1 minute')) c
       left join tandem.subscriptions on name = $1`,
      this.options.subscription.name,
      arrayOf(streams),
    )
    if (row) this.#known = row
    this.#unsaved = {}
  }

  /** A handler that runs again after a restore uses the same ids, and may have come to another result. */
  async #reportDifferingRepeats(arrivals: Arrival[]): Promise<void> {
    const { subscription, logger } = this.options
    const differing = await this.#sql<object>(
      `select d.source, d.message_id as "messageId", d.type, d.key
       from jsonb_to_recordset($2) d (source text, message_id text, type text, key text, data jsonb, event text)
       where (select i.data <> coalesce(tandem.exact_data(d.event, d.data), d.data) from tandem.inbox i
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
