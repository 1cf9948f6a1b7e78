-- What lets the schema survive ordinary database life, and keeps the processes of earlier releases off it.

comment on table tandem.migrations is 'The migrations that this database has, and when it got each.';
-- A script that an earlier release printed skips what is named here. Its processes want a finished_at, and do not start.
update tandem.migrations set finished_at = null, applied_steps_count = 0 where migration_name < '005';

-- Null until a process says how long, since 0.2.0 did not store it.
alter table tandem.subscriptions add column retention_days float8 check (retention_days > 0);
alter table tandem.relay add column retention_days float8 check (retention_days > 0);
comment on column tandem.subscriptions.retention_days is 'How long its finished messages and sagas are kept. While null, all are.';
comment on column tandem.relay.retention_days is 'How long published and decided messages are kept. While null, all are.';
create index sagas_finished_by_name on tandem.sagas (name, finished_at) where finished_at is not null;
drop index tandem.saga_strays_received;
create index saga_strays_received on tandem.saga_strays (name, received_at);

-- Under a publication, a table with no primary key refuses every delete.
alter table tandem.saga_strays add column position bigint generated always as identity primary key;
comment on column tandem.saga_strays.position is 'The order in which they were set aside.';
