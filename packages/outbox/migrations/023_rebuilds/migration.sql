-- A subscription with a reset keeps what it has applied, and can run it again.

alter table tandem.subscriptions
  add column has_reset boolean not null default false,
  add column keeps_applied boolean not null default false,
  add column forgot_applied boolean not null default false,
  add column generation integer not null default 0;
comment on column tandem.subscriptions.has_reset is 'It is a read model, and may be rebuilt.';
comment on column tandem.subscriptions.keeps_applied is 'Retention leaves its done messages. This outlasts has_reset, so that rolling a release back deletes nothing.';
comment on column tandem.subscriptions.forgot_applied is 'A done message has been deleted, so no rebuild could be whole.';
comment on column tandem.subscriptions.generation is 'How many rebuilds have been requested. A run commits only in the generation that claimed it.';

-- Earlier releases kept no record of what they deleted. Only an inbox that lacks no position is known to be whole.
update tandem.subscriptions set forgot_applied = true
where (select count(*) from tandem.inbox_messages) < (select last_value from tandem.inbox_messages_position_seq where is_called);

alter table tandem.inbox_troubles add column never_applied boolean not null default false;
comment on column tandem.inbox_troubles.never_applied is 'A rebuild has passed it while it was unfinished or discarded, so its run is no repeat.';

create table tandem.rebuilds (
  subscription text collate "C" primary key,
  requested_at timestamptz not null default now(),
  through bigint not null,
  reopened_through bigint not null default 0,
  repeats_through bigint not null default 0,
  messages bigint not null default 0,
  done bigint not null default 0,
  counted_at timestamptz,
  reset_at timestamptz,
  reset_error text,
  finished_at timestamptz
);
comment on table tandem.rebuilds is 'The latest rebuild of each read model. src/inbox/rebuild.ts explains its steps.';
comment on column tandem.rebuilds.through is 'The newest position of the inbox when it was requested.';
comment on column tandem.rebuilds.reopened_through is 'Up to this position, the applied messages have been made pending again.';
comment on column tandem.rebuilds.repeats_through is 'The furthest that any rebuild has reopened. A run up to here is a repeat, unless the message is never_applied.';
comment on column tandem.rebuilds.messages is 'How many it runs again. done of them had finished by counted_at.';
comment on column tandem.rebuilds.reset_at is 'When the reset committed. Until then nothing of the subscription is claimed.';
comment on column tandem.rebuilds.reset_error is 'Why the reset last failed.';
