-- The outbox, and the statements with which it is filled and drained.
--
-- The hot statements, here and for the inbox, are functions for two reasons. Their plans are cached
-- without prepared statements, which a pooler may not support. And a queue swings between empty and
-- huge faster than its statistics follow, so each function rules out the plans that suit an empty
-- table. `position + 0` serves the same end: it keeps the primary key from standing in for the
-- partial index that a lookup needs.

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
comment on column tandem.outbox.published_at is 'When the confirm was recorded.';

create table tandem.key_locks (
  key text collate "C" primary key,
  created_at timestamptz not null default now()
);
create index key_locks_by_age on tandem.key_locks (created_at);
comment on table tandem.key_locks is 'A row to lock for each key in use. Any unlocked row may be deleted.';

-- Appends messages in the order given, and returns the ids that were new.
create function tandem.append_outbox(messages jsonb) returns setof text
language plpgsql set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  -- The key is locked before its message draws a position, and stays locked until the commit, so
  -- within a key position order is commit order. WHERE false locks a row without writing it, and
  -- sorting keeps two batches from deadlocking.
  insert into tandem.key_locks (key)
  select distinct (m ->> 'key') collate "C" from jsonb_array_elements(messages) m
  where m ->> 'key' is not null
  order by 1
  on conflict (key) do update set key = excluded.key where false;

  return query
  insert into tandem.outbox
    (message_id, type, key, data, size_bytes, subject, correlation_id, causation_id, traceparent)
  select m.message_id, m.type, m.key, coalesce(m.data, 'null'), m.size_bytes, m.subject,
         m.correlation_id, m.causation_id, m.traceparent
  from jsonb_to_recordset(messages) as m (
    message_id text, type text, key text, data jsonb, size_bytes integer, subject text,
    correlation_id text, causation_id text, traceparent text)
  -- An id that is held back must not get out by being enqueued as well.
  where coalesce((select h.status = 'committed' from tandem.held h where h.message_id = m.message_id), true)
  on conflict (message_id) do nothing
  returning message_id collate "default";
end $$;

create function tandem.enqueue(
  type text, key text, data jsonb,
  id text default null, subject text default null, correlation_id text default null,
  traceparent text default null
) returns text language plpgsql as $$
declare
  max_bytes integer := coalesce(nullif(current_setting('tandem.max_payload_bytes', true), '')::integer, 1048576);
  size_bytes integer := octet_length(data::text);
  problem text := case
    when coalesce(octet_length(type), 0) not between 1 and 255 then 'type must be 1 to 255 bytes'
    when octet_length(key) not between 1 and 1024 then 'key must be null, or 1 to 1024 bytes'
    when octet_length(id) not between 1 and 255 then 'id must be 1 to 255 bytes'
    when octet_length(subject) not between 1 and 1024 then 'subject must be 1 to 1024 bytes'
    when octet_length(correlation_id) not between 1 and 1024 then 'correlation_id must be 1 to 1024 bytes'
    when octet_length(traceparent) not between 1 and 255 then 'traceparent must be 1 to 255 bytes'
    when data is null then 'data must not be null'
    when size_bytes > max_bytes then format('data is %s bytes, over the payload limit of %s', size_bytes, max_bytes)
  end;
begin
  if problem is not null then
    raise invalid_parameter_value using message = 'tandem.enqueue: ' || problem;
  end if;
  id := coalesce(id, gen_random_uuid()::text);
  perform from tandem.append_outbox(jsonb_build_array(jsonb_build_object(
    'message_id', id, 'type', type, 'key', key, 'data', data, 'size_bytes', size_bytes,
    'subject', subject, 'correlation_id', correlation_id, 'traceparent', traceparent)));
  if not found then
    raise notice 'tandem.enqueue: message % was already enqueued', id;
  end if;
  return id;
end $$;
comment on function tandem.enqueue(text, text, jsonb, text, text, text, text) is
  'Writes a message in the current transaction and returns its id.';

-- PostgreSQL does not turn a uuid argument into text by itself.
create function tandem.enqueue(
  type text, key text, data jsonb,
  id uuid, subject text default null, correlation_id text default null, traceparent text default null
) returns text language sql as $$
  select tandem.enqueue(type, key, data, id::text, subject, correlation_id, traceparent)
$$;

-- The next messages to publish, apart from those that the relay already holds. All is decided in one
-- snapshot, so every pending predecessor of a row to publish is ahead of it in the result or in
-- `in_memory`. A row behind a waiting one comes back `blocked` and starts to wait itself: that is
-- why a stuck key costs later reads nothing.
create function tandem.read_outbox(max_rows integer, max_bytes integer, in_memory bigint[], busy_keys text[])
returns table (
  "position" text, blocked boolean, message_id text, type text, key text, data text, subject text,
  correlation_id text, causation_id text, traceparent text, attempts integer, created_at_ms float8
) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s' as $$
#variable_conflict use_column
begin
  return query
  with candidates as materialized (
    (select o.*, false as blocked
     from tandem.outbox o
     where o.next_attempt_at <= now() and o.position not in (select unnest(in_memory))
     order by o.next_attempt_at limit max_rows / 4 + 1)
    union all
    (select o.*, (select true from tandem.outbox w
                  where w.waiting and w.key = o.key and w.position + 0 < o.position
                  order by w.position + 0 limit 1) is not null
     from tandem.outbox o
     where o.status = 'pending' and not o.waiting
       and o.position not in (select unnest(in_memory))
       and (o.key is null or o.key not in (select unnest(busy_keys)))
     order by o.position + 0 limit max_rows)
  ), set_aside as (
    update tandem.outbox o set waiting = true
    where o.position = any (array(select c.position from candidates c where c.blocked)) and o.status = 'pending'
  )
  select c.position::text, c.blocked, c.message_id collate "default", c.type, c.key collate "default",
         case when not c.blocked then c.data::text end, c.subject, c.correlation_id collate "default",
         c.causation_id, c.traceparent, c.attempts, date_part('epoch', c.created_at) * 1000
  from (select *, sum(size_bytes) over (rows unbounded preceding) - size_bytes as bytes_before from candidates) c
  where c.bytes_before < max_bytes;
end $$;

create function tandem.mark_published(positions bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s' as $$
begin
  -- A mark lost in a crash costs a duplicate, which the inbox drops. That is not worth a disk flush.
  perform set_config('synchronous_commit', 'off', true);
  update tandem.outbox
  set status = 'published', published_at = now(), attempts = attempts + 1, waiting = false, next_attempt_at = null
  where position = any (positions) and status <> 'published';
end $$;

-- Lets the rows go on whose refused predecessor has since been published or discarded. It steps from
-- key to key through the index, so it never reads the rows behind a key that is still stuck.
create function tandem.wake_outbox(max_rows integer) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s' as $$
declare
  woken integer;
begin
  with recursive heads as (
    (select key, next_attempt_at from tandem.outbox
     where waiting and key is not null order by key, position + 0 limit 1)
    union all
    select next.* from heads, lateral (
      select o.key, o.next_attempt_at from tandem.outbox o
      where o.waiting and o.key > heads.key order by o.key, o.position + 0 limit 1) next
  )
  update tandem.outbox set waiting = false, next_attempt_at = null
  where position = any (array(
    select follower.position from heads, lateral (
      select o.position from tandem.outbox o
      where o.waiting and o.key = heads.key order by o.position + 0 limit max_rows) follower
    where heads.next_attempt_at is null
    limit max_rows));
  get diagnostics woken = row_count;
  return woken;
end $$;
