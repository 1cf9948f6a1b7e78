-- The callers' ids among these whose message is in the outbox, or was until retention deleted it.
-- It runs as its owner, so a role that may only enqueue needs no right to read outbox_ids.
create or replace function tandem.remembered_ids(messages jsonb) returns text[] language plpgsql stable
security definer set search_path = pg_catalog, pg_temp
set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  return array(
    select m.message_id from jsonb_to_recordset(messages) as m (message_id text, id_given boolean)
    where m.id_given and ((select true from tandem.outbox_ids i where i.message_id = m.message_id)
      -- Retention may be moving an id just now, and its row would be gone when the insert looks for a conflict. One
      -- snapshot has it in one table or the other. Under SERIALIZABLE this read would fail unrelated writers.
      or (select true from tandem.outbox o
          where o.message_id = m.message_id and current_setting('transaction_isolation') <> 'serializable')));
end $$;
