-- Today's tables. A new database gets this file, and an older one reaches the same through ../migrations.
-- Functions, views and triggers are in the folders beside it.
--
-- A message's way:  (held ->) outbox -> relay -> RabbitMQ -> intake -> inbox -> handler
--
--   Sending      outbox           messages to publish, written in the sender's transaction
--                outbox_ids       callers' ids, remembered after retention has deleted their messages
--                key_locks        a row to lock for each key, so that positions follow the order of commit
--                held             prepared and scheduled messages, until they enter the outbox
--   Relaying     relay            which relay publishes, and under which source
--                stream           the numbering of what is published, with stream_epochs, stream_log and stream_types
--                subscribers      who takes which types, and how far each has got
--                stream_findings  signs that this database was restored or cloned
--   Receiving    subscriptions    what each subscription handles
--                cursors          how far each has read each sender's stream
--                markers          proof that a queue has been read up to some moment
--                inbox_messages   messages as they arrived
--                inbox_lanes      the order: one row for each key with unfinished work, which workers claim
--                inbox_outcomes   what became of each message, and the fence that lets it happen once
--                inbox_troubles   attempts, errors and waits of those that failed, with inbox_failures
--                inbox_workers    the lease of each process
--                inbox_permits    runs that count against a rate limit
--                fuses            the types whose failures look like a bug
--                rebuilds         how far each read model's rebuild has got
--   Sagas        sagas            where each stands, with saga_log, saga_strays and saga_ids
--   Operations   processes        the relays and workers that are alive
--                events_sent      how processes define the events that they send, with events_handled
--                claims           whether the broker's queues are this database's, and not a rival's
--                actions          what operators did
--                migrations       which migrations this database has

-- Sending -------------------------------------------------------------------------------------------------------------

-- A domain's check is compiled once for a connection, and a table's for every statement that writes.
create domain tandem.outbox_status as text check (value in ('pending', 'published', 'discarded'));

create table tandem.outbox (
  position bigint generated always as identity primary key,
  message_id text collate "C" not null unique,
  type text not null,
  key text collate "C",
  data jsonb not null,
  size_bytes integer not null,
  subject text,
  correlation_id text collate "C",
  causation_id text,
  traceparent text,
  status tandem.outbox_status not null default 'pending',
  waiting boolean not null default false,
  attempts integer not null default 0,
  last_error text,
  next_attempt_at timestamptz,
  created_at timestamptz not null default clock_timestamp(),
  published_at timestamptz,
  version integer not null default 1,
  headers jsonb,
  id_given boolean not null default false,
  erased_at timestamptz,
  constraint outbox_only_pending_waits check (status = 'pending' or not waiting),
  constraint outbox_only_waiting_retries check (waiting or next_attempt_at is null)
) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000);
create index outbox_ready on tandem.outbox ((position + 0)) where status = 'pending' and not waiting;
create index outbox_waiting on tandem.outbox (key, (position + 0)) where waiting;
create index outbox_retries on tandem.outbox (next_attempt_at) where next_attempt_at is not null;
create index outbox_published on tandem.outbox (published_at) where published_at is not null;
create index outbox_discarded on tandem.outbox (position) where status = 'discarded';
create index outbox_by_key on tandem.outbox (key);
create index outbox_by_correlation on tandem.outbox (correlation_id) where correlation_id is not null;
create index outbox_pending on tandem.outbox (key, (position + 0)) where published_at is null and status <> 'discarded';
comment on table tandem.outbox is 'Messages to publish, written in the transaction of the change that they announce.';
comment on column tandem.outbox.position is 'Within one key, the order of commit. Across keys it promises nothing.';
comment on column tandem.outbox.message_id is 'The CloudEvents id. Enqueueing it again changes nothing.';
comment on column tandem.outbox.type is 'The event type, and the routing key.';
comment on column tandem.outbox.key is 'Messages with one key are applied in order. Null for an unordered message.';
comment on column tandem.outbox.data is 'The payload.';
comment on column tandem.outbox.size_bytes is 'Size of the payload as JSON, by which the relay bounds its memory.';
comment on column tandem.outbox.subject is 'What the message is about.';
comment on column tandem.outbox.correlation_id is 'Shared by the messages of one conversation.';
comment on column tandem.outbox.causation_id is 'The message whose handler enqueued this one.';
comment on column tandem.outbox.traceparent is 'W3C trace context of the writer.';
comment on column tandem.outbox.status is 'pending, published (the broker confirmed it) or discarded (by an operator).';
comment on column tandem.outbox.waiting is 'Set aside, because the broker refused this message or an earlier one with its key.';
comment on column tandem.outbox.attempts is 'Times that the broker answered, with a confirm or a refusal.';
comment on column tandem.outbox.last_error is 'Why the broker last refused it.';
comment on column tandem.outbox.next_attempt_at is 'When a refused message is tried again.';
comment on column tandem.outbox.created_at is 'When it entered the outbox: the CloudEvents time.';
comment on column tandem.outbox.erased_at is 'When it lost its contents. It is never sent again.';
comment on column tandem.outbox.published_at is 'When the confirm was recorded.';
comment on column tandem.outbox.version is 'The version of the payload.';
comment on column tandem.outbox.headers is 'The CloudEvents extensions, as an object of strings. Null for none.';
comment on column tandem.outbox.id_given is 'A caller chose the id, and may use it again. So it outlasts the row, in outbox_ids.';

create table tandem.outbox_ids (
  message_id text collate "C" primary key,
  type text not null,
  key_hash bytea,
  deleted_at timestamptz not null default now()
);
create index outbox_ids_by_age on tandem.outbox_ids (deleted_at);
comment on table tandem.outbox_ids is
  'The ids that callers gave to messages which retention has deleted, for as long as an inbox would drop another with that id.';
comment on column tandem.outbox_ids.type is 'With key_hash, it tells a retry from another message.';

create table tandem.key_locks (
  key text collate "C" primary key,
  created_at timestamptz not null default now()
);
create index key_locks_by_age on tandem.key_locks (created_at);
comment on table tandem.key_locks is 'A row to lock for each key in use. Any unlocked row may be deleted.';

create table tandem.held (
  position bigint generated always as identity primary key,
  message_id text collate "C" not null unique,
  type text not null,
  key text collate "C",
  data jsonb not null,
  size_bytes integer not null,
  subject text,
  correlation_id text collate "C",
  causation_id text,
  traceparent text,
  status text not null check (status in ('prepared', 'scheduled', 'parked', 'committed', 'rolled_back')),
  deliver_at timestamptz,
  checks integer not null default 0,
  next_check_at timestamptz,
  last_error text,
  requested text check (requested in ('commit', 'rollback')),
  decided_by text,
  created_at timestamptz not null default clock_timestamp(),
  decided_at timestamptz,
  version integer not null default 1,
  headers jsonb,
  check_log jsonb,
  erased_at timestamptz,
  id_given boolean not null default false,
  replace_key text collate "C",
  constraint held_decided_has_time check ((decided_at is not null) = (status in ('committed', 'rolled_back'))),
  constraint held_only_undecided_is_checked check (next_check_at is null or status in ('prepared', 'parked'))
);
create index held_checks on tandem.held (next_check_at) where next_check_at is not null;
create index held_schedule on tandem.held (deliver_at, position) where status = 'scheduled';
create unique index held_replaceable on tandem.held (replace_key, type) where status = 'scheduled' and replace_key is not null;
create index held_decided on tandem.held (decided_at) where decided_at is not null;
create index held_by_status on tandem.held (status, position);
create index held_by_key on tandem.held (key);
create index held_by_correlation on tandem.held (correlation_id) where correlation_id is not null;
comment on table tandem.held is 'Messages that wait for a decision or a time before they enter the outbox.';
comment on column tandem.held.position is 'Order of creation.';
comment on column tandem.held.message_id is 'The id that it keeps in the outbox.';
comment on column tandem.held.type is 'The event type.';
comment on column tandem.held.key is 'The key whose order it joins on release.';
comment on column tandem.held.data is 'The payload.';
comment on column tandem.held.size_bytes is 'Size of the payload as JSON.';
comment on column tandem.held.subject is 'What the message is about.';
comment on column tandem.held.correlation_id is 'Shared by the messages of one conversation.';
comment on column tandem.held.causation_id is 'The message whose handler wrote this one.';
comment on column tandem.held.traceparent is 'W3C trace context of the writer.';
comment on column tandem.held.status is 'prepared, scheduled, parked (its checks ran out), committed (released) or rolled_back.';
comment on column tandem.held.deliver_at is 'When a scheduled message is released. Null for a prepared one.';
comment on column tandem.held.checks is 'Check-backs answered so far.';
comment on column tandem.held.next_check_at is 'When the owning service next looks at it.';
comment on column tandem.held.last_error is 'Why the latest check-back or requested decision failed.';
comment on column tandem.held.requested is
  'An operator''s decision, which the owning service has yet to carry out. With no next_check_at, it has failed to.';
comment on column tandem.held.decided_by is 'caller, check, operator, schedule or replacement.';
comment on column tandem.held.created_at is 'When it was prepared or scheduled.';
comment on column tandem.held.decided_at is 'When it was committed or rolled back.';
comment on column tandem.held.erased_at is 'When it lost its contents.';
comment on column tandem.held.version is 'The version of the payload.';
comment on column tandem.held.headers is 'The CloudEvents extensions, as an object of strings. Null for none.';
comment on column tandem.held.id_given is 'A caller chose the id.';
comment on column tandem.held.replace_key is 'Of the scheduled messages of one type, at most one has it. A newer one replaces that.';
comment on column tandem.held.check_log is
  'The latest 50 check-backs and requests that decided nothing, as [{at, checks, request, error, parked}].';

-- Relaying ------------------------------------------------------------------------------------------------------------

create table tandem.relay (
  only_row boolean primary key default true check (only_row),
  holder uuid,
  lease_until timestamptz,
  exchange text,
  queues jsonb,
  queues_seen_at timestamptz,
  claimed_source text,
  retention_days float8 check (retention_days > 0),
  expired_through timestamptz not null default '-infinity'
);
insert into tandem.relay default values;
comment on table tandem.relay is 'Which relay publishes. The lease only saves duplicates: no guarantee rests on it.';
comment on column tandem.relay.exchange is 'Where the latest active relay published.';
comment on column tandem.relay.queues is 'Its subscribers'' queues, as [{subscription, queue, depth, consumers}].';
comment on column tandem.relay.retention_days is 'How long published and decided messages are kept. While null, all are.';
comment on column tandem.relay.claimed_source is 'The source of this outbox, claimed by its first relay. A relay of another is refused.';
comment on column tandem.relay.expired_through is 'No outbox row that was written after this has been deleted.';

create table tandem.stream (
  only_row boolean primary key default true check (only_row),
  id uuid not null default gen_random_uuid(),
  epoch bigint not null default 0,
  head bigint not null default 0,
  bad_receipts bigint not null default 0,
  former_ids uuid[] not null default '{}',
  instance integer
);
insert into tandem.stream default values;
comment on table tandem.stream is 'This outbox as a stream of numbered messages.';
comment on column tandem.stream.epoch is 'The turn of the relay that may publish. 0 before the first.';
comment on column tandem.stream.head is 'The highest number in the log.';
comment on column tandem.stream.former_ids is 'The ids that it had before, newest first. A subscriber''s backup may know it by one.';
comment on column tandem.stream.instance is 'Stands for the running database in which the epoch began. It lasts in no other.';

create table tandem.stream_epochs (
  epoch bigint primary key,
  last_n bigint
);
comment on table tandem.stream_epochs is 'Every epoch, and the head when it ended.';

create table tandem.stream_log (
  last_n bigint primary key,
  first_n bigint not null,
  positions bigint[] not null,
  types text[] not null,
  logged_at timestamptz not null default now()
);
create index stream_log_by_age on tandem.stream_log (logged_at);
-- Compressing a batch's positions would cost more than writing them.
alter table tandem.stream_log alter column positions set storage external;
comment on table tandem.stream_log is 'The outbox position of each number, a batch to a row. Null for a publish that was refused.';
comment on column tandem.stream_log.types is 'The type of each, which outlasts its row. Null if that is not known.';

create table tandem.stream_types (
  type text primary key,
  last_n bigint not null default 0,
  untaken bigint not null default 0,
  untaken_after bigint,
  taken_at timestamptz,
  expired_n bigint not null default 0,
  expired_through timestamptz not null default '-infinity'
);
comment on table tandem.stream_types is 'Each type that this outbox has published.';
comment on column tandem.stream_types.last_n is 'None of its messages has a higher number.';
comment on column tandem.stream_types.untaken is 'How many wait for its first subscriber. Their numbers are above untaken_after.';
comment on column tandem.stream_types.taken_at is 'When that subscriber came.';
comment on column tandem.stream_types.expired_n is 'Retention has deleted none above this number, or published after expired_through.';

create table tandem.subscribers (
  name text collate "C" primary key,
  routes jsonb not null default '[]',
  rewinds jsonb not null default '[]',
  incomplete text[] not null default '{}',
  in_topology boolean not null default false,
  is_foreign boolean not null default false,
  handled text[] not null default '{}',
  handled_at timestamptz,
  unbound text[] not null default '{}',
  retired_at timestamptz,
  needs_cleanup boolean not null default false,
  cleanup_refused text,
  last_epoch bigint,
  last_n bigint,
  skip_deleted_through bigint not null default 0,
  acknowledged bigint,
  heard_at timestamptz,
  moved_at timestamptz,
  gap_since timestamptz,
  missing jsonb,
  gaps bigint not null default 0,
  resent bigint not null default 0
);
comment on table tandem.subscribers is 'The subscriptions that this outbox''s relay knows, from its topology or their receipts.';
comment on column tandem.subscribers.routes is 'The numbers for which it takes each type, as [{type, since, until, asked}].';
comment on column tandem.subscribers.rewinds is 'When it was given messages that its cursor had passed, as [{epoch, from, through}].';
comment on column tandem.subscribers.incomplete is 'Types of which it asked for messages that had expired.';
comment on column tandem.subscribers.is_foreign is 'The topology says that it sends no receipts, so retention does not wait for it.';
comment on column tandem.subscribers.handled is 'The types that its receipts name. handled_at is when one last named them all.';
comment on column tandem.subscribers.unbound is 'Types that an operator has unbound, whatever the topology says.';
comment on column tandem.subscribers.needs_cleanup is 'The relay has yet to carry a retirement or an unbinding out in the broker.';
comment on column tandem.subscribers.cleanup_refused is 'Why the broker would not let the relay do that, the last time.';
comment on column tandem.subscribers.last_n is 'With last_epoch, the last logged message that it takes.';
comment on column tandem.subscribers.skip_deleted_through is 'A resend passes over deleted rows up to this number.';
comment on column tandem.subscribers.acknowledged is 'Its inbox has everything up to this number. Null if it has never said.';
comment on column tandem.subscribers.moved_at is 'When its gap opened or last narrowed.';
comment on column tandem.subscribers.missing is 'The deleted rows at which its resend has stopped, as {from, through, count}.';

create table tandem.stream_findings (
  epoch bigint primary key,
  kind text not null check (kind in ('restored', 'cloned')),
  subscription text not null,
  seen_at timestamptz not null default now(),
  settled boolean not null default false
);
comment on table tandem.stream_findings is 'Epochs in which a subscriber received what this database does not remember sending.';

-- Receiving -----------------------------------------------------------------------------------------------------------

create table tandem.subscriptions (
  name text collate "C" primary key,
  types text[] not null,
  compensated_types text[] not null,
  ordered boolean not null,
  paused boolean not null default false,
  types_since jsonb not null default '{}',
  rate_limit jsonb,
  retention_days float8 check (retention_days > 0),
  has_reset boolean not null default false,
  keeps_applied boolean not null default false,
  forgot_applied boolean not null default false,
  generation integer not null default 0,
  forgotten_through timestamptz
);
comment on table tandem.subscriptions is 'What each subscription last said about itself, and whether an operator has paused it.';
comment on column tandem.subscriptions.types_since is 'When it began to handle each type, as {type: {at, earliest}}.';
comment on column tandem.subscriptions.retention_days is 'How long its finished messages and sagas are kept. While null, all are.';
comment on column tandem.subscriptions.forgotten_through is 'An earlier retention may have deleted messages up to this time.';
comment on column tandem.subscriptions.rate_limit is 'Its rate limit, as {max, perMs}.';
comment on column tandem.subscriptions.has_reset is 'It is a read model, and may be rebuilt.';
comment on column tandem.subscriptions.keeps_applied is 'Retention leaves its done messages. This outlasts has_reset, so that rolling a release back deletes nothing.';
comment on column tandem.subscriptions.forgot_applied is 'A done message has been deleted, so no rebuild could be whole.';
comment on column tandem.subscriptions.generation is 'How many rebuilds have been requested. A run commits only in the generation that claimed it.';

create table tandem.cursors (
  subscription text collate "C" not null,
  stream uuid not null,
  state jsonb not null,
  heard_at timestamptz not null default now(),
  moved_at timestamptz not null default now(),
  primary key (subscription, stream)
);
comment on table tandem.cursors is 'How far each subscription has read each sender''s stream. It commits with the inbox rows.';
comment on column tandem.cursors.moved_at is 'When its gap opened or last narrowed.';

create table tandem.markers (
  id text collate "C" not null,
  subscription text collate "C" not null,
  received_at timestamptz not null default now(),
  primary key (id, subscription)
);
comment on table tandem.markers is 'Markers that came through a queue. Whatever was queued before one is in the inbox, or lost.';

-- The view tandem.inbox puts these tables together. src/inbox/inbox.ts explains how they change.
create table tandem.inbox_messages (
  position bigint generated always as identity primary key,
  subscription text collate "C" not null,
  source text collate "C" not null,
  message_id text collate "C" not null,
  type text not null,
  key text collate "C",
  ordered boolean not null,
  data jsonb,
  raw bytea,
  size_bytes integer not null,
  subject text,
  correlation_id text collate "C",
  causation_id text,
  traceparent text,
  sent_at timestamptz,
  received_at timestamptz not null default now(),
  version integer not null default 1,
  headers jsonb,
  constraint inbox_once unique (message_id, subscription, source)
) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000);
create index inbox_by_key on tandem.inbox_messages (key, subscription, (position + 0)) where key is not null;
create index inbox_by_correlation on tandem.inbox_messages (correlation_id, causation_id collate "C")
  where correlation_id is not null;
comment on table tandem.inbox_messages is 'Messages as they arrived, one row for each subscription, kept afterwards to recognise repeats.';
comment on column tandem.inbox_messages.position is 'Order of arrival within the subscription.';
comment on column tandem.inbox_messages.subscription is 'The subscription that received it.';
comment on column tandem.inbox_messages.source is 'The CloudEvents source. Empty when the message was unreadable.';
comment on column tandem.inbox_messages.message_id is 'The CloudEvents id, or one that begins with unreadable: when it had none.';
comment on column tandem.inbox_messages.type is 'The event type.';
comment on column tandem.inbox_messages.key is 'The CloudEvents partitionkey.';
comment on column tandem.inbox_messages.ordered is 'Whether it waits for earlier messages with its key.';
comment on column tandem.inbox_messages.data is 'The payload. Null when it was unreadable, or has been erased.';
comment on column tandem.inbox_messages.raw is 'The bytes as delivered, kept when the message was parked on arrival.';
comment on column tandem.inbox_messages.size_bytes is 'Size as delivered, by which workers bound their memory.';
comment on column tandem.inbox_messages.subject is 'What the message is about.';
comment on column tandem.inbox_messages.correlation_id is 'Shared by the messages of one conversation.';
comment on column tandem.inbox_messages.causation_id is 'The message whose handler enqueued this one.';
comment on column tandem.inbox_messages.traceparent is 'W3C trace context of the sender.';
comment on column tandem.inbox_messages.sent_at is 'The CloudEvents time.';
comment on column tandem.inbox_messages.received_at is 'When intake stored it.';
comment on column tandem.inbox_messages.version is 'The version of the payload, as it was sent.';
comment on column tandem.inbox_messages.headers is 'The CloudEvents extensions, as an object of strings. Null for none.';

-- A handler writes one of these with every message, so the check must be cheap: see tandem.outbox_status.
create domain tandem.inbox_outcome as text
  check (value in ('done', 'compensated', 'discarded', 'parked', 'compensating'));

create table tandem.inbox_outcomes (
  position bigint primary key,
  finished_at timestamptz,
  outcome tandem.inbox_outcome not null,
  subscription text collate "C" not null,
  erased_at timestamptz
);
create index inbox_finished on tandem.inbox_outcomes (subscription, finished_at) where outcome in ('done', 'discarded');
create index inbox_given_up on tandem.inbox_outcomes (erased_at, finished_at, subscription) where outcome in ('compensated', 'discarded');
create index inbox_unusual on tandem.inbox_outcomes (outcome, position) where outcome <> 'done';
comment on table tandem.inbox_outcomes is 'What became of each message. A handler commits by inserting here, so the primary key is the fence.';
comment on column tandem.inbox_outcomes.subscription is 'The message''s, whose retention applies.';
comment on column tandem.inbox_outcomes.finished_at is 'When it became done, compensated or discarded.';
comment on column tandem.inbox_outcomes.erased_at is 'When the message lost its contents. It never runs again.';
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
  expired boolean not null default false,
  never_applied boolean not null default false,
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
comment on column tandem.inbox_troubles.expired is 'Its time ran out, and it had no compensation. Its outcome is then discarded.';
comment on column tandem.inbox_troubles.never_applied is 'A rebuild has passed it while it was unfinished or discarded, so its run is no repeat.';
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

create table tandem.inbox_failures (
  id bigint generated always as identity primary key,
  position bigint not null references tandem.inbox_messages on delete cascade,
  attempt integer not null,
  kind text not null,
  error text not null,
  stack text,
  failed_at timestamptz not null default now(),
  repeats integer not null default 1
);
create index inbox_failures_by_message on tandem.inbox_failures (position);
create index inbox_failures_by_time on tandem.inbox_failures (failed_at);
comment on table tandem.inbox_failures is 'The failed runs of each inbox message.';
comment on column tandem.inbox_failures.repeats is 'How many runs in a row this stands for, if they met an outage or waited at a fuse. The error and the time are the latest''s.';
comment on column tandem.inbox_failures.kind is
  'error, rejection or timeout, which spend an attempt; unavailable, fuse, replay, death, invalid, expired or compensation, which do not.';

create table tandem.fuses (
  id bigint generated always as identity primary key,
  subscription text collate "C" not null,
  type text not null,
  cause text not null,
  last_error text not null,
  failed_at timestamptz not null default now(),
  failed_key text,
  other_failed_at timestamptz,
  succeeded_at timestamptz,
  compensated_at timestamptz,
  blown_at timestamptz,
  probes integer not null default 0,
  probed_by uuid,
  next_probe_at timestamptz,
  closed_at timestamptz,
  releasing boolean not null default false,
  unique (subscription, type)
);
create index fuses_active on tandem.fuses (subscription) where blown_at is not null or releasing;
comment on table tandem.fuses is 'What has lately happened to each type that has failed in an undeclared way, and whether messages wait for it.';
comment on column tandem.fuses.cause is 'The error for which a message last had to wait, without what is its own. For people, and never for a decision.';
comment on column tandem.fuses.failed_key is 'Whose failure was the latest, at failed_at.';
comment on column tandem.fuses.other_failed_at is 'The latest failure of any key but that one.';
comment on column tandem.fuses.succeeded_at is 'A success of the type. Only the first after each failure is noted.';
comment on column tandem.fuses.compensated_at is 'When a message that failed alone was last sent to its compensation.';
comment on column tandem.fuses.probes is 'Probes since it blew, or since a process last started.';
comment on column tandem.fuses.blown_at is 'Set while it is blown.';
comment on column tandem.fuses.probed_by is 'The worker in which it blew, or in which the last probe failed.';
comment on column tandem.fuses.closed_at is 'When a probe last succeeded, or an operator reset it.';
comment on column tandem.fuses.releasing is 'Messages that failed before closed_at have yet to be let go.';

create table tandem.rebuilds (
  subscription text collate "C" primary key,
  requested_at timestamptz not null default now(),
  through bigint not null,
  reopened_through bigint not null default 0,
  repeats_through bigint not null default 0,
  messages bigint not null default 0,
  done bigint not null default 0,
  counted_at timestamptz,
  reset_at timestamptz,
  reset_error text,
  finished_at timestamptz
);
comment on table tandem.rebuilds is 'The latest rebuild of each read model. src/inbox/rebuild.ts explains its steps.';
comment on column tandem.rebuilds.through is 'The newest position of the inbox when it was requested.';
comment on column tandem.rebuilds.reopened_through is 'Up to this position, the applied messages have been made pending again.';
comment on column tandem.rebuilds.repeats_through is 'The furthest that any rebuild has reopened. A run up to here is a repeat, unless the message is never_applied.';
comment on column tandem.rebuilds.messages is 'How many it runs again. done of them had finished by counted_at.';
comment on column tandem.rebuilds.reset_at is 'When the reset committed. Until then nothing of the subscription is claimed.';
comment on column tandem.rebuilds.reset_error is 'Why the reset last failed.';

-- Sagas ---------------------------------------------------------------------------------------------------------------

create table tandem.sagas (
  position bigint generated always as identity primary key,
  name text collate "C" not null,
  id text collate "C" not null,
  correlation_id text collate "C" not null,
  status text not null default 'running' check (status in ('running', 'undoing', 'completed', 'undone')),
  step text,
  start jsonb not null,
  progress jsonb,
  stuck_at timestamptz,
  stuck_reason text,
  started_at timestamptz not null default clock_timestamp(),
  finished_at timestamptz,
  instance integer,
  unique (id, name)
) with (fillfactor = 80);
create index sagas_open on tandem.sagas (position) where finished_at is null;
create index sagas_finished on tandem.sagas (finished_at) where finished_at is not null;
create index sagas_finished_by_name on tandem.sagas (name, finished_at) where finished_at is not null;
create index sagas_correlation on tandem.sagas (correlation_id);
create index sagas_by_start_key on tandem.sagas ((start ->> 'key')) where start ->> 'key' is not null;
comment on table tandem.sagas is 'One row for each saga that has begun.';
comment on column tandem.sagas.position is 'The order in which they began.';
comment on column tandem.sagas.name is 'The name of its definition, and of its subscription.';
comment on column tandem.sagas.id is 'Unique within the name. A second start with this id is dropped.';
comment on column tandem.sagas.correlation_id is 'The conversation of the message that started it.';
comment on column tandem.sagas.status is 'running or undoing; then completed or undone. One that is undone goes back to undoing if it hears of a step that it has yet to undo.';
comment on column tandem.sagas.step is 'The step at which it stands. Null once it has ended.';
comment on column tandem.sagas.start is 'The message that started it, as {id, type, version, key, data, sensitive, headers, timeMs}.';
comment on column tandem.sagas.progress is 'The steps taken, their replies, and what it waits for. Its shape is Tandem''s own.';
comment on column tandem.sagas.stuck_at is 'From when it counts as stuck, unless it moves first or has ended.';
comment on column tandem.sagas.stuck_reason is 'Why it is stuck, once that time has come.';
comment on column tandem.sagas.started_at is 'When it began.';
comment on column tandem.sagas.finished_at is 'When it ended.';
comment on column tandem.sagas.instance is 'Stands for the running database in which it began. A restore is another.';

create table tandem.saga_ids (
  id_hash bytea not null,
  name text collate "C" not null,
  primary key (id_hash, name)
);
comment on table tandem.saga_ids is 'The ids of the sagas that retention has deleted. They stay for good, so that none begins twice.';
comment on column tandem.saga_ids.id_hash is 'As tandem.hash_key gives it.';
comment on column tandem.saga_ids.name is 'The name of its definition.';

create table tandem.saga_log (
  saga bigint not null references tandem.sagas on delete cascade,
  position bigint generated always as identity,
  logged_at timestamptz not null default clock_timestamp(),
  kind text not null,
  step text,
  message_id text collate "C" not null,
  type text not null,
  detail text,
  key text,
  answers text,
  primary key (saga, position)
);
create index saga_log_sent on tandem.saga_log (message_id) where kind in ('sent', 'undo_sent', 'maybe_sent');
comment on table tandem.saga_log is 'What happened to each saga. It is deleted with the saga.';
comment on column tandem.saga_log.saga is 'The position of the saga.';
comment on column tandem.saga_log.position is 'The order of the entries.';
comment on column tandem.saga_log.logged_at is 'When it happened.';
comment on column tandem.saga_log.kind is
  'started, sent, maybe_sent, done, failed, timeout, operator, undo_sent, undo_confirmed, undo_skipped, retried, stuck, ignored, completed or undone.';
comment on column tandem.saga_log.step is 'The step concerned, if one is.';
comment on column tandem.saga_log.message_id is 'The message that was sent, or else the one that led to this.';
comment on column tandem.saga_log.type is 'The type of that message.';
comment on column tandem.saga_log.detail is 'Why a message was ignored, or the saga is stuck.';
comment on column tandem.saga_log.key is 'The key of a message that was sent.';
comment on column tandem.saga_log.answers is 'For a reply, the id of the message that it answers.';

create table tandem.saga_strays (
  position bigint generated always as identity primary key,
  name text collate "C" not null,
  message_id text collate "C" not null,
  causation_id text collate "C",
  reply jsonb not null,
  received_at timestamptz not null default clock_timestamp()
);
create index saga_strays_cause on tandem.saga_strays (causation_id);
create index saga_strays_message on tandem.saga_strays (message_id);
create index saga_strays_received on tandem.saga_strays (name, received_at);
comment on table tandem.saga_strays is 'Messages of a reply''s type that answer nothing that a saga is known to have sent.';
comment on column tandem.saga_strays.position is 'The order in which they were set aside.';
comment on column tandem.saga_strays.name is 'The saga definition that received it.';
comment on column tandem.saga_strays.message_id is 'Its id.';
comment on column tandem.saga_strays.causation_id is 'The message that it answers.';
comment on column tandem.saga_strays.reply is 'The message, as {id, type, version, data, causationId}.';
comment on column tandem.saga_strays.received_at is 'When it was set aside.';

-- Operations ----------------------------------------------------------------------------------------------------------

create table tandem.claims (
  name text collate "C" primary key,
  owner text not null,
  instance text,
  held_at timestamptz,
  rival text check (rival in ('other', 'original')),
  refused_since timestamptz,
  refused_at timestamptz,
  barred boolean not null default false,
  takes_over boolean not null default false
);
comment on table tandem.claims is 'This database''s right to each subscription''s queue, and as :stream, to publish under its stream id.';
comment on column tandem.claims.owner is 'What the broker knows this database by. A restore and a copy keep it.';
comment on column tandem.claims.instance is 'The running database that held it at held_at. A restore and a copy are others.';
comment on column tandem.claims.rival is 'Who has it instead: another database, or the original of which this is a copy.';
comment on column tandem.claims.barred is 'The refusal has lasted, and now only an operator can end it.';
comment on column tandem.claims.takes_over is 'An operator has said that it is to have it, whoever has it now.';

create table tandem.processes (
  id uuid primary key,
  role text not null check (role in ('relay', 'worker')),
  source text not null,
  host text not null,
  pid integer not null,
  details jsonb not null,
  started_at timestamptz not null default now(),
  seen_at timestamptz not null default now()
);
comment on table tandem.processes is 'Relays and workers. Each refreshes its row every 2 seconds, and deletes it when it stops.';
comment on column tandem.processes.details is 'A relay''s {broker, active}, or a worker''s {broker, subscriptions, checkBacks}.';

create table tandem.events_sent (
  type text collate "C" primary key,
  source text not null,
  exchange text not null,
  definition text not null,
  sent_at timestamptz not null default now()
);
comment on table tandem.events_sent is 'How each type was defined by the process that last enqueued it.';
comment on column tandem.events_sent.definition is 'JSON, as {type, version, description, sensitive, schema, whyNoSchema}. A pattern may hold what jsonb refuses.';
comment on column tandem.events_sent.sent_at is 'When that was, to within a minute.';

create table tandem.events_handled (
  subscription text collate "C" not null,
  process uuid not null,
  source text not null,
  exchange text not null,
  definitions text not null,
  recorded_at timestamptz not null default now(),
  primary key (subscription, process)
);
comment on table tandem.events_handled is 'How each process defines the events of a subscription. Rows outlast their processes until the next one starts.';
comment on column tandem.events_handled.definitions is 'A JSON list, of the same form as events_sent.definition.';

create table tandem.actions (
  id bigint generated always as identity primary key,
  actor text not null,
  action text not null,
  message_id text collate "C",
  correlation_id text collate "C",
  subscription text,
  note text,
  acted_at timestamptz not null default now(),
  edited_position bigint,
  payload_before jsonb,
  payload_after jsonb,
  changes jsonb,
  run uuid,
  follows boolean not null default false,
  batch integer,
  filter jsonb,
  parked_at timestamptz,
  parked_reason text,
  lost jsonb
);
create index actions_by_message on tandem.actions (message_id);
create index actions_by_correlation on tandem.actions (correlation_id);
create index actions_first on tandem.actions (acted_at, id) where not follows;
create index actions_by_run on tandem.actions (run, id) where run is not null;
create index actions_batches on tandem.actions (run) where batch is not null;
create index actions_edits on tandem.actions (id) where payload_after is not null;
create index actions_losses on tandem.actions (id) where lost is not null;
comment on table tandem.actions is 'Every manual action: who, what and when. Never deleted.';
comment on column tandem.actions.edited_position is 'For inbox.edit, the position of the inbox row.';
comment on column tandem.actions.payload_before is 'The payload that the edit replaced. That of a row''s first edit is what was sent.';
comment on column tandem.actions.payload_after is 'The payload that the edit stored.';
comment on column tandem.actions.changes is 'The first 100 fields in which the two differ, as [{path, before, after}].';
comment on column tandem.actions.run is 'Shared by the rows of one action on several messages.';
comment on column tandem.actions.follows is 'False for the first row of an action, which stands for it in the history.';
comment on column tandem.actions.batch is 'On the first row of each commit, how many messages that changed. 0 for an action that changed nothing.';
comment on column tandem.actions.filter is 'On the first row, the conditions that selected the messages.';
comment on column tandem.actions.parked_at is 'When the inbox message had been parked, if this action ended that.';
comment on column tandem.actions.parked_reason is 'Why it had been parked.';
comment on column tandem.actions.lost is
  'What a retirement, an unbinding or an accepted loss took from the subscriber, as {after, through, messages, types, text}.';

create table tandem.migrations (
  id varchar(36) primary key,
  checksum varchar(64) not null,
  finished_at timestamptz,
  migration_name varchar(255) not null,
  logs text,
  rolled_back_at timestamptz,
  started_at timestamptz not null default now(),
  applied_steps_count integer not null default 0
);
comment on table tandem.migrations is 'The migrations that this database has, and when it got each.';
-- A script that an earlier release printed skips what is named here. Its processes want a finished_at, and do not start.
insert into tandem.migrations (id, checksum, migration_name)
select gen_random_uuid(), '', unnest('{001_outbox,002_inbox,003_held,004_operations}'::text[]);
