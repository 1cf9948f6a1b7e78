-- Each message with what became of it, for people and for operators' queries. Workers read the tables.
create or replace view tandem.inbox as
select m.position, m.subscription, m.source, m.message_id, m.type, m.version, m.key, m.ordered, m.data, m.raw, m.size_bytes,
  m.subject, m.correlation_id, m.causation_id, m.traceparent, m.headers, m.sent_at, m.received_at, o.finished_at,
  case when t.expired then 'expired' else coalesce(nullif(o.outcome::text, 'compensating'), 'pending') end as status, o.outcome,
  coalesce(t.attempts, 0) + (o.outcome is not distinct from 'done')::integer as attempts,
  case when l.unknown_since is null then t.last_error else tandem.lacks_handler(m.subscription, m.type, m.version) end as last_error,
  case when l.name is not null and o.finished_at is null and t.parked_reason is null then coalesce(l.due_at, t.retry_at) end
    as next_attempt_at,
  case when o.finished_at is null then (select w.alive_until from tandem.inbox_workers w where w.id = l.worker) end
    as claimed_until,
  t.failed_at, t.parked_reason, t.compensation_reason, coalesce(t.cause, t.last_error) as cause,
  coalesce(t.outages, 0) as outages, coalesce(t.deaths, 0) as deaths, l.unknown_since,
  case when t.waiting and o.finished_at is null then t.fuse_id end as fuse_id, o.erased_at
from tandem.inbox_messages m
  left join tandem.inbox_outcomes o on o.position = m.position
  left join tandem.inbox_troubles t on t.position = m.position
  left join tandem.inbox_lanes l
    on l.name = tandem.lane_name(m.ordered, m.key, m.position) and l.subscription = m.subscription and l.head = m.position;

comment on view tandem.inbox is 'Messages received, one row for each subscription, with what became of each. The columns that are not described here are those of tandem.inbox_messages.';
comment on column tandem.inbox.status is 'pending, done, compensated, parked (waits for an operator and holds its key), discarded or expired.';
comment on column tandem.inbox.outcome is 'As in tandem.inbox_outcomes. Unlike status, it has an index for the values other than done.';
comment on column tandem.inbox.finished_at is 'When it became done, compensated, discarded or expired. To find those that have none, tandem.inbox_unfinished is quicker.';
comment on column tandem.inbox.attempts is 'Handler runs that counted. Outages, process deaths and runs that ended at a fuse do not.';
comment on column tandem.inbox.last_error is 'The latest failure. The others are in tandem.inbox_failures.';
comment on column tandem.inbox.next_attempt_at is 'When a pending message is due. Null behind an earlier one with its key, and infinity at a fuse.';
comment on column tandem.inbox.claimed_until is 'Set while a worker holds it: when that worker''s lease lapses, unless it is renewed.';
comment on column tandem.inbox.failed_at is 'When the latest failure was recorded.';
comment on column tandem.inbox.parked_reason is 'Why it is parked, or was before it was discarded.';
comment on column tandem.inbox.compensation_reason is 'Once set, the compensation runs in place of the handler.';
comment on column tandem.inbox.cause is 'The latest failure. If that parked it, without the key and the values of the message.';
comment on column tandem.inbox.outages is 'Runs in a row that ended in an outage.';
comment on column tandem.inbox.deaths is 'Times in a row that a process vanished after its run had begun.';
comment on column tandem.inbox.unknown_since is 'Set while it waits for a process that knows its type and version.';
comment on column tandem.inbox.erased_at is 'When it lost its contents, to an erasure or to the retention of a compensated message.';
comment on column tandem.inbox.fuse_id is 'The fuse at which it waits.';
