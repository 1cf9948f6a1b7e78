-- Finish, for a compensation. The row that this changes keeps a handler's finish out.
create or replace function tandem.finish_compensation(message bigint) returns boolean
language plpgsql set enable_seqscan = off as $$
begin
  update tandem.inbox_outcomes set outcome = 'compensated', finished_at = clock_timestamp()
  where position = message and outcome = 'compensating';
  if not found then
    raise 'Another worker or an operator took the message over';
  end if;
  return true;
end $$;
