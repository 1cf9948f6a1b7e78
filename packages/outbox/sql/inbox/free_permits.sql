-- How many runs a subscription may begin now. A permit's window starts once its worker no longer names it among the
-- `unspent`, or is gone. The window is today's, so a release that changes it changes it for all.
-- The lock makes workers take turns until their commit, so call this in the statement that takes the permits.
create or replace function tandem.free_permits(
  for_subscription text, me uuid, this_claim bigint, unspent bigint[], max_permits integer, window_ms integer
) returns integer language plpgsql set jit = off set lock_timeout = '2s' as $$
begin
  perform pg_advisory_xact_lock(hashtext('tandem.permits'), hashtext(for_subscription));
  update tandem.inbox_permits set counts_from = clock_timestamp()
  where subscription = for_subscription and counts_from is null and case
    when worker = me then claim < this_claim and position <> all (unspent)
    else worker not in (select id from tandem.inbox_workers where alive_until > now()) end;
  delete from tandem.inbox_permits
  where subscription = for_subscription and counts_from < clock_timestamp() - window_ms * interval '1 millisecond';
  return greatest(0, max_permits - (select count(*) from tandem.inbox_permits where subscription = for_subscription));
end $$;
