-- Logs the publishes numbered from `old_head` + 1, where a null position was refused, and marks their rows. `lasts`
-- gives each subscription's last number among them, and `untaken_types` are those that wait for a first subscriber.
-- False means that the log is no longer this relay's.
create or replace function tandem.mark_numbered(
  in_epoch bigint, old_head bigint, positions bigint[], types text[], lasts jsonb, untaken_types text[]
) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s' as $$
begin
  -- A mark lost in a crash costs a duplicate, which the inbox drops, and the next mark finds another head. That is
  -- not worth a disk flush.
  perform set_config('synchronous_commit', 'off', true);
  update tandem.stream s set head = head + cardinality(positions)
  where only_row and tandem.epoch_lasts(s, in_epoch) and head = old_head;
  if not found then
    return false;
  end if;
  insert into tandem.stream_log (first_n, last_n, positions, types)
  values (old_head + 1, old_head + cardinality(positions), positions, types);

  -- Until a subscriber's first message its receipts go unrecorded, so its silence counts from here.
  update tandem.subscribers
  set last_epoch = in_epoch, last_n = (lasts ->> name)::bigint,
      skip_deleted_through = case when last_n is null then greatest(skip_deleted_through, old_head) else skip_deleted_through end,
      heard_at = case when last_n is null and heard_at is not null then now() else heard_at end
  where name = any (array(select jsonb_object_keys(lasts)));

  insert into tandem.stream_types as t (type, last_n, untaken, untaken_after)
  select type, old_head + max(at), count(*) filter (where is_untaken), min(old_head) filter (where is_untaken)
  from unnest(types) with ordinality sent (type, at), lateral (select type = any (untaken_types)) u (is_untaken)
  where type is not null group by type order by type
  on conflict (type) do update set last_n = excluded.last_n, untaken = t.untaken + excluded.untaken,
    untaken_after = case when t.untaken = 0 and excluded.untaken > 0 then old_head else t.untaken_after end;

  update tandem.outbox
  set status = 'published', published_at = now(), attempts = attempts + 1, waiting = false, next_attempt_at = null
  where position = any (positions) and status <> 'published';
  return true;
end $$;
