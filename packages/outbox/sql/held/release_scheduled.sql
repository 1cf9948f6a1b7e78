-- Releases one batch of the scheduled messages whose time has come. Their keys stay locked until the commit, so a
-- batch is short: it ends at `max_rows`, 4 MiB or 100 ms, and then says that there may be `more`.
-- A key that an open transaction holds joins `busy_keys`, which the caller passes to the next batch. Its messages
-- stay due, and the other keys go on. '' stands for no key.
create or replace function tandem.release_scheduled(
  max_rows integer, inout busy_keys text[] default '{}', out released integer, out more boolean
) language plpgsql set enable_seqscan = off set jit = off set lock_timeout = '1ms' as $$
declare
  ends_at constant timestamptz := clock_timestamp() + interval '100 milliseconds';
  newly_busy text[] := '{}';
  due record;
  seen integer := 0;
  bytes bigint := 0;
begin
  released := 0;
  more := false;
  for due in
    select message_id, coalesce(key, '') as key, size_bytes from tandem.held
    where status = 'scheduled' and deliver_at <= now() and coalesce(key, '') not in (select unnest(busy_keys))
    order by deliver_at, position limit max_rows
    for update skip locked
  loop
    seen := seen + 1;
    if due.key <> all (newly_busy) then
      -- A key that is always in use is had only by queueing for it. That is for the first few, while nothing is held.
      perform set_config('lock_timeout',
        case when released = 0 and cardinality(busy_keys || newly_busy) < 5 then '20ms' else '1ms' end, true);
      begin
        perform tandem.decide_held(due.message_id, 'commit', 'schedule');
        released := released + 1;
        bytes := bytes + due.size_bytes;
      exception when lock_not_available then
        newly_busy := newly_busy || due.key;
      end;
    end if;
    more := seen = max_rows or bytes >= 4 * 2 ^ 20 or clock_timestamp() > ends_at;
    exit when more;
  end loop;
  busy_keys := busy_keys || newly_busy;
end $$;
