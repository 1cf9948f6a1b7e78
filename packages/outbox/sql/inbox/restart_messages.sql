-- Makes messages that the caller has locked due now: for their compensation if they have a reason for one, and else
-- for their handler. A discarded message goes back into its lane, ahead of those that have not run.
create or replace function tandem.restart_messages(positions bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  insert into tandem.inbox_lanes as l (subscription, name, key, head, next, listed, type, version, size_bytes)
  select subscription, name, key, listed[1],
    -- A new lane has passed all that its key has now: those messages are finished, or it would not be new.
    (select max(m.position + 0) + 1 from tandem.inbox_messages m where m.key = back.key and m.subscription = back.subscription),
    listed, '', 1, 0
  from (
    select m.subscription, tandem.lane_name(m.ordered, m.key, m.position) as name, case when m.ordered then m.key end as key,
           array_agg(m.position order by m.position) as listed
    from tandem.inbox_messages m join tandem.inbox_outcomes o using (position)
    where m.position = any (positions) and o.outcome = 'discarded' group by 1, 2, 3) back
  on conflict (name, subscription) do update
  set listed = array(select distinct p from unnest(l.listed || excluded.listed) p where (p >= l.next) is not true order by p);

  update tandem.inbox_troubles
  set revision = revision + 1, retry_at = now(), replayed_from = null, parked_reason = null, cause = null, waiting = false
  where position = any (positions);
  delete from tandem.inbox_outcomes where position = any (positions);
  insert into tandem.inbox_outcomes (position, subscription, outcome)
  select position, subscription, 'compensating' from tandem.inbox where position = any (positions) and compensation_reason is not null;
  perform tandem.settle_messages(positions);
end $$;
