-- Appends messages in the order given, and returns the ids that were new.
create or replace function tandem.append_outbox(messages jsonb) returns setof text
language plpgsql set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  taken text[] := case when messages @> '[{"id_given": true}]' then tandem.remembered_ids(messages) else '{}' end;
  may_be_held boolean :=
    current_setting('transaction_isolation') <> 'serializable' or tandem.may_have_ids('held', messages);
begin
  if jsonb_array_length(messages) = 1 and taken = '{}'
    and not (may_be_held and exists (select from tandem.held where message_id = messages -> 0 ->> 'message_id'))
  then
    if tandem.append_one(messages -> 0) then
      return next messages -> 0 ->> 'message_id';
    end if;
    return;
  end if;

  -- The key is locked before its message draws a position, and stays locked until the commit, so
  -- within a key position order is commit order. WHERE false locks a row without writing it, and
  -- sorting keeps two batches from deadlocking.
  insert into tandem.key_locks (key)
  select distinct (m ->> 'key') collate "C" from jsonb_array_elements(messages) m
  where m ->> 'key' is not null
  order by 1
  on conflict (key) do update set key = excluded.key where false;

  return query
  insert into tandem.outbox
    (message_id, type, version, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, headers,
     id_given)
  select m.message_id, m.type, coalesce(m.version, 1), m.key, coalesce(m.data, 'null'), m.size_bytes, m.subject,
         m.correlation_id, m.causation_id, m.traceparent, m.headers, m.id_given is true
  from jsonb_to_recordset(messages) as m (
    message_id text, type text, version integer, key text, data jsonb, size_bytes integer, subject text,
    correlation_id text, causation_id text, traceparent text, headers jsonb, id_given boolean)
  -- An id that is held back must not get out by being enqueued as well.
  where (not may_be_held
      or coalesce((select h.status = 'committed' from tandem.held h where h.message_id = m.message_id), true))
    and m.message_id <> all (taken)
  on conflict (message_id) do nothing
  returning message_id collate "default";
end $$;
