-- Stores a new saga, locked, and gives its position and time as JSON text. If one has or had this id, it gives null.
create or replace function tandem.begin_saga(saga_name text, saga_id text, correlation text, began_with jsonb)
returns text language plpgsql set enable_seqscan = off set jit = off as $$
declare
  begun bigint;
  begun_at timestamptz;
begin
  insert into tandem.sagas (name, id, correlation_id, start, instance)
  values (saga_name, saga_id, correlation, began_with, tandem.table_instance('tandem.sagas'))
  on conflict (id, name) do nothing returning position, started_at into begun, begun_at;
  if begun is null then
    insert into tandem.saga_log (saga, kind, message_id, type, detail)
    select position, 'ignored', began_with ->> 'id', began_with ->> 'type', 'it had been started already'
    from tandem.sagas where id = saga_id and name = saga_name;
    return null;
  end if;
  -- Asked after the insert, which has waited for retention if that was just moving this id.
  if exists (select from tandem.saga_ids where id_hash = tandem.hash_key(saga_id) and name = saga_name) then
    delete from tandem.sagas where position = begun;
    return null;
  end if;
  return json_build_object('position', begun::text, 'startedAtMs', date_part('epoch', begun_at) * 1000);
end $$;
