-- Whether a relay's positions still name the rows that it read. After a restore they may be given again.
create or replace function tandem.epoch_lasts(stream tandem.stream, in_epoch bigint) returns boolean
language sql stable as $$
  select stream.epoch = in_epoch and (stream.instance <> tandem.table_instance('tandem.outbox')) is not true
$$;
