-- A subscriber's messages with numbers above `after_n` and up to `through_n`, in order, for sending again. A row
-- that has been deleted comes with its number alone. `cut` says that a limit may have left later ones out.
create or replace function tandem.read_log(
  after_n bigint, through_n bigint, routes jsonb, max_rows integer, max_bytes integer
) returns table (
  n float8, cut boolean, erased boolean, message_id text, type text, key text, data text, subject text,
  correlation_id text, causation_id text, traceparent text, created_at_ms float8, version integer, headers jsonb
) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s' as $$
#variable_conflict use_column
begin
  return query
  with slots as materialized (
    -- One deleted row stands for the part of the log that retention has removed.
    select least(through_n, expired) as n, null::bigint as position from tandem.expired_for(routes, after_n) expired
    where expired is not null
    union all
    select l.n, l.position from tandem.logged_for(routes, after_n, through_n) l
    order by 1 limit max_rows
  ), taken as materialized (
    select s.n, o.* from slots s
    left join lateral (select * from tandem.outbox o where o.position = s.position limit 1) o on true
  )
  select t.n::float8, t.rows_so_far = max_rows or t.bytes_so_far >= max_bytes, t.erased_at is not null,
         t.message_id collate "default",
         t.type, t.key collate "default", t.data::text, t.subject, t.correlation_id collate "default",
         t.causation_id, t.traceparent, date_part('epoch', t.created_at) * 1000, t.version, t.headers
  from (select *, count(*) over so_far as rows_so_far, sum(coalesce(size_bytes, 0)) over so_far as bytes_so_far
        from taken window so_far as (order by n)) t
  where t.bytes_so_far - coalesce(t.size_bytes, 0) < max_bytes
  order by t.n;
end $$;
