-- Until the caller commits, nobody else fails, changes or finishes these messages. Read them in a later statement.
create or replace function tandem.lock_messages(positions bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  placeholders bigint[];
begin
  perform from tandem.inbox_lanes l, (
    select distinct subscription, tandem.lane_name(ordered, key, position) as name
    from tandem.inbox_messages where position = any (positions) order by 1, 2) wanted
  where l.name = wanted.name and l.subscription = wanted.subscription for no key update of l;

  -- A handler takes no lock that could be waited for, but its outcome is one. So this waits for a handler that is
  -- committing, and one that comes later waits for this transaction, although the placeholder is gone again.
  with taken as (
    insert into tandem.inbox_outcomes (position, subscription, outcome) select unnest(positions), '', 'parked' order by 1
    on conflict (position) do update set outcome = excluded.outcome where false
    returning position
  )
  select array_agg(position) into placeholders from taken;
  delete from tandem.inbox_outcomes where position = any (placeholders);
end $$;
