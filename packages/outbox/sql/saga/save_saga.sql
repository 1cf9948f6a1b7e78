-- Stores a saga's change, if there is one, and its new log entries. After a restore a saga sends its messages again,
-- under the same ids, and the replies may have come first. It gives those, as JSON text.
create or replace function tandem.save_saga(saga_position bigint, saga_name text, change jsonb, entries jsonb)
returns text language plpgsql set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  sent text[];
  early text;
begin
  if change is not null then
    update tandem.sagas
    set status = change ->> 'status', progress = change -> 'progress',
        step = case when change ? 'step' then change ->> 'step' else step end,
        stuck_at = coalesce(clock_timestamp() + (change ->> 'stuckInMs')::float8 * interval '1 millisecond', stuck_at),
        stuck_reason = coalesce(change ->> 'stuckReason', stuck_reason),
        finished_at = case when change ->> 'status' in ('completed', 'undone') then coalesce(finished_at, clock_timestamp()) end
    where position = saga_position;
  end if;

  with logged as (
    insert into tandem.saga_log (saga, kind, step, message_id, type, detail, key, answers)
    select saga_position, e.kind, e.step, e."messageId", e.type, e.detail, e.key, e.answers
    from jsonb_to_recordset(entries) as e (
      kind text, step text, "messageId" text, type text, detail text, key text, answers text)
    returning kind, message_id
  )
  select array_agg(message_id) into sent from logged where kind in ('sent', 'undo_sent', 'maybe_sent');
  if sent is null then
    return null;
  end if;

  -- A reply that is being set aside just now holds this lock alone. There are 64, since the server has room for few.
  perform pg_advisory_xact_lock_shared(hashtext('tandem.saga'), hashtext(id) & 63) from unnest(sent) id;
  with taken as (
    delete from tandem.saga_strays where causation_id = any (sent) and name = saga_name returning reply, received_at
  )
  select json_agg(reply order by received_at) into early from taken;
  return early;
end $$;
