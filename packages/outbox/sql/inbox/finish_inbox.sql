-- The last statement of a handler's transaction, and its fence: it fails unless the claim still owns
-- every row. Given a lease, it passes the claim on to the next message of each key, and returns
-- those, up to 1 MiB of them. It passes on only what the worker is sure to know: the same type and version.
create or replace function tandem.finish_inbox(claim uuid, positions bigint[], outcome text, lease_ms integer default null)
returns setof tandem.claimed language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  owned integer;
  any_contested boolean;
  its_subscription text;
  its_type text;
  its_version integer;
  sleepers bigint[];
  passed_on integer := 0;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    perform tandem.require_read_committed();
  end if;
  with finished as (
    update tandem.inbox
    set status = outcome, finished_at = clock_timestamp(), attempts = attempts + (outcome = 'done')::integer,
        next_attempt_at = null, claim_id = null, claimed_until = null, quarantine = null
    where position = any (positions) and claim_id = claim
    returning contested, subscription, type, version
  )
  select count(*), bool_or(contested), min(subscription), min(type), min(version)
  into owned, any_contested, its_subscription, its_type, its_version from finished;
  if owned <> cardinality(positions) then
    raise 'Another worker or an operator took the message over';
  end if;

  sleepers := tandem.sleeping_successors(positions);
  if lease_ms is not null and not any_contested and cardinality(sleepers) > 0 then
    return query
    update tandem.inbox i
    set next_attempt_at = now(), claim_id = claim, claimed_until = clock_timestamp() + lease_ms * interval '1 millisecond'
    where i.position = any (sleepers) and i.status = 'pending' and i.next_attempt_at is null
      and i.type = its_type and i.version = its_version and i.fuse_state is null and i.size_bytes <= 1048576 / cardinality(sleepers)
      and not (select s.paused from tandem.subscriptions s where s.name = its_subscription)
    returning (tandem.as_claimed(i)).*;
    get diagnostics passed_on = row_count;
  end if;
  if passed_on < cardinality(sleepers) then
    perform tandem.wake_inbox(sleepers);
  end if;
end $$;
