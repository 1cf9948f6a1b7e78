-- The types and versions that head a due lane of a subscription. It steps from queue to queue through the index.
create or replace function tandem.due_types(for_subscription text) returns table (type text, version integer)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_column
begin
  return query
  with recursive front as (
    (select type, version, busy, due_at from tandem.inbox_lanes
     where subscription = for_subscription and due_at is not null order by type, version, busy, due_at limit 1)
    union all
    select next.* from front, lateral (
      select l.type, l.version, l.busy, l.due_at from tandem.inbox_lanes l
      where l.subscription = for_subscription and l.due_at is not null
        and (l.subscription, l.type, l.version, l.busy) >= (for_subscription, front.type,
          front.version + front.busy::integer, not front.busy)
      order by l.type, l.version, l.busy, l.due_at limit 1) next
  )
  select distinct type collate "default", version from front where due_at <= now();
end $$;
