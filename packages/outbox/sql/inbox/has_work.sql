-- Whether claim_lanes, tend_fuses, retry_parked or tend_unknown might find something for this subscription.
create or replace function tandem.has_work(for_subscription text, worker uuid) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  return exists (select from tandem.due_types(for_subscription))
    or exists (select from tandem.fuses where subscription = for_subscription and (blown_at is not null or releasing))
    or exists (select from tandem.parked_before(for_subscription, worker))
    or exists (select from tandem.inbox_lanes where subscription = for_subscription and unknown_since is not null);
end $$;
