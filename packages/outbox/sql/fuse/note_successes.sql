-- `successes` says how many milliseconds ago a worker last applied a message of each type. Only the first after a
-- failure is written, so a healthy type costs one lookup. One that is passed over errs on the side of waiting.
create or replace function tandem.note_successes(for_subscription text, successes jsonb) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  update tandem.fuses f
  set succeeded_at = greatest(f.succeeded_at, now() - (successes ->> f.type)::float8 * interval '1 millisecond')
  where f.id = any (array(
    select id from tandem.fuses
    where subscription = for_subscription and successes ? type and (succeeded_at > failed_at) is not true
    for update skip locked));
end $$;
