-- Why a sender may not give these headers, or null when it may. src/message/headers.ts has the same rules,
-- except that in SQL a sender names its sensitive fields in a header.
create or replace function tandem.headers_problem(headers jsonb) returns text language plpgsql immutable as $$
begin
  if jsonb_typeof(headers) <> 'object' then
    return 'headers must be a JSON object';
  end if;
  return (
    select coalesce(
      min(format('header %s ', to_json(left(name, 100))) || case
        when name collate "C" !~ '^[a-z0-9]+$' then 'must be named with lower-case letters and digits only'
        when name like 'tandem%' and name <> 'tandemsensitive' or name in (
          'specversion', 'id', 'source', 'type', 'time', 'datacontenttype', 'dataschema', 'data',
          'subject', 'partitionkey', 'correlationid', 'causationid', 'traceparent') then 'has a reserved name'
        when jsonb_typeof(value) <> 'string' then 'must be a string' end),
      case when sum(bytes) > 8192 then format('the headers are %s bytes, over the limit of 8192', sum(bytes)) end)
    from jsonb_each(headers) h (name, value), octet_length(name || (value #>> '{}')) bytes);
end $$;
