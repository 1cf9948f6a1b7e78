-- The next message with the key of each of these, where it sleeps. After finishing them, call it in a
-- later statement of the same transaction.
create or replace function tandem.sleeping_successors(positions bigint[]) returns bigint[] language plpgsql as $$
begin
  return array_remove(array(
    select (select case when n.status = 'pending' and n.next_attempt_at is null then n.position end
            from tandem.inbox n
            where n.finished_at is null and n.key = f.key and n.subscription = f.subscription
              and n.position + 0 > f.position
            order by n.position + 0 limit 1)
    from (select key, subscription, min(position) as position from tandem.inbox
          where position = any (positions) and key is not null group by key, subscription) f), null);
end $$;
