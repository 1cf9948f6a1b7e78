-- One round of a worker's care for its fuses. It lets the messages of a closed fuse run, and makes one message of each
-- blown fuse due, as a probe. Returns how many became due.
-- `eager` is for a process that has just started: it may be the fix, so it probes at once.
create or replace function tandem.tend_fuses(for_subscription text, known jsonb, worker uuid, eager boolean)
returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan set enable_sort = off as $$
declare
  fuse tandem.fuses;
  released bigint[];
  probe bigint;
  due bigint[] := '{}';
begin
  for fuse in
    select * from tandem.fuses f
    where f.subscription = for_subscription and (f.blown_at is not null or f.releasing) and known ? f.type
      and not exists (select from tandem.subscriptions where name = for_subscription and paused)
    for update skip locked
  loop
    if fuse.releasing then
      released := array(
        select position from tandem.inbox_troubles
        where waiting and fuse_id = fuse.id and failed_at <= fuse.closed_at and retry_at = 'infinity'
        order by failed_at limit 1000 for update);
      -- A call keeps to its spacing, since it has few runs, unless a process has started since it failed.
      update tandem.inbox_troubles t
      set waiting = false, retry_at = greatest(now(), case when not exists (
        select from tandem.inbox_workers w where w.started_at > t.failed_at) then probe_after end)
      where position = any (released);
      update tandem.fuses set releasing = cardinality(released) = 1000 where id = fuse.id;
      due := due || released;
    end if;
    continue when fuse.blown_at is null;

    if not exists (select from tandem.inbox_waiting where fuse_id = fuse.id) then
      update tandem.fuses set blown_at = null where id = fuse.id;
    -- The process in which a message last failed lets any other replica go first.
    elsif eager or now() >= fuse.next_probe_at + (fuse.probed_by = worker)::integer * interval '600 milliseconds' then
      -- The one that has waited longest, so that all take turns.
      select position into probe from tandem.inbox_troubles
      where waiting and fuse_id = fuse.id and retry_at = 'infinity' and (eager or (probe_after <= now()) is not false)
      order by failed_at limit 1 for update;
      continue when not found;
      update tandem.inbox_troubles set retry_at = now() where position = probe;
      fuse.probes := case when eager then 0 else fuse.probes + 1 end;
      update tandem.fuses
      set probes = fuse.probes,
          next_probe_at = now() + least(2 ^ least(fuse.probes, 4) / 2, 8) * (1 - random() / 4) * interval '1 second'
      where id = fuse.id;
      due := due || probe;
    end if;
  end loop;
  perform tandem.settle_messages(due);
  return cardinality(due);
end $$;
