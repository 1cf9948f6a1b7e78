-- A saga notices a restore, keeps each undo behind its command, has its start's headers, and is remembered once deleted.

alter table tandem.sagas add column instance integer;
comment on column tandem.sagas.instance is 'Stands for the running database in which it began. A restore is another.';
comment on column tandem.sagas.status is 'running or undoing; then completed or undone. One that is undone goes back to undoing if it hears of a step that it has yet to undo.';
comment on column tandem.sagas.start is 'The message that started it, as {id, type, version, data, headers, timeMs}.';

create table tandem.saga_ids (
  id_hash bytea not null,
  name text collate "C" not null,
  primary key (id_hash, name)
);
comment on table tandem.saga_ids is 'The ids of the sagas that retention has deleted. They stay for good, so that none begins twice.';
comment on column tandem.saga_ids.id_hash is 'As tandem.hash_key gives it.';
comment on column tandem.saga_ids.name is 'The name of its definition.';

alter table tandem.saga_log add column key text, add column answers text;
comment on column tandem.saga_log.key is 'The key of a message that was sent.';
comment on column tandem.saga_log.answers is 'For a reply, the id of the message that it answers.';
comment on column tandem.saga_log.kind is
  'started, sent, maybe_sent, done, failed, timeout, operator, undo_sent, undo_confirmed, undo_skipped, retried, stuck, ignored, completed or undone.';
drop index tandem.saga_log_sent;
create index saga_log_sent on tandem.saga_log (message_id) where kind in ('sent', 'undo_sent', 'maybe_sent');

-- The sagas that one message starts share a conversation, and each looks in it for its own reply.
drop index tandem.inbox_by_correlation;
create index inbox_by_correlation on tandem.inbox_messages (correlation_id, causation_id collate "C")
  where correlation_id is not null;

update tandem.sagas s set start = start || jsonb_build_object('headers', m.headers - 'tandemrounded')
from tandem.inbox_messages m
where s.finished_at is null and m.message_id = s.start ->> 'id' and m.subscription = s.name and m.headers is not null;

update tandem.saga_log l set
  key = case when l.kind = 'sent' then coalesce(
    (select key from tandem.outbox where message_id = l.message_id),
    (select key from tandem.held where message_id = l.message_id),
    s.progress #>> '{awaited,key}') end,
  answers = case when l.kind in ('done', 'failed', 'ignored') then
    (select causation_id from tandem.inbox_messages where message_id = l.message_id and subscription = s.name limit 1) end
from tandem.sagas s where s.finished_at is null and l.saga = s.position;

-- A timer was known by its id, and is now replaced and cancelled by the saga's.
update tandem.held h set replace_key = s.id from tandem.sagas s
where s.finished_at is null and h.message_id = s.progress #>> '{timer,id}' and h.status = 'scheduled';
update tandem.sagas set progress = progress - 'timer' || jsonb_build_object('timerAgeMs', progress #> '{timer,ageMs}')
where finished_at is null;
