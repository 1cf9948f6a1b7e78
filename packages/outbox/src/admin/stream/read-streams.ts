import type { Pool } from 'pg'
import { STREAM_CLAIM } from '../../broker/claims.ts'
import { LIVE_PROCESSES } from '../../runtime/heartbeat.ts'
import { withoutJit } from '../in-transaction.ts'
import { ageMs, iso, type Queryable, selectOne } from '../select.ts'
import type { Stream, StreamCursor } from './types.ts'

const finding = (condition: string) =>
  `(select json_build_object('subscription', subscription, 'seenAt', ${iso('seen_at')})
    from tandem.stream_findings where not settled and ${condition} order by seen_at desc limit 1)`

/** Of a row of `tandem.subscribers`. */
export const IS_BYSTANDER =
  '(heard_at is not null and not in_topology and last_n is null and gap_since is null and resent = 0)'

/** A lag is counted message by message over this many numbers. Beyond them, each number counts as one. */
const COUNTED_NUMBERS = 10_000

/**
 * Whether a relay has listened for three rounds of receipts since a subscriber `b` was last heard. A relay that was killed
 * keeps its row for a while, so this goes by its last heartbeat and not by the present.
 */
const WAS_LISTENED_FOR = `exists (
  select from ${LIVE_PROCESSES} p
  where p.seen_at > greatest(b.heard_at, p.started_at) + interval '6 seconds'
    and p.details @> '{"active": true, "broker": true}' and p.details ->> 'streamError' is null
    and p.details -> 'receipts' is distinct from 'false')`

/** Of a row of `tandem.claims`. After a failover, a new process is refused until an older one has found the database. */
const IS_REFUSED = `refused_at > now() - interval '10 seconds'
  and (rival = 'other' or refused_at > refused_since + interval '5 seconds')`

export interface Streams {
  stream: Stream
  cursors: StreamCursor[]
}

/** Both ends: what this database sends, and what it has heard from senders in the last day. */
export const readStreams = (pool: Pool): Promise<Streams> => selectStreams(withoutJit(pool))

export function selectStreams(db: Queryable): Promise<Streams> {
  return selectOne(
    db,
    `select json_build_object(
       'id', s.id, 'head', s.head, 'badReceipts', s.bad_receipts,
       'restored', ${finding(`kind = 'restored'`)},
       'cloned', ${finding(`kind = 'cloned' and seen_at > now() - interval '1 minute'`)},
       'heldBack', exists (select from tandem.claims where name = '${STREAM_CLAIM}' and ${IS_REFUSED}),
       'conflicts', (
         select coalesce(json_agg(json_build_object('subscription', name, 'rival', rival) order by name), '[]')
         from tandem.claims where name <> '${STREAM_CLAIM}' and ${IS_REFUSED}),
       'untaken', (
         select coalesce(json_agg(json_build_object(
           'type', type, 'messages', untaken, 'oldestAgeMs', coalesce(${ageMs('since')}, 0)) order by type), '[]')
         from tandem.stream_types join tandem.owed using (type) where subscriber is null),
       'refused', (
         select json_build_object('messageId', message_id, 'type', type, 'attempts', attempts, 'error', last_error)
         from (select * from tandem.outbox where next_attempt_at is not null order by next_attempt_at limit 100) o
         order by attempts desc limit 1),
       'subscribers', (
         select coalesce(json_agg(json_build_object(
           'name', name, 'inTopology', in_topology, 'bystander', ${IS_BYSTANDER}, 'retired', retired_at is not null,
           'foreign', is_foreign and heard_at is null, 'incomplete', incomplete,
           'state', case when retired_at is not null then 'retired' when heard_at is null then 'no_receipts'
             when missing is not null then 'unfillable'
             when heard_at < now() - interval '10 seconds' and not ${IS_BYSTANDER}
               then case when ${WAS_LISTENED_FOR} then 'silent' else 'unheard' end
             when gap_since is not null then 'gap' else 'live' end,
           'types', array(select r ->> 'type' from jsonb_array_elements(routes) r where r -> 'until' = 'null' order by 1),
           'acknowledged', acknowledged, 'lag', lag, 'lagIsExact', numbers <= ${COUNTED_NUMBERS},
           'cleanupRefused', case when retired_at is not null or unbound <> '{}' then cleanup_refused end,
           'lagMs', ${ageMs('a.since')},
           'silentMs', ${ageMs('heard_at')}, 'awaited', a.name is not null,
           'gap', case when gap_since is not null then
             json_build_object('ageMs', ${ageMs('gap_since')}, 'stalledMs', ${ageMs('moved_at')}) end,
           'missing', missing, 'gaps', gaps, 'resent', resent) order by name), '[]')
         from tandem.subscribers b
           left join (select subscriber as name, min(since) as since from tandem.owed group by 1) a using (name),
           greatest(acknowledged, skip_deleted_through) n (after_n),
           greatest(case when acknowledged is not null then case when gap_since is null then b.last_n else s.head end - after_n end, 0) behind (numbers),
           lateral (select case when acknowledged is not null then greatest(numbers - ${COUNTED_NUMBERS}, 0) + (
             select count(*) from tandem.logged_for(routes, after_n, after_n + least(numbers, ${COUNTED_NUMBERS}))) end) l (lag))
     ) as stream,
     (select coalesce(json_agg(json_build_object(
         'subscription', subscription, 'stream', stream, 'source', (
           select m.source from jsonb_array_elements(state -> 'reached') reach, tandem.inbox_messages m
           where m.message_id = reach #>> '{message,id}' and m.subscription = c.subscription limit 1),
         'reached', state #> '{reached,0,n}',
         'silentMs', ${ageMs('heard_at')}, 'incomplete', state ? 'incomplete',
         'gap', case when state -> 'gap' <> 'null' then
           json_build_object('through', state #> '{gap,n}', 'stalledMs', ${ageMs('moved_at')}) end)
         order by subscription, stream), '[]')
      from tandem.cursors c where heard_at > now() - interval '1 day') as cursors
     from tandem.stream s`,
  )
}
