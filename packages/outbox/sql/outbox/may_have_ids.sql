-- Whether to look for these messages' ids in `outbox` or `held`. Below SERIALIZABLE the answer is always yes.
-- At that level a search marks a whole index page as read, and then fails transactions that write other ids to it.
-- A unique index finds a collision without marking anything. So this inserts the ids, and takes that back.
create or replace function tandem.may_have_ids(in_table text, messages jsonb) returns boolean language plpgsql as $$
declare
  ids text[];
  free integer;
begin
  if current_setting('transaction_isolation') <> 'serializable' then
    return true;
  end if;
  ids := array(select distinct m ->> 'message_id' from jsonb_array_elements(messages) m);
  begin
    if in_table = 'outbox' then
      insert into tandem.outbox (message_id, type, data, size_bytes)
      select unnest(ids), '', 'null', 0 on conflict do nothing;
    else
      insert into tandem.held (message_id, type, data, size_bytes, status)
      select unnest(ids), '', 'null', 0, 'prepared' on conflict do nothing;
    end if;
    get diagnostics free = row_count;
    raise sqlstate '40T01';
  exception when sqlstate '40T01' then
    return free < cardinality(ids);
  end;
end $$;
