// The two ways in which sending a lost message again could do harm.

import { type Queryable, select } from '../select.ts'
import type { NamedDatabase } from '../tables.ts'
import type { WholePairing } from './pairings.ts'
import type { Published } from './read-published.ts'

/** Of a key's arrivals, the newest by the sender's clock include the last in outbox order. */
const NEWEST_ARRIVALS = 100

/** The ids of those whose handler has left a reply somewhere, and so has run before. */
export async function findHandled(
  { receiver }: WholePairing,
  lost: Published[],
  databases: NamedDatabase[],
): Promise<Set<string>> {
  const ids = lost.map(({ messageId }) => messageId)
  const own = await select<{ id: string; cause: string; explained: boolean }>(
    receiver.pool,
    // Another subscription in that database may have written it.
    `select message_id as id, causation_id as cause,
            exists (select from tandem.inbox i where i.message_id = r.causation_id) as explained
     from (select message_id, causation_id from tandem.outbox
           union all select message_id, causation_id from tandem.held) r
     where causation_id in (select unnest($1::text[]))`,
    [ids],
  )
  const handled = new Set(own.filter(({ explained }) => !explained).map(({ cause }) => cause))
  const remembered = new Set(own.map(({ id }) => id))
  const sources = await select<{ source: string }>(
    receiver.pool,
    'select claimed_source as source from tandem.relay union select source from tandem.processes',
  )
  for (const { pool } of databases) {
    const replies = await select<{ id: string; cause: string }>(
      pool,
      `select message_id as id, causation_id as cause from tandem.inbox
       where source = any ($2) and causation_id in (select unnest($1::text[]))`,
      [ids, sources.map(({ source }) => source)],
    )
    for (const { id, cause } of replies) if (!remembered.has(id)) handled.add(cause)
  }
  return handled
}

/**
 * For each key, the outbox position of the last message that the subscription has, or that is on its way to it.
 * It holds for as long as `outbox`, a transaction, has the keys locked.
 */
export async function readOvertakers(
  pairing: WholePairing,
  keys: string[],
  began: string,
  outbox: Queryable,
) {
  const arrivals = await select<{ id: string }>(
    pairing.receiver.pool,
    `select id from unnest($1::text[]) k, lateral (
       select message_id as id from (
         select * from tandem.inbox where key = k and finished_at is null
         union all select * from tandem.inbox where key = k and finished_at is not null) i
       where subscription = $2 and source = $3 order by sent_at desc, position desc limit ${NEWEST_ARRIVALS}) newest`,
    [keys, pairing.subscription, pairing.source],
  )
  const rows = await select<{ key: string; position: string }>(
    outbox,
    `select key, max(position)::text as position from tandem.outbox
     where key = any ($1) and (message_id in (select unnest($2::text[]))
       or type = any ($3) and (status = 'pending' or published_at >= $4))
     group by key`,
    [keys, arrivals.map(({ id }) => id), pairing.routes.map(({ type }) => type), began],
  )
  return new Map<string | null, bigint>(rows.map(({ key, position }) => [key, BigInt(position)]))
}
