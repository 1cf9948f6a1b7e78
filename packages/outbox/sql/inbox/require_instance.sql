-- Part of every finish. A restore takes back the earlier messages of a claimed one's key, and gives its position to
-- another. So a run commits only in the instance of the inbox in which all its messages were claimed.
create or replace function tandem.require_instance(variadic claimed_in integer[]) returns boolean language plpgsql as $$
begin
  if tandem.table_instance('tandem.inbox_messages') <> any (claimed_in) then
    raise sqlstate 'TR001' using message = 'The database has been restarted or restored since this run was claimed';
  end if;
  return true;
end $$;
