-- A message's expiry travels among its headers, in the form that src/message/draft.ts gives it.
create or replace function tandem.with_expiry(headers jsonb, expires_at timestamptz) returns jsonb language sql stable as $$
  select coalesce(headers, '{}')
    || jsonb_build_object('tandemexpiresat', to_char(expires_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'))
$$;
