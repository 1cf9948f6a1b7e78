-- Sagas: where each stands, what happened to it, and the replies that belong to none.

create table tandem.sagas (
  position bigint generated always as identity primary key,
  name text collate "C" not null,
  id text collate "C" not null,
  correlation_id text collate "C" not null,
  status text not null default 'running' check (status in ('running', 'undoing', 'completed', 'undone')),
  step text,
  start jsonb not null,
  progress jsonb,
  stuck_at timestamptz,
  stuck_reason text,
  started_at timestamptz not null default clock_timestamp(),
  finished_at timestamptz,
  unique (id, name)
) with (fillfactor = 80);
create index sagas_open on tandem.sagas (position) where finished_at is null;
create index sagas_finished on tandem.sagas (finished_at) where finished_at is not null;
create index sagas_correlation on tandem.sagas (correlation_id);
comment on table tandem.sagas is 'One row for each saga that has begun.';
comment on column tandem.sagas.position is 'The order in which they began.';
comment on column tandem.sagas.name is 'The name of its definition, and of its subscription.';
comment on column tandem.sagas.id is 'Unique within the name. A second start with this id is dropped.';
comment on column tandem.sagas.correlation_id is 'The conversation of the message that started it.';
comment on column tandem.sagas.status is 'running or undoing; then completed or undone, which are final.';
comment on column tandem.sagas.step is 'The step at which it stands. Null once it has ended.';
comment on column tandem.sagas.start is 'The message that started it, as {id, type, version, data}.';
comment on column tandem.sagas.progress is 'The steps taken, their replies, and what it waits for. Its shape is Tandem''s own.';
comment on column tandem.sagas.stuck_at is 'From when it counts as stuck, unless it moves first or has ended.';
comment on column tandem.sagas.stuck_reason is 'Why it is stuck, once that time has come.';
comment on column tandem.sagas.started_at is 'When it began.';
comment on column tandem.sagas.finished_at is 'When it ended.';

create table tandem.saga_log (
  saga bigint not null references tandem.sagas on delete cascade,
  position bigint generated always as identity,
  logged_at timestamptz not null default clock_timestamp(),
  kind text not null,
  step text,
  message_id text collate "C" not null,
  type text not null,
  detail text,
  primary key (saga, position)
);
create index saga_log_sent on tandem.saga_log (message_id) where kind in ('sent', 'undo_sent');
comment on table tandem.saga_log is 'What happened to each saga. It is deleted with the saga.';
comment on column tandem.saga_log.saga is 'The position of the saga.';
comment on column tandem.saga_log.position is 'The order of the entries.';
comment on column tandem.saga_log.logged_at is 'When it happened.';
comment on column tandem.saga_log.kind is
  'started, sent, done, failed, timeout, operator, undo_sent, undo_confirmed, undo_skipped, retried, stuck, ignored, completed or undone.';
comment on column tandem.saga_log.step is 'The step concerned, if one is.';
comment on column tandem.saga_log.message_id is 'The message that was sent, or else the one that led to this.';
comment on column tandem.saga_log.type is 'The type of that message.';
comment on column tandem.saga_log.detail is 'Why a message was ignored, or the saga is stuck.';

create table tandem.saga_strays (
  name text collate "C" not null,
  message_id text collate "C" not null,
  causation_id text collate "C",
  reply jsonb not null,
  received_at timestamptz not null default clock_timestamp()
);
create index saga_strays_cause on tandem.saga_strays (causation_id);
create index saga_strays_message on tandem.saga_strays (message_id);
create index saga_strays_received on tandem.saga_strays (received_at);
comment on table tandem.saga_strays is 'Messages of a reply''s type that answer nothing that a saga is known to have sent.';
comment on column tandem.saga_strays.name is 'The saga definition that received it.';
comment on column tandem.saga_strays.message_id is 'Its id.';
comment on column tandem.saga_strays.causation_id is 'The message that it answers.';
comment on column tandem.saga_strays.reply is 'The message, as {id, type, version, data, causationId}.';
comment on column tandem.saga_strays.received_at is 'When it was set aside.';
