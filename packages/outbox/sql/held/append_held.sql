-- Stores prepared and scheduled messages in the order given, and returns the ids that were new. An entry with
-- `cancels` only drops the scheduled message with its type and replace key, and is returned if there was one.
-- No message's key is locked until its release.
create or replace function tandem.append_held(messages jsonb) returns setof text
language plpgsql set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  taken text[] := case when messages @> '[{"id_given": true}]' then tandem.remembered_ids(messages) else '{}' end;
  may_be_sent boolean := tandem.may_have_ids('outbox', messages);
  written_at timestamptz := clock_timestamp();
  m record;
  is_new boolean;
begin
  -- Writers of one replace key take turns, and sorting keeps two batches from deadlocking.
  insert into tandem.key_locks (key)
  select distinct format('replace %s %s', e.type, e.replace_key) collate "C"
  from jsonb_to_recordset(messages) as e (type text, replace_key text) where e.replace_key is not null
  order by 1
  on conflict (key) do update set key = excluded.key where false;

  for m in
    select entry, e.* from jsonb_array_elements(messages) entry, jsonb_to_record(entry) as e (
      message_id text, type text, version integer, key text, data jsonb, size_bytes integer, subject text,
      correlation_id text, causation_id text, traceparent text, headers jsonb, id_given boolean,
      deliver_at_ms float8, delay_ms float8, check_after_ms float8, replace_key text, cancels boolean)
  loop
    if m.cancels then
      if tandem.drop_scheduled(m.type, m.replace_key, 'caller') then
        return next m.message_id;
      end if;
      continue;
    end if;

    is_new := m.message_id <> all (taken)
      and not (may_be_sent and exists (select from tandem.outbox o where o.message_id = m.message_id));
    while is_new loop
      insert into tandem.held (
        message_id, type, version, key, data, size_bytes, subject, correlation_id, causation_id, traceparent,
        headers, id_given, replace_key, created_at, status, deliver_at, next_check_at)
      values (
        m.message_id, m.type, coalesce(m.version, 1), m.key, coalesce(m.data, 'null'), m.size_bytes, m.subject,
        m.correlation_id, m.causation_id, m.traceparent, m.headers, m.id_given is true, m.replace_key, written_at,
        case when m.check_after_ms is null then 'scheduled' else 'prepared' end,
        coalesce(to_timestamp(m.deliver_at_ms / 1000), written_at + m.delay_ms * interval '1 millisecond'),
        written_at + m.check_after_ms * interval '1 millisecond')
      on conflict do nothing;
      exit when found;
      -- Either its id is taken, or its replace key. A retry of an old message must not replace a newer one.
      is_new := m.replace_key is not null and not (tandem.may_have_ids('held', jsonb_build_array(m.entry))
        and exists (select from tandem.held h where h.message_id = m.message_id));
      if is_new then
        perform tandem.drop_scheduled(m.type, m.replace_key, 'replacement');
      end if;
    end loop;

    if is_new then
      return next m.message_id;
    else
      perform tandem.refuse_reused_ids(jsonb_build_array(m.entry));
    end if;
  end loop;
end $$;
