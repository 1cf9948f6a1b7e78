-- Locks a saga, found by its id or else by a message that it sent. Gives it as JSON text, which no type parser touches.
create or replace function tandem.lock_saga(saga_name text, saga_id text, sent_id text)
returns text language plpgsql set enable_seqscan = off set jit = off as $$
declare
  wanted bigint;
  asked_by text;
  locked text;
begin
  if saga_id is not null then
    select position into wanted from tandem.sagas where id = saga_id and name = saga_name;
  else
    for look in 1..2 loop
      select saga, case when kind <> 'undo_sent' then step end into wanted, asked_by
      from tandem.saga_log where message_id = sent_id and kind in ('sent', 'undo_sent', 'maybe_sent');
      exit when found or look = 2;
      -- Its sending may be about to commit, if that is happening for the second time. See tandem.save_saga.
      perform pg_advisory_xact_lock(hashtext('tandem.saga'), hashtext(sent_id) & 63);
    end loop;
  end if;
  select json_build_object(
    'position', position::text, 'id', id, 'correlationId', correlation_id, 'start', start, 'status', status,
    'progress', progress, 'askedBy', asked_by, 'startedAtMs', date_part('epoch', started_at) * 1000,
    'ageMs', ceil(date_part('epoch', clock_timestamp() - started_at) * 1000))
  into locked from tandem.sagas where position = wanted and name = saga_name for no key update;
  return locked;
end $$;
