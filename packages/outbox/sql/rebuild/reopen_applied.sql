-- One step of a requested rebuild through the inbox: it makes applied messages pending, and takes their lanes back to
-- them. Nothing of the subscription can be claimed or applied meanwhile. Says whether there was a step to take.
create or replace function tandem.reopen_applied(for_subscription text) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  rebuild tandem.rebuilds;
  step_end bigint;
  handled text[];
  applied bigint[];
  still_open integer;
begin
  select * into rebuild from tandem.rebuilds
  where subscription = for_subscription and reopened_through < through for update skip locked;
  if not found then
    return false;
  end if;
  -- As an intake and an operator do, since this opens lanes.
  perform pg_advisory_xact_lock(hashtext('tandem.inbox'), hashtext(for_subscription));
  step_end := least(rebuild.through, (
    select position from tandem.inbox_messages where position > rebuild.reopened_through order by position offset 9999 limit 1));
  -- A type whose handler has been removed would hold its key, and no new read model would be sent it.
  handled := (select types from tandem.subscriptions where name = for_subscription) || array(
    select jsonb_object_keys(knows -> for_subscription) from tandem.inbox_workers where alive_until > now());

  with step as materialized (
    select m.position, m.ordered, m.key, m.type, m.version, m.size_bytes, o.outcome, o.finished_at, o.erased_at
    from tandem.inbox_messages m left join (
      select * from tandem.inbox_outcomes where position > rebuild.reopened_through and position <= step_end) o using (position)
    where m.position > rebuild.reopened_through and m.position <= step_end and m.subscription = for_subscription
  ), again as materialized (
    select * from step where outcome = 'done' and erased_at is null and type = any (handled)
  ), opened as (
    insert into tandem.inbox_lanes as l (subscription, name, key, head, next, listed, type, version, size_bytes, due_at)
    select distinct on (2) for_subscription, tandem.lane_name(ordered, key, position), case when ordered then key end, position,
      case when ordered then position end, case when not ordered then array[position] end, type, version, size_bytes, now()
    from again order by 2, position
    -- A claim on the lane stays. Its holder can commit nothing, and settles the lane by the tables when it hands it back.
    on conflict (name, subscription) do update
    set head = excluded.head, next = excluded.next, type = excluded.type, version = excluded.version,
        listed = coalesce(excluded.listed, nullif(array(select p from unnest(l.listed) p where p < excluded.next), '{}')),
        size_bytes = excluded.size_bytes, due_at = now(), unknown_since = null, split_through = null, suspect_through = null
    where (l.next <= excluded.next) is not true
  ), marked as (
    -- Marking these few spares a row for each of the many that are repeats.
    insert into tandem.inbox_troubles (position, never_applied)
    select position, true from step where position > rebuild.repeats_through and (outcome in ('done', 'compensated')) is not true
    on conflict (position) do update set never_applied = true
  )
  select array(select position from again), (
    select count(*) from step s
    where s.position <= rebuild.repeats_through and s.finished_at is null
      and (select never_applied from tandem.inbox_troubles t where t.position = s.position) is not true)
  into applied, still_open;

  -- After the lanes, since everybody locks in that order. An erasure may have come between, and locks only the outcome.
  with reopened as (delete from tandem.inbox_outcomes where position = any (applied) and erased_at is null returning position)
  select array(select position from reopened) into applied;
  delete from tandem.inbox_troubles where position = any (applied);
  update tandem.rebuilds
  set reopened_through = step_end, repeats_through = greatest(repeats_through, step_end),
      messages = messages + cardinality(applied) + still_open
  where subscription = for_subscription;
  return true;
end $$;
