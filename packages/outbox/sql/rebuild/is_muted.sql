-- Whether this transaction belongs to a rebuild, whose messages have been sent before. The library drops its own.
create or replace function tandem.is_muted() returns boolean language sql stable as $$
  select current_setting('tandem.muted', true) is not distinct from 'on'
$$;
