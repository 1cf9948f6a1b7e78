-- Checks a message that is sent from SQL, and gives it the form in which the library passes one.
create or replace function tandem.draft_message(
  caller text, type text, key text, data jsonb,
  id text, subject text, correlation_id text, traceparent text, version integer, headers jsonb
) returns jsonb language plpgsql as $$
declare
  max_bytes integer := coalesce(nullif(current_setting('tandem.max_payload_bytes', true), '')::integer, 1048576);
  size_bytes integer := octet_length(data::text);
  problem text := case
    when coalesce(octet_length(type), 0) not between 1 and 255 then 'type must be 1 to 255 bytes'
    when octet_length(key) not between 1 and 1024 then 'key must be null, or 1 to 1024 bytes'
    when octet_length(id) not between 1 and 255 then 'id must be 1 to 255 bytes'
    when octet_length(subject) not between 1 and 1024 then 'subject must be 1 to 1024 bytes'
    when octet_length(correlation_id) not between 1 and 1024 then 'correlation_id must be 1 to 1024 bytes'
    when octet_length(traceparent) not between 1 and 255 then 'traceparent must be 1 to 255 bytes'
    when coalesce(version, 0) < 1 then 'version must be 1 or more'
    when data is null then 'data must not be null'
    when size_bytes > max_bytes then format('data is %s bytes, over the payload limit of %s', size_bytes, max_bytes)
    when headers is not null then tandem.headers_problem(headers)
  end;
begin
  if problem is not null then
    raise invalid_parameter_value using message = caller || ': ' || problem;
  end if;
  return jsonb_build_object(
    'message_id', coalesce(id, gen_random_uuid()::text), 'id_given', id is not null,
    'type', type, 'version', version, 'key', key, 'data', data, 'size_bytes', size_bytes,
    'subject', subject, 'correlation_id', correlation_id, 'traceparent', traceparent, 'headers', nullif(headers, '{}'));
end $$;
