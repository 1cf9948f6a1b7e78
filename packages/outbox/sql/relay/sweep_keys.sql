-- The positions of the first few messages of keys that the relay does not hold, wherever they stand in a backlog. It
-- steps from key to key, downwards from `below_key`, so a busy key costs it one step. `next_key` is where the next
-- sweep goes on, and null after the last key. The condition for "pending" is that of its index, and of no other.
create or replace function tandem.sweep_keys(
  max_rows integer, max_bytes integer, in_memory bigint[], held_keys text[], below_key text
) returns table (next_key text, positions bigint[]) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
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
  select case when count(*) = max_rows / per_key then min(key)
              else (select key from keys where step = max_keys) end collate "default",
         array(select position from taken)
  from fresh;
end $$;
