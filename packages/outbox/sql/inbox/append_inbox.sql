-- Receive. Stores deliveries in the order given, skips those already known, and returns how many were new.
-- The caller passes each (source, message_id) once.
create or replace function tandem.append_inbox(for_subscription text, keep_order boolean, messages jsonb)
returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan set lock_timeout = '2s' as $$
declare
  appended integer;
  parked bigint[];
begin
  -- One intake at a time, so a key's positions become visible in order, and a lane never passes one that is to come.
  -- When the active consumer changes, the old one's last batch may still be on its way.
  perform pg_advisory_xact_lock(hashtext('tandem.inbox'), hashtext(for_subscription));

  with stored as (
    insert into tandem.inbox_messages (
      subscription, source, message_id, type, version, key, ordered, data, raw, size_bytes, subject, correlation_id,
      causation_id, traceparent, headers, sent_at)
    select for_subscription, m.source, m.message_id, m.type, coalesce(m.version, 1), m.key, keep_order and m.key is not null,
      case when m.event is not null then tandem.exact_data(m.event, m.data)
           when m.parked_reason is distinct from 'unreadable' then coalesce(m.data, 'null') end,
      decode(m.raw, 'base64'), m.size_bytes, m.subject, m.correlation_id, m.causation_id,
      m.traceparent, m.headers, to_timestamp(m.sent_at_ms / 1000)
    from jsonb_to_recordset(messages) as m (
      source text, message_id text, type text, version integer, key text, data jsonb, raw text, size_bytes integer,
      subject text, correlation_id text, causation_id text, traceparent text, headers jsonb, sent_at_ms float8,
      parked_reason text, event text)
    on conflict (message_id, subscription, source) do nothing
    returning position, tandem.lane_name(ordered, key, position) as lane, ordered, key, type, version, size_bytes,
              raw is not null as is_parked
  ), opened as (
    insert into tandem.inbox_lanes (subscription, name, key, head, next, listed, type, version, size_bytes, due_at)
    select for_subscription, s.lane, case when s.ordered then s.key end, s.position, case when s.ordered then s.position end,
      case when not s.ordered then array[s.position] end, s.type, s.version, s.size_bytes, clock_timestamp()
    from (select distinct on (lane) * from stored order by lane, position) s
    -- This lock keeps a lane that exists from being deleted before these messages can be seen in it.
    where (select true from tandem.inbox_lanes l where l.name = s.lane and l.subscription = for_subscription for key share) is null
    order by s.position
  )
  select count(*), array_agg(position) filter (where is_parked) into appended, parked from stored;

  if parked is not null then
    insert into tandem.inbox_outcomes (position, subscription, outcome) select unnest(parked), for_subscription, 'parked';
    insert into tandem.inbox_troubles (position, parked_reason, last_error, failed_at)
    select m.position, d.parked_reason, d.last_error, now()
    from jsonb_to_recordset(messages) d (source text, message_id text, parked_reason text, last_error text), lateral (
      select m.position from tandem.inbox_messages m
      where m.message_id = d.message_id and m.subscription = for_subscription and m.source = d.source limit 1) m
    where d.parked_reason is not null and m.position = any (parked);
    -- These lanes were opened above. One that existed is due or waits as before, and meets the message in its turn.
    update tandem.inbox_lanes l set due_at = null from tandem.inbox_messages m
    where m.position = any (parked) and l.name = tandem.lane_name(m.ordered, m.key, m.position)
      and l.subscription = for_subscription and l.head = m.position;
  end if;
  return appended;
end $$;
