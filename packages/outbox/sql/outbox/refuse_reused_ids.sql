-- Called when some of these messages were not written, because their ids were taken. That is right for a retry. But
-- if the id belongs to another type or key, this message would be lost, so its transaction fails. Payloads are not
-- compared, since a retry's may hold a new time. Nor is a missing key, which a release may since have added.
-- It runs as its owner, as remembered_ids does. `held` is asked last, since decide_held asks about a row of it.
create or replace function tandem.refuse_reused_ids(messages jsonb) returns void language plpgsql
security definer set search_path = pg_catalog, pg_temp
set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  reused record;
begin
  select m.message_id, m.type, earlier.type as earlier_type into reused
  from jsonb_to_recordset(messages) as m (message_id text, type text, key text), lateral (
    select o.type, tandem.hash_key(o.key) as key_hash from tandem.outbox o where o.message_id = m.message_id
    union all select i.type, i.key_hash from tandem.outbox_ids i where i.message_id = m.message_id
    union all select h.type, tandem.hash_key(h.key) from tandem.held h where h.message_id = m.message_id
    limit 1) earlier
  where earlier.type <> m.type or earlier.key_hash <> tandem.hash_key(m.key)
  limit 1;
  if found then
    -- Not unique_violation, which callers take to mean that the work is already done.
    raise using errcode = '23T01', message = format(
      'Cannot enqueue %s: the id %s belongs to a message of %s. Give each message an id of its own',
      reused.type, reused.message_id,
      case when reused.earlier_type = reused.type then 'another key' else 'type ' || reused.earlier_type end);
  end if;

  -- Nor is it a retry if it would move a scheduled message, or bring back a cancelled one. A delay counts from each
  -- call, so the same delay is the same time only for as long as nobody has cancelled the first.
  select m.message_id, m.type, h.status into reused
  from jsonb_to_recordset(messages) as m (message_id text, type text, id_given boolean, deliver_at_ms float8, delay_ms float8),
    lateral (select * from tandem.held where message_id = m.message_id limit 1) h
  where m.id_given and h.deliver_at is not null and h.status <> 'committed'
    and h.deliver_at is distinct from coalesce(to_timestamp(m.deliver_at_ms / 1000),
      case when h.status = 'scheduled' or h.decided_by = 'replacement' then h.created_at + m.delay_ms * interval '1 millisecond' end)
  limit 1;
  if found then
    raise using errcode = '23T01', message = format(
      'Cannot enqueue %s: the id %s belongs to a message that was scheduled for another time%s. To move a message, give it a replaceKey',
      reused.type, reused.message_id, case when reused.status = 'rolled_back' then ', and cancelled' end);
  end if;
end $$;
