-- The next messages to publish, apart from those that the relay holds `in_memory`: the `oldest`, refused ones that are
-- due again, and up to `swept` from sweep_keys. Every pending predecessor of a row to publish is ahead of it in the
-- result, or in memory. A row behind a waiting one comes back `blocked` and starts to wait itself, as do a few times
-- as many behind it: that is why a stuck key costs later reads nothing. There is always a row to carry `next_key`.
create or replace function tandem.read_outbox(
  in_epoch bigint, marked bigint, oldest integer, max_bytes integer, in_memory bigint[],
  swept integer default 0, held_keys text[] default '{}', below_key text default null
) returns table (
  next_key text, "position" text, blocked boolean, message_id text, type text, key text, data text, subject text,
  correlation_id text, causation_id text, traceparent text, attempts integer, created_at_ms float8, version integer,
  headers jsonb
) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s' as $$
#variable_conflict use_column
declare
  swept_to text;
  swept_positions bigint[] := '{}';
begin
  if swept > 0 then
    select * into swept_to, swept_positions from tandem.sweep_keys(swept, max_bytes, in_memory, held_keys, below_key);
  end if;

  return query
  with candidates as materialized (
    (select o.*, false as blocked
     from tandem.outbox o
     where o.next_attempt_at <= now() and o.position not in (select unnest(in_memory))
       -- A refusal may outlast the mark of an earlier message, which is then pending again.
       and (select true from tandem.outbox p
            where p.published_at is null and p.status <> 'discarded' and p.key = o.key and p.position + 0 < o.position
              and p.position not in (select unnest(in_memory))
            order by p.position + 0 limit 1) is null
     order by o.next_attempt_at limit (oldest + 3) / 4)
    union all
    (select o.*, (select true from tandem.outbox w
                  where w.waiting and w.key = o.key and w.position + 0 < o.position
                  order by w.position + 0 limit 1) is not null
     from tandem.outbox o
     where o.status = 'pending' and not o.waiting and o.position not in (select unnest(in_memory))
     order by o.position + 0 limit oldest)
  ), set_aside as (
    update tandem.outbox o set waiting = true
    where o.status = 'pending' and o.position = any (array(
      select behind.position
      from (select c.key, min(c.position) as first, count(*) as met from candidates c where c.blocked group by c.key) stuck,
        lateral (select b.position, b.waiting from tandem.outbox b
                 where b.published_at is null and b.status <> 'discarded' and b.key = stuck.key and b.position + 0 >= stuck.first
                 order by b.position + 0 limit 4 * stuck.met) behind
      where not behind.waiting))
  ), fitting as materialized (
    select * from (select *, sum(size_bytes) over (rows unbounded preceding) - size_bytes as bytes_before from candidates) c
    where c.bytes_before < max_bytes
  )
  select swept_to collate "default", c.position::text, c.blocked, c.message_id collate "default", c.type,
         c.key collate "default", case when not c.blocked then c.data::text end, c.subject,
         c.correlation_id collate "default", c.causation_id, c.traceparent, c.attempts,
         date_part('epoch', c.created_at) * 1000, c.version, c.headers
  from (select) always left join (
    select * from fitting
    union all
    select o.*, false, 0 from tandem.outbox o
    where o.position = any (array(select unnest(swept_positions) except select position from fitting))
  ) c on true
  order by c.position + 0;

  -- Checked afterwards: a later epoch's marks may have taken rows out of the result, and this relay would link their
  -- successors as if they had never been. A head below what the relay has marked shows a crash that took marks back.
  if (select not tandem.epoch_lasts(s, in_epoch) or s.head < marked from tandem.stream s) then
    raise object_not_in_prerequisite_state using message = 'The relay''s epoch has ended';
  end if;
end $$;
