create or replace function tandem.cancel(type text, replace_key text) returns text language plpgsql as $$
begin
  if type is null or coalesce(octet_length(replace_key), 0) not between 1 and 1024 then
    raise invalid_parameter_value using message = 'tandem.cancel: it needs a type, and a replace_key of 1 to 1024 bytes';
  end if;
  if tandem.is_muted() then
    return 'not_found';
  end if;
  perform from tandem.append_held(jsonb_build_array(jsonb_build_object(
    'message_id', gen_random_uuid(), 'cancels', true, 'type', type, 'replace_key', replace_key)));
  return case when found then 'decided' else 'not_found' end;
end $$;
comment on function tandem.cancel(text, text) is
  'Drops the scheduled message with this type and replace_key, in the current transaction. Returns decided or not_found.';
