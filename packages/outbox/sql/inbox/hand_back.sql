-- What a worker does just before each claim: it settles the lanes that it has finished with. `splits` names those of
-- them whose messages were in a transaction that failed, each with the last such position.
create or replace function tandem.hand_back(
  for_subscription text, me uuid, this_claim bigint, names text[], splits jsonb, successes jsonb, durable boolean
) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise feature_not_supported using message = 'the Tandem inbox needs READ COMMITTED';
  end if;
  -- What a crash takes back here is done again by the next claim, so it is not worth a disk flush.
  if not durable then
    perform set_config('synchronous_commit', 'off', true);
  end if;
  if splits is not null then
    update tandem.inbox_lanes l set split_through = s.value::bigint from jsonb_each_text(splits) s
    where l.name = s.key collate "C" and l.subscription = for_subscription and l.worker = me;
  end if;
  if cardinality(names) > 0 then
    perform tandem.settle_lanes(for_subscription, names, me, this_claim);
  end if;
  if successes is not null then
    perform tandem.note_successes(for_subscription, successes);
  end if;
end $$;
