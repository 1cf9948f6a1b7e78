-- The numbers above `after_n` and up to `through_n` that these routes take, with their positions in the outbox.
-- A number of unknown type may be anybody's.
create or replace function tandem.logged_for(routes jsonb, after_n bigint, through_n bigint)
returns table (n bigint, "position" bigint, type text) language sql stable as $$
  select x.n, p.position, p.type
  from tandem.stream_log l, unnest(l.positions, l.types) with ordinality p (position, type, at),
    lateral (select l.first_n + p.at - 1) x (n)
  where l.last_n > after_n
    and l.last_n <= coalesce((select min(e.last_n) from tandem.stream_log e where e.last_n >= through_n), through_n)
    and p.position is not null and x.n between after_n + 1 and through_n
    and (p.type is null or exists (
      select from jsonb_to_recordset(routes) r (type text, since bigint, until bigint)
      where r.type = p.type and x.n > r.since and x.n <= coalesce(r.until, x.n)))
$$;

-- The part of the log that retention has removed may have held messages for these routes, up to the number given.
create or replace function tandem.expired_for(routes jsonb, after_n bigint) returns bigint language sql stable as $$
  select max(x.n)
  from jsonb_to_recordset(routes) r (type text, since bigint, until bigint) join tandem.stream_types t using (type),
    least(t.expired_n, r.until, tandem.log_floor()) x (n)
  where x.n > greatest(after_n, r.since)
$$;
