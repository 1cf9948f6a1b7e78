-- Settle. Reads each lane's line again, and then advances, delays, parks or deletes the lane. It goes by the tables
-- alone, and not by what a worker believes, so it may be repeated, and it also resolves a COMMIT whose answer was lost.
-- It frees the lanes that `holder` claimed before `before_claim`. Any other claimed lane is left for its own worker to
-- settle, whom the locks here make wait for the caller's changes.
create or replace function tandem.settle_lanes(
  for_subscription text, names text[], holder uuid default null, before_claim bigint default null
) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  deletable text[];
  locked text[];
begin
  -- Only a lane that no intake is adding to may be deleted. Its line is read in a later statement than this lock, so
  -- that the messages of an intake which has just committed are seen.
  deletable := array(
    select name from tandem.inbox_lanes where name = any (names) and subscription = for_subscription for update skip locked);
  if cardinality(deletable) < cardinality(names) then
    locked := array(
      select name from tandem.inbox_lanes
      where name = any (array(select unnest(names) except select unnest(deletable))) and subscription = for_subscription
      for no key update);
  end if;

  with line as materialized (
    select l.ctid as place, l.name = any (locked) as stays, m.position, m.type, m.version, m.size_bytes, t.retry_at, t.parked_reason
    from tandem.inbox_lanes l
      left join lateral (select * from tandem.lane_line(l) limit 1) m on true
      left join lateral (select * from tandem.inbox_troubles t where t.position = m.position limit 1) t on true
    where l.name = any (deletable || locked) and l.subscription = for_subscription
      and (l.worker is null or l.worker = holder and l.claim < before_claim)
  ), drained as (
    delete from tandem.inbox_lanes where ctid = any (array(select place from line where position is null and stays is not true))
  )
  -- An empty lane that stays is due, so the next claim finds what the intake has brought, or deletes it.
  update tandem.inbox_lanes l
  set head = coalesce(line.position, l.head), next = case when l.key is not null then greatest(l.next, line.position) end,
      listed = case when line.position = any (l.listed) then l.listed end,
      type = coalesce(line.type, l.type), version = coalesce(line.version, l.version),
      size_bytes = coalesce(line.size_bytes, 0), busy = line.retry_at is null and (l.busy or line.position > l.head) is true,
      due_at = case when line.parked_reason is not null or line.retry_at = 'infinity' then null
                    -- One that has not moved keeps its place. Any other goes to the back, where the claims are looking.
                    when line.position = l.head and l.due_at <= now() and (line.retry_at > l.due_at) is not true then l.due_at
                    else greatest(line.retry_at, clock_timestamp()) end,
      unknown_since = null, worker = null, claim = null, depth = null, begun = null
  from line where l.ctid = line.place and (line.position is not null or line.stays);
end $$;
