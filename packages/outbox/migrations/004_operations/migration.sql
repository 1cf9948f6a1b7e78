-- What operators need to see, and the record of what they did.

create table tandem.relay (
  only_row boolean primary key default true check (only_row),
  holder uuid,
  lease_until timestamptz,
  topology jsonb,
  queues jsonb,
  queues_seen_at timestamptz
);
insert into tandem.relay default values;
comment on table tandem.relay is 'Which relay publishes. The lease only saves duplicates: no guarantee rests on it.';
comment on column tandem.relay.topology is 'The topology of the latest active relay.';
comment on column tandem.relay.queues is 'Its subscribers'' queues, as [{subscription, queue, depth, consumers}].';

create table tandem.processes (
  id uuid primary key,
  role text not null check (role in ('relay', 'worker')),
  source text not null,
  host text not null,
  pid integer not null,
  details jsonb not null,
  started_at timestamptz not null default now(),
  seen_at timestamptz not null default now()
);
comment on table tandem.processes is 'Relays and workers. Each refreshes its row every 2 seconds, and deletes it when it stops.';
comment on column tandem.processes.details is 'A relay''s {broker, active}, or a worker''s {broker, subscriptions, checkBacks}.';

create table tandem.markers (
  id text collate "C" not null,
  subscription text collate "C" not null,
  received_at timestamptz not null default now(),
  primary key (id, subscription)
);
comment on table tandem.markers is 'Markers that came through a queue. Whatever was queued before one is in the inbox, or lost.';

create table tandem.actions (
  id bigint generated always as identity primary key,
  actor text not null,
  action text not null,
  message_id text collate "C",
  correlation_id text collate "C",
  subscription text,
  note text,
  acted_at timestamptz not null default now()
);
create index actions_by_message on tandem.actions (message_id);
create index actions_by_correlation on tandem.actions (correlation_id);
comment on table tandem.actions is 'Every manual action: who, what and when. Never deleted.';

-- For the overview's charts. A message that is simply applied touches neither index.
create index inbox_given_up on tandem.inbox (finished_at) where status in ('compensated', 'discarded');
create index inbox_failures_by_time on tandem.inbox_failures (failed_at);

-- Reconciliation must not count as lost what was published before its subscriber existed.
alter table tandem.relay add column routes jsonb not null default '[]';
comment on column tandem.relay.routes is
  'Which types go to which subscription, as [{source, subscription, type, since}]. A null since means always.';

create function tandem.date_routes() returns trigger language plpgsql as $$
begin
  select coalesce(jsonb_agg(coalesce(
    (select known from jsonb_array_elements(old.routes) known where known @> route limit 1),
    route || jsonb_build_object('since', case when old.topology is not null then now() end))), '[]')
  into new.routes
  from jsonb_array_elements(new.topology -> 'subscriptions') subscription,
       jsonb_array_elements(subscription -> 'types') type,
       jsonb_build_object('source', new.topology -> 'source', 'subscription', subscription -> 'name', 'type', type) route;
  return new;
end $$;
create trigger date_routes before update of topology on tandem.relay
for each row when (new.topology is distinct from old.topology) execute function tandem.date_routes();
