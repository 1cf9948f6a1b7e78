-- The first half of recording failed runs: it locks their messages, and gives what the policy must know. A failure is
-- left out if the message has been finished or changed since it was claimed. So one whose COMMIT failed only in its
-- answer stays applied, and a failure that is reported twice counts once.
create or replace function tandem.witness_failures(for_subscription text, me uuid, failures jsonb, successes jsonb)
returns table (
  "position" text, "othersFailed" boolean, "succeededSinceCompensation" boolean, "succeededSinceItFailed" boolean,
  "newestProcess" boolean
) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_column
declare
  current jsonb;
begin
  perform tandem.lock_messages(array(select (f ->> 'position')::bigint from jsonb_array_elements(failures) f));
  select jsonb_agg(f || jsonb_build_object(
    'type', m.type, 'key', tandem.lane_name(m.key is not null, m.key, m.position), 'failedBefore', t.failed_at,
    'since', least(t.failing_since, now() - (f ->> 'beganMsAgo')::float8 * interval '1 millisecond')))
  into current
  from jsonb_array_elements(failures) f
    join tandem.inbox_messages m on m.position = (f ->> 'position')::bigint
    left join tandem.inbox_troubles t on t.position = m.position
    left join tandem.inbox_outcomes o on o.position = m.position
  where coalesce(t.revision, 0) = (f ->> 'revision')::integer and coalesce(o.outcome, 'compensating') = 'compensating'
    -- A run from before a rebuild may have failed only because the reset took its rows away.
    and (f ->> 'generation' is null
      or (f ->> 'generation')::integer = (select generation from tandem.subscriptions where name = for_subscription))
    -- So may one from before a restore. It runs again, unless what it did could not be rolled back.
    and ((f ->> 'instance')::integer = tandem.table_instance('tandem.inbox_messages')
      or ((f ->> 'isCall')::boolean or (f ->> 'hasLeaked')::boolean)
        and tandem.is_next(m.position, for_subscription, f ->> 'source', f ->> 'message_id'))
    -- A call that another worker is making cannot be fenced out, so the verdict is left to that one.
    and not ((f ->> 'isCall')::boolean is true and exists (
      select from tandem.inbox_lanes l join tandem.inbox_workers w on w.id = l.worker
      where l.name = tandem.lane_name(m.ordered, m.key, m.position) and l.subscription = for_subscription
        and w.id <> me and w.alive_until > now()));

  -- The fuse stays locked until the commit, so two failures never miss each other.
  insert into tandem.fuses as fuse (subscription, type, cause, last_error, failed_at, failed_key, other_failed_at)
  select for_subscription, f.type, '', '', clock_timestamp(), min(f.key), case when min(f.key) <> max(f.key) then clock_timestamp() end
  from jsonb_to_recordset(current) f (type text, key text, undeclared boolean) where f.undeclared group by f.type order by f.type
  on conflict (subscription, type) do update
  set failed_at = clock_timestamp(), failed_key = excluded.failed_key, other_failed_at = coalesce(
    excluded.other_failed_at, case when fuse.failed_key = excluded.failed_key then fuse.other_failed_at else fuse.failed_at end);
  perform tandem.note_successes(for_subscription, successes);

  return query
  select f.position,
    (fuse.blown_at is not null or case when fuse.failed_key = f.key then fuse.other_failed_at else fuse.failed_at end >= f.since) is true,
    fuse.compensated_at is null or (fuse.succeeded_at > fuse.compensated_at) is true,
    (fuse.succeeded_at > f."failedBefore") is true,
    not exists (select from tandem.inbox_workers w
                where w.alive_until > now() and w.knows -> for_subscription ? f.type
                  and w.started_at > (select started_at from tandem.inbox_workers where id = me))
  from jsonb_to_recordset(current) f (position text, type text, key text, since timestamptz, "failedBefore" timestamptz)
    left join tandem.fuses fuse on fuse.subscription = for_subscription and fuse.type = f.type;
end $$;
