-- Changes when a table may have lost commits that were on disk: with a failover, a TRUNCATE, or a restore that replaces
-- the server, the database or the table. A restart changes it too.
-- It reads no table, so it is cheap enough for every message.
create or replace function tandem.table_instance(of_table regclass) returns integer language sql stable as $$
  select hashtext(extract(epoch from pg_postmaster_start_time())::text || ' ' || pg_relation_filepath(of_table))
$$;
