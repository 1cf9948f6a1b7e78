-- Packs the inbox's pages, where half of each was kept free for as long as its rows were remembered.
-- Bounds what a claim is passed on to, looks for one successor of each key, and sets a stuck key aside faster.

alter table tandem.inbox reset (fillfactor);

-- The last statement of a handler's transaction, and its fence: it fails unless the claim still owns
-- every row. Given a lease, it passes the claim on to the next message of each key, and returns
-- those, up to 1 MiB of them. It passes on only what the worker is sure to know: the same type and version.
create or replace function tandem.finish_inbox(claim uuid, positions bigint[], outcome text, lease_ms integer default null)
returns setof tandem.claimed language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  owned integer;
  any_contested boolean;
  its_subscription text;
  its_type text;
  its_version integer;
  sleepers bigint[];
  passed_on integer := 0;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    perform tandem.require_read_committed();
  end if;
  with finished as (
    update tandem.inbox
    set status = outcome, finished_at = clock_timestamp(), attempts = attempts + (outcome = 'done')::integer,
        next_attempt_at = null, claim_id = null, claimed_until = null, quarantine = null
    where position = any (positions) and claim_id = claim
    returning contested, subscription, type, version
  )
  select count(*), bool_or(contested), min(subscription), min(type), min(version)
  into owned, any_contested, its_subscription, its_type, its_version from finished;
  if owned <> cardinality(positions) then
    raise 'Another worker or an operator took the message over';
  end if;

  sleepers := tandem.sleeping_successors(positions);
  if lease_ms is not null and not any_contested and cardinality(sleepers) > 0 then
    return query
    update tandem.inbox i
    set next_attempt_at = now(), claim_id = claim, claimed_until = clock_timestamp() + lease_ms * interval '1 millisecond'
    where i.position = any (sleepers) and i.status = 'pending' and i.next_attempt_at is null
      and i.type = its_type and i.version = its_version and i.fuse_state is null and i.size_bytes <= 1048576 / cardinality(sleepers)
      and not (select s.paused from tandem.subscriptions s where s.name = its_subscription)
    returning (tandem.as_claimed(i)).*;
    get diagnostics passed_on = row_count;
  end if;
  if passed_on < cardinality(sleepers) then
    perform tandem.wake_inbox(sleepers);
  end if;
end $$;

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
