-- Tells this running database from every copy of it. It changes with a restart too.
create or replace function tandem.instance() returns text language sql stable as $$
  select extract(epoch from pg_postmaster_start_time()) || ' ' || oid from pg_database where datname = current_database()
$$;
