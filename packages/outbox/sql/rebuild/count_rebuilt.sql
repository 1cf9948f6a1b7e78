-- Brings a running rebuild's count up to `lag_ms` ago, since an outcome carries a time from before its commit.
-- The count is only for people. The rebuild is finished when the lanes hold no repeat, and this says whether it now is.
create or replace function tandem.count_rebuilt(for_subscription text, lag_ms integer) returns boolean
language plpgsql set jit = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off as $$
declare
  rebuild tandem.rebuilds;
  until constant timestamptz := clock_timestamp() - lag_ms * interval '1 millisecond';
begin
  select * into rebuild from tandem.rebuilds
  where subscription = for_subscription and reset_at is not null and finished_at is null for update skip locked;
  if not found then
    return false;
  end if;

  if not exists (
    select from tandem.inbox_lanes l, lateral (
      select from tandem.lane_line(l) m
      where m.position + 0 <= rebuild.repeats_through
        and (select never_applied from tandem.inbox_troubles t where t.position = m.position) is not true limit 1) repeated
    where l.subscription = for_subscription and l.head <= rebuild.repeats_through
  ) then
    update tandem.rebuilds set done = messages, finished_at = now() where subscription = for_subscription;
    return true;
  end if;

  update tandem.rebuilds set counted_at = until, done = least(messages, done + (
    select count(*) from tandem.inbox_outcomes o
    where o.subscription = for_subscription and o.outcome in ('done', 'discarded')
      and o.finished_at > rebuild.counted_at and o.finished_at <= until and o.position + 0 <= rebuild.repeats_through
      and (select never_applied from tandem.inbox_troubles t where t.position = o.position) is not true))
  where subscription = for_subscription and counted_at < until;
  return false;
end $$;
