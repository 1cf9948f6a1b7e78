-- Settles the lanes of these messages, after a change to their outcomes or troubles.
create or replace function tandem.settle_messages(positions bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  perform tandem.settle_lanes(subscription, array_agg(distinct tandem.lane_name(ordered, key, position)))
  from tandem.inbox_messages where position = any (positions) group by subscription order by subscription;
end $$;
