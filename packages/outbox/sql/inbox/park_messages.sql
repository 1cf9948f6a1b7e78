-- Parks unfinished messages that the caller has locked, and will settle. No run of theirs can commit afterwards.
create or replace function tandem.park_messages(positions bigint[], reason text) returns void language plpgsql
set enable_seqscan = off set jit = off as $$
begin
  insert into tandem.inbox_outcomes (position, subscription, outcome)
  select position, subscription, 'parked' from tandem.inbox_messages where position = any (positions)
  on conflict (position) do update set outcome = 'parked';
  insert into tandem.inbox_troubles as t (position, revision, parked_reason, failed_at) select unnest(positions), 1, reason, now()
  on conflict (position) do update set revision = t.revision + 1, parked_reason = reason, failed_at = now(), waiting = false;
end $$;
