-- Processes record the events that they send and handle, so that a release can be checked against its subscribers.

create table tandem.events_sent (
  type text collate "C" primary key,
  source text not null,
  exchange text not null,
  definition text not null,
  sent_at timestamptz not null default now()
);
comment on table tandem.events_sent is 'How each type was defined by the process that last enqueued it.';
comment on column tandem.events_sent.definition is 'JSON, as {type, version, description, sensitive, schema, whyNoSchema}. A pattern may hold what jsonb refuses.';
comment on column tandem.events_sent.sent_at is 'When that was, to within a minute.';

create table tandem.events_handled (
  subscription text collate "C" not null,
  process uuid not null,
  source text not null,
  exchange text not null,
  definitions text not null,
  recorded_at timestamptz not null default now(),
  primary key (subscription, process)
);
comment on table tandem.events_handled is 'How each process defines the events of a subscription. Rows outlast their processes until the next one starts.';
comment on column tandem.events_handled.definitions is 'A JSON list, of the same form as events_sent.definition.';
