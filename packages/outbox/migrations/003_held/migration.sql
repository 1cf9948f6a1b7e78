-- Prepared and scheduled messages. They take their place in their key's order when they are released.

create table tandem.held (
  position bigint generated always as identity primary key,
  message_id text collate "C" not null unique,
  type text not null,
  key text collate "C",
  data jsonb not null,
  size_bytes integer not null,
  subject text,
  correlation_id text collate "C",
  causation_id text,
  traceparent text,
  status text not null check (status in ('prepared', 'scheduled', 'parked', 'committed', 'rolled_back')),
  deliver_at timestamptz,
  checks integer not null default 0,
  next_check_at timestamptz,
  last_error text,
  requested text check (requested in ('commit', 'rollback')),
  decided_by text,
  created_at timestamptz not null default clock_timestamp(),
  decided_at timestamptz,
  constraint held_decided_has_time check ((decided_at is not null) = (status in ('committed', 'rolled_back'))),
  constraint held_only_undecided_is_checked check (next_check_at is null or status in ('prepared', 'parked'))
);

create index held_checks on tandem.held (next_check_at) where next_check_at is not null;
create index held_schedule on tandem.held (deliver_at, position) where status = 'scheduled';
create index held_decided on tandem.held (decided_at) where decided_at is not null;
create index held_by_status on tandem.held (status, position);
create index held_by_key on tandem.held (key);
create index held_by_correlation on tandem.held (correlation_id) where correlation_id is not null;

comment on table tandem.held is 'Messages that wait for a decision or a time before they enter the outbox.';
comment on column tandem.held.position is 'Order of creation.';
comment on column tandem.held.message_id is 'The id that it keeps in the outbox.';
comment on column tandem.held.type is 'The event type.';
comment on column tandem.held.key is 'The key whose order it joins on release.';
comment on column tandem.held.data is 'The payload.';
comment on column tandem.held.size_bytes is 'Size of the payload as JSON.';
comment on column tandem.held.subject is 'What the message is about.';
comment on column tandem.held.correlation_id is 'Shared by the messages of one conversation.';
comment on column tandem.held.causation_id is 'The message whose handler wrote this one.';
comment on column tandem.held.traceparent is 'W3C trace context of the writer.';
comment on column tandem.held.status is 'prepared, scheduled, parked (its checks ran out), committed (released) or rolled_back.';
comment on column tandem.held.deliver_at is 'When a scheduled message is released. Null for a prepared one.';
comment on column tandem.held.checks is 'Check-backs answered so far.';
comment on column tandem.held.next_check_at is 'When the owning service next looks at it.';
comment on column tandem.held.last_error is 'Why the latest check-back or requested decision failed.';
comment on column tandem.held.requested is 'An operator''s decision, which the owning service has yet to carry out.';
comment on column tandem.held.decided_by is 'caller, check, operator or schedule.';
comment on column tandem.held.created_at is 'When it was prepared or scheduled.';
comment on column tandem.held.decided_at is 'When it was committed or rolled back.';

-- Commits or rolls back a held message. The first decision wins: the result is decided, repeated,
-- conflict or not_found. It runs no hook, so only the owning service may call it for a prepared message.
create function tandem.decide_held(id text, decision text, decider text) returns text language plpgsql
set enable_seqscan = off set jit = off as $$
declare
  wanted text := case decision when 'commit' then 'committed' when 'rollback' then 'rolled_back' end;
  message tandem.held;
begin
  select * into message from tandem.held where message_id = id for update;
  if not found then
    return 'not_found';
  elsif message.decided_at is not null then
    return case when message.status = wanted then 'repeated' else 'conflict' end;
  end if;

  update tandem.held
  set status = wanted, decided_by = decider, decided_at = clock_timestamp(), next_check_at = null, requested = null
  where position = message.position;
  if decision = 'commit' then
    perform from tandem.append_outbox(jsonb_build_array(to_jsonb(message)));
  end if;
  return 'decided';
end $$;

-- Releases scheduled messages whose time has come, and returns how many.
create function tandem.release_scheduled(max_rows integer) returns integer language plpgsql
set enable_seqscan = off set jit = off set lock_timeout = '20ms' as $$
declare
  batch record;
  locked_keys text[] := '{}';
  known integer;
  released integer := 0;
begin
  loop
    known := cardinality(locked_keys);
    for batch in
      with due as materialized (
        select message_id, key, deliver_at, position from tandem.held
        where status = 'scheduled' and deliver_at <= now() and (key is null or key <> all (locked_keys))
        order by deliver_at, position limit max_rows
        for update skip locked
      )
      select key, array_agg(message_id order by deliver_at, position) as ids from due group by key order by key
    loop
      begin
        perform tandem.decide_held(id, 'commit', 'schedule') from unnest(batch.ids) id;
        released := released + cardinality(batch.ids);
      exception when lock_not_available then
        -- An open transaction holds this key. Its messages stay due, and the other keys go on.
        locked_keys := locked_keys || coalesce(batch.key, '');
      end;
    end loop;
    -- Look again only if locked keys filled the whole batch.
    exit when released > 0 or cardinality(locked_keys) = known or cardinality(locked_keys) >= 50;
  end loop;
  return released;
end $$;
