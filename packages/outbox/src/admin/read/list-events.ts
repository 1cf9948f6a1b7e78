import type { EventDefinition } from '../../contracts/describe-event.ts'
import { assertSchema } from '../../migrations/schema.ts'
import { describeError } from '../../runtime/describe-error.ts'
import { LIVE_PROCESSES } from '../../runtime/heartbeat.ts'
import { CONTROL_PREFIX } from '../../saga/control.ts'
import { iso, selectOne } from '../select.ts'
import type { NamedDatabase } from '../tables.ts'

export interface EventSender extends EventDefinition {
  source: string
  database: string
  exchange: string | null
  /** To within a minute. Null if no process has recorded the type. */
  sentAt: string | null
}

export interface EventSubscriber extends EventDefinition {
  subscription: string
  /** Its service. Null if that has recorded nothing here. */
  source: string | null
  /** Null for one that only its sender tells of. */
  database: string | null
  exchange: string | null
  /** Whether a live process has this definition. If none runs, it is that of the last to start. */
  running: boolean
}

export interface ListedEvent {
  type: string
  senders: EventSender[]
  /** A subscription is here twice while its processes define the event in two ways. */
  subscribers: EventSubscriber[]
}

export interface EventList {
  events: ListedEvent[]
  unreachable: { database: string; error: string }[]
}

interface Recorded {
  database: string
  sent: (Pick<EventSender, 'exchange' | 'sentAt'> & {
    type: string
    source: string | null
    definition: string | null
  })[]
  handled: (Pick<EventSubscriber, 'subscription' | 'source' | 'exchange' | 'running'> & {
    types: string[]
    definitions: string | null
  })[]
  /** What this database's relay knows of its subscribers. A route closes when an operator retires or unbinds. */
  routes: { subscription: string; type: string; exchange: string | null; open: boolean; foreign: boolean }[]
}

const RECORDED = `
  with live as (select id, details from ${LIVE_PROCESSES} p),
  handled as (select *, recorded_at = max(recorded_at) over (partition by subscription) as latest from tandem.events_handled)
  select
    (select coalesce(json_agg(json_build_object(
       'type', type, 'source', coalesce(r.claimed_source, s.source), 'exchange', coalesce(r.exchange, s.exchange),
       'sentAt', ${iso('sent_at')}, 'definition', definition)), '[]')
     from tandem.events_sent s full join (select type collate "C" from tandem.stream_types where last_n > 0) t using (type)
       left join tandem.relay r on true) as sent,
    (select coalesce(json_agg(json_build_object(
       'subscription', name, 'source', source, 'exchange', exchange, 'running', runs, 'types', types, 'definitions', definitions)
       order by definitions), '[]')
     from (select distinct s.name, s.types, h.source, h.exchange, h.definitions, runs
           from tandem.subscriptions s
             left join live on live.details -> 'subscriptions' ? s.name
             cross join lateral (select live.id is not null) l (runs)
             left join handled h on h.subscription = s.name and case when runs then h.process = live.id else h.latest end) d
    ) as handled,
    (select coalesce(json_agg(r), '[]') from (
       select name as subscription, type, (select exchange from tandem.relay), is_foreign as "foreign",
              bool_or(until is null) as open
       from tandem.subscribers, jsonb_to_recordset(routes) route (type text, until bigint) group by name, type) r) as routes`

const unrecorded = (whyNoSchema: string): EventDefinition => ({ version: null, schema: null, whyNoSchema })

/** Who sends and who takes each type, in all these databases. One that fails is named, and left out. */
export async function listEvents(databases: NamedDatabase[]): Promise<EventList> {
  const unreachable: EventList['unreachable'] = []
  const answers = await Promise.all(
    databases.map(async ({ name, pool }) => {
      try {
        await assertSchema(pool)
        return [{ ...(await selectOne<Recorded>(pool, RECORDED)), database: name }]
      } catch (error) {
        unreachable.push({ database: name, error: describeError(error).error })
        return []
      }
    }),
  )
  const recorded = answers.flat()
  const events = new Map<string, ListedEvent>()
  function eventOf(type: string): ListedEvent {
    const event = events.get(type) ?? { type, senders: [], subscribers: [] }
    events.set(type, event)
    return event
  }

  for (const one of recorded) {
    for (const [type, sender] of sendersIn(one)) eventOf(type).senders.push(sender)
  }
  for (const [type, subscriber] of subscribersIn(recorded)) eventOf(type).subscribers.push(subscriber)
  // A saga's messages to itself are nobody else's business.
  const types = [...events.keys()].filter((type) => !type.startsWith(CONTROL_PREFIX))
  return { events: types.sort().map(eventOf), unreachable }
}

function* sendersIn({ database, sent }: Recorded): Generator<[string, EventSender]> {
  for (const { type, source, definition, ...row } of sent) {
    const { type: _, ...defined } = definition
      ? JSON.parse(definition)
      : unrecorded('It was sent from SQL, or by a process that recorded nothing')
    yield [type, { source: source ?? database, database, ...row, ...defined }]
  }
}

function subscribersIn(recorded: Recorded[]): [string, EventSubscriber][] {
  // Keyed by all that it says, so that replicas and senders that agree are listed once.
  const found = new Map<string, [string, EventSubscriber]>()
  const add = (...entry: [string, EventSubscriber]) => found.set(JSON.stringify(entry), entry)
  const hasLeft = findLeavers(recorded)

  for (const { database, handled } of recorded) {
    for (const { subscription, types, definitions, ...row } of handled) {
      const all: (EventDefinition & { type: string })[] = definitions
        ? JSON.parse(definitions)
        : types.map((type) => ({ type, ...unrecorded('No process has recorded it yet') }))
      for (const { type, ...defined } of all) {
        if (row.running || !hasLeft(subscription, type))
          add(type, { subscription, database, ...row, ...defined })
      }
    }
  }
  const seen = new Set(recorded.flatMap(({ handled }) => handled.map(({ subscription }) => subscription)))
  for (const { subscription, type, exchange, open, foreign } of recorded.flatMap(({ routes }) => routes)) {
    if (!open || seen.has(subscription) || hasLeft(subscription, type)) continue
    const why = foreign ? 'It is a foreign consumer' : 'Its database is not among those read'
    add(type, { subscription, source: null, database: null, exchange, running: false, ...unrecorded(why) })
  }
  return [...found].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, entry]) => entry)
}

/** A subscription has left a type when every sender of it that had a route there has closed that. */
function findLeavers(recorded: Recorded[]) {
  const isOpen = new Map<string, boolean>()
  for (const { sent, routes } of recorded) {
    const types = new Set(sent.map(({ type }) => type))
    for (const { subscription, type, open } of routes) {
      const key = `${subscription} ${type}`
      if (types.has(type)) isOpen.set(key, open || isOpen.get(key) === true)
    }
  }
  return (subscription: string, type: string) => isOpen.get(`${subscription} ${type}`) === false
}
