-- The library's one way to write messages, whether for now or held back. Returns the ids that were new.
-- A large write comes in parts. The first brings the keys of all, so that they are still locked in one order.
-- So does one that locks replace keys too, and one with `wait_ms`, which shortens the wait for a key with many waiters.
create or replace function tandem.append_messages(for_now jsonb, held jsonb, all_keys jsonb, wait_ms integer)
returns setof text language plpgsql as $$
declare
  written integer;
begin
  if wait_ms is not null then
    perform tandem.lock_crowded_keys(all_keys, wait_ms);
  end if;
  if all_keys is not null then
    insert into tandem.key_locks (key)
    select k collate "C" from jsonb_array_elements_text(all_keys) k order by 1
    on conflict (key) do update set key = excluded.key where false;
  end if;
  if held is not null then
    return query select * from tandem.append_held(held);
  end if;
  if for_now is not null then
    return query select * from tandem.append_outbox(for_now);
    get diagnostics written = row_count;
    if written < jsonb_array_length(for_now) then
      perform tandem.refuse_reused_ids(for_now);
    end if;
  end if;
end $$;
