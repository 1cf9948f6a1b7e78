-- Commits or rolls back a held message. The first decision wins: the result is decided, repeated,
-- conflict or not_found. An operator's request is a decision, though its service has yet to carry it out.
-- It runs no hook, so only the owning service may call it for a prepared message.
create or replace function tandem.decide_held(id text, decision text, decider text) returns text language plpgsql
set enable_seqscan = off set jit = off as $$
declare
  wanted text := case decision when 'commit' then 'committed' when 'rollback' then 'rolled_back' end;
  message tandem.held;
begin
  select * into message from tandem.held where message_id = id for update;
  if not found then
    return 'not_found';
  elsif message.decided_at is not null then
    return case when message.status = wanted then 'repeated' else 'conflict' end;
  elsif message.requested <> decision then
    return 'conflict';
  end if;

  update tandem.held
  set status = wanted, decided_by = decider, decided_at = clock_timestamp(), next_check_at = null, requested = null
  where position = message.position;
  if decision = 'commit' then
    perform from tandem.append_outbox(jsonb_build_array(to_jsonb(message)));
    -- A transaction that overlapped the one which held this message has enqueued its id. If that was no retry, both
    -- messages must go out. It is too late to refuse either, so this one gets a new id.
    if not found then
      begin
        perform tandem.refuse_reused_ids(jsonb_build_array(to_jsonb(message)));
      exception when sqlstate '23T01' then
        message.message_id := gen_random_uuid();
        perform from tandem.append_outbox(jsonb_build_array(to_jsonb(message)));
      end;
    end if;
  end if;
  return 'decided';
end $$;
