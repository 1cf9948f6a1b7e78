-- Appends a message whose id should be new. It travels with its transaction's COMMIT, which nobody may cancel, so it
-- fails by itself once the transaction's `left_ms` are over. `wait_ms` is as in append_messages.
create or replace function tandem.append_last(message jsonb, wait_ms integer, left_ms integer)
returns void language plpgsql as $$
declare
  usual text := current_setting('lock_timeout');
  too_long boolean := usual = '0' or usual::interval > left_ms * interval '1 millisecond';
  ends_at timestamptz := clock_timestamp() + left_ms * interval '1 millisecond';
  ignored text;
begin
  if too_long then
    ignored := set_config('lock_timeout', left_ms::text, true);
  end if;
  if wait_ms is not null then
    perform tandem.lock_crowded_keys(jsonb_build_array(message -> 'key'), wait_ms);
  end if;
  if not tandem.append_one(message) then
    raise serialization_failure using message = 'Another run has used the id of this message';
  end if;
  -- A lock timeout begins anew whenever the key changes hands.
  if clock_timestamp() > ends_at then
    raise lock_not_available using message = 'The transaction ran out of time while it waited for its key';
  end if;
  if too_long then
    ignored := set_config('lock_timeout', usual, true);
  end if;
end $$;
