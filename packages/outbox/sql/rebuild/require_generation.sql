-- Part of a read model's finish. A run that was claimed before a rebuild was requested must not commit after that:
-- the reset might miss its rows, or it might land on empty tables, ahead of its key's earlier messages.
create or replace function tandem.require_generation(for_subscription text, claimed_in integer) returns boolean
language plpgsql as $$
begin
  -- A request takes this lock alone, so it waits for the runs that are committing, and later ones see it.
  perform pg_advisory_xact_lock_shared(hashtext('tandem.rebuild'), hashtext(for_subscription));
  -- An older snapshot would not see the request, but it cannot lock a row that has changed since.
  if current_setting('transaction_isolation') <> 'read committed' then
    perform from tandem.subscriptions where name = for_subscription for share;
  end if;
  if (select generation from tandem.subscriptions where name = for_subscription) <> claimed_in then
    raise sqlstate 'TR001' using message = 'A rebuild of the subscription has overtaken this run';
  end if;
  return true;
end $$;
