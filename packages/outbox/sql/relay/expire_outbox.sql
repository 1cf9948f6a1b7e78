-- One step of retention, through what was published after `after_time`. It returns where the next step begins, or
-- null after the last. What is owed to a subscriber stays, with a margin for a clock that was set back and for a row
-- that an overlapping relay marked first. Whatever goes is noted, so that nobody takes it for never sent.
create or replace function tandem.expire_outbox(after_time timestamptz) returns timestamptz
language plpgsql set enable_bitmapscan = off set jit = off set lock_timeout = '2s' as $$
declare
  batch constant integer := 1000;
  batch_bytes constant integer := 32 * 2 ^ 20;
  cutoff timestamptz := now() - (select nullif(retention_days, 'Infinity') from tandem.relay) * interval '24 hours';
  kept_from jsonb := (select jsonb_object_agg(type, since) from (
    select type, min(since) - interval '1 minute' as since from tandem.owed group by type) o);
  through timestamptz := (select max(published_at) from (
    select published_at from tandem.outbox where published_at > after_time and published_at < cutoff
    order by published_at limit batch) o);
  deleted integer;
  cut boolean;
begin
  if cutoff is null then
    return null;
  end if;
  with candidates as (
    (select position, size_bytes from tandem.outbox
     where published_at > after_time and published_at <= through
       and published_at < coalesce((kept_from ->> type)::timestamptz, 'infinity') limit batch)
    union all
    (select position, size_bytes from tandem.outbox where status = 'discarded' and created_at < cutoff and through is null limit batch)
  ), expired as materialized (
    select position, sum(size_bytes) over (rows unbounded preceding) - size_bytes < batch_bytes as fits from candidates
  ), gone as (
    delete from tandem.outbox
    where position = any (array(
      select position from tandem.outbox where position = any (array(select position from expired where fits))
      and status <> 'pending' for update skip locked))
    returning message_id, type, key, id_given, created_at, published_at
  ), remembered as (
    -- An inbox still drops a message with such an id, so the outbox must not take it for a new one.
    insert into tandem.outbox_ids (message_id, type, key_hash)
    select message_id, type, tandem.hash_key(key) from gone where id_given on conflict do nothing
  ), noted as (
    update tandem.relay set expired_through = newest from (select max(created_at) as newest from gone) g
    where newest > expired_through
  ), noted_by_type as (
    insert into tandem.stream_types as t (type, expired_through, expired_n)
    select type, newest, coalesce(
      (select last_n from tandem.stream_log where logged_at <= newest order by logged_at desc, last_n desc limit 1), 0)
    from (select type, max(published_at) as newest from gone where published_at is not null group by type) g order by type
    on conflict (type) do update set expired_n = greatest(t.expired_n, excluded.expired_n),
      expired_through = greatest(t.expired_through, excluded.expired_through)
  )
  select count(*), exists (select from expired where not fits) into deleted, cut from gone;
  if deleted = batch or cut and deleted > 0 then
    return after_time;
  elsif through is not null then
    return through;
  end if;

  -- The log goes last, and from its beginning, so that it still knows every row that is left.
  cutoff := least(cutoff, (select min(value::timestamptz) from jsonb_each_text(kept_from)));
  with gone as (
    delete from tandem.stream_log where last_n = any (array(
      select last_n from (
        select last_n, bool_and(logged_at < cutoff) over (order by last_n) as is_old
        from tandem.stream_log order by last_n limit batch / 10) l
      where is_old))
    returning *
  ), noted as (
    insert into tandem.stream_types as t (type, expired_n, expired_through)
    select type, max(first_n + at - 1), max(logged_at) from gone, unnest(types) with ordinality sent (type, at)
    where type is not null group by type order by type
    on conflict (type) do update set expired_n = greatest(t.expired_n, excluded.expired_n),
      expired_through = greatest(t.expired_through, excluded.expired_through)
  )
  select count(*) into deleted from gone;
  return case when deleted = batch / 10 then after_time end;
end $$;
