-- What is wrong with a message that no live process knows.
create or replace function tandem.lacks_handler(subscription text, type text, version integer) returns text
language sql immutable as $$
  select 'Subscription ' || subscription collate "default" || ' has no handler for ' || type collate "default"
    || case when version > 1 then ' version ' || version::text else '' end
$$;
