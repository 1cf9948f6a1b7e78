-- A claim asks only for the types and versions that its process knows. A lane whose head no live process knows is set
-- aside here. It comes back when a process that knows it calls this, or else once `wait_ms` is over, to be parked.
create or replace function tandem.tend_unknown(for_subscription text, known jsonb, wait_ms float8)
returns table (change text, message_id text, type text, key text, error text, sent_at_ms float8) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_column
declare
  alive constant uuid[] := array(select id from tandem.inbox_workers where alive_until > now());
  overdue bigint[];
  aside bigint[];
begin
  return query
  update tandem.inbox_lanes l set unknown_since = null, due_at = l.unknown_since
  where l.ctid = any (array(
    select w.ctid from jsonb_each_text(known) k, lateral (
      select w.ctid from tandem.inbox_lanes w
      where w.unknown_since is not null and w.subscription = for_subscription
        and w.type = k.key collate "C" and w.version <= k.value::integer
      limit 1000 for no key update skip locked) w))
  returning 'due', null::text, l.type collate "default", l.key collate "default", null::text, null::float8;

  with set_aside as (
    update tandem.inbox_lanes l
    set unknown_since = coalesce(l.unknown_since, now()), worker = null, claim = null,
        due_at = coalesce(l.unknown_since, now()) + wait_ms * interval '1 millisecond'
    where l.ctid = any (array(
      select front.ctid from (
        select * from tandem.due_types(for_subscription) d
        where (d.version <= (known ->> d.type)::integer) is not true and not exists (
          select from tandem.inbox_workers w
          where w.id = any (alive) and d.version <= (w.knows -> for_subscription ->> d.type)::integer)
        offset 0) orphan, lateral (
        select f.ctid from tandem.inbox_lanes f
        where f.subscription = for_subscription and f.type = orphan.type collate "C" and f.version = orphan.version
          and f.busy in (false, true) and f.due_at <= now() and (f.worker is null or f.worker <> all (alive))
        limit 1000 for no key update skip locked) front))
    returning l.head, l.due_at, (select outcome from tandem.inbox_outcomes where position = l.head) as outcome
  )
  -- A head with an outcome may have been finished by a process that died before it could settle the lane.
  select array_agg(head) filter (where due_at <= now() or outcome <> 'compensating'), array_agg(head) into overdue, aside
  from set_aside;
  if aside is null then
    return;
  end if;

  perform tandem.lock_messages(overdue);
  perform tandem.park_messages(array(
    select position from tandem.inbox where position = any (overdue) and status = 'pending'), 'unknown_type');
  update tandem.inbox_troubles t set last_error = tandem.lacks_handler(m.subscription, m.type, m.version)
  from tandem.inbox_messages m where m.position = any (overdue) and t.position = m.position and t.parked_reason = 'unknown_type';
  perform tandem.settle_messages(overdue);

  return query
  select case when i.status = 'parked' then 'parked' when i.status = 'pending' then 'waits' else 'due' end,
    i.message_id collate "default", i.type, i.key collate "default", i.last_error,
    date_part('epoch', coalesce(i.sent_at, i.received_at)) * 1000
  from tandem.inbox i where i.position = any (aside);
end $$;
