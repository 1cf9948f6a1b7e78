-- Deletes messages from every table of the inbox. A copy that arrives afterwards is taken for a new message.
create or replace function tandem.forget_messages(positions bigint[]) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  forgotten integer;
begin
  -- The outcome goes first, since its lock is what an operator's replay holds.
  with gone as (delete from tandem.inbox_outcomes where position = any (positions) returning subscription, outcome)
  update tandem.subscriptions set forgot_applied = true
  where name = any (array(select distinct subscription from gone where outcome = 'done')) and not forgot_applied;
  delete from tandem.inbox_troubles where position = any (positions);
  delete from tandem.inbox_messages where position = any (positions);
  get diagnostics forgotten = row_count;
  return forgotten;
end $$;

-- So that DELETE works on the view as on a table, and frees the key of an unfinished message.
create or replace function tandem.delete_from_inbox() returns trigger language plpgsql as $$
begin
  perform tandem.forget_messages(array[old.position]);
  if old.finished_at is null then
    perform tandem.settle_lanes(old.subscription, array[tandem.lane_name(old.ordered, old.key, old.position)]);
  end if;
  return old;
end $$;

create or replace trigger forget instead of delete on tandem.inbox for each row execute function tandem.delete_from_inbox();
