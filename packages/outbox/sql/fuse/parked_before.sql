-- The messages that are parked for going on failing, and that began to fail before this worker's process started.
-- That process may be the fix. During a rolling deploy the old release can still park one, so this is asked all the time.
create or replace function tandem.parked_before(for_subscription text, worker uuid) returns setof bigint
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  return query
  select parked.position from tandem.inbox_workers w, tandem.fuses f, lateral (
    select t.position from tandem.inbox_troubles t
    where t.fuse_id = f.id and t.parked_reason = 'keeps_failing' and t.failing_since < w.started_at
      and (select m.version from tandem.inbox_messages m where m.position = t.position)
        <= (w.knows -> for_subscription ->> f.type)::integer
    limit 1000) parked
  where w.id = worker and f.subscription = for_subscription and w.knows -> for_subscription ? f.type;
end $$;
