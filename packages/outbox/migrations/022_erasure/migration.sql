-- A finished message may lose its contents, and keep its ids and its outcome.

alter table tandem.outbox add column erased_at timestamptz;
comment on column tandem.outbox.erased_at is 'When it lost its contents. It is never sent again.';
alter table tandem.held add column erased_at timestamptz;
comment on column tandem.held.erased_at is 'When it lost its contents.';
alter table tandem.inbox_outcomes add column erased_at timestamptz;
comment on column tandem.inbox_outcomes.erased_at is 'When the message lost its contents. It never runs again.';
comment on column tandem.inbox_messages.data is 'The payload. Null when it was unreadable, or has been erased.';

drop index tandem.inbox_given_up;
create index inbox_given_up on tandem.inbox_outcomes (erased_at, finished_at, subscription) where outcome in ('compensated', 'discarded');
create index actions_edits on tandem.actions (id) where payload_after is not null;
create index sagas_by_start_key on tandem.sagas ((start ->> 'key')) where start ->> 'key' is not null;
comment on column tandem.sagas.start is 'The message that started it, as {id, type, version, key, data, sensitive, headers, timeMs}.';
