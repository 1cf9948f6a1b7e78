-- Claim. Takes due lanes from `queues`, in the order given, and returns the front of each lane's line. The worker runs
-- a lane's messages up to the first that comes without `data`, which is one that may not run now or is too large to
-- come along. A lane with an empty line comes as one row with no position.
create or replace function tandem.claim_lanes(
  for_subscription text, me uuid, this_claim bigint, open_claims bigint[], queues jsonb,
  max_lanes integer, max_rows integer, max_depth integer, max_bytes integer
) returns table (
  lane text, queue text, due_ms float8, "position" text, source text, message_id text, type text, version integer, key text,
  size_bytes integer, data text, subject text, correlation_id text, causation_id text, traceparent text, headers text, sent_at_ms float8, past json
) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_column
declare
  at constant timestamptz := clock_timestamp();
  alive constant uuid[] := me || array(select id from tandem.inbox_workers where alive_until > at);
  dead constant uuid[] := array(select id from tandem.inbox_workers where id <> all (alive));
  places tid[];
  orphans tid[];
  lane_depth integer;
  stopped boolean;
  -- These stay null unless the subscription is a read model.
  model_generation integer;
  repeat_through bigint;
  first_run json;
  repeated_run json;
begin
  if max_lanes = 0 then
    return;
  end if;
  select paused, case when keeps_applied or generation > 0 then generation end into stopped, model_generation
  from tandem.subscriptions where name = for_subscription;
  if model_generation is not null then
    select bool_or(reset_at is null) or stopped, max(repeats_through) into stopped, repeat_through
    from tandem.rebuilds where subscription = for_subscription;
    first_run := json_build_object('generation', model_generation);
    repeated_run := json_build_object('generation', model_generation, 'rebuilding', true);
  end if;
  if stopped then
    return;
  end if;

  select array_agg(place), array_agg(place) filter (where worker = any (dead)) into places, orphans from (
    select *, sum(size_bytes) over (rows unbounded preceding) - size_bytes as bytes_before from (
      select due.* from jsonb_to_recordset(queues) q (type text, version integer, busy boolean, "fromMs" float8), lateral (
        select l.ctid as place, l.worker, l.size_bytes from tandem.inbox_lanes l
        where l.subscription = for_subscription and l.type = q.type collate "C" and l.version = q.version and l.busy = q.busy
          and l.due_at between to_timestamp(q."fromMs" / 1000) and at
          -- A claim of its own that the worker does not count as open is one whose answer it never got.
          and (l.worker is null or l.worker <> all (alive) or l.worker = me and l.claim < this_claim and l.claim <> all (open_claims))
        order by l.due_at limit max_lanes
        for no key update skip locked) due
      limit max_lanes) front) sized
  where bytes_before < max_bytes;
  if places is null then
    return;
  end if;
  lane_depth := least(max_depth, greatest(1, max_rows / cardinality(places)));

  -- A death counts only against a run that is known to have begun.
  if orphans is not null then
    with counted as (
      insert into tandem.inbox_troubles as t (position, deaths, failed_at, last_error)
      select l.begun, 1, at, 'The process died, or lost the database, while it ran this message' from tandem.inbox_lanes l
      where l.ctid = any (orphans) and l.begun = (select m.position from tandem.lane_line(l) m limit 1)
      on conflict (position) do update set deaths = t.deaths + 1, failed_at = at, last_error = excluded.last_error
      returning t.position, t.attempts, t.last_error
    )
    insert into tandem.inbox_failures (position, attempt, kind, error)
    select position, attempts + 1, 'death', last_error from counted;
  end if;

  return query
  with taken as (
    update tandem.inbox_lanes l set worker = me, claim = this_claim, depth = lane_depth, begun = null,
      -- Nobody is blamed for the rest of what a dead process held, but each of those runs will be announced.
      suspect_through = greatest(l.suspect_through, case when l.worker = any (dead) then (
        select max(m.position) from (select * from tandem.lane_line(l) limit l.depth) m) end)
    where l.ctid = any (places) returning l as lane
  )
  select (lane).name collate "default", concat_ws(' ', (lane).busy, (lane).version, (lane).type) collate "default",
    floor(date_part('epoch', (lane).due_at) * 1000), m.position::text, m.source collate "default",
    m.message_id collate "default", m.type, m.version, m.key collate "default", m.size_bytes,
    case when t.parked_reason is null and (t.retry_at <= at) is not false
          and (m.position = (lane).head or m.size_bytes <= 4 * max_bytes / max_rows) then m.data::text end,
    m.subject, m.correlation_id collate "default", m.causation_id, m.traceparent, m.headers::text,
    date_part('epoch', coalesce(m.sent_at, m.received_at)) * 1000,
    case when t.position is not null or m.position <= greatest((lane).split_through, (lane).suspect_through) then
      json_strip_nulls(json_build_object(
        'revision', t.revision, 'attempts', t.attempts, 'runs', t.runs, 'outages', t.outages, 'outageMs', t.outage_ms,
        'deaths', t.deaths, 'compensationReason', t.compensation_reason, 'waiting', t.waiting,
        'hasWaited', t.fuse_id is not null, 'replayed', t.replayed_from is not null,
        'split', m.position <= (lane).split_through, 'suspect', m.position <= (lane).suspect_through,
        'generation', model_generation, 'rebuilding', m.position <= repeat_through and t.never_applied is not true))
      when m.position <= repeat_through then repeated_run else first_run end
  from taken
    left join lateral (select * from tandem.lane_line(taken.lane) limit lane_depth) m on true
    left join lateral (select * from tandem.inbox_troubles t where t.position = m.position limit 1) t on true;
end $$;
