create or replace function tandem.enqueue(
  type text, key text, data jsonb,
  id text default null, subject text default null, correlation_id text default null,
  traceparent text default null, version integer default 1, headers jsonb default null
) returns text language plpgsql as $$
declare
  messages jsonb := jsonb_build_array(tandem.draft_message(
    'tandem.enqueue', type, key, data, id, subject, correlation_id, traceparent, version, headers));
begin
  if tandem.is_muted() then
    return messages -> 0 ->> 'message_id';
  end if;
  perform from tandem.append_outbox(messages);
  if not found then
    perform tandem.refuse_reused_ids(messages);
    raise notice 'tandem.enqueue: message % was already enqueued', id;
  end if;
  return messages -> 0 ->> 'message_id';
end $$;
comment on function tandem.enqueue(text, text, jsonb, text, text, text, text, integer, jsonb) is
  'Writes a message in the current transaction and returns its id.';

-- PostgreSQL does not turn a uuid argument into text by itself.
create or replace function tandem.enqueue(
  type text, key text, data jsonb,
  id uuid, subject text default null, correlation_id text default null, traceparent text default null,
  version integer default 1, headers jsonb default null
) returns text language sql as $$
  select tandem.enqueue(type, key, data, id::text, subject, correlation_id, traceparent, version, headers)
$$;
