-- This runs on one of the application's connections, so it gives up rather than wait for a lock.
create or replace function tandem.record_sent(source text, exchange text, types text[], definitions text[])
returns void language sql set lock_timeout = '100ms' as $$
  insert into tandem.events_sent (type, source, exchange, definition)
  select type, $1, $2, definition from unnest(types, definitions) sent (type, definition) order by type
  on conflict (type) do update
  set source = excluded.source, exchange = excluded.exchange, definition = excluded.definition, sent_at = now()
$$;
