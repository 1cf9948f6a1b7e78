-- Puts right what a copy of the database or a test suite's TRUNCATE leaves wrong. Each process calls it as it starts,
-- and again when its own row in tandem.processes has vanished. It writes nothing to a database that is in order.
create or replace function tandem.repair() returns void language plpgsql as $$
begin
  if not exists (select from tandem.relay) then
    insert into tandem.relay default values on conflict do nothing;
  end if;
  -- With a new id, so subscribers do not take the new numbers for those that they have had.
  if not exists (select from tandem.stream) then
    insert into tandem.stream default values on conflict do nothing;
  end if;
  perform tandem.catch_up_sequences();
end $$;
