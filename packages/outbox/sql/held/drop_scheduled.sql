-- Rolls back the scheduled message with this type and replace key. Says whether there was one.
-- It finds that by colliding with it, since a search would fail unrelated writers: see may_have_ids.
create or replace function tandem.drop_scheduled(of_type text, with_key text, decider text) returns boolean
language plpgsql set enable_seqscan = off set jit = off as $$
declare
  place tid;
  dropped boolean;
begin
  insert into tandem.held (message_id, type, replace_key, data, size_bytes, status)
  values (gen_random_uuid(), of_type, with_key, 'null', 0, 'scheduled')
  on conflict (replace_key, type) where status = 'scheduled' and replace_key is not null
  do update set status = 'rolled_back', decided_by = decider, decided_at = clock_timestamp()
  returning ctid, status = 'rolled_back' into place, dropped;
  if not dropped then
    delete from tandem.held where ctid = place;
  end if;
  return dropped;
end $$;
