-- Appends one message as append_outbox does, in half the time, for a caller who knows that its id is neither held
-- nor remembered. Says whether it was new.
create or replace function tandem.append_one(m jsonb) returns boolean language plpgsql as $$
begin
  if m ->> 'key' is not null then
    insert into tandem.key_locks (key) values (m ->> 'key')
    on conflict (key) do update set key = excluded.key where false;
  end if;
  insert into tandem.outbox
    (message_id, type, version, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, headers,
     id_given)
  values (m ->> 'message_id', m ->> 'type', coalesce((m ->> 'version')::integer, 1), m ->> 'key', m -> 'data',
          (m ->> 'size_bytes')::integer, m ->> 'subject', m ->> 'correlation_id', m ->> 'causation_id', m ->> 'traceparent',
          nullif(m -> 'headers', 'null'), m -> 'id_given' is not distinct from 'true')
  on conflict (message_id) do nothing;
  return found;
end $$;
