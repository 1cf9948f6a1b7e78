-- The inbox, and the protocol that keeps each key in order.
--
-- Only the oldest unfinished message of a key may run. The others sleep (next_attempt_at is null), so
-- a claim never reads them, and finishing a message wakes the next. No wake-up is ever lost, because
-- of two rules:
--   1. A row is put to sleep only by a transaction that holds its unfinished predecessor FOR SHARE.
--   2. Finishing takes that row's lock first, and looks for the sleeper in a later statement.
-- Both need READ COMMITTED, where each statement sees what committed before it.

create table tandem.subscriptions (
  name text collate "C" primary key,
  types text[] not null,
  compensated_types text[] not null,
  ordered boolean not null,
  paused boolean not null default false
);
comment on table tandem.subscriptions is 'What each subscription last said about itself, and whether an operator has paused it.';

create domain tandem.inbox_status as text check (value in ('pending', 'done', 'compensated', 'parked', 'discarded'));

create table tandem.inbox (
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
  status tandem.inbox_status not null,
  attempts integer not null default 0,
  last_error text,
  next_attempt_at timestamptz,
  claim_id uuid,
  claimed_until timestamptz,
  compensation_reason text,
  outages integer not null default 0,
  outage_ms integer not null default 0,
  deaths integer not null default 0,
  quarantine text,
  parked_reason text,
  failed_at timestamptz,
  received_at timestamptz not null default now(),
  finished_at timestamptz,
  unique (message_id, subscription, source),
  constraint inbox_finished_has_time check ((finished_at is null) = (status in ('pending', 'parked'))),
  constraint inbox_only_pending_runs check (status = 'pending' or (next_attempt_at is null and claim_id is null))
-- A claim changes no indexed column. With room on the page, it writes to no index either.
) with (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000);

create index inbox_due on tandem.inbox (subscription, next_attempt_at) where next_attempt_at is not null;
create index inbox_unfinished on tandem.inbox (key, subscription, (position + 0)) where finished_at is null;
create index inbox_finished on tandem.inbox (finished_at) where status in ('done', 'discarded');
create index inbox_finished_by_key on tandem.inbox (key) where finished_at is not null;
create index inbox_unusual on tandem.inbox (status, position) where status in ('parked', 'compensated', 'discarded');
create index inbox_by_correlation on tandem.inbox (correlation_id) where correlation_id is not null;

comment on table tandem.inbox is 'Messages received, one row for each subscription, kept afterwards to recognise repeats.';
comment on column tandem.inbox.position is 'Order of arrival within the subscription.';
comment on column tandem.inbox.subscription is 'The subscription that received it.';
comment on column tandem.inbox.source is 'The CloudEvents source. Empty when the message was unreadable.';
comment on column tandem.inbox.message_id is 'The CloudEvents id, or a hash of the bytes when it had none.';
comment on column tandem.inbox.type is 'The event type.';
comment on column tandem.inbox.key is 'The CloudEvents partitionkey.';
comment on column tandem.inbox.ordered is 'Whether it waits for earlier messages with its key.';
comment on column tandem.inbox.data is 'The payload. Null when it was unreadable.';
comment on column tandem.inbox.raw is 'The bytes as delivered, kept when the message was parked on arrival.';
comment on column tandem.inbox.size_bytes is 'Size as delivered, by which workers bound their memory.';
comment on column tandem.inbox.subject is 'What the message is about.';
comment on column tandem.inbox.correlation_id is 'Shared by the messages of one conversation.';
comment on column tandem.inbox.causation_id is 'The message whose handler enqueued this one.';
comment on column tandem.inbox.traceparent is 'W3C trace context of the sender.';
comment on column tandem.inbox.sent_at is 'The CloudEvents time.';
comment on column tandem.inbox.status is 'pending, done, compensated, parked (waits for an operator and holds its key) or discarded.';
comment on column tandem.inbox.attempts is 'Handler runs that counted. Outages and process deaths do not.';
comment on column tandem.inbox.last_error is 'The latest failure. All of them are in tandem.inbox_failures.';
comment on column tandem.inbox.next_attempt_at is 'When a pending message is due. Null while it waits behind an earlier one with its key.';
comment on column tandem.inbox.claim_id is 'The claim under which a worker runs it. Only that claim can record an outcome.';
comment on column tandem.inbox.claimed_until is 'When the claim lapses unless its worker renews it.';
comment on column tandem.inbox.compensation_reason is 'Once set, the compensation runs in place of the handler.';
comment on column tandem.inbox.outages is 'Runs in a row that ended in an outage.';
comment on column tandem.inbox.outage_ms is 'How long those have lasted while this database was reachable.';
comment on column tandem.inbox.deaths is 'Times that a process vanished while running it.';
comment on column tandem.inbox.quarantine is 'After a death it runs alone: waiting, then running.';
comment on column tandem.inbox.parked_reason is 'Why it is parked.';
comment on column tandem.inbox.failed_at is 'When the latest failure was recorded.';
comment on column tandem.inbox.received_at is 'When intake stored it.';
comment on column tandem.inbox.finished_at is 'When it became done, compensated or discarded.';

create table tandem.inbox_failures (
  id bigint generated always as identity primary key,
  position bigint not null references tandem.inbox on delete cascade,
  attempt integer not null,
  kind text not null,
  error text not null,
  stack text,
  failed_at timestamptz not null default now()
);
create index inbox_failures_by_message on tandem.inbox_failures (position);
comment on table tandem.inbox_failures is 'Every failed run of an inbox message.';
comment on column tandem.inbox_failures.kind is 'error, rejection or timeout, which spend an attempt; unavailable, death, invalid or compensation, which do not.';

create function tandem.require_read_committed() returns void language plpgsql as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise feature_not_supported using
      message = 'the Tandem inbox needs READ COMMITTED',
      hint = 'ALTER ROLE ... SET default_transaction_isolation = ''read committed''';
  end if;
end $$;

-- Stores deliveries in the order given, skips those already known, and returns how many were new.
-- The caller passes each (source, message_id) once.
create function tandem.append_inbox(for_subscription text, keep_order boolean, messages jsonb)
returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s' as $$
declare
  appended integer;
begin
  perform tandem.require_read_committed();
  -- When the active consumer changes, the old one's last batch may still be on its way.
  perform pg_advisory_xact_lock(hashtext('tandem.inbox'), hashtext(for_subscription));

  insert into tandem.inbox (
    subscription, source, message_id, type, key, ordered, data, raw, size_bytes, subject, correlation_id,
    causation_id, traceparent, sent_at, status, parked_reason, last_error, failed_at, next_attempt_at)
  select for_subscription, m.source, m.message_id, m.type, m.key, keep_order and m.key is not null, m.data,
    decode(m.raw, 'base64'), m.size_bytes, m.subject, m.correlation_id, m.causation_id, m.traceparent,
    to_timestamp(m.sent_at_ms / 1000),
    case when m.parked_reason is null then 'pending' else 'parked' end,
    m.parked_reason, m.last_error, case when m.parked_reason is not null then now() end,
    case
      when m.parked_reason is not null then null
      when not keep_order or m.key is null then now()
      when m.follows_in_batch then null
      when (select true from tandem.inbox p
            where p.position = (select t.position from tandem.inbox t
                                where t.finished_at is null and t.key = m.key and t.subscription = for_subscription
                                order by t.position + 0 desc limit 1)
              and p.status in ('pending', 'parked')
            for share skip locked) then null
      else now()
    end
  from (
    select d.*, row_number() over (partition by d.key collate "C" order by d.ordinality) > 1 as follows_in_batch
    from rows from (jsonb_to_recordset(messages) as (
      source text, message_id text, type text, key text, data jsonb, raw text, size_bytes integer,
      subject text, correlation_id text, causation_id text, traceparent text, sent_at_ms float8,
      parked_reason text, last_error text)) with ordinality d
    where (select true from tandem.inbox k
           where k.message_id = d.message_id and k.subscription = for_subscription and k.source = d.source) is null
    order by d.ordinality
  ) m
  on conflict (message_id, subscription, source) do nothing;
  get diagnostics appended = row_count;
  return appended;
end $$;

-- What a worker is told about a message that it has claimed.
create type tandem.claimed as (
  "position" text, source text, message_id text, type text, key text, data jsonb, unreadable boolean,
  subject text, correlation_id text, causation_id text, traceparent text, sent_at_ms float8, attempts integer,
  compensation_reason text, outages integer, outage_ms integer, deaths integer, quarantined boolean
);

-- One expression, so that the planner inlines it.
create function tandem.as_claimed(i tandem.inbox) returns tandem.claimed language sql stable as $$
  select row(i.position::text, i.source collate "default", i.message_id collate "default", i.type,
    i.key collate "default", i.data, i.data is null and i.raw is not null, i.subject,
    i.correlation_id collate "default", i.causation_id, i.traceparent,
    date_part('epoch', coalesce(i.sent_at, i.received_at)) * 1000, i.attempts, i.compensation_reason,
    i.outages, i.outage_ms, i.deaths, i.quarantine is not null)::tandem.claimed
$$;

-- Claims due messages that head their keys. A claim that lapsed means that its process died: the
-- message goes into quarantine, and from then on only a death while it runs alone counts against it.
-- `wake_ahead` is for a worker that finishes each message by itself. In a backlog their successors
-- join the back of the line now, in one statement for all, and finishing finds none left to wake.
create function tandem.claim_inbox(
  for_subscription text, claim uuid, max_rows integer, max_bytes integer, lease_ms integer,
  wake_ahead boolean default false
) returns setof tandem.claimed language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s' as $$
#variable_conflict use_column
declare
  heads bigint[];
  died bigint[];
  followers bigint[];
  predecessors bigint[];
begin
  perform tandem.require_read_committed();
  if (select paused from tandem.subscriptions where name = for_subscription) then
    return;
  end if;

  with due as materialized (
    select i.position, i.key, i.ordered, i.size_bytes,
           i.claim_id is not null and i.quarantine is distinct from 'waiting' as death
    from tandem.inbox i
    where i.subscription = for_subscription and i.next_attempt_at <= now()
      and (i.claim_id is null or i.claimed_until < now())
    order by i.next_attempt_at limit max_rows
    for update skip locked
  ), examined as materialized (
    select due.position, due.death,
      sum(due.size_bytes) over (rows unbounded preceding) - due.size_bytes < max_bytes as fits,
      case when due.ordered then (
        select p.position from tandem.inbox p
        where p.finished_at is null and p.key = due.key and p.subscription = for_subscription
          and p.position + 0 < due.position
        order by p.position + 0 desc limit 1) end as predecessor
    from due
  )
  select array_agg(position) filter (where predecessor is null and fits),
         array_agg(position) filter (where predecessor is null and fits and death),
         array_agg(position) filter (where predecessor is not null),
         array_agg(predecessor) filter (where predecessor is not null)
  into heads, died, followers, predecessors
  from examined;

  -- A claim lost in a crash fences its own worker out, so it is not worth a disk flush.
  perform set_config('synchronous_commit', 'off', true);

  if followers is not null then
    update tandem.inbox i
    set claim_id = null, claimed_until = null, next_attempt_at = case
      when (select true from tandem.inbox p
            where p.position = predecessors[array_position(followers, i.position)]
              and p.status in ('pending', 'parked')
            for share skip locked) then null
      else now() end -- The predecessor is being finished: to the back of the line.
    where i.position = any (followers);
  end if;

  if died is not null then
    with counted as (
      update tandem.inbox i
      set deaths = i.deaths + 1, quarantine = 'waiting', failed_at = now(),
          last_error = 'The process died, or lost the database, while it held this message'
      where i.position = any (died)
      returning i.position, i.attempts, i.last_error
    )
    insert into tandem.inbox_failures (position, attempt, kind, error)
    select position, attempts + 1, 'death', last_error from counted;
  end if;

  if heads is not null then
    return query
    update tandem.inbox i
    set claim_id = claim, claimed_until = now() + lease_ms * interval '1 millisecond'
    where i.position = any (heads)
    returning (tandem.as_claimed(i)).*;
  end if;

  if wake_ahead and cardinality(heads) = max_rows then
    perform tandem.wake_inbox(tandem.sleeping_successors(heads));
  end if;
end $$;

-- The next message with the key of each of these, where it sleeps. After finishing them, call it in a
-- later statement of the same transaction.
create function tandem.sleeping_successors(positions bigint[]) returns bigint[] language plpgsql as $$
begin
  return array_remove(array(
    select (select case when n.status = 'pending' and n.next_attempt_at is null then n.position end
            from tandem.inbox n
            where n.finished_at is null and n.key = f.key and n.subscription = f.subscription
              and n.position + 0 > f.position
            order by n.position + 0 limit 1)
    from tandem.inbox f where f.position = any (positions) and f.key is not null), null);
end $$;

-- Waking a message too early is harmless: the claim puts it back to sleep.
create function tandem.wake_inbox(sleepers bigint[]) returns void language plpgsql as $$
begin
  update tandem.inbox set next_attempt_at = now()
  where position = any (sleepers) and status = 'pending' and next_attempt_at is null;
end $$;

-- The last statement of a handler's transaction, and its fence: it fails unless the claim still owns
-- every row. Given a lease, it passes the claim on to the next message of each key, and returns
-- those, up to 4 MiB of them.
create function tandem.finish_inbox(claim uuid, positions bigint[], outcome text, lease_ms integer default null)
returns setof tandem.claimed language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  owned integer;
  sleepers bigint[];
  passed_on integer := 0;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    perform tandem.require_read_committed();
  end if;
  update tandem.inbox
  set status = outcome, finished_at = clock_timestamp(), attempts = attempts + (outcome = 'done')::integer,
      next_attempt_at = null, claim_id = null, claimed_until = null, quarantine = null
  where position = any (positions) and claim_id = claim;
  get diagnostics owned = row_count;
  if owned <> cardinality(positions) then
    raise 'Another worker or an operator took the message over';
  end if;

  sleepers := tandem.sleeping_successors(positions);
  if lease_ms is not null and cardinality(sleepers) > 0 then
    return query
    update tandem.inbox i
    set next_attempt_at = now(), claim_id = claim, claimed_until = clock_timestamp() + lease_ms * interval '1 millisecond'
    where i.position = any (sleepers) and i.status = 'pending' and i.next_attempt_at is null
      and i.size_bytes <= 4194304 / cardinality(sleepers)
      and not (select s.paused from tandem.subscriptions s where s.name = i.subscription)
    returning (tandem.as_claimed(i)).*;
    get diagnostics passed_on = row_count;
  end if;
  if passed_on < cardinality(sleepers) then
    perform tandem.wake_inbox(sleepers);
  end if;
end $$;
