-- Finish, for a handler. The primary key is the fence: this fails if a message has an outcome already.
create or replace function tandem.finish_messages(for_subscription text, positions bigint[]) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  insert into tandem.inbox_outcomes (position, finished_at, outcome, subscription)
  select unnest(positions), clock_timestamp(), 'done', for_subscription;
end $$;
