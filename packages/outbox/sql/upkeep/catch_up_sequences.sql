-- Logical replication copies rows and no sequences. After such a move, new rows would get positions below the old
-- ones, and a message would overtake a pending one of its key. This moves each sequence past the rows of its table.
-- It runs as its owner, since the application's role has no right to set a sequence.
create or replace function tandem.catch_up_sequences(of_table regclass default null) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  counter record;
  highest bigint;
  moved boolean := false;
begin
  for counter in
    select *, exists (select from pg_index where indrelid = owner and indkey[0] = attnum and indpred is null) as is_indexed
    from tandem.list_sequences() where owner = coalesce(of_table, owner) order by is_indexed desc
  loop
    -- To read a whole table takes too long for every start. It is worth it once there is a sign of a move.
    continue when not (counter.is_indexed or moved or pg_sequence_last_value(counter.sequence) is null);
    execute format('select max(%I) from %s', counter.attname, counter.owner) into highest;
    continue when highest is null or pg_sequence_last_value(counter.sequence) >= highest;
    moved := true;
    -- Two callers take turns, or the slower would set it back. The rollback frees the lock, and leaves setval be.
    begin
      perform pg_advisory_xact_lock(hashtext('tandem.sequences'));
      perform setval(counter.sequence, highest) where coalesce(pg_sequence_last_value(counter.sequence), 0) < highest;
      raise sqlstate 'TA000';
    exception when sqlstate 'TA000' then null;
    end;
  end loop;
end $$;

-- Each of our sequences, and the column that draws from it. As a view, it would make an upgrade lock the catalog.
create or replace function tandem.list_sequences()
returns table (sequence regclass, owner regclass, attname name, attnum smallint) language sql stable as $$
  select s.oid::regclass, attrelid::regclass, attname, attnum
  from pg_class s
  join pg_depend on classid = 'pg_class'::regclass and objid = s.oid and refclassid = classid
  join pg_attribute on attrelid = refobjid and attnum = refobjsubid
  where s.relnamespace = 'tandem'::regnamespace and s.relkind = 'S'
$$;

-- A writer may come before any process has started, or may have stayed up through the move. So an insert also checks,
-- if its table's sequence has never been used.
create or replace function tandem.check_unused_sequence() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  -- A new table is not read, since under SERIALIZABLE that would set its first writers against each other.
  -- One of them may have just filled it, but then it drew from the sequence first.
  if pg_relation_size(tg_relid) > 0 and pg_sequence_last_value(tg_argv[0]::regclass) is null then
    perform tandem.catch_up_sequences(tg_relid);
  end if;
  return null;
end $$;

do $$
declare
  counter record;
begin
  for counter in select * from tandem.list_sequences() loop
    execute format('grant select on sequence %s to public', counter.sequence);
    execute format(
      'create or replace trigger %I before insert on %s for each statement
       when (pg_sequence_last_value(%3$L) is null) execute function tandem.check_unused_sequence(%3$L)',
      'catch_up_' || counter.attname, counter.owner, counter.sequence);
  end loop;
end $$;
