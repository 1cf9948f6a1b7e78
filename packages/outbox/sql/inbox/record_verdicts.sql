-- The second half of recording failed runs: it stores what src/inbox/policy.ts has decided, and decides nothing.
create or replace function tandem.record_verdicts(for_subscription text, me uuid, verdicts jsonb) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v record;
  fuse bigint;
  due timestamptz;
begin
  for v in
    select * from jsonb_to_recordset(verdicts) v (
      position bigint, type text, attempt integer, error text, stack text, cause text, "beganMsAgo" float8,
      next text, kind text, reason text, "delayMs" float8, attempts integer, runs integer, "stoodAlone" boolean)
  loop
    due := clock_timestamp() + v."delayMs" * interval '1 millisecond';
    fuse := null;
    if v.next = 'wait' then
      update tandem.fuses
      set blown_at = coalesce(blown_at, now()), probes = case when blown_at is null then 0 else probes end, probed_by = me,
          next_probe_at = case when blown_at is null then now() + interval '500 milliseconds' else next_probe_at end,
          cause = v.cause, last_error = v.error
      where subscription = for_subscription and type = v.type returning id into fuse;
    elsif v."stoodAlone" then
      update tandem.fuses set compensated_at = clock_timestamp() where subscription = for_subscription and type = v.type;
    elsif v.kind = 'expired' then
      -- If it was to be a probe, it has shown nothing, and the next must not wait for that.
      update tandem.fuses set next_probe_at = '-infinity'
      where id = (select fuse_id from tandem.inbox_troubles where position = v.position and waiting);
    end if;

    insert into tandem.inbox_troubles (position) values (v.position) on conflict do nothing;
    update tandem.inbox_troubles t
    set revision = t.revision + 1, attempts = v.attempts, runs = v.runs, deaths = case when v.kind = 'death' then t.deaths else 0 end,
        outages = case when v.kind = 'unavailable' then t.outages + 1 else 0 end,
        -- If it ran long after it was due, nothing could be recorded, so this database was out of reach.
        outage_ms = case when v.kind = 'unavailable' and t.outages > 0 then least(2147483647, t.outage_ms
          + 1000 * date_part('epoch', least(now(), t.retry_at + interval '30 seconds') - t.failed_at)) else 0 end,
        failing_since = case when v.next not in ('compensate', 'expire') and (v.attempts > 0 or coalesce(fuse, t.fuse_id) is not null) then
          coalesce(t.failing_since, now() - v."beganMsAgo" * interval '1 millisecond') end,
        retry_at = case v.next when 'wait' then 'infinity' when 'resume' then t.replayed_from else due end,
        replayed_from = case when v.kind = 'unavailable' then t.replayed_from end,
        -- An outage says nothing of the bug for which a message waits.
        waiting = v.next = 'wait' or t.waiting and v.kind = 'unavailable' and v.next = 'retry',
        fuse_id = coalesce(fuse, t.fuse_id), probe_after = case when v.next = 'wait' and v."delayMs" > 0 then due end,
        parked_reason = case when v.next = 'park' then v.reason end, cause = case when v.next = 'park' then v.cause end,
        compensation_reason = case when v.next = 'compensate' then v.reason else t.compensation_reason end,
        expired = v.next = 'expire', last_error = v.error, failed_at = clock_timestamp()
    where t.position = v.position;

    if v.next in ('park', 'compensate') then
      insert into tandem.inbox_outcomes (position, subscription, outcome)
      values (v.position, for_subscription, case v.next when 'park' then 'parked' else 'compensating' end)
      on conflict (position) do update set outcome = excluded.outcome;
    elsif v.next = 'expire' then
      insert into tandem.inbox_outcomes (position, subscription, outcome, finished_at)
      values (v.position, for_subscription, 'discarded', clock_timestamp());
    end if;

    -- Outages and probes spend no attempt, so nothing bounds their number. They are counted in one row of each kind.
    update tandem.inbox_failures set repeats = repeats + 1, error = v.error, stack = v.stack, failed_at = now()
    where v.kind in ('unavailable', 'fuse') and position = v.position and kind = v.kind and attempt = v.attempt and id > all (
      select id from tandem.inbox_failures where position = v.position and kind not in ('unavailable', 'fuse'));
    if not found then
      insert into tandem.inbox_failures (position, attempt, kind, error, stack)
      values (v.position, v.attempt, v.kind, v.error, v.stack);
    end if;
  end loop;
  -- For a worker that has lost the lane. One that still holds it settles it when it hands it back.
  perform tandem.settle_messages(array(select (f ->> 'position')::bigint from jsonb_array_elements(verdicts) f));
end $$;
