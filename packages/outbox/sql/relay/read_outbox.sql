-- The next messages to publish, apart from those that the relay already holds. All is decided in one
-- snapshot, so every pending predecessor of a row to publish is ahead of it in the result or in
-- `in_memory`. A row behind a waiting one comes back `blocked` and starts to wait itself, as do a few
-- times as many behind it: that is why a stuck key costs later reads nothing.
create or replace function tandem.read_outbox(
  max_rows integer, max_bytes integer, in_memory bigint[], busy_keys text[], knows_versions boolean default false
) returns table (
  "position" text, blocked boolean, message_id text, type text, key text, data text, subject text,
  correlation_id text, causation_id text, traceparent text, attempts integer, created_at_ms float8, version integer,
  headers jsonb
) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s' as $$
#variable_conflict use_column
begin
  return query
  with candidates as materialized (
    (select o.*, false as blocked
     from tandem.outbox o
     where o.next_attempt_at <= now() and o.position not in (select unnest(in_memory))
     order by o.next_attempt_at limit max_rows / 4 + 1)
    union all
    (select o.*, (select true from tandem.outbox w
                  where w.waiting and w.key = o.key and w.position + 0 < o.position
                  order by w.position + 0 limit 1) is not null
     from tandem.outbox o
     where o.status = 'pending' and not o.waiting
       and o.position not in (select unnest(in_memory))
       and (o.key is null or o.key not in (select unnest(busy_keys)))
     order by o.position + 0 limit max_rows)
  ), set_aside as (
    update tandem.outbox o set waiting = true
    where o.status = 'pending' and o.position = any (array(
      select behind.position
      from (select c.key, min(c.position) as first, count(*) as met from candidates c where c.blocked group by c.key) stuck,
        lateral (select b.position, b.waiting from tandem.outbox b
                 where b.published_at is null and b.status <> 'discarded' and b.key = stuck.key and b.position + 0 >= stuck.first
                 order by b.position + 0 limit 4 * stuck.met) behind
      where not behind.waiting))
  )
  select c.position::text, c.blocked, c.message_id collate "default", c.type, c.key collate "default",
         case when not c.blocked then c.data::text end, c.subject, c.correlation_id collate "default",
         c.causation_id, c.traceparent, c.attempts, date_part('epoch', c.created_at) * 1000,
         case when knows_versions or c.version = 1 and coalesce(c.headers, '{}') - 'tracestate' = '{}' then c.version
              else tandem.refuse_old_relay() end,
         c.headers
  from (select *, sum(size_bytes) over (rows unbounded preceding) - size_bytes as bytes_before from candidates) c
  where c.bytes_before < max_bytes;
end $$;
