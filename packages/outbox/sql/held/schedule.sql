-- These are not arguments of tandem.enqueue, since a user's defaults and views may depend on its signature.
create or replace function tandem.schedule(
  type text, key text, data jsonb,
  deliver_at timestamptz default null, delay_ms float8 default null, replace_key text default null,
  expires_at timestamptz default null,
  id text default null, subject text default null, correlation_id text default null,
  traceparent text default null, version integer default 1, headers jsonb default null
) returns text language plpgsql as $$
declare
  message jsonb := tandem.draft_message(
    'tandem.schedule', type, key, data, id, subject, correlation_id, traceparent, version, headers);
  for_now boolean := deliver_at is null and delay_ms is null;
  problem text := case
    when num_nonnulls(deliver_at, delay_ms) = 2 then 'give deliver_at or delay_ms, not both'
    when for_now and replace_key is not null then 'replace_key needs deliver_at or delay_ms'
    when expires_at not between 'epoch' and '9999-12-31 23:59:59Z' then 'expires_at must be from 1970 to 9999'
    when deliver_at not between 'epoch' and '9999-12-31 23:59:59Z' then 'deliver_at must be from 1970 to 9999'
    when delay_ms not between 0 and 1e12 then 'delay_ms must be from 0 to 10^12'
    when octet_length(replace_key) not between 1 and 1024 then 'replace_key must be 1 to 1024 bytes'
  end;
begin
  if problem is not null then
    raise invalid_parameter_value using message = 'tandem.schedule: ' || problem;
  end if;
  if tandem.is_muted() then
    return message ->> 'message_id';
  end if;
  if expires_at is not null then
    message := jsonb_set(message, '{headers}', tandem.with_expiry(headers, expires_at));
  end if;
  message := message || jsonb_build_object(
    'deliver_at_ms', extract(epoch from deliver_at) * 1000, 'delay_ms', delay_ms, 'replace_key', replace_key);
  perform from tandem.append_messages(
    case when for_now then jsonb_build_array(message) end, case when not for_now then jsonb_build_array(message) end, null, null);
  if not found then
    raise notice 'tandem.schedule: message % was already enqueued', id;
  end if;
  return message ->> 'message_id';
end $$;
comment on function tandem.schedule is 'As tandem.enqueue, for a message that is held back or expires.';
