-- Takes the contents out of those of these messages that are finished, and returns how many. Their ids and outcomes
-- stay, so a repeat is still recognised. The records of their edits are left to tandem.erase_edits.
create or replace function tandem.erase_inbox(positions bigint[]) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  erased bigint[];
begin
  -- The outcome goes first, since its lock is what an operator's replay holds.
  with marked as (
    update tandem.inbox_outcomes set erased_at = now()
    where position = any (array(
      select position from tandem.inbox_outcomes where position = any (positions) order by position for no key update))
      and finished_at is not null and erased_at is null
    returning position
  )
  select coalesce(array_agg(position), '{}') into erased from marked;

  -- A reason such as insufficient_points is part of the outcome. Any other is a handler's own text.
  update tandem.inbox_troubles t
  set last_error = null, cause = null, compensation_reason = case
    when compensation_reason collate "C" ~ '^[a-z_]+$' and (
      select strpos(m.data::text, compensation_reason) = 0 from tandem.inbox_messages m where m.position = t.position)
    then compensation_reason when compensation_reason is not null then '[erased]' end
  where position = any (erased);
  update tandem.inbox_failures set error = '[erased]', stack = null where position = any (erased);
  update tandem.inbox_messages set data = null, raw = null, headers = null, subject = null, traceparent = null
  where position = any (erased);

  -- A fuse does not say whose error it shows. If it is blown, its next probe gives it another.
  update tandem.fuses set cause = '[erased]', last_error = '[erased]'
  where last_error <> '' and (subscription, type) in (
    select m.subscription, m.type from tandem.inbox_messages m
    where m.position = any (array(select position from tandem.inbox_failures where position = any (erased) and kind = 'fuse')));
  return cardinality(erased);
end $$;
