-- Gives each of tandem.parked_before's messages one more run, in this worker's process. Returns how many there were.
create or replace function tandem.retry_parked(for_subscription text, me uuid) returns integer
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  positions bigint[] := array(select tandem.parked_before(for_subscription, me));
begin
  if cardinality(positions) = 0 then
    return 0;
  end if;
  perform tandem.lock_messages(positions);
  positions := array(
    select position from tandem.inbox where position = any (positions) and status = 'parked' and parked_reason = 'keeps_failing');
  perform tandem.restart_messages(positions);
  update tandem.inbox_troubles set failing_since = now() where position = any (positions);
  -- No other worker takes a lane that is this one's, and this one takes it as it does a claim whose answer it lost.
  update tandem.inbox_lanes l set worker = me, claim = 0, depth = 0 from tandem.inbox_messages m
  where m.position = any (positions) and l.name = tandem.lane_name(m.ordered, m.key, m.position)
    and l.subscription = for_subscription and l.head = m.position and l.worker is null;
  return cardinality(positions);
end $$;
