-- Ends the stream's epoch and returns the next. The relay that held the old one can no longer read or mark.
create or replace function tandem.next_epoch() returns bigint language plpgsql set lock_timeout = '2s' as $$
declare
  stream tandem.stream;
begin
  select * into stream from tandem.stream for update;
  update tandem.stream_epochs set last_n = stream.head where epoch = stream.epoch;
  -- The numbers above the head will be given again.
  update tandem.subscribers set acknowledged = stream.head where acknowledged > stream.head;
  -- By the clock, so that a restored database does not repeat an epoch that it has forgotten. In microseconds,
  -- since one receipt can make a database and its clone begin an epoch in the same millisecond.
  update tandem.stream set epoch = greatest(epoch + 1, floor(extract(epoch from clock_timestamp()) * 1000000)),
    instance = tandem.table_instance('tandem.outbox')
  returning * into stream;
  insert into tandem.stream_epochs (epoch) values (stream.epoch);
  return stream.epoch;
end $$;
