-- The order moves from the message rows to lanes, and what became of a message to tables of its own.

-- A trigger would move with the table, and fail on the columns that go.
do $$
declare
  name text := (select min(tgname::text) from pg_trigger where tgrelid = 'tandem.inbox'::regclass and not tgisinternal);
begin
  if name is not null then
    raise dependent_objects_still_exist using message = format(
      'tandem.inbox becomes a view, so its trigger %I cannot stay. Drop it, and put one on tandem.inbox_outcomes afterwards', name);
  end if;
end $$;

drop index tandem.inbox_by_fuse, tandem.inbox_due, tandem.inbox_unknown, tandem.inbox_finished, tandem.inbox_given_up,
  tandem.inbox_unusual;

-- A handler writes one of these with every message, so the check must be cheap: see tandem.outbox_status.
create domain tandem.inbox_outcome as text
  check (value in ('done', 'compensated', 'discarded', 'parked', 'compensating'));

create table tandem.inbox_outcomes (
  position bigint primary key,
  finished_at timestamptz,
  outcome tandem.inbox_outcome not null,
  subscription text collate "C" not null
);
create index inbox_finished on tandem.inbox_outcomes (subscription, finished_at) where outcome in ('done', 'discarded');
create index inbox_given_up on tandem.inbox_outcomes (finished_at) where outcome in ('compensated', 'discarded');
create index inbox_unusual on tandem.inbox_outcomes (outcome, position) where outcome <> 'done';
comment on table tandem.inbox_outcomes is 'What became of each message. A handler commits by inserting here, so the primary key is the fence.';
comment on column tandem.inbox_outcomes.subscription is 'The message''s, whose retention applies.';
comment on column tandem.inbox_outcomes.finished_at is 'When it became done, compensated or discarded.';
comment on column tandem.inbox_outcomes.outcome is 'done, compensated or discarded; or parked or compensating, which keep a handler out but leave the message unfinished.';

create table tandem.inbox_troubles (
  position bigint primary key,
  revision integer not null default 0,
  attempts integer not null default 0,
  runs integer not null default 0,
  outages integer not null default 0,
  outage_ms integer not null default 0,
  deaths integer not null default 0,
  failing_since timestamptz,
  failed_at timestamptz,
  retry_at timestamptz,
  replayed_from timestamptz,
  probe_after timestamptz,
  fuse_id bigint,
  waiting boolean not null default false,
  parked_reason text,
  compensation_reason text,
  last_error text,
  cause text
);
create index inbox_by_fuse on tandem.inbox_troubles (fuse_id, failed_at) where waiting;
create index inbox_keeps_failing on tandem.inbox_troubles (fuse_id, failing_since) where parked_reason = 'keeps_failing';
comment on table tandem.inbox_troubles is 'The past of each message that has failed, or that an operator has touched. Most have none.';
comment on column tandem.inbox_troubles.revision is 'Counts failures and actions. The failure of a run that began before the latest of them is dropped.';
comment on column tandem.inbox_troubles.attempts is 'Failed runs that count against the retry policy.';
comment on column tandem.inbox_troubles.runs is 'Failed runs that count against the bound on waiting at a fuse.';
comment on column tandem.inbox_troubles.outages is 'Runs in a row that ended in an outage.';
comment on column tandem.inbox_troubles.outage_ms is 'How long those have lasted while this database was reachable.';
comment on column tandem.inbox_troubles.deaths is 'Times in a row that a process vanished after its run had begun.';
comment on column tandem.inbox_troubles.failing_since is 'When its retries began, or its wait at a fuse.';
comment on column tandem.inbox_troubles.retry_at is 'It does not run before this. Infinity while it waits for its turn as a probe.';
comment on column tandem.inbox_troubles.replayed_from is 'When its retry was due before an operator had it run sooner. If that run fails, it is due then again.';
comment on column tandem.inbox_troubles.probe_after is 'It is not probed before this, unless a process starts.';
comment on column tandem.inbox_troubles.fuse_id is 'Set once it has waited at a fuse. Only a verdict can compensate it then.';
comment on column tandem.inbox_troubles.waiting is 'It waits at that fuse now.';
comment on column tandem.inbox_troubles.cause is 'The error that parked it, without the key and the values of the message. For grouping, and never for a decision.';

-- Half of each page stays free, so that a claim, which changes no indexed column, writes to no index.
create table tandem.inbox_lanes (
  head bigint not null,
  next bigint,
  due_at timestamptz,
  unknown_since timestamptz,
  worker uuid,
  claim bigint,
  begun bigint,
  split_through bigint,
  suspect_through bigint,
  depth integer,
  version integer not null,
  size_bytes integer not null,
  busy boolean not null default false,
  subscription text collate "C" not null,
  name text collate "C" not null,
  key text collate "C",
  type text collate "C" not null,
  listed bigint[],
  primary key (name, subscription)
) with (fillfactor = 45, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);
create index inbox_due on tandem.inbox_lanes (subscription, type, version, busy, due_at) where due_at is not null;
create index inbox_unknown on tandem.inbox_lanes (subscription, type, version) where unknown_since is not null;
comment on table tandem.inbox_lanes is 'One row for each key with unfinished messages, and one for each unordered message. Workers claim these.';
comment on column tandem.inbox_lanes.name is 'As tandem.lane_name gives it.';
comment on column tandem.inbox_lanes.next is 'The lane has the messages of its key from this position on.';
comment on column tandem.inbox_lanes.listed is 'It has these too, and first: its unordered message, or discarded ones that came back after it had passed them.';
comment on column tandem.inbox_lanes.head is 'Its first unfinished message when it was last settled. type, version and size_bytes are that one''s.';
comment on column tandem.inbox_lanes.due_at is 'When the head may run. Null while it is parked, or waits at a fuse.';
comment on column tandem.inbox_lanes.busy is 'It has had its turn and has more to do, so it queues apart from lanes that have had none.';
comment on column tandem.inbox_lanes.unknown_since is 'Set while no live process knows the head. due_at is then when it is parked.';
comment on column tandem.inbox_lanes.worker is 'Who holds it, for as long as that worker''s lease lasts.';
comment on column tandem.inbox_lanes.claim is 'The worker''s own number for the claim.';
comment on column tandem.inbox_lanes.depth is 'How many messages the claim may have taken.';
comment on column tandem.inbox_lanes.split_through is 'Up to this position, messages run one to a transaction: they were in one that failed.';
comment on column tandem.inbox_lanes.suspect_through is 'Up to this position, each run is announced in begun: a process died while it held them.';
comment on column tandem.inbox_lanes.begun is 'The suspect that is running. If the process dies now, that counts against it.';

create table tandem.inbox_workers (
  id uuid primary key,
  knows jsonb not null,
  started_at timestamptz not null default now(),
  alive_until timestamptz not null
);
comment on table tandem.inbox_workers is 'One lease for each process that runs handlers. A process that stops deletes its row, and one that dies leaves it to lapse.';
comment on column tandem.inbox_workers.knows is 'For each subscription, the newest version that it handles of each type.';

create table tandem.inbox_permits (
  subscription text collate "C" not null,
  worker uuid not null,
  claim bigint not null,
  position bigint not null,
  counts_from timestamptz,
  primary key (subscription, worker, claim, position)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
create index inbox_permits_by_time on tandem.inbox_permits (subscription, counts_from);
comment on table tandem.inbox_permits is 'One for each run that counts against a rate limit. It is taken with the claim.';
comment on column tandem.inbox_permits.counts_from is 'It is free one window after this. Null while its run may yet begin.';

-- An unreadable message that is pending could only be parked again.
update tandem.inbox set status = 'parked', parked_reason = 'unreadable', next_attempt_at = null, claim_id = null
where finished_at is null and status = 'pending' and data is null and raw is not null;

-- A payload of JSON's null was once stored as SQL's.
update tandem.inbox set data = 'null' where status not in ('done', 'compensated') and data is null and raw is null;

insert into tandem.inbox_outcomes (position, subscription, finished_at, outcome)
select position, subscription, finished_at, case status when 'pending' then 'compensating' else status::text end
from tandem.inbox where status <> 'pending' or compensation_reason is not null order by position;

insert into tandem.inbox_troubles (
  position, attempts, runs, outages, outage_ms, deaths, failing_since, failed_at, retry_at, replayed_from, fuse_id, waiting,
  parked_reason, compensation_reason, last_error)
select position, spent, spent, outages, outage_ms, deaths, case when spent > 0 or waits then received_at end, failed_at,
  case when waits then 'infinity' when unknown_since is null then next_attempt_at end, case when not waits then replayed_from end,
  case when waits then (
    select f.id from tandem.fuses f where f.subscription = i.subscription and f.type = i.type order by blown_at nulls last, id limit 1)
   end, waits,
  case when parked_reason = 'rejected' and last_error like 'Tandem begins and ends this transaction.%may have been committed%'
       then 'leaked' else parked_reason end,
  compensation_reason, case when unknown_since is null or status <> 'pending' then last_error end
from (select *, greatest(attempts - (status = 'done')::integer, 0) as spent,
             status = 'pending' and fuse_state is not distinct from 'waiting' as waits from tandem.inbox) i
where spent + deaths > 0 or failed_at is not null or coalesce(last_error, parked_reason, compensation_reason) is not null;

insert into tandem.inbox_lanes (subscription, name, key, head, next, listed, type, version, size_bytes, unknown_since, due_at)
select distinct on (1, 2) subscription, case when ordered then 'key ' || key else 'message ' || position end,
  case when ordered then key end, position, case when ordered then position end, case when not ordered then array[position] end,
  type, version, size_bytes, case when status = 'pending' then unknown_since end,
  case when status = 'pending' and fuse_state is distinct from 'waiting' then coalesce(next_attempt_at, now()) end
from tandem.inbox where finished_at is null order by 1, 2, position;

-- A permit kept the time at which it came free, and now keeps the time from which it counts.
insert into tandem.inbox_permits (subscription, worker, claim, position, counts_from)
select subscription, claim_id, 0, position, least(now(), free_at - (rate_limit ->> 'perMs')::float8 * interval '1 millisecond')
from tandem.permits join tandem.subscriptions on name = subscription where free_at > now();
drop table tandem.permits;

-- A type had a fuse for each cause, and now has one. If that is not blown, whatever waits at it may go.
delete from tandem.fuses where id not in (
  select distinct on (subscription, type) id from tandem.fuses order by subscription, type, blown_at nulls last, id);
update tandem.fuses set releasing = true, closed_at = now() where blown_at is null;
alter table tandem.fuses
  drop constraint fuses_subscription_type_cause_key, add unique (subscription, type),
  drop probe, drop closed_by, drop spent,
  add failed_key text, add other_failed_at timestamptz, add succeeded_at timestamptz, add compensated_at timestamptz;
comment on table tandem.fuses is 'What has lately happened to each type that has failed in an undeclared way, and whether messages wait for it.';
comment on column tandem.fuses.cause is 'The error for which a message last had to wait, without what is its own. For people, and never for a decision.';
comment on column tandem.fuses.failed_key is 'Whose failure was the latest, at failed_at.';
comment on column tandem.fuses.other_failed_at is 'The latest failure of any key but that one.';
comment on column tandem.fuses.succeeded_at is 'A success of the type. Only the first after each failure is noted.';
comment on column tandem.fuses.compensated_at is 'When a message that failed alone was last sent to its compensation.';
comment on column tandem.fuses.probes is 'Probes since it blew, or since a process last started.';

alter table tandem.inbox_failures add repeats integer not null default 1;
comment on table tandem.inbox_failures is 'The failed runs of each inbox message.';
comment on column tandem.inbox_failures.repeats is 'How many runs in a row this stands for, if they met an outage or waited at a fuse. The error and the time are the latest''s.';

-- The indexes on these columns go with them.
alter table tandem.inbox
  drop status, drop attempts, drop last_error, drop next_attempt_at, drop claim_id, drop claimed_until,
  drop compensation_reason, drop outages, drop outage_ms, drop deaths, drop quarantine, drop parked_reason, drop failed_at,
  drop finished_at, drop contested, drop unknown_since, drop fuse_id, drop fuse_state, drop cleared_by, drop replayed_from;
drop domain tandem.inbox_status;
alter table tandem.inbox rename to inbox_messages;
alter table tandem.inbox_messages rename constraint inbox_pkey to inbox_messages_pkey;
alter table tandem.inbox_messages rename constraint inbox_message_id_subscription_source_key to inbox_once;
alter sequence tandem.inbox_position_seq rename to inbox_messages_position_seq;
create index inbox_by_key on tandem.inbox_messages (key, subscription, (position + 0)) where key is not null;
comment on table tandem.inbox_messages is 'Messages as they arrived, one row for each subscription, kept afterwards to recognise repeats.';
analyze tandem.inbox_messages, tandem.inbox_outcomes, tandem.inbox_troubles, tandem.inbox_lanes;
