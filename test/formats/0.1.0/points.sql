
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA tandem;
CREATE TYPE public.entry_kind AS ENUM (
    'order',
    'refund'
);
CREATE TYPE public.user_status AS ENUM (
    'active',
    'frozen'
);
CREATE TYPE tandem.claimed AS (
	"position" text,
	source text,
	message_id text,
	type text,
	key text,
	data jsonb,
	unreadable boolean,
	subject text,
	correlation_id text,
	causation_id text,
	traceparent text,
	sent_at_ms double precision,
	attempts integer,
	compensation_reason text,
	outages integer,
	outage_ms integer,
	deaths integer,
	quarantined boolean
);
CREATE DOMAIN tandem.inbox_status AS text
	CONSTRAINT inbox_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'done'::text, 'compensated'::text, 'parked'::text, 'discarded'::text])));
CREATE DOMAIN tandem.outbox_status AS text
	CONSTRAINT outbox_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'published'::text, 'discarded'::text])));
CREATE FUNCTION tandem.append_inbox(for_subscription text, keep_order boolean, messages jsonb) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '2s'
    AS $$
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
CREATE FUNCTION tandem.append_outbox(messages jsonb) RETURNS SETOF text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE tandem.inbox (
    "position" bigint NOT NULL,
    subscription text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL COLLATE pg_catalog."C",
    message_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    key text COLLATE pg_catalog."C",
    ordered boolean NOT NULL,
    data jsonb,
    raw bytea,
    size_bytes integer NOT NULL,
    subject text,
    correlation_id text COLLATE pg_catalog."C",
    causation_id text,
    traceparent text,
    sent_at timestamp with time zone,
    status tandem.inbox_status NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text,
    next_attempt_at timestamp with time zone,
    claim_id uuid,
    claimed_until timestamp with time zone,
    compensation_reason text,
    outages integer DEFAULT 0 NOT NULL,
    outage_ms integer DEFAULT 0 NOT NULL,
    deaths integer DEFAULT 0 NOT NULL,
    quarantine text,
    parked_reason text,
    failed_at timestamp with time zone,
    received_at timestamp with time zone DEFAULT now() NOT NULL,
    finished_at timestamp with time zone,
    CONSTRAINT inbox_finished_has_time CHECK (((finished_at IS NULL) = ((status)::text = ANY (ARRAY['pending'::text, 'parked'::text])))),
    CONSTRAINT inbox_only_pending_runs CHECK ((((status)::text = 'pending'::text) OR ((next_attempt_at IS NULL) AND (claim_id IS NULL))))
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='10000');
CREATE FUNCTION tandem.as_claimed(i tandem.inbox) RETURNS tandem.claimed
    LANGUAGE sql STABLE
    AS $$
  select row(i.position::text, i.source collate "default", i.message_id collate "default", i.type,
    i.key collate "default", i.data, i.data is null and i.raw is not null, i.subject,
    i.correlation_id collate "default", i.causation_id, i.traceparent,
    date_part('epoch', coalesce(i.sent_at, i.received_at)) * 1000, i.attempts, i.compensation_reason,
    i.outages, i.outage_ms, i.deaths, i.quarantine is not null)::tandem.claimed
$$;
CREATE FUNCTION tandem.claim_inbox(for_subscription text, claim uuid, max_rows integer, max_bytes integer, lease_ms integer, wake_ahead boolean DEFAULT false) RETURNS SETOF tandem.claimed
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '2s'
    AS $$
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
CREATE FUNCTION tandem.date_routes() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  select coalesce(jsonb_agg(coalesce(
    (select known from jsonb_array_elements(old.routes) known where known @> route limit 1),
    route || jsonb_build_object('since', case when old.topology is not null then now() end))), '[]')
  into new.routes
  from jsonb_array_elements(new.topology -> 'subscriptions') subscription,
       jsonb_array_elements(subscription -> 'types') type,
       jsonb_build_object('source', new.topology -> 'source', 'subscription', subscription -> 'name', 'type', type) route;
  return new;
end $$;
CREATE FUNCTION tandem.decide_held(id text, decision text, decider text) RETURNS text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
  wanted text := case decision when 'commit' then 'committed' when 'rollback' then 'rolled_back' end;
  message tandem.held;
begin
  select * into message from tandem.held where message_id = id for update;
  if not found then
    return 'not_found';
  elsif message.decided_at is not null then
    return case when message.status = wanted then 'repeated' else 'conflict' end;
  end if;
  update tandem.held
  set status = wanted, decided_by = decider, decided_at = clock_timestamp(), next_check_at = null, requested = null
  where position = message.position;
  if decision = 'commit' then
    perform from tandem.append_outbox(jsonb_build_array(to_jsonb(message)));
  end if;
  return 'decided';
end $$;
CREATE FUNCTION tandem.enqueue(type text, key text, data jsonb, id text DEFAULT NULL::text, subject text DEFAULT NULL::text, correlation_id text DEFAULT NULL::text, traceparent text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION tandem.enqueue(type text, key text, data jsonb, id uuid, subject text DEFAULT NULL::text, correlation_id text DEFAULT NULL::text, traceparent text DEFAULT NULL::text) RETURNS text
    LANGUAGE sql
    AS $$
  select tandem.enqueue(type, key, data, id::text, subject, correlation_id, traceparent)
$$;
CREATE FUNCTION tandem.finish_inbox(claim uuid, positions bigint[], outcome text, lease_ms integer DEFAULT NULL::integer) RETURNS SETOF tandem.claimed
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
CREATE FUNCTION tandem.mark_published(positions bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '2s'
    AS $$
begin
  -- A mark lost in a crash costs a duplicate, which the inbox drops. That is not worth a disk flush.
  perform set_config('synchronous_commit', 'off', true);
  update tandem.outbox
  set status = 'published', published_at = now(), attempts = attempts + 1, waiting = false, next_attempt_at = null
  where position = any (positions) and status <> 'published';
end $$;
CREATE FUNCTION tandem.read_outbox(max_rows integer, max_bytes integer, in_memory bigint[], busy_keys text[]) RETURNS TABLE("position" text, blocked boolean, message_id text, type text, key text, data text, subject text, correlation_id text, causation_id text, traceparent text, attempts integer, created_at_ms double precision)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '2s'
    AS $$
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
CREATE FUNCTION tandem.release_scheduled(max_rows integer) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '20ms'
    AS $$
declare
  batch record;
  locked_keys text[] := '{}';
  known integer;
  released integer := 0;
begin
  loop
    known := cardinality(locked_keys);
    for batch in
      with due as materialized (
        select message_id, key, deliver_at, position from tandem.held
        where status = 'scheduled' and deliver_at <= now() and (key is null or key <> all (locked_keys))
        order by deliver_at, position limit max_rows
        for update skip locked
      )
      select key, array_agg(message_id order by deliver_at, position) as ids from due group by key order by key
    loop
      begin
        perform tandem.decide_held(id, 'commit', 'schedule') from unnest(batch.ids) id;
        released := released + cardinality(batch.ids);
      exception when lock_not_available then
        -- An open transaction holds this key. Its messages stay due, and the other keys go on.
        locked_keys := locked_keys || coalesce(batch.key, '');
      end;
    end loop;
    -- Look again only if locked keys filled the whole batch.
    exit when released > 0 or cardinality(locked_keys) = known or cardinality(locked_keys) >= 50;
  end loop;
  return released;
end $$;
CREATE FUNCTION tandem.require_read_committed() RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise feature_not_supported using
      message = 'the Tandem inbox needs READ COMMITTED',
      hint = 'ALTER ROLE ... SET default_transaction_isolation = ''read committed''';
  end if;
end $$;
CREATE FUNCTION tandem.sleeping_successors(positions bigint[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
begin
  return array_remove(array(
    select (select case when n.status = 'pending' and n.next_attempt_at is null then n.position end
            from tandem.inbox n
            where n.finished_at is null and n.key = f.key and n.subscription = f.subscription
              and n.position + 0 > f.position
            order by n.position + 0 limit 1)
    from tandem.inbox f where f.position = any (positions) and f.key is not null), null);
end $$;
CREATE FUNCTION tandem.wake_inbox(sleepers bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  update tandem.inbox set next_attempt_at = now()
  where position = any (sleepers) and status = 'pending' and next_attempt_at is null;
end $$;
CREATE FUNCTION tandem.wake_outbox(max_rows integer) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '2s'
    AS $$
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
CREATE TABLE public._prisma_migrations (
    id character varying(36) NOT NULL,
    checksum character varying(64) NOT NULL,
    finished_at timestamp with time zone,
    migration_name character varying(255) NOT NULL,
    logs text,
    rolled_back_at timestamp with time zone,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    applied_steps_count integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.ledger (
    id bigint NOT NULL,
    user_id text NOT NULL,
    order_id text NOT NULL,
    kind public.entry_kind NOT NULL,
    points bigint NOT NULL,
    earned bigint NOT NULL,
    balance_after bigint NOT NULL,
    created_at timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
    CONSTRAINT ledger_only_orders_earn CHECK (
CASE kind
    WHEN 'order'::public.entry_kind THEN (earned >= 0)
    ELSE (earned <= 0)
END)
);
CREATE SEQUENCE public.ledger_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.ledger_id_seq OWNED BY public.ledger.id;
CREATE TABLE public.users (
    id text NOT NULL,
    status public.user_status DEFAULT 'active'::public.user_status NOT NULL,
    balance bigint DEFAULT 0 NOT NULL,
    lifetime_points bigint DEFAULT 0 NOT NULL
);
CREATE TABLE tandem.actions (
    id bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    message_id text COLLATE pg_catalog."C",
    correlation_id text COLLATE pg_catalog."C",
    subscription text,
    note text,
    acted_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE tandem.actions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tandem.actions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tandem.held (
    "position" bigint NOT NULL,
    message_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    key text COLLATE pg_catalog."C",
    data jsonb NOT NULL,
    size_bytes integer NOT NULL,
    subject text,
    correlation_id text COLLATE pg_catalog."C",
    causation_id text,
    traceparent text,
    status text NOT NULL,
    deliver_at timestamp with time zone,
    checks integer DEFAULT 0 NOT NULL,
    next_check_at timestamp with time zone,
    last_error text,
    requested text,
    decided_by text,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    decided_at timestamp with time zone,
    CONSTRAINT held_decided_has_time CHECK (((decided_at IS NOT NULL) = (status = ANY (ARRAY['committed'::text, 'rolled_back'::text])))),
    CONSTRAINT held_only_undecided_is_checked CHECK (((next_check_at IS NULL) OR (status = ANY (ARRAY['prepared'::text, 'parked'::text])))),
    CONSTRAINT held_requested_check CHECK ((requested = ANY (ARRAY['commit'::text, 'rollback'::text]))),
    CONSTRAINT held_status_check CHECK ((status = ANY (ARRAY['prepared'::text, 'scheduled'::text, 'parked'::text, 'committed'::text, 'rolled_back'::text])))
);
ALTER TABLE tandem.held ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tandem.held_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tandem.inbox_failures (
    id bigint NOT NULL,
    "position" bigint NOT NULL,
    attempt integer NOT NULL,
    kind text NOT NULL,
    error text NOT NULL,
    stack text,
    failed_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE tandem.inbox_failures ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tandem.inbox_failures_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE tandem.inbox ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tandem.inbox_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tandem.key_locks (
    key text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE tandem.markers (
    id text NOT NULL COLLATE pg_catalog."C",
    subscription text NOT NULL COLLATE pg_catalog."C",
    received_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE tandem.migrations (
    id character varying(36) NOT NULL,
    checksum character varying(64) NOT NULL,
    finished_at timestamp with time zone,
    migration_name character varying(255) NOT NULL,
    logs text,
    rolled_back_at timestamp with time zone,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    applied_steps_count integer DEFAULT 0 NOT NULL
);
CREATE TABLE tandem.outbox (
    "position" bigint NOT NULL,
    message_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    key text COLLATE pg_catalog."C",
    data jsonb NOT NULL,
    size_bytes integer NOT NULL,
    subject text,
    correlation_id text COLLATE pg_catalog."C",
    causation_id text,
    traceparent text,
    status tandem.outbox_status DEFAULT 'pending'::text NOT NULL,
    waiting boolean DEFAULT false NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text,
    next_attempt_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    published_at timestamp with time zone,
    CONSTRAINT outbox_only_pending_waits CHECK ((((status)::text = 'pending'::text) OR (NOT waiting))),
    CONSTRAINT outbox_only_waiting_retries CHECK ((waiting OR (next_attempt_at IS NULL)))
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='10000');
ALTER TABLE tandem.outbox ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tandem.outbox_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tandem.processes (
    id uuid NOT NULL,
    role text NOT NULL,
    source text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    details jsonb NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT processes_role_check CHECK ((role = ANY (ARRAY['relay'::text, 'worker'::text])))
);
CREATE TABLE tandem.relay (
    only_row boolean DEFAULT true NOT NULL,
    holder uuid,
    lease_until timestamp with time zone,
    topology jsonb,
    queues jsonb,
    queues_seen_at timestamp with time zone,
    routes jsonb DEFAULT '[]'::jsonb NOT NULL,
    CONSTRAINT relay_only_row_check CHECK (only_row)
);
CREATE TABLE tandem.subscriptions (
    name text NOT NULL COLLATE pg_catalog."C",
    types text[] NOT NULL,
    compensated_types text[] NOT NULL,
    ordered boolean NOT NULL,
    paused boolean DEFAULT false NOT NULL
);
ALTER TABLE ONLY public.ledger ALTER COLUMN id SET DEFAULT nextval('public.ledger_id_seq'::regclass);
INSERT INTO public._prisma_migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES ('01cb0e6e-0c93-4b0b-8108-61357958a7c3', '395337e038807889a941a3c9fc00dcd5e02cf849b584239b33c80084b66e184d', '2026-12-26 07:55:56.344803+00', '20261201000000_create_users_and_ledger', NULL, NULL, '2026-12-26 07:55:56.332081+00', 1);
INSERT INTO public.ledger (id, user_id, order_id, kind, points, earned, balance_after, created_at) VALUES (1, 'parked', '01a2b159-75ad-7256-89d6-9be9d2073499', 'order', 10, 10, 10, '2026-12-26 07:55:59.833+00');
INSERT INTO public.users (id, status, balance, lifetime_points) VALUES ('parked', 'active', 10, 10);
INSERT INTO tandem.inbox ("position", subscription, source, message_id, type, key, ordered, data, raw, size_bytes, subject, correlation_id, causation_id, traceparent, sent_at, status, attempts, last_error, next_attempt_at, claim_id, claimed_until, compensation_reason, outages, outage_ms, deaths, quarantine, parked_reason, failed_at, received_at, finished_at) OVERRIDING SYSTEM VALUE VALUES (3, 'points', 'orders', '01a2b159-7637-76a3-9441-a61e0acd3f8f', 'order.refunded', 'parked', true, '{"userId": "parked", "orderId": "01a2b159-75ad-7256-89d6-9be9d2073499"}', NULL, 385, '01a2b159-75ad-7256-89d6-9be9d2073499', '01a2b159-75ad-7256-89d6-9be9d2073499', NULL, NULL, '2026-12-26 07:55:59.928+00', 'parked', 1, 'Invalid `prisma.$queryRaw()` invocation:
Raw query failed. Code: `23514`. Message: `new row for relation "ledger" violates check constraint "no_refunds"`', NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 'retries_exhausted', '2026-12-26 07:55:59.966311+00', '2026-12-26 07:55:59.940877+00', NULL);
INSERT INTO tandem.inbox ("position", subscription, source, message_id, type, key, ordered, data, raw, size_bytes, subject, correlation_id, causation_id, traceparent, sent_at, status, attempts, last_error, next_attempt_at, claim_id, claimed_until, compensation_reason, outages, outage_ms, deaths, quarantine, parked_reason, failed_at, received_at, finished_at) OVERRIDING SYSTEM VALUE VALUES (4, 'points', 'orders', '01a2b159-7672-717d-814c-e7e88ae84f42', 'order.placed', 'parked', true, '{"userId": "parked", "orderId": "01a2b159-7672-717d-814c-e7e88ae84f42", "currency": "USD", "amountDue": 2000, "redeemPoints": 0}', NULL, 440, '01a2b159-7672-717d-814c-e7e88ae84f42', '01a2b159-7672-717d-814c-e7e88ae84f42', NULL, NULL, '2026-12-26 07:55:59.991+00', 'pending', 0, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2026-12-26 07:56:00.002401+00', NULL);
INSERT INTO tandem.inbox ("position", subscription, source, message_id, type, key, ordered, data, raw, size_bytes, subject, correlation_id, causation_id, traceparent, sent_at, status, attempts, last_error, next_attempt_at, claim_id, claimed_until, compensation_reason, outages, outage_ms, deaths, quarantine, parked_reason, failed_at, received_at, finished_at) OVERRIDING SYSTEM VALUE VALUES (1, 'points', 'orders', '01a2b159-731e-715a-9503-fd5bcccbb885', 'order.placed', 'compensated', true, '{"userId": "compensated", "orderId": "01a2b159-731e-715a-9503-fd5bcccbb885", "currency": "USD", "amountDue": 995, "redeemPoints": 5}', NULL, 449, '01a2b159-731e-715a-9503-fd5bcccbb885', '01a2b159-731e-715a-9503-fd5bcccbb885', NULL, NULL, '2026-12-26 07:55:59.25+00', 'compensated', 1, 'Cannot redeem 5 of 0 points', NULL, NULL, NULL, 'insufficient_points', 0, 0, 0, NULL, NULL, '2026-12-26 07:55:59.582456+00', '2026-12-26 07:55:59.298704+00', '2026-12-26 07:55:59.683022+00');
INSERT INTO tandem.inbox ("position", subscription, source, message_id, type, key, ordered, data, raw, size_bytes, subject, correlation_id, causation_id, traceparent, sent_at, status, attempts, last_error, next_attempt_at, claim_id, claimed_until, compensation_reason, outages, outage_ms, deaths, quarantine, parked_reason, failed_at, received_at, finished_at) OVERRIDING SYSTEM VALUE VALUES (2, 'points', 'orders', '01a2b159-75ad-7256-89d6-9be9d2073499', 'order.placed', 'parked', true, '{"userId": "parked", "orderId": "01a2b159-75ad-7256-89d6-9be9d2073499", "currency": "USD", "amountDue": 1000, "redeemPoints": 0}', NULL, 440, '01a2b159-75ad-7256-89d6-9be9d2073499', '01a2b159-75ad-7256-89d6-9be9d2073499', NULL, NULL, '2026-12-26 07:55:59.794+00', 'done', 1, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2026-12-26 07:55:59.813919+00', '2026-12-26 07:55:59.84044+00');
INSERT INTO tandem.inbox_failures (id, "position", attempt, kind, error, stack, failed_at) OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 'rejection', 'Cannot redeem 5 of 0 points', 'Rejection: Cannot redeem 5 of 0 points
    at Object.applyOrders [as handleBatch] (file:///services/points/dist/apply-orders.js:22:27)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)
    at async file:///packages/outbox/dist/inbox/apply.js:27:17
    at async file:///packages/outbox/dist/outbox/transaction.js:87:23
    at async Proxy._transactionWithCallback (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:99:4854)
    at async runTransaction (file:///packages/outbox/dist/outbox/transaction.js:80:20)
    at async apply (file:///packages/outbox/dist/inbox/apply.js:24:16)
    at async Gate.through (file:///packages/outbox/dist/inbox/gate.js:12:20)
    at async runJob (file:///packages/outbox/dist/inbox/run-job.js:26:19)
    at async #run (file:///packages/outbox/dist/inbox/worker.js:114:25)', '2026-12-26 07:55:59.582456+00');
INSERT INTO tandem.inbox_failures (id, "position", attempt, kind, error, stack, failed_at) OVERRIDING SYSTEM VALUE VALUES (2, 3, 1, 'error', 'Invalid `prisma.$queryRaw()` invocation:
Raw query failed. Code: `23514`. Message: `new row for relation "ledger" violates check constraint "no_refunds"`', 'PrismaClientKnownRequestError: Invalid `prisma.$queryRaw()` invocation:
Raw query failed. Code: `23514`. Message: `new row for relation "ledger" violates check constraint "no_refunds"`
    at vn.handleRequestError (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:65:8640)
    at vn.handleAndLogRequestError (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:65:7929)
    at vn.request (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:65:7636)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)
    at async a (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:99:6921)
    at async writeEntries (file:///services/points/dist/ledger.js:30:21)
    at async Object.undoOrders [as handleBatch] (file:///services/points/dist/undo-orders.js:20:5)
    at async file:///packages/outbox/dist/inbox/apply.js:27:17
    at async file:///packages/outbox/dist/outbox/transaction.js:87:23
    at async Proxy._transactionWithCallback (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:99:4854)', '2026-12-26 07:55:59.966311+00');
INSERT INTO tandem.key_locks (key, created_at) VALUES ('compensated', '2026-12-26 07:55:59.653163+00');
INSERT INTO tandem.key_locks (key, created_at) VALUES ('parked', '2026-12-26 07:55:59.827106+00');
INSERT INTO tandem.migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES ('0494f685-4c67-4d4e-8975-9dadfcdaa6a8', '31f5c18adb33409823e3ce31e823a95b9fc4d2123cb176fbd54c358bcd879a41', '2026-12-26 07:55:56.25236+00', '001_outbox', NULL, NULL, '2026-12-26 07:55:56.225233+00', 1);
INSERT INTO tandem.migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES ('8c625505-e435-418f-aa5c-7ca2afb95f67', '46ed7a457be00aba3551c0270c15585be1728eacfea2142eb9ae855d4e60cc2c', '2026-12-26 07:55:56.276247+00', '002_inbox', NULL, NULL, '2026-12-26 07:55:56.225233+00', 1);
INSERT INTO tandem.migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES ('d26dce14-2508-477a-aab7-b76ffe28d471', '1a3e66e8dee9889616840c9b749ef1fcab6443109fe126e37b8c6d9d0499a76c', '2026-12-26 07:55:56.292126+00', '003_held', NULL, NULL, '2026-12-26 07:55:56.225233+00', 1);
INSERT INTO tandem.migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES ('993b9489-0702-4e89-932a-6a2c2db7f84e', '0c5453ed27f83c6f91e57b87b1150657345476766b95491c0d3ae626f98c00d0', '2026-12-26 07:55:56.314857+00', '004_operations', NULL, NULL, '2026-12-26 07:55:56.225233+00', 1);
INSERT INTO tandem.outbox ("position", message_id, type, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, status, waiting, attempts, last_error, next_attempt_at, created_at, published_at) OVERRIDING SYSTEM VALUE VALUES (1, '01a2b159-751e-74f5-ada7-ae2c3c9a8925', 'points.failed', 'compensated', '{"reason": "insufficient_points", "userId": "compensated", "orderId": "01a2b159-731e-715a-9503-fd5bcccbb885"}', 104, '01a2b159-731e-715a-9503-fd5bcccbb885', '01a2b159-731e-715a-9503-fd5bcccbb885', '01a2b159-731e-715a-9503-fd5bcccbb885', NULL, 'published', false, 1, NULL, NULL, '2026-12-26 07:55:59.657167+00', '2026-12-26 07:55:59.739507+00');
INSERT INTO tandem.outbox ("position", message_id, type, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, status, waiting, attempts, last_error, next_attempt_at, created_at, published_at) OVERRIDING SYSTEM VALUE VALUES (2, '01a2b159-75d9-74b1-bdc0-fec45c43093e', 'points.applied', 'parked', '{"userId": "parked", "orderId": "01a2b159-75ad-7256-89d6-9be9d2073499", "pointsEarned": 10, "pointsRedeemed": 0}', 105, '01a2b159-75ad-7256-89d6-9be9d2073499', '01a2b159-75ad-7256-89d6-9be9d2073499', '01a2b159-75ad-7256-89d6-9be9d2073499', NULL, 'published', false, 1, NULL, NULL, '2026-12-26 07:55:59.836703+00', '2026-12-26 07:55:59.882326+00');
INSERT INTO tandem.relay (only_row, holder, lease_until, topology, queues, queues_seen_at, routes) VALUES (true, NULL, NULL, '{"source": "points", "exchange": "tandem", "subscriptions": [{"name": "orders", "types": ["points.applied", "points.failed"]}], "unsubscribedTypes": []}', '[{"depth": 0, "queue": "tandem.orders", "consumers": 0, "subscription": "orders"}]', '2026-12-26 07:55:58.246646+00', '[{"type": "points.applied", "since": null, "source": "points", "subscription": "orders"}, {"type": "points.failed", "since": null, "source": "points", "subscription": "orders"}]');
INSERT INTO tandem.subscriptions (name, types, compensated_types, ordered, paused) VALUES ('points', '{order.placed,order.refunded}', '{order.placed}', true, false);
SELECT pg_catalog.setval('public.ledger_id_seq', 2, true);
SELECT pg_catalog.setval('tandem.actions_id_seq', 1, false);
SELECT pg_catalog.setval('tandem.held_position_seq', 1, false);
SELECT pg_catalog.setval('tandem.inbox_failures_id_seq', 2, true);
SELECT pg_catalog.setval('tandem.inbox_position_seq', 4, true);
SELECT pg_catalog.setval('tandem.outbox_position_seq', 2, true);
ALTER TABLE ONLY public._prisma_migrations
    ADD CONSTRAINT _prisma_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (user_id, id);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tandem.actions
    ADD CONSTRAINT actions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tandem.held
    ADD CONSTRAINT held_message_id_key UNIQUE (message_id);
ALTER TABLE ONLY tandem.held
    ADD CONSTRAINT held_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY tandem.inbox_failures
    ADD CONSTRAINT inbox_failures_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tandem.inbox
    ADD CONSTRAINT inbox_message_id_subscription_source_key UNIQUE (message_id, subscription, source);
ALTER TABLE ONLY tandem.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY tandem.key_locks
    ADD CONSTRAINT key_locks_pkey PRIMARY KEY (key);
ALTER TABLE ONLY tandem.markers
    ADD CONSTRAINT markers_pkey PRIMARY KEY (id, subscription);
ALTER TABLE ONLY tandem.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tandem.outbox
    ADD CONSTRAINT outbox_message_id_key UNIQUE (message_id);
ALTER TABLE ONLY tandem.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY tandem.processes
    ADD CONSTRAINT processes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tandem.relay
    ADD CONSTRAINT relay_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY tandem.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (name);
CREATE UNIQUE INDEX ledger_order_id_kind_key ON public.ledger USING btree (order_id, kind);
CREATE INDEX actions_by_correlation ON tandem.actions USING btree (correlation_id);
CREATE INDEX actions_by_message ON tandem.actions USING btree (message_id);
CREATE INDEX held_by_correlation ON tandem.held USING btree (correlation_id) WHERE (correlation_id IS NOT NULL);
CREATE INDEX held_by_key ON tandem.held USING btree (key);
CREATE INDEX held_by_status ON tandem.held USING btree (status, "position");
CREATE INDEX held_checks ON tandem.held USING btree (next_check_at) WHERE (next_check_at IS NOT NULL);
CREATE INDEX held_decided ON tandem.held USING btree (decided_at) WHERE (decided_at IS NOT NULL);
CREATE INDEX held_schedule ON tandem.held USING btree (deliver_at, "position") WHERE (status = 'scheduled'::text);
CREATE INDEX inbox_by_correlation ON tandem.inbox USING btree (correlation_id) WHERE (correlation_id IS NOT NULL);
CREATE INDEX inbox_due ON tandem.inbox USING btree (subscription, next_attempt_at) WHERE (next_attempt_at IS NOT NULL);
CREATE INDEX inbox_failures_by_message ON tandem.inbox_failures USING btree ("position");
CREATE INDEX inbox_failures_by_time ON tandem.inbox_failures USING btree (failed_at);
CREATE INDEX inbox_finished ON tandem.inbox USING btree (finished_at) WHERE ((status)::text = ANY (ARRAY['done'::text, 'discarded'::text]));
CREATE INDEX inbox_finished_by_key ON tandem.inbox USING btree (key) WHERE (finished_at IS NOT NULL);
CREATE INDEX inbox_given_up ON tandem.inbox USING btree (finished_at) WHERE ((status)::text = ANY (ARRAY['compensated'::text, 'discarded'::text]));
CREATE INDEX inbox_unfinished ON tandem.inbox USING btree (key, subscription, (("position" + 0))) WHERE (finished_at IS NULL);
CREATE INDEX inbox_unusual ON tandem.inbox USING btree (status, "position") WHERE ((status)::text = ANY (ARRAY['parked'::text, 'compensated'::text, 'discarded'::text]));
CREATE INDEX key_locks_by_age ON tandem.key_locks USING btree (created_at);
CREATE INDEX outbox_by_correlation ON tandem.outbox USING btree (correlation_id) WHERE (correlation_id IS NOT NULL);
CREATE INDEX outbox_by_key ON tandem.outbox USING btree (key);
CREATE INDEX outbox_discarded ON tandem.outbox USING btree ("position") WHERE ((status)::text = 'discarded'::text);
CREATE INDEX outbox_published ON tandem.outbox USING btree (published_at) WHERE (published_at IS NOT NULL);
CREATE INDEX outbox_ready ON tandem.outbox USING btree ((("position" + 0))) WHERE (((status)::text = 'pending'::text) AND (NOT waiting));
CREATE INDEX outbox_retries ON tandem.outbox USING btree (next_attempt_at) WHERE (next_attempt_at IS NOT NULL);
CREATE INDEX outbox_waiting ON tandem.outbox USING btree (key, (("position" + 0))) WHERE waiting;
CREATE TRIGGER date_routes BEFORE UPDATE OF topology ON tandem.relay FOR EACH ROW WHEN ((new.topology IS DISTINCT FROM old.topology)) EXECUTE FUNCTION tandem.date_routes();
ALTER TABLE ONLY tandem.inbox_failures
    ADD CONSTRAINT inbox_failures_position_fkey FOREIGN KEY ("position") REFERENCES tandem.inbox("position") ON DELETE CASCADE;
