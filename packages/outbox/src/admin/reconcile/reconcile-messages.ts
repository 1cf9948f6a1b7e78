import { Broker } from '../../broker/broker.ts'
import { INBOX_RETENTION_DAYS } from '../../runtime/retention.ts'
import { act } from '../act.ts'
import { checkActor } from '../check-input.ts'
import { type Route, readRoutes, takesRoute } from '../read-routes.ts'
import { iso, select, selectOne } from '../select.ts'
import type { Actor, NamedDatabase } from '../types.ts'
import { passMarker } from './pass-marker.ts'
import type { Report } from './report.ts'

export interface ReconcileOptions {
  /** Without it, a message that has not arrived cannot be told from one that is still queued. */
  amqpUrl?: string
  /** Republishes what the broker lost, in this actor's name. */
  repair?: Actor
  /** 30 seconds unless given. */
  markerTimeoutMs?: number
  /** How long the inboxes remember a message: 30 days unless given. Older messages are not checked. */
  inboxRetentionMs?: number
}

const CHUNK_ROWS = 2_000

interface Published {
  position: string
  messageId: string
  type: string
  key: string | null
  correlationId: string | null
  publishedAt: string
  /** Confirmed before the check began, and so ahead of any marker. */
  settled: boolean
}

/** Checks that every published message reached the inbox of each subscriber among these databases. */
export async function reconcileMessages(
  databases: NamedDatabase[],
  report: Report,
  options: ReconcileOptions = {},
) {
  const repair = options.repair && checkActor(options.repair)
  for (const sender of databases) {
    const audits = await planAudits(sender, databases, report, options)
    if (audits.length === 0) continue

    for await (const chunk of readPublished(sender, options.inboxRetentionMs)) {
      const lost = new Set<string>()
      for (const audit of audits) for (const { position } of await audit.findLost(chunk)) lost.add(position)
      report.count('messages', chunk.length)
      // Oldest first, so that the lost messages of a key keep their order among themselves.
      if (repair && lost.size > 0) {
        await act(sender.pool, 'outbox', 'republish', { positions: [...lost], status: 'published' }, repair)
      }
    }
    for (const audit of audits) await audit.finish()
  }
}

async function planAudits(
  sender: NamedDatabase,
  databases: NamedDatabase[],
  report: Report,
  options: ReconcileOptions,
) {
  const routes = await readRoutes(sender.pool)
  const audits = []
  for (const route of new Map(routes.map((one) => [one.subscription, one])).values()) {
    const receivers = []
    for (const database of databases) {
      const known = await select(database.pool, 'select from tandem.subscriptions where name = $1', [
        route.subscription,
      ])
      if (known.length > 0) receivers.push(database)
    }
    const [receiver, rival] = receivers
    const what = `messages from ${sender.name} to subscription ${route.subscription}`
    if (!receiver) report.skip(`${what}: none of the databases given has that subscription`)
    else if (rival)
      report.giveUp(`${what}: both ${receiver.name} and ${rival.name} have a subscription of that name`)
    else audits.push(createAudit({ sender, receiver, route, routes, what }, report, options))
  }
  return audits
}

interface Link {
  sender: NamedDatabase
  receiver: NamedDatabase
  route: Route
  routes: Route[]
  what: string
}

/** Follows one sender's messages, in outbox order, to one subscription. */
function createAudit(
  { sender, receiver, route, routes, what }: Link,
  report: Report,
  options: ReconcileOptions,
) {
  const { source, subscription, queue } = route
  const ownRoutes = routes.filter((one) => one.subscription === subscription)
  /** Reported as lost, and not yet known to be overtaken. The report's limit bounds it. */
  const lostByKey = new Map<string | null, Published[]>()
  let marker: Promise<string | undefined> | undefined
  let undecided = 0

  /** Resolves to what went wrong, if anything. No marker is sent as long as nothing is missing. */
  async function flushQueue(): Promise<string | undefined> {
    const { amqpUrl, markerTimeoutMs = 30_000 } = options
    if (!amqpUrl) return 'no broker URL was given'
    return passMarker(new Broker(amqpUrl, 'tandem reconcile'), queue, receiver.pool, markerTimeoutMs).then(
      () => undefined,
      (error: Error) => error.message,
    )
  }

  async function readArrived(messages: Published[]): Promise<Set<string>> {
    const rows = await select<{ id: string }>(
      receiver.pool,
      `select id from unnest($1::text[]) id
       where (select true from tandem.inbox where message_id = id and subscription = $2 and source = $3)`,
      [messages.map((message) => message.messageId), subscription, source],
    )
    return new Set(rows.map((row) => row.id))
  }

  const idsOf = ({ messageId, correlationId, key, type }: Published) => ({
    messageId,
    correlationId,
    key,
    type,
    subscription,
  })

  function reportLost(message: Published) {
    const kept = report.add({
      kind: 'lost_message',
      database: sender.name,
      ...idsOf(message),
      detail: `The broker confirmed ${message.type} ${message.messageId}, but it never reached ${subscription}.`,
      cure: options.repair ? 'It has been republished.' : 'Republish it with reconcile --repair.',
      repaired: Boolean(options.repair),
    })
    if (kept && message.key !== null)
      lostByKey.set(message.key, [...(lostByKey.get(message.key) ?? []), message])
  }

  function reportOvertaken(later: Published) {
    for (const message of lostByKey.get(later.key) ?? []) {
      report.add({
        kind: 'overtaken_message',
        database: receiver.name,
        ...idsOf(message),
        overtakenBy: later.messageId,
        detail: `The later ${later.type} ${later.messageId} with the same key arrived without ${message.messageId}.`,
        cure: 'Republishing cannot restore their order. Trace both, and check that the outcome is right.',
      })
    }
    lostByKey.delete(later.key)
  }

  return {
    async findLost(chunk: Published[]): Promise<Published[]> {
      const expected = chunk.filter((message) => ownRoutes.some((one) => takesRoute(message, one)))
      let arrived = await readArrived(expected)
      const isMissing = (message: Published) => message.settled && !arrived.has(message.messageId)
      if (expected.some(isMissing)) {
        marker ??= flushQueue()
        const failure = await marker
        arrived = await readArrived(expected)
        if (failure !== undefined) {
          undecided += expected.filter(isMissing).length
          return []
        }
      }
      for (const message of expected) {
        if (isMissing(message)) reportLost(message)
        else if (arrived.has(message.messageId)) reportOvertaken(message)
      }
      return expected.filter(isMissing)
    },

    async finish() {
      if (undecided === 0) return
      report.giveUp(`${undecided} ${what} have not arrived, and may be queued or lost: ${await marker}`)
    },
  }
}

async function* readPublished({ pool }: NamedDatabase, inboxRetentionMs = INBOX_RETENTION_DAYS * 86_400_000) {
  const { began, last } = await selectOne<{ began: string; last: string | null }>(
    pool,
    `select to_json(clock_timestamp()) as began, max(position)::text as last from tandem.outbox`,
  )
  for (let after = '0'; ; ) {
    // Up to an hour short of the inbox's memory, which goes on forgetting while this runs, by another clock.
    const rows = await select<Published & { remembered: boolean }>(
      pool,
      `select o.position::text, message_id as "messageId", type, key, correlation_id as "correlationId",
              ${iso('published_at')} as "publishedAt", published_at < $3 as settled,
              created_at > now() - $4::float8 * interval '1 millisecond' as remembered
       from tandem.outbox o where position > $1 and position <= $2 order by o.position limit ${CHUNK_ROWS}`,
      [after, last, began, inboxRetentionMs - Math.min(3_600_000, inboxRetentionMs / 10)],
    )
    yield rows.filter((row) => row.publishedAt !== null && row.remembered)
    const end = rows[CHUNK_ROWS - 1]
    if (!end) return
    after = end.position
  }
}
