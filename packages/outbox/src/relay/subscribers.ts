// Who gets what. Subscriptions ask for types in their receipts, a topology may name some beforehand, and operators
// take them away. All three meet in the routes of `tandem.subscribers`, which change only as an epoch begins.

import type pg from 'pg'
import type { Topology } from '../broker/topology.ts'
import { ownTransaction } from '../database/own-pool.ts'
import type { Pool } from '../database/pool.ts'
import { steadyNow } from '../runtime/time.ts'
import type { StreamPlace } from '../stream/link.ts'
import type { Request } from '../stream/receipt.ts'
import { addRewind, openTypes, planRoutes, type Rewind, type Route, type Wish } from '../stream/routes.ts'
import type { Stored } from '../stream/sequencer.ts'

/** A row of `tandem.subscribers`, as JSON. */
export interface Subscriber {
  name: string
  routes: Route[]
  rewinds: Rewind[]
  incomplete: string[]
  in_topology: boolean
  handled: string[]
  unbound: string[]
  retired_at: string | null
  needs_cleanup: boolean
  last_epoch: number | null
  last_n: number | null
  skip_deleted_through: number
  acknowledged: number | null
  heard_at: string | null
  gap_since: string | null
  missing: { from: number; through: number; count: number } | null
}

export interface Begun extends Stored {
  id: string
  former_ids: string[]
  subscribers: (Subscriber & { last: StreamPlace | null })[]
}

/** By subscription, with when its receipt was heard. */
export type Requests = Map<string, { types: Request[]; atMs: number }>

/** Weeks of messages may have waited for a first subscriber, and each statement has a timeout. */
const RELEASED_AT_ONCE = 2000

export const READ_SUBSCRIBERS = `select coalesce(jsonb_agg(b), '[]') as known from tandem.subscribers b`

/** Begins an epoch, and fixes its routes. Undefined if another relay has the lease. */
export function beginStream(
  pool: Pool,
  holder: string,
  topology: Topology,
  requests: Requests,
  usesReceipts: boolean,
): Promise<Begun | undefined> {
  return ownTransaction(pool, async (_sql, client) => {
    const turn = await client.query('select tandem.next_epoch() from tandem.relay where holder = $1', [
      holder,
    ])
    if (turn.rows.length === 0) return undefined
    await forgetReceipts(client, topology, usesReceipts)
    await recordTopology(client, topology)
    const wishes = await placeRequests(client, requests)
    const { rows } = await client.query(
      `select to_jsonb(s) as stream, (${READ_SUBSCRIBERS}) from tandem.stream s`,
    )
    const { stream, known }: { stream: Omit<Begun, 'subscribers'>; known: Subscriber[] } = rows[0]

    const named = new Map(
      known.map((one) => [one, one.retired_at ? [] : typesInForce(topology, one.name, one)]),
    )
    const planned = [...named].map(([one, types]) =>
      replan(
        one,
        types,
        wishes.filter(({ name }) => name === one.name),
        stream,
      ),
    )
    await saveRoutes(
      client,
      planned.filter((one, at) => JSON.stringify(one) !== JSON.stringify(known[at])),
    )
    await releaseUntaken(client, {
      taken: planned.flatMap(({ routes }) => openTypes(routes)),
      named: [...named.values()].flat(),
      unsubscribed: topology.unsubscribedTypes,
    })
    const subscribers = planned.map((one) => {
      const { last_epoch: epoch, last_n: n } = one
      return { ...one, last: epoch === null || n === null ? null : { epoch, n } }
    })
    return { ...stream, subscribers }
  })
}

export function typesInForce(
  { subscriptions }: Topology,
  name: string,
  known: Subscriber | undefined,
): string[] {
  const types = subscriptions.find((one) => one.name === name)?.types ?? []
  return types.filter((type) => !known?.unbound.includes(type))
}

const foreignNames = ({ subscriptions }: Topology) =>
  subscriptions.flatMap(({ name, foreign }) => (foreign ? name : []))

/** Retention would wait for ever for the next receipt of one that has become foreign, or that this relay cannot hear. */
function forgetReceipts(client: pg.ClientBase, topology: Topology, usesReceipts: boolean) {
  return client.query(
    `update tandem.subscribers set heard_at = null, acknowledged = null, gap_since = null, missing = null
     where heard_at is not null and (not $2 or name = any ($1) and not is_foreign)`,
    [foreignNames(topology), usesReceipts],
  )
}

/** A topology that names a retired subscription anew brings it back. */
function recordTopology(client: pg.ClientBase, topology: Topology) {
  return client.query(
    `with dropped as (update tandem.subscribers set in_topology = false where in_topology and name <> all ($1))
     insert into tandem.subscribers as b (name, in_topology, is_foreign)
     select name, true, name = any ($2) from unnest($1::text[]) name
     on conflict (name) do update set in_topology = true, is_foreign = excluded.is_foreign,
       retired_at = case when b.in_topology then b.retired_at end`,
    [topology.subscriptions.map(({ name }) => name), foreignNames(topology)],
  )
}

/**
 * Finds the number from which each request asks. That is where the log stood when the subscription began to handle
 * the type, or its first stray if that is earlier. A type's first subscribers, which are all that began before the
 * relay heard of one, also ask for what has waited for them.
 */
async function placeRequests(client: pg.ClientBase, requests: Requests) {
  const asked = [...requests].flatMap(([name, { types, atMs }]) =>
    types.map(({ ageMs, ...request }) => ({ ...request, name, age_ms: ageMs + steadyNow() - atMs })),
  )
  if (asked.length === 0) return []
  const { rows } = await client.query<Wish & { name: string }>(
    `select name, type, coalesce(t.last_n, 0)::float8 as last, coalesce(t.expired_n, 0)::float8 as expired,
       case when earliest or began <= t.expired_through then 0 else least(
         s.head, stray - 1,
         (select first_n - 1 from tandem.stream_log where logged_at >= began order by logged_at limit 1),
         (select first_n - 1 from tandem.stream_log where last_n >= stray order by last_n limit 1),
         case when t.untaken > 0 or began <= t.taken_at then t.untaken_after end) end::float8 as asked
     from jsonb_to_recordset($1) r (name text, type text, earliest boolean, age_ms float8, stray bigint)
       left join tandem.stream_types t using (type), tandem.stream s,
       lateral (select clock_timestamp() - least(age_ms, 1e13) * interval '1 millisecond') b (began)`,
    [JSON.stringify(asked)],
  )
  return rows
}

function replan(known: Subscriber, named: string[], wishes: Wish[], { epoch, head }: Stored): Subscriber {
  const wanted = known.retired_at
    ? []
    : [...named, ...known.handled.filter((type) => openTypes(known.routes).includes(type))]
  const {
    routes,
    owedFrom: from,
    owedTypes: types,
    incomplete,
  } = planRoutes(known.routes, wanted, known.retired_at ? [] : wishes, head)
  const planned = { ...known, routes, incomplete: [...new Set([...known.incomplete, ...incomplete])] }
  if (from === undefined) return planned
  // Its next link names a place that its cursor has not reached, so it takes nothing newer before the resend.
  return {
    ...planned,
    rewinds: addRewind(known.rewinds, { epoch, from, through: head, types }),
    last_epoch: epoch,
    last_n: head,
    skip_deleted_through: Math.min(known.skip_deleted_through, from),
    acknowledged: known.acknowledged && Math.min(known.acknowledged, from),
  }
}

function saveRoutes(client: pg.ClientBase, changed: Subscriber[]) {
  return client.query(
    `update tandem.subscribers b
     set (routes, rewinds, incomplete, last_epoch, last_n, skip_deleted_through, acknowledged) =
       (p.routes, p.rewinds, p.incomplete, p.last_epoch, p.last_n, p.skip_deleted_through, p.acknowledged)
     from jsonb_populate_recordset(null::tandem.subscribers, $1) p where b.name = p.name`,
    [JSON.stringify(changed)],
  )
}

/**
 * Ends the wait of the types that now have a subscriber, or need none. A queue that a topology has `named` may have
 * a consumer that cannot ask for anything, so for that the messages are published again.
 */
async function releaseUntaken(
  client: pg.ClientBase,
  types: Record<'taken' | 'named' | 'unsubscribed', string[]>,
) {
  const { rows } = await client.query<{ type: string; since: number; until: number }>(
    `update tandem.stream_types set untaken = 0, taken_at = clock_timestamp()
     where untaken > 0 and type = any ($1) returning type, untaken_after::float8 as since, last_n::float8 as until`,
    [[...types.taken, ...types.unsubscribed]],
  )
  const routes = rows.filter(({ type }) => types.named.includes(type))
  const last = Math.max(...routes.map(({ until }) => until))
  for (let after = Math.min(...routes.map(({ since }) => since)); after < last; after += RELEASED_AT_ONCE) {
    await client.query(
      `update tandem.outbox set status = 'pending', published_at = null
       where status = 'published' and erased_at is null
         and position = any (array(select l.position from tandem.logged_for($1, $2, $3) l))`,
      [JSON.stringify(routes), after, after + RELEASED_AT_ONCE],
    )
  }
}
