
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
	quarantined boolean,
	headers jsonb
);
CREATE DOMAIN tandem.inbox_status AS text
	CONSTRAINT inbox_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'done'::text, 'compensated'::text, 'parked'::text, 'discarded'::text])));
CREATE DOMAIN tandem.outbox_status AS text
	CONSTRAINT outbox_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'published'::text, 'discarded'::text])));
CREATE FUNCTION tandem.append_held(messages jsonb) RETURNS SETOF text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
begin
  return query
  insert into tandem.held (
    message_id, type, version, key, data, size_bytes, subject, correlation_id, causation_id, traceparent,
    headers, status, deliver_at, next_check_at)
  select m.message_id, m.type, coalesce(m.version, 1), m.key, coalesce(m.data, 'null'), m.size_bytes, m.subject,
    m.correlation_id, m.causation_id, m.traceparent, m.headers,
    case when m.deliver_at_ms is null then 'prepared' else 'scheduled' end,
    to_timestamp(m.deliver_at_ms / 1000),
    clock_timestamp() + m.check_after_ms * interval '1 millisecond'
  from jsonb_to_recordset(messages) as m (
    message_id text, type text, version integer, key text, data jsonb, size_bytes integer, subject text,
    correlation_id text, causation_id text, traceparent text, headers jsonb, deliver_at_ms float8, check_after_ms float8)
  where (select true from tandem.outbox o where o.message_id = m.message_id) is null
  on conflict (message_id) do nothing
  returning message_id collate "default";
end $$;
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
  perform pg_advisory_xact_lock(hashtext('tandem.inbox'), hashtext(for_subscription));
  insert into tandem.inbox (
    subscription, source, message_id, type, version, key, ordered, data, raw, size_bytes, subject, correlation_id,
    causation_id, traceparent, headers, sent_at, status, parked_reason, last_error, failed_at, next_attempt_at)
  select for_subscription, m.source, m.message_id, m.type, coalesce(m.version, 1), m.key,
    keep_order and m.key is not null,
    case when m.event is not null then tandem.exact_data(m.event, m.data)
         when m.parked_reason is distinct from 'unreadable' then coalesce(m.data, 'null') end,
    decode(m.raw, 'base64'), m.size_bytes, m.subject, m.correlation_id, m.causation_id,
    m.traceparent, m.headers, to_timestamp(m.sent_at_ms / 1000),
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
      source text, message_id text, type text, version integer, key text, data jsonb, raw text, size_bytes integer,
      subject text, correlation_id text, causation_id text, traceparent text, headers jsonb, sent_at_ms float8,
      parked_reason text, last_error text, event text)) with ordinality d
    where (select true from tandem.inbox k
           where k.message_id = d.message_id and k.subscription = for_subscription and k.source = d.source) is null
    order by d.ordinality
  ) m
  on conflict (message_id, subscription, source) do nothing;
  get diagnostics appended = row_count;
  return appended;
end $$;
CREATE FUNCTION tandem.append_messages(for_now jsonb, held jsonb, all_keys jsonb, wait_ms integer) RETURNS SETOF text
    LANGUAGE plpgsql
    AS $$
begin
  if wait_ms is not null then
    perform tandem.lock_crowded_keys(all_keys, wait_ms);
  end if;
  if all_keys is not null then
    insert into tandem.key_locks (key)
    select k collate "C" from jsonb_array_elements_text(all_keys) k order by 1
    on conflict (key) do update set key = excluded.key where false;
  end if;
  if held is not null then
    return query select * from tandem.append_held(held);
  end if;
  if for_now is not null then
    return query select * from tandem.append_outbox(for_now);
  end if;
end $$;
CREATE FUNCTION tandem.append_outbox(messages jsonb) RETURNS SETOF text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
begin
  insert into tandem.key_locks (key)
  select distinct (m ->> 'key') collate "C" from jsonb_array_elements(messages) m
  where m ->> 'key' is not null
  order by 1
  on conflict (key) do update set key = excluded.key where false;
  return query
  insert into tandem.outbox
    (message_id, type, version, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, headers)
  select m.message_id, m.type, coalesce(m.version, 1), m.key, coalesce(m.data, 'null'), m.size_bytes, m.subject,
         m.correlation_id, m.causation_id, m.traceparent, m.headers
  from jsonb_to_recordset(messages) as m (
    message_id text, type text, version integer, key text, data jsonb, size_bytes integer, subject text,
    correlation_id text, causation_id text, traceparent text, headers jsonb)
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
    contested boolean DEFAULT false NOT NULL,
    version integer DEFAULT 1 NOT NULL,
    unknown_since timestamp with time zone,
    fuse_id bigint,
    fuse_state text,
    cleared_by uuid,
    headers jsonb,
    replayed_from timestamp with time zone,
    CONSTRAINT inbox_finished_has_time CHECK (((finished_at IS NULL) = ((status)::text = ANY (ARRAY['pending'::text, 'parked'::text])))),
    CONSTRAINT inbox_only_pending_runs CHECK ((((status)::text = 'pending'::text) OR ((next_attempt_at IS NULL) AND (claim_id IS NULL))))
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='10000');
CREATE FUNCTION tandem.as_claimed(i tandem.inbox) RETURNS tandem.claimed
    LANGUAGE sql STABLE
    AS $$
  select row(i.position::text, i.source collate "default", i.message_id collate "default", i.type,
    i.key collate "default", i.data, i.data is null and i.raw is not null, i.subject,
    i.correlation_id collate "default", i.causation_id, i.traceparent,
    date_part('epoch', coalesce(i.sent_at, i.received_at)) * 1000, i.attempts, i.compensation_reason,
    i.outages, i.outage_ms, i.deaths, i.quarantine is not null, i.headers)::tandem.claimed
$$;
CREATE FUNCTION tandem.begin_saga(saga_name text, saga_id text, correlation text, began_with jsonb) RETURNS text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
  begun bigint;
begin
  insert into tandem.sagas (name, id, correlation_id, start) values (saga_name, saga_id, correlation, began_with)
  on conflict (id, name) do nothing returning position into begun;
  if begun is null then
    insert into tandem.saga_log (saga, kind, message_id, type, detail)
    select position, 'ignored', began_with ->> 'id', began_with ->> 'type', 'it had been started already'
    from tandem.sagas where id = saga_id and name = saga_name;
  end if;
  return begun::text;
end $$;
CREATE FUNCTION tandem.claim_inbox(for_subscription text, claim uuid, max_rows integer, max_bytes integer, lease_ms integer, wake_ahead boolean DEFAULT false, known jsonb DEFAULT NULL::jsonb) RETURNS TABLE("position" text, source text, message_id text, type text, key text, data jsonb, unreadable boolean, subject text, correlation_id text, causation_id text, traceparent text, sent_at_ms double precision, attempts integer, compensation_reason text, outages integer, outage_ms integer, deaths integer, quarantined boolean, headers jsonb, version integer, probe boolean)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '2s'
    AS $$
#variable_conflict use_column
declare
  types text[];
  parts integer[] := array[max_rows];
  heads bigint[];
  died bigint[];
  followers bigint[];
  predecessors bigint[];
begin
  perform tandem.require_read_committed();
  if (select paused from tandem.subscriptions where name = for_subscription) then
    return;
  end if;
  types := array(
    select its_type from unnest(tandem.due_types(for_subscription)) its_type
    where known is null or known ? its_type or (
      select bool_or(unreadable) from (
        select i.data is null as unreadable from tandem.inbox i
        where i.subscription = for_subscription and i.type collate "C" = its_type and i.next_attempt_at <= now()
        order by i.next_attempt_at limit 100) front));
  if cardinality(types) = 0 then
    return;
  elsif cardinality(types) > 1 then
    select array_agg(its_type order by place), array_agg(part order by place) into types, parts from (
      select its_type, place, count(*) as part from (
        select its_type, place from unnest(types) with ordinality t (its_type, place), lateral (
          select row_number() over () as turn from (
            select from tandem.inbox i
            where i.subscription = for_subscription and i.type collate "C" = its_type and i.next_attempt_at <= now()
              and tandem.may_claim(i, known)
            order by i.next_attempt_at limit max_rows) front) numbered
        order by turn, place limit max_rows) turns
      group by its_type, place) counted;
  end if;
  with due as materialized (
    select taken.* from unnest(types, parts) t (its_type, part), lateral (
      select i.position, i.key, i.ordered, i.contested, i.size_bytes,
             i.claim_id is not null and i.quarantine is distinct from 'waiting' as death
      from tandem.inbox i
      where i.subscription = for_subscription and i.type collate "C" = its_type and i.next_attempt_at <= now()
        and tandem.may_claim(i, known)
      order by i.next_attempt_at limit part
      for update skip locked) taken
  ), examined as materialized (
    select due.position, due.death,
      sum(due.size_bytes) over (rows unbounded preceding) - due.size_bytes < max_bytes
        and case when due.contested then (
          select true from tandem.inbox o
          where o.finished_at is null and o.key = due.key and o.subscription = for_subscription
            and o.claimed_until > now() limit 1) is null else true end as fits,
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
    returning (tandem.as_claimed(i)).*, i.version, i.fuse_state is not distinct from 'waiting';
  end if;
  if wake_ahead and cardinality(heads) = max_rows then
    perform tandem.wake_inbox(tandem.sleeping_successors(heads));
  end if;
end $$;
CREATE FUNCTION tandem.claim_run(claim uuid, head bigint, max_rows integer, max_bytes integer) RETURNS SETOF tandem.claimed
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
declare
  first tandem.inbox;
  free bigint[];
begin
  select * into first from tandem.inbox i
  where i.position = head and i.claim_id = claim and i.ordered and not i.contested
    and not (select s.paused from tandem.subscriptions s where s.name = i.subscription);
  free := array(
    select i.position from tandem.inbox i
    where i.position = any (array(
        select n.position from tandem.inbox n
        where n.finished_at is null and n.key = first.key and n.subscription = first.subscription and n.position + 0 > head
        order by n.position + 0 limit max_rows))
      and i.status = 'pending' and i.type = first.type and i.version = first.version and i.claim_id is null
      and i.failed_at is null and i.compensation_reason is null and i.unknown_since is null and not i.contested
    for update skip locked);
  if cardinality(free) = 0 then
    return;
  end if;
  perform set_config('synchronous_commit', 'off', true);
  return query
  with line as materialized (
    select n.position, n.size_bytes from tandem.inbox n
    where n.finished_at is null and n.key = first.key and n.subscription = first.subscription and n.position + 0 > head
    order by n.position + 0 limit max_rows
  ), run as (
    select l.position, bool_and(l.position = any (free)) over so_far and sum(l.size_bytes) over so_far <= max_bytes as fits
    from line l window so_far as (order by l.position)
  ), taken as (
    update tandem.inbox i set claim_id = claim, claimed_until = first.claimed_until
    where i.position = any (array(select run.position from run where fits))
    returning i.position as place, tandem.as_claimed(i) as claimed
  )
  select (claimed).* from taken order by place;
end $$;
CREATE FUNCTION tandem.consult_fuses(claim uuid, failures jsonb, worker uuid) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    AS $$
declare
  hit record;
  fuse tandem.fuses;
  widespread boolean;
  suspect boolean;
  waiting bigint[];
  all_waiting bigint[] := '{}';
begin
  for hit in
    select i.subscription, i.type, f.cause, bool_or(f."atOnce") as at_once, bool_or(f."inBatch") is true as in_batch,
           max(f.error) as error, array_agg(i.position) as positions,
           array_agg(i.position) filter (where f.outcome <> 'retry') as last_tries
    from jsonb_to_recordset(failures) as f (
        position bigint, cause text, "atOnce" boolean, "inBatch" boolean, error text, outcome text),
      lateral (select * from tandem.inbox i where i.position = f.position and i.claim_id = claim limit 1) i
    where f.cause is not null
    group by 1, 2, 3 order by 1, 2, 3
  loop
    insert into tandem.fuses (subscription, type, cause, last_error) values (hit.subscription, hit.type, hit.cause, hit.error)
    on conflict (subscription, type, cause) do update set last_error = excluded.last_error, failed_at = now()
    returning * into fuse;
    update tandem.inbox
    set cleared_by = case when fuse_id = fuse.id then cleared_by end,
        fuse_id = fuse.id, fuse_state = 'counted', failed_at = clock_timestamp()
    where position = any (hit.positions) and claim_id = claim;
    select coalesce(jsonb_agg(s), '[]') into fuse.spent
    from jsonb_to_recordset(fuse.spent) as s (key text, at timestamptz, until timestamptz)
    where s.until > now() and s.at > coalesce(fuse.closed_at, '-infinity');
    select count(distinct key) >= 3 into widespread from (
      (select coalesce(key, position::text) as key from tandem.inbox
       where fuse_id = fuse.id and fuse_state is not null and status = 'pending'
         and failed_at > coalesce(fuse.closed_at, '-infinity')
       order by failed_at desc limit 100)
      union all select jsonb_array_elements(fuse.spent) ->> 'key') failing;
    suspect := fuse.blown_at is not null or hit.at_once
      or (fuse.closed_by is distinct from worker and fuse.closed_at > now() - interval '10 minutes') is true;
    waiting := array(
      select position from tandem.inbox
      where position = any (hit.positions) and claim_id = claim
        and (widespread or suspect and (hit.in_batch or cleared_by is distinct from worker)));
    update tandem.fuses set spent = fuse.spent || (
      select jsonb_agg(jsonb_build_object(
        'key', coalesce(i.key, i.position::text), 'at', clock_timestamp(),
        'until', now() + greatest(interval '10 seconds', now() - (
          select max(f.failed_at) from tandem.inbox_failures f
          where f.position = i.position and f.attempt = 1 and f.kind in ('error', 'timeout') and i.attempts > 0))))
      from tandem.inbox i where i.position = any (hit.last_tries) and i.position <> all (waiting))
    where id = fuse.id and not hit.last_tries <@ waiting;
    if cardinality(waiting) > 0 and (fuse.blown_at is null or fuse.probe = any (waiting)) then
      fuse.probes := case when fuse.blown_at is null then 0 else fuse.probes + 1 end;
      update tandem.fuses
      set blown_at = coalesce(blown_at, now()), probe = null, probes = fuse.probes, probed_by = worker,
          next_probe_at = clock_timestamp() + least(2 ^ least(fuse.probes, 4) / 2, 8) * (1 - random() / 4) * interval '1 second'
      where id = fuse.id;
    end if;
    all_waiting := all_waiting || waiting;
  end loop;
  return all_waiting;
end $$;
CREATE FUNCTION tandem.contest_inbox(positions bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  returning_rows bigint[] := array(
    select position from tandem.inbox where position = any (positions) and status = 'discarded' and ordered);
  later bigint[];
begin
  perform pg_advisory_xact_lock(hashtext('tandem.inbox'), hashtext(subscription))
  from (select distinct subscription from tandem.inbox where position = any (returning_rows) order by 1) s;
  later := array(
    select n.position from tandem.inbox n
    where n.finished_at is null and exists (
      select from tandem.inbox r
      where r.position = any (returning_rows) and r.key = n.key and r.subscription = n.subscription
        and r.position < n.position)
    order by n.position for update);
  update tandem.inbox set next_attempt_at = null
  where position = any (later) and claim_id is null and next_attempt_at is not null;
  update tandem.inbox set contested = true
  where position = any (returning_rows) or (position = any (later) and claim_id is not null);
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
  elsif message.requested <> decision then
    return 'conflict';
  end if;
  update tandem.held
  set status = wanted, decided_by = decider, decided_at = clock_timestamp(), next_check_at = null, requested = null
  where position = message.position;
  if decision = 'commit' then
    perform from tandem.append_outbox(jsonb_build_array(to_jsonb(message)));
  end if;
  return 'decided';
end $$;
CREATE FUNCTION tandem.due_types(for_subscription text) RETURNS text[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
begin
  return array(
    with recursive earliest as (
      (select type collate "C", next_attempt_at from tandem.inbox
       where subscription = for_subscription and next_attempt_at is not null
       order by type collate "C", next_attempt_at limit 1)
      union all
      select next.* from earliest, lateral (
        select i.type collate "C", i.next_attempt_at from tandem.inbox i
        where i.subscription = for_subscription and i.next_attempt_at is not null and i.type collate "C" > earliest.type
        order by i.type collate "C", i.next_attempt_at limit 1) next
    )
    select type collate "default" from earliest where next_attempt_at <= now() order by random());
end $$;
CREATE FUNCTION tandem.enqueue(type text, key text, data jsonb, id text DEFAULT NULL::text, subject text DEFAULT NULL::text, correlation_id text DEFAULT NULL::text, traceparent text DEFAULT NULL::text, version integer DEFAULT 1, headers jsonb DEFAULT NULL::jsonb) RETURNS text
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
    when coalesce(version, 0) < 1 then 'version must be 1 or more'
    when data is null then 'data must not be null'
    when size_bytes > max_bytes then format('data is %s bytes, over the payload limit of %s', size_bytes, max_bytes)
    when headers is not null then tandem.headers_problem(headers)
  end;
begin
  if problem is not null then
    raise invalid_parameter_value using message = 'tandem.enqueue: ' || problem;
  end if;
  id := coalesce(id, gen_random_uuid()::text);
  perform from tandem.append_outbox(jsonb_build_array(jsonb_build_object(
    'message_id', id, 'type', type, 'version', version, 'key', key, 'data', data, 'size_bytes', size_bytes,
    'subject', subject, 'correlation_id', correlation_id, 'traceparent', traceparent, 'headers', nullif(headers, '{}'))));
  if not found then
    raise notice 'tandem.enqueue: message % was already enqueued', id;
  end if;
  return id;
end $$;
CREATE FUNCTION tandem.enqueue(type text, key text, data jsonb, id uuid, subject text DEFAULT NULL::text, correlation_id text DEFAULT NULL::text, traceparent text DEFAULT NULL::text, version integer DEFAULT 1, headers jsonb DEFAULT NULL::jsonb) RETURNS text
    LANGUAGE sql
    AS $$
  select tandem.enqueue(type, key, data, id::text, subject, correlation_id, traceparent, version, headers)
$$;
CREATE FUNCTION tandem.exact_data(event text, rounded jsonb) RETURNS jsonb
    LANGUAGE plpgsql
    AS $$
begin
  return event::jsonb -> 'data';
exception when data_exception or program_limit_exceeded then
  return rounded;
end $$;
CREATE FUNCTION tandem.fail_inbox(claim uuid, failures jsonb, worker uuid) RETURNS TABLE("position" text, kind text)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
#variable_conflict use_column
declare
  fused bigint[] := tandem.consult_fuses(claim, failures, worker);
begin
  return query
  with failure as (
    select f.position, f.attempt, f.error, f.stack, f.cause, f."clearsDeaths" as clears_deaths,
      coalesce(spared.kind, f.kind) as kind,
      case when spared.kind = 'fuse' then 86400000 else f."delayMs" end as delay_ms,
      case when spared.kind is null then f."compensationReason" end as compensation_reason,
      case when spared.kind is null then f."parkedReason" end as parked_reason
    from jsonb_to_recordset(failures) as f (
      position bigint, attempt integer, kind text, error text, stack text, cause text,
      "delayMs" float8, "compensationReason" text, "parkedReason" text, "clearsDeaths" boolean),
      lateral (select case
        when f.position = any (fused) then 'fuse'
        when (f.kind in ('rejection', 'timeout') or f.kind = 'error' and f."parkedReason" is distinct from 'rejected')
          and (select r.replayed_from is not null from tandem.inbox r where r.position = f.position) then 'replay'
        end as kind) spared
  ), failed as (
    update tandem.inbox i
    set status = case when f.parked_reason is null then 'pending' else 'parked' end,
        parked_reason = f.parked_reason,
        next_attempt_at = case when f.kind = 'replay' then i.replayed_from
          else clock_timestamp() + f.delay_ms * interval '1 millisecond' end,
        replayed_from = case when f.kind = 'unavailable' then i.replayed_from end,
        compensation_reason = coalesce(f.compensation_reason, i.compensation_reason),
        attempts = i.attempts + (f.kind in ('error', 'rejection', 'timeout'))::integer,
        outages = case when f.kind = 'unavailable' then i.outages + 1 else 0 end,
        outage_ms = case when f.kind = 'unavailable' and i.outages > 0 then least(2147483647, i.outage_ms
          + 1000 * date_part('epoch', least(now(), i.next_attempt_at + interval '30 seconds') - i.failed_at)) else 0 end,
        deaths = case when f.clears_deaths then 0 else i.deaths end,
        fuse_state = case
          when f.kind = 'fuse' then 'waiting'
          when f.kind = 'unavailable' and f.parked_reason is null then i.fuse_state -- An outage says nothing of the bug.
          when f.cause is not null and f.compensation_reason is null and f.parked_reason is null then 'counted' end,
        last_error = f.error, failed_at = clock_timestamp(), unknown_since = null,
        claim_id = null, claimed_until = null, quarantine = null
    from failure f
    where i.position = any (array(select position from failure)) and i.position = f.position and i.claim_id = claim
    returning f.*
  )
  insert into tandem.inbox_failures (position, attempt, kind, error, stack)
  select position, attempt, kind, error, stack from failed
  returning position::text, kind;
end $$;
CREATE FUNCTION tandem.finish_inbox(claim uuid, positions bigint[], outcome text, lease_ms integer DEFAULT NULL::integer) RETURNS SETOF tandem.claimed
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
declare
  owned integer;
  any_contested boolean;
  its_subscription text;
  its_type text;
  its_version integer;
  sleepers bigint[];
  passed_on integer := 0;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    perform tandem.require_read_committed();
  end if;
  with finished as (
    update tandem.inbox
    set status = outcome, finished_at = clock_timestamp(), attempts = attempts + (outcome = 'done')::integer,
        next_attempt_at = null, claim_id = null, claimed_until = null, quarantine = null
    where position = any (positions) and claim_id = claim
    returning contested, subscription, type, version
  )
  select count(*), bool_or(contested), min(subscription), min(type), min(version)
  into owned, any_contested, its_subscription, its_type, its_version from finished;
  if owned <> cardinality(positions) then
    raise 'Another worker or an operator took the message over';
  end if;
  sleepers := tandem.sleeping_successors(positions);
  if lease_ms is not null and not any_contested and cardinality(sleepers) > 0 then
    return query
    update tandem.inbox i
    set next_attempt_at = now(), claim_id = claim, claimed_until = clock_timestamp() + lease_ms * interval '1 millisecond'
    where i.position = any (sleepers) and i.status = 'pending' and i.next_attempt_at is null
      and i.type = its_type and i.version = its_version and i.fuse_state is null and i.size_bytes <= 1048576 / cardinality(sleepers)
      and not (select s.paused from tandem.subscriptions s where s.name = its_subscription)
    returning (tandem.as_claimed(i)).*;
    get diagnostics passed_on = row_count;
  end if;
  if passed_on < cardinality(sleepers) then
    perform tandem.wake_inbox(sleepers);
  end if;
end $$;
CREATE FUNCTION tandem.finish_pinned(places tid[], outcome text) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
begin
  update tandem.inbox
  set status = outcome, finished_at = clock_timestamp(), attempts = attempts + (outcome = 'done')::integer,
      next_attempt_at = null, claim_id = null, claimed_until = null, quarantine = null
  where ctid = any (places);
  return true;
end $$;
CREATE FUNCTION tandem.free_permits(for_subscription text, max_permits integer) RETURNS integer
    LANGUAGE plpgsql
    SET jit TO 'off'
    SET lock_timeout TO '2s'
    AS $$
begin
  perform pg_advisory_xact_lock(hashtext('tandem.permits'), hashtext(for_subscription));
  delete from tandem.permits where subscription = for_subscription and free_at < clock_timestamp();
  return greatest(0, max_permits - (select count(*) from tandem.permits where subscription = for_subscription));
end $$;
CREATE FUNCTION tandem.guard() RETURNS text
    LANGUAGE plpgsql
    AS $$
begin
  execute 'declare tandem_guard no scroll cursor with hold for select tandem.refuse_commit()';
  return json_build_array(
    current_setting('role'), current_setting('transaction_isolation'), pg_backend_pid(), extract(epoch from now())::text);
end $$;
CREATE FUNCTION tandem.has_work(for_subscription text) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
begin
  return cardinality(tandem.due_types(for_subscription)) > 0
    or exists (select from tandem.fuses where subscription = for_subscription and (blown_at is not null or releasing))
    or exists (select from tandem.inbox
               where unknown_since is not null and status = 'pending' and subscription = for_subscription);
end $$;
CREATE FUNCTION tandem.headers_problem(headers jsonb) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
begin
  if jsonb_typeof(headers) <> 'object' then
    return 'headers must be a JSON object';
  end if;
  return (
    select coalesce(
      min(format('header %s ', to_json(left(name, 100))) || case
        when name collate "C" !~ '^[a-z0-9]+$' then 'must be named with lower-case letters and digits only'
        when name like 'tandem%' or name in (
          'specversion', 'id', 'source', 'type', 'time', 'datacontenttype', 'dataschema', 'data',
          'subject', 'partitionkey', 'correlationid', 'causationid', 'traceparent') then 'has a reserved name'
        when jsonb_typeof(value) <> 'string' then 'must be a string' end),
      case when sum(bytes) > 8192 then format('the headers are %s bytes, over the limit of 8192', sum(bytes)) end)
    from jsonb_each(headers) h (name, value), octet_length(name || (value #>> '{}')) bytes);
end $_$;
CREATE FUNCTION tandem.is_known(subscription text, type text, version integer) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
  select exists (
    select from tandem.processes p
    where p.role = 'worker' and p.seen_at > now() - interval '10 seconds' and p.details -> 'subscriptions' ? subscription
      and version <= case when p.details ? 'knows' then (p.details -> 'knows' -> subscription ->> type)::integer else 1 end)
$$;
CREATE FUNCTION tandem.keep_source() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  new.claimed_source := coalesce(new.claimed_source, new.topology ->> 'source');
  if new.claimed_source <> new.topology ->> 'source' then
    raise check_violation using message = format(
      'This database''s outbox is published as %s, so a relay of %s cannot run on it. Give it a database of its own',
      new.claimed_source, new.topology ->> 'source');
  end if;
  return new;
end $$;
CREATE FUNCTION tandem.lock_crowded_keys(keys jsonb, wait_ms integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
  usual text := current_setting('lock_timeout');
  wanted text collate "C";
  holder xid;
begin
  while usual = '0' or usual::interval > wait_ms * interval '1 millisecond' loop
    begin
      perform set_config('lock_timeout', wait_ms::text, true);
      for wanted in select k collate "C" from jsonb_array_elements_text(keys) k order by 1 loop
        holder := (select xmax from tandem.key_locks where key = wanted);
        insert into tandem.key_locks (key) values (wanted)
        on conflict (key) do update set key = excluded.key where false;
      end loop;
      perform set_config('lock_timeout', usual, true);
      return;
    exception when lock_not_available then
      if holder is not distinct from (select xmax from tandem.key_locks where key = wanted) then
        raise;
      end if;
      wait_ms := 2 * wait_ms;
    end;
  end loop;
end $$;
CREATE FUNCTION tandem.lock_saga(saga_name text, saga_id text, sent_id text) RETURNS text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
  wanted bigint;
  locked text;
begin
  if saga_id is not null then
    select position into wanted from tandem.sagas where id = saga_id and name = saga_name;
  else
    perform pg_advisory_xact_lock(hashtext('tandem.saga'), hashtext(sent_id));
    select saga into wanted from tandem.saga_log where message_id = sent_id and kind in ('sent', 'undo_sent');
  end if;
  select json_build_object(
    'position', position::text, 'id', id, 'correlationId', correlation_id, 'start', start, 'status', status,
    'progress', progress, 'ageMs', ceil(date_part('epoch', clock_timestamp() - started_at) * 1000))
  into locked from tandem.sagas where position = wanted and name = saga_name for no key update;
  return locked;
end $$;
CREATE FUNCTION tandem.log_floor() RETURNS bigint
    LANGUAGE sql STABLE
    AS $$
  select coalesce((select first_n - 1 from tandem.stream_log order by last_n limit 1), head) from tandem.stream
$$;
CREATE FUNCTION tandem.mark_numbered(in_epoch bigint, old_head bigint, positions bigint[], lasts jsonb) RETURNS boolean
    LANGUAGE plpgsql
    SET lock_timeout TO '2s'
    AS $$
begin
  update tandem.stream set head = head + cardinality(positions) where epoch = in_epoch and head = old_head;
  if not found then
    return false;
  end if;
  insert into tandem.stream_log (first_n, last_n, positions)
  values (old_head + 1, old_head + cardinality(positions), positions);
  update tandem.subscribers
  set last_epoch = in_epoch, last_n = (lasts ->> name)::bigint,
      excused = case when last_n is null then greatest(excused, old_head) else excused end
  where lasts ? name;
  perform tandem.mark_published(positions);
  return true;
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
  perform set_config('synchronous_commit', 'off', true);
  update tandem.outbox
  set status = 'published', published_at = now(), attempts = attempts + 1, waiting = false, next_attempt_at = null
  where position = any (positions) and status <> 'published';
end $$;
CREATE FUNCTION tandem.may_claim(i tandem.inbox, known jsonb) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
  select (i.claim_id is null or i.claimed_until < now())
    and (i.version <= case when known is null then 1 else (known ->> i.type)::integer end
         or i.data is null and i.raw is not null)
$$;
CREATE FUNCTION tandem.move_cursors(for_subscription text, old_states jsonb, states jsonb) RETURNS boolean
    LANGUAGE plpgsql
    SET lock_timeout TO '2s'
    AS $$
begin
  perform pg_advisory_xact_lock(hashtext('tandem.inbox'), hashtext(for_subscription));
  perform from jsonb_object_keys(states) id
  where old_states -> id is distinct from
    (select state from tandem.cursors where subscription = for_subscription and stream = id::uuid);
  if found then
    return false;
  end if;
  insert into tandem.cursors as c (subscription, stream, state)
  select for_subscription, key::uuid, value from jsonb_each(states)
  on conflict (subscription, stream) do update
  set state = excluded.state, heard_at = now(), moved_at = case
    when c.state -> 'gap' = 'null' or c.state #> '{reached,0,n}' is distinct from excluded.state #> '{reached,0,n}'
    then now() else c.moved_at end;
  return true;
end $$;
CREATE FUNCTION tandem.next_epoch() RETURNS bigint
    LANGUAGE plpgsql
    SET lock_timeout TO '2s'
    AS $$
declare
  stream tandem.stream;
begin
  select * into stream from tandem.stream for update;
  if stream.epoch = 0 then
    update tandem.stream set began_at = now(), (prelude, head) =
      (select coalesce(max(position), 0), coalesce(max(position), 0) from tandem.outbox);
  end if;
  update tandem.stream_epochs set last_n = stream.head where epoch = stream.epoch;
  update tandem.subscribers set acknowledged = stream.head where acknowledged > stream.head;
  update tandem.stream set epoch = greatest(epoch + 1, floor(extract(epoch from clock_timestamp()) * 1000000))
  returning * into stream;
  insert into tandem.stream_epochs (epoch) values (stream.epoch);
  return stream.epoch;
end $$;
CREATE FUNCTION tandem.note_expiry() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  update tandem.relay set expired_through = newest from (select max(created_at) as newest from deleted) d
  where newest > expired_through;
  return null;
end $$;
CREATE FUNCTION tandem.pin_inbox(claim uuid, places tid[], expected integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
  pinned integer;
begin
  perform from tandem.inbox where ctid = any (places) and claim_id = claim for update;
  get diagnostics pinned = row_count;
  if pinned <> expected then
    raise serialization_failure using message = 'The message changed while its transaction began';
  end if;
  return true;
end $$;
CREATE FUNCTION tandem.read_in_epoch(in_epoch bigint, marked bigint, max_rows integer, max_bytes integer, in_memory bigint[], busy_keys text[]) RETURNS TABLE("position" text, blocked boolean, message_id text, type text, key text, data text, subject text, correlation_id text, causation_id text, traceparent text, attempts integer, created_at_ms double precision, version integer, headers jsonb)
    LANGUAGE plpgsql
    AS $$
begin
  return query select * from tandem.read_outbox(max_rows, max_bytes, in_memory, busy_keys, true);
  if (select s.epoch <> in_epoch or s.head < marked from tandem.stream s) then
    raise object_not_in_prerequisite_state using message = 'The relay''s epoch has ended';
  end if;
end $$;
CREATE FUNCTION tandem.read_log(after_n bigint, through_n bigint, routes jsonb, max_rows integer, max_bytes integer) RETURNS TABLE(n double precision, cut boolean, message_id text, type text, key text, data text, subject text, correlation_id text, causation_id text, traceparent text, created_at_ms double precision, version integer, headers jsonb)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '2s'
    AS $$
#variable_conflict use_column
declare
  stream tandem.stream := (select s from tandem.stream s);
begin
  return query
  with slots as materialized (
    select o.position as n, o.position from tandem.outbox o
    where o.position > after_n and o.position <= least(through_n, stream.prelude)
      and coalesce(o.first_published_at, o.published_at) <= stream.began_at
    union all
    select least(through_n, floor), null from tandem.log_floor() floor
    where after_n >= stream.prelude and after_n < floor
    union all
    select l.first_n + p.at - 1, p.position
    from tandem.stream_log l, unnest(l.positions) with ordinality p (position, at)
    where l.last_n > after_n
      and l.last_n <= (select min(e.last_n) from tandem.stream_log e where e.last_n >= through_n)
      and p.position is not null and l.first_n + p.at - 1 between after_n + 1 and through_n
    order by 1
  ), taken as materialized (
    select s.n, o.* from slots s
    left join lateral (select * from tandem.outbox o where o.position = s.position limit 1) o on true
    where o.position is null or exists (
      select from jsonb_to_recordset(routes) r (type text, since bigint, until bigint)
      where r.type = o.type and s.n > r.since and s.n <= coalesce(r.until, s.n))
    order by s.n limit max_rows
  )
  select t.n::float8, t.rows_so_far = max_rows or t.bytes_so_far >= max_bytes, t.message_id collate "default",
         t.type, t.key collate "default", t.data::text, t.subject, t.correlation_id collate "default",
         t.causation_id, t.traceparent, date_part('epoch', t.created_at) * 1000, t.version, t.headers
  from (select *, count(*) over so_far as rows_so_far, sum(coalesce(size_bytes, 0)) over so_far as bytes_so_far
        from taken window so_far as (order by n)) t
  where t.bytes_so_far - coalesce(t.size_bytes, 0) < max_bytes
  order by t.n;
end $$;
CREATE FUNCTION tandem.read_outbox(max_rows integer, max_bytes integer, in_memory bigint[], busy_keys text[], knows_versions boolean DEFAULT false) RETURNS TABLE("position" text, blocked boolean, message_id text, type text, key text, data text, subject text, correlation_id text, causation_id text, traceparent text, attempts integer, created_at_ms double precision, version integer, headers jsonb)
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
    where o.status = 'pending' and o.position = any (array(
      select behind.position
      from (select c.key, min(c.position) as first, count(*) as met from candidates c where c.blocked group by c.key) stuck,
        lateral (select b.position, b.waiting from tandem.outbox b
                 where b.published_at is null and b.status <> 'discarded' and b.key = stuck.key and b.position + 0 >= stuck.first
                 order by b.position + 0 limit 4 * stuck.met) behind
      where not behind.waiting))
  )
  select c.position::text, c.blocked, c.message_id collate "default", c.type, c.key collate "default",
         case when not c.blocked then c.data::text end, c.subject, c.correlation_id collate "default",
         c.causation_id, c.traceparent, c.attempts, date_part('epoch', c.created_at) * 1000,
         case when knows_versions or c.version = 1 and coalesce(c.headers, '{}') - 'tracestate' = '{}' then c.version
              else tandem.refuse_old_relay() end,
         c.headers
  from (select *, sum(size_bytes) over (rows unbounded preceding) - size_bytes as bytes_before from candidates) c
  where c.bytes_before < max_bytes;
end $$;
CREATE FUNCTION tandem.refuse_commit() RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
  raise invalid_transaction_termination using
    message = 'Tandem begins and ends this transaction', hint = 'To nest, use a savepoint.';
end $$;
CREATE FUNCTION tandem.refuse_old_relay() RETURNS integer
    LANGUAGE plpgsql
    AS $$
begin
  raise feature_not_supported using message = 'The outbox has messages with a version or headers. Upgrade this relay';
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
        locked_keys := locked_keys || coalesce(batch.key, '');
      end;
    end loop;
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
CREATE FUNCTION tandem.save_saga(saga_position bigint, saga_name text, change jsonb, entries jsonb) RETURNS text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
declare
  sent text[];
  early text;
begin
  if change is not null then
    update tandem.sagas
    set status = change ->> 'status', step = change ->> 'step', progress = change -> 'progress',
        stuck_at = coalesce(clock_timestamp() + (change ->> 'stuckInMs')::float8 * interval '1 millisecond', stuck_at),
        stuck_reason = coalesce(change ->> 'stuckReason', stuck_reason),
        finished_at = case when change ->> 'status' in ('completed', 'undone') then clock_timestamp() end
    where position = saga_position;
  end if;
  with logged as (
    insert into tandem.saga_log (saga, kind, step, message_id, type, detail)
    select saga_position, e.kind, e.step, e."messageId", e.type, e.detail
    from jsonb_to_recordset(entries) as e (kind text, step text, "messageId" text, type text, detail text)
    returning kind, message_id
  )
  select array_agg(message_id) into sent from logged where kind in ('sent', 'undo_sent');
  if sent is null then
    return null;
  end if;
  perform pg_advisory_xact_lock(hashtext('tandem.saga'), hashtext(id)) from unnest(sent) id;
  with taken as (
    delete from tandem.saga_strays where causation_id = any (sent) and name = saga_name returning reply, received_at
  )
  select json_agg(reply order by received_at) into early from taken;
  return early;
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
    from (select key, subscription, min(position) as position from tandem.inbox
          where position = any (positions) and key is not null group by key, subscription) f), null);
end $$;
CREATE FUNCTION tandem.sweep_outbox(in_epoch bigint, marked bigint, max_rows integer, max_bytes integer, in_memory bigint[], held_keys text[], below_key text) RETURNS TABLE(next_key text, "position" text, message_id text, type text, key text, data text, subject text, correlation_id text, causation_id text, traceparent text, attempts integer, created_at_ms double precision, version integer, headers jsonb)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
#variable_conflict use_column
declare
  max_keys constant integer := 2500;
  per_key constant integer := 8;
begin
  return query
  with recursive keys (key, step) as (
    select coalesce(below_key, (
      select o.key || '!' from tandem.outbox o where o.published_at is null and o.status <> 'discarded' and o.key is not null
      order by o.key desc, o.position + 0 desc limit 1)) collate "C", 0
    union all
    select next.key, step + 1 from keys, lateral (
      select o.key from tandem.outbox o where o.published_at is null and o.status <> 'discarded' and o.key < keys.key
      order by o.key desc, o.position + 0 desc limit 1) next
    where step < max_keys
  ), fresh as materialized (
    select * from keys where step > 0 and key not in (select unnest(held_keys)) limit max_rows / per_key
  ), heads as materialized (
    select head.* from fresh, lateral (
      select *, bool_or(waiting) over (order by position) as blocked from (
        select o.position, o.size_bytes, o.waiting from tandem.outbox o
        where o.published_at is null and o.status <> 'discarded' and o.key = fresh.key
          and o.position not in (select unnest(in_memory))
        order by o.position + 0 limit per_key) few) head
    union all
    (select o.position, o.size_bytes, o.waiting, o.waiting from tandem.outbox o
     where o.published_at is null and o.status <> 'discarded' and o.key is null
       and o.position not in (select unnest(in_memory))
     order by o.key, o.position + 0 limit max_rows / 4)
  ), taken as (
    select position from (
      select position, sum(size_bytes) over (order by position) - size_bytes as bytes_before from heads where not blocked) sized
    where bytes_before < max_bytes
  )
  select reached.key collate "default", o.position::text, o.message_id collate "default", o.type, o.key collate "default",
         o.data::text, o.subject, o.correlation_id collate "default", o.causation_id, o.traceparent, o.attempts,
         date_part('epoch', o.created_at) * 1000, o.version, o.headers
  from (select case when count(*) = max_rows / per_key then min(key)
                    else (select key from keys where step = max_keys) end as key from fresh) reached
    left join tandem.outbox o on o.position = any (array(select position from taken))
  order by o.position + 0;
  if (select s.epoch <> in_epoch or s.head < marked from tandem.stream s) then
    raise object_not_in_prerequisite_state using message = 'The relay''s epoch has ended';
  end if;
end $$;
CREATE FUNCTION tandem.tend_fuses(for_subscription text, known jsonb, worker uuid, eager boolean) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    AS $$
declare
  fuse tandem.fuses;
  next_probe bigint;
  in_outage boolean;
  released integer;
  due integer := 0;
begin
  for fuse in
    select * from tandem.fuses f
    where f.subscription = for_subscription and (f.blown_at is not null or f.releasing) and known ? f.type
    for update skip locked
  loop
    if fuse.releasing then
      update tandem.inbox
      set fuse_state = null, cleared_by = fuse.closed_by, next_attempt_at = least(next_attempt_at, now()),
          attempts = case when compensation_reason is null then 0 else attempts end
      where position = any (array(
        select position from tandem.inbox
        where fuse_id = fuse.id and fuse_state is not null and status = 'pending' and failed_at <= fuse.closed_at
          and claim_id is null
        order by failed_at limit 1000 for update skip locked));
      get diagnostics released = row_count;
      due := due + released;
      update tandem.fuses set releasing = exists (
        select from tandem.inbox
        where fuse_id = fuse.id and fuse_state is not null and status = 'pending' and failed_at <= fuse.closed_at)
      where id = fuse.id;
    end if;
    continue when fuse.blown_at is null or (
      select fuse_id = fuse.id and fuse_state = 'waiting' and status = 'pending' and next_attempt_at <= now()
      from tandem.inbox where position = fuse.probe);
    select position, outages > 0 into next_probe, in_outage from tandem.inbox
    where fuse_id = fuse.id and fuse_state = 'waiting' and status = 'pending' and next_attempt_at is not null
    order by failed_at limit 1;
    if not found then
      update tandem.fuses set blown_at = null, probe = null where id = fuse.id;
    elsif in_outage then
      continue; -- It comes back by itself, at an outage's pace.
    elsif eager or now() >= fuse.next_probe_at + (fuse.probed_by = worker)::integer * interval '600 milliseconds' then
      update tandem.inbox set next_attempt_at = received_at
      where position = (select position from tandem.inbox
                        where position = next_probe and status = 'pending' for update skip locked);
      continue when not found;
      update tandem.fuses set probe = next_probe, probes = case when eager then 0 else probes end where id = fuse.id;
      due := due + 1;
    end if;
  end loop;
  return due;
end $$;
CREATE FUNCTION tandem.tend_unknown(for_subscription text, known jsonb, wait_ms double precision) RETURNS TABLE(change text, message_id text, type text, key text, error text, sent_at_ms double precision)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
#variable_conflict use_column
begin
  return query
  update tandem.inbox i
  set unknown_since = null, last_error = null, next_attempt_at = least(i.next_attempt_at, i.received_at)
  where i.position = any (array(
    select w.position from jsonb_each_text(known) k, lateral (
      select w.position from tandem.inbox w
      where w.unknown_since is not null and w.status = 'pending' and w.subscription = for_subscription
        and w.type = k.key and w.version <= k.value::integer
      limit 1000 for update skip locked) w))
  returning 'due', i.message_id collate "default", i.type, i.key collate "default", null, null::float8;
  return query
  with strangers as materialized (
    select front.* from unnest(tandem.due_types(for_subscription)) its_type, lateral (
      select i.position, i.type, i.version, i.data is null and i.raw is not null as unreadable from tandem.inbox i
      where i.subscription = for_subscription and i.type collate "C" = its_type and i.next_attempt_at <= now()
      order by i.next_attempt_at limit 1000) front
    where (version <= (known ->> type)::integer) is not true and not unreadable
  ), orphans as materialized (
    select type, version from (select distinct type, version from strangers offset 0) kinds
    where not tandem.is_known(for_subscription, type, version)
  ), locked as materialized (
    select i.position, coalesce(i.unknown_since, now()) + wait_ms * interval '1 millisecond' as until
    from tandem.inbox i
    where i.position = any (array(select position from strangers join orphans using (type, version)))
      and i.next_attempt_at <= now() and (i.claim_id is null or i.claimed_until < now())
    for update skip locked
  )
  update tandem.inbox i
  set status = case when l.until > now() then 'pending' else 'parked' end,
      parked_reason = case when l.until <= now() then 'unknown_type' end,
      failed_at = case when l.until <= now() then now() else i.failed_at end,
      next_attempt_at = case when l.until > now() then l.until end,
      unknown_since = case when l.until > now() then coalesce(i.unknown_since, now()) end,
      last_error = format('Subscription %s has no handler for %s', i.subscription, i.type)
        || case when i.version > 1 then ' version ' || i.version else '' end,
      fuse_state = null, claim_id = null, claimed_until = null
  from locked l
  where i.position = any (array(select position from locked)) and i.position = l.position
  returning case i.status when 'parked' then 'parked' else 'waits' end, i.message_id collate "default", i.type,
    i.key collate "default", i.last_error, date_part('epoch', coalesce(i.sent_at, i.received_at)) * 1000;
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
CREATE TABLE tandem.actions (
    id bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    message_id text COLLATE pg_catalog."C",
    correlation_id text COLLATE pg_catalog."C",
    subscription text,
    note text,
    acted_at timestamp with time zone DEFAULT now() NOT NULL,
    edited_position bigint,
    payload_before jsonb,
    payload_after jsonb,
    changes jsonb,
    run uuid,
    follows boolean DEFAULT false NOT NULL,
    batch integer,
    filter jsonb,
    parked_at timestamp with time zone,
    parked_reason text
);
ALTER TABLE tandem.actions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tandem.actions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tandem.stream (
    only_row boolean DEFAULT true NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    epoch bigint DEFAULT 0 NOT NULL,
    head bigint DEFAULT 0 NOT NULL,
    prelude bigint DEFAULT 0 NOT NULL,
    began_at timestamp with time zone,
    bad_receipts bigint DEFAULT 0 NOT NULL,
    CONSTRAINT stream_only_row_check CHECK (only_row)
);
CREATE TABLE tandem.stream_log (
    last_n bigint NOT NULL,
    first_n bigint NOT NULL,
    positions bigint[] NOT NULL,
    logged_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY tandem.stream_log ALTER COLUMN positions SET STORAGE EXTERNAL;
CREATE TABLE tandem.subscribers (
    name text NOT NULL COLLATE pg_catalog."C",
    routes jsonb DEFAULT '[]'::jsonb NOT NULL,
    in_topology boolean DEFAULT false NOT NULL,
    handled text[] DEFAULT '{}'::text[] NOT NULL,
    handled_at timestamp with time zone,
    unbound text[] DEFAULT '{}'::text[] NOT NULL,
    retired_at timestamp with time zone,
    untidy boolean DEFAULT false NOT NULL,
    last_epoch bigint,
    last_n bigint,
    begins bigint,
    excused bigint DEFAULT 0 NOT NULL,
    acknowledged bigint,
    heard_at timestamp with time zone,
    moved_at timestamp with time zone,
    gap_since timestamp with time zone,
    missing jsonb,
    gaps bigint DEFAULT 0 NOT NULL,
    resent bigint DEFAULT 0 NOT NULL
);
CREATE VIEW tandem.awaited AS
 SELECT b.name,
        CASE
            WHEN ((b.acknowledged < s.prelude) AND (b.gap_since IS NOT NULL)) THEN '-infinity'::timestamp with time zone
            ELSE ( SELECT l.logged_at
               FROM tandem.stream_log l
              WHERE (l.last_n > b.acknowledged)
              ORDER BY l.last_n
             LIMIT 1)
        END AS since
   FROM tandem.subscribers b,
    tandem.stream s
  WHERE ((b.retired_at IS NULL) AND (b.acknowledged < s.head) AND ((b.last_n IS NOT NULL) OR (b.gap_since IS NOT NULL)));
CREATE TABLE tandem.cursors (
    subscription text NOT NULL COLLATE pg_catalog."C",
    stream uuid NOT NULL,
    state jsonb NOT NULL,
    heard_at timestamp with time zone DEFAULT now() NOT NULL,
    moved_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE tandem.fuses (
    id bigint NOT NULL,
    subscription text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    cause text NOT NULL,
    last_error text NOT NULL,
    failed_at timestamp with time zone DEFAULT now() NOT NULL,
    blown_at timestamp with time zone,
    probe bigint,
    probes integer DEFAULT 0 NOT NULL,
    probed_by uuid,
    next_probe_at timestamp with time zone,
    closed_at timestamp with time zone,
    closed_by uuid,
    releasing boolean DEFAULT false NOT NULL,
    spent jsonb DEFAULT '[]'::jsonb NOT NULL
);
ALTER TABLE tandem.fuses ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tandem.fuses_id_seq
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
    version integer DEFAULT 1 NOT NULL,
    headers jsonb,
    check_log jsonb,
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
    first_published_at timestamp with time zone,
    version integer DEFAULT 1 NOT NULL,
    headers jsonb,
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
CREATE TABLE tandem.permits (
    claim_id uuid NOT NULL,
    "position" bigint NOT NULL,
    subscription text NOT NULL COLLATE pg_catalog."C",
    spent boolean DEFAULT false NOT NULL,
    free_at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000');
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
    claimed_source text,
    expired_through timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    CONSTRAINT relay_only_row_check CHECK (only_row)
);
CREATE TABLE tandem.saga_log (
    saga bigint NOT NULL,
    "position" bigint NOT NULL,
    logged_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    kind text NOT NULL,
    step text,
    message_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    detail text
);
ALTER TABLE tandem.saga_log ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tandem.saga_log_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tandem.saga_strays (
    name text NOT NULL COLLATE pg_catalog."C",
    message_id text NOT NULL COLLATE pg_catalog."C",
    causation_id text COLLATE pg_catalog."C",
    reply jsonb NOT NULL,
    received_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);
CREATE TABLE tandem.sagas (
    "position" bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    correlation_id text NOT NULL COLLATE pg_catalog."C",
    status text DEFAULT 'running'::text NOT NULL,
    step text,
    start jsonb NOT NULL,
    progress jsonb,
    stuck_at timestamp with time zone,
    stuck_reason text,
    started_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    finished_at timestamp with time zone,
    CONSTRAINT sagas_status_check CHECK ((status = ANY (ARRAY['running'::text, 'undoing'::text, 'completed'::text, 'undone'::text])))
)
WITH (fillfactor='80');
ALTER TABLE tandem.sagas ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tandem.sagas_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tandem.stream_epochs (
    epoch bigint NOT NULL,
    last_n bigint
);
CREATE TABLE tandem.stream_findings (
    epoch bigint NOT NULL,
    kind text NOT NULL,
    subscription text NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    settled boolean DEFAULT false NOT NULL,
    CONSTRAINT stream_findings_kind_check CHECK ((kind = ANY (ARRAY['restored'::text, 'cloned'::text])))
);
CREATE TABLE tandem.subscriptions (
    name text NOT NULL COLLATE pg_catalog."C",
    types text[] NOT NULL,
    compensated_types text[] NOT NULL,
    ordered boolean NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    upgraded boolean DEFAULT true NOT NULL,
    began_at timestamp with time zone DEFAULT now() NOT NULL,
    rate_limit jsonb
);
ALTER TABLE ONLY tandem.actions
    ADD CONSTRAINT actions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tandem.cursors
    ADD CONSTRAINT cursors_pkey PRIMARY KEY (subscription, stream);
ALTER TABLE ONLY tandem.fuses
    ADD CONSTRAINT fuses_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tandem.fuses
    ADD CONSTRAINT fuses_subscription_type_cause_key UNIQUE (subscription, type, cause);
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
ALTER TABLE ONLY tandem.permits
    ADD CONSTRAINT permits_pkey PRIMARY KEY (claim_id, "position");
ALTER TABLE ONLY tandem.processes
    ADD CONSTRAINT processes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tandem.relay
    ADD CONSTRAINT relay_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY tandem.saga_log
    ADD CONSTRAINT saga_log_pkey PRIMARY KEY (saga, "position");
ALTER TABLE ONLY tandem.sagas
    ADD CONSTRAINT sagas_id_name_key UNIQUE (id, name);
ALTER TABLE ONLY tandem.sagas
    ADD CONSTRAINT sagas_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY tandem.stream_epochs
    ADD CONSTRAINT stream_epochs_pkey PRIMARY KEY (epoch);
ALTER TABLE ONLY tandem.stream_findings
    ADD CONSTRAINT stream_findings_pkey PRIMARY KEY (epoch);
ALTER TABLE ONLY tandem.stream_log
    ADD CONSTRAINT stream_log_pkey PRIMARY KEY (last_n);
ALTER TABLE ONLY tandem.stream
    ADD CONSTRAINT stream_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY tandem.subscribers
    ADD CONSTRAINT subscribers_pkey PRIMARY KEY (name);
ALTER TABLE ONLY tandem.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (name);
CREATE INDEX actions_batches ON tandem.actions USING btree (run) WHERE (batch IS NOT NULL);
CREATE INDEX actions_by_correlation ON tandem.actions USING btree (correlation_id);
CREATE INDEX actions_by_message ON tandem.actions USING btree (message_id);
CREATE INDEX actions_first ON tandem.actions USING btree (acted_at, id) WHERE (NOT follows);
CREATE INDEX fuses_active ON tandem.fuses USING btree (subscription) WHERE ((blown_at IS NOT NULL) OR releasing);
CREATE INDEX held_by_correlation ON tandem.held USING btree (correlation_id) WHERE (correlation_id IS NOT NULL);
CREATE INDEX held_by_key ON tandem.held USING btree (key);
CREATE INDEX held_by_status ON tandem.held USING btree (status, "position");
CREATE INDEX held_checks ON tandem.held USING btree (next_check_at) WHERE (next_check_at IS NOT NULL);
CREATE INDEX held_decided ON tandem.held USING btree (decided_at) WHERE (decided_at IS NOT NULL);
CREATE INDEX held_schedule ON tandem.held USING btree (deliver_at, "position") WHERE (status = 'scheduled'::text);
CREATE INDEX inbox_by_correlation ON tandem.inbox USING btree (correlation_id) WHERE (correlation_id IS NOT NULL);
CREATE INDEX inbox_by_fuse ON tandem.inbox USING btree (fuse_id, failed_at) WHERE ((fuse_state IS NOT NULL) AND ((status)::text = 'pending'::text));
CREATE INDEX inbox_due ON tandem.inbox USING btree (subscription, type COLLATE "C", next_attempt_at) WHERE (next_attempt_at IS NOT NULL);
CREATE INDEX inbox_failures_by_message ON tandem.inbox_failures USING btree ("position");
CREATE INDEX inbox_failures_by_time ON tandem.inbox_failures USING btree (failed_at);
CREATE INDEX inbox_finished ON tandem.inbox USING btree (finished_at) WHERE ((status)::text = ANY (ARRAY['done'::text, 'discarded'::text]));
CREATE INDEX inbox_finished_by_key ON tandem.inbox USING btree (key) WHERE (finished_at IS NOT NULL);
CREATE INDEX inbox_given_up ON tandem.inbox USING btree (finished_at) WHERE ((status)::text = ANY (ARRAY['compensated'::text, 'discarded'::text]));
CREATE INDEX inbox_unfinished ON tandem.inbox USING btree (key, subscription, (("position" + 0))) WHERE (finished_at IS NULL);
CREATE INDEX inbox_unknown ON tandem.inbox USING btree (subscription, type, version) WHERE ((unknown_since IS NOT NULL) AND ((status)::text = 'pending'::text));
CREATE INDEX inbox_unusual ON tandem.inbox USING btree (status, "position") WHERE ((status)::text = ANY (ARRAY['parked'::text, 'compensated'::text, 'discarded'::text]));
CREATE INDEX key_locks_by_age ON tandem.key_locks USING btree (created_at);
CREATE INDEX outbox_by_correlation ON tandem.outbox USING btree (correlation_id) WHERE (correlation_id IS NOT NULL);
CREATE INDEX outbox_by_key ON tandem.outbox USING btree (key);
CREATE INDEX outbox_discarded ON tandem.outbox USING btree ("position") WHERE ((status)::text = 'discarded'::text);
CREATE INDEX outbox_pending ON tandem.outbox USING btree (key, (("position" + 0))) WHERE ((published_at IS NULL) AND ((status)::text <> 'discarded'::text));
CREATE INDEX outbox_published ON tandem.outbox USING btree (published_at) WHERE (published_at IS NOT NULL);
CREATE INDEX outbox_ready ON tandem.outbox USING btree ((("position" + 0))) WHERE (((status)::text = 'pending'::text) AND (NOT waiting));
CREATE INDEX outbox_retries ON tandem.outbox USING btree (next_attempt_at) WHERE (next_attempt_at IS NOT NULL);
CREATE INDEX outbox_waiting ON tandem.outbox USING btree (key, (("position" + 0))) WHERE waiting;
CREATE INDEX permits_by_time ON tandem.permits USING btree (subscription, free_at);
CREATE INDEX saga_log_sent ON tandem.saga_log USING btree (message_id) WHERE (kind = ANY (ARRAY['sent'::text, 'undo_sent'::text]));
CREATE INDEX saga_strays_cause ON tandem.saga_strays USING btree (causation_id);
CREATE INDEX saga_strays_message ON tandem.saga_strays USING btree (message_id);
CREATE INDEX saga_strays_received ON tandem.saga_strays USING btree (received_at);
CREATE INDEX sagas_correlation ON tandem.sagas USING btree (correlation_id);
CREATE INDEX sagas_finished ON tandem.sagas USING btree (finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX sagas_open ON tandem.sagas USING btree ("position") WHERE (finished_at IS NULL);
CREATE INDEX stream_log_by_age ON tandem.stream_log USING btree (logged_at);
CREATE TRIGGER date_routes BEFORE UPDATE OF topology ON tandem.relay FOR EACH ROW WHEN ((new.topology IS DISTINCT FROM old.topology)) EXECUTE FUNCTION tandem.date_routes();
CREATE TRIGGER keep_source BEFORE UPDATE OF topology ON tandem.relay FOR EACH ROW EXECUTE FUNCTION tandem.keep_source();
CREATE TRIGGER note_expiry AFTER DELETE ON tandem.outbox REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT EXECUTE FUNCTION tandem.note_expiry();
ALTER TABLE ONLY tandem.inbox_failures
    ADD CONSTRAINT inbox_failures_position_fkey FOREIGN KEY ("position") REFERENCES tandem.inbox("position") ON DELETE CASCADE;
ALTER TABLE ONLY tandem.saga_log
    ADD CONSTRAINT saga_log_saga_fkey FOREIGN KEY (saga) REFERENCES tandem.sagas("position") ON DELETE CASCADE;
