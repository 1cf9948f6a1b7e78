-- Numbered streams: the relay numbers what it publishes, an intake notices a gap, and the relay sends it again.

create table tandem.stream (
  only_row boolean primary key default true check (only_row),
  id uuid not null default gen_random_uuid(),
  epoch bigint not null default 0,
  head bigint not null default 0,
  prelude bigint not null default 0,
  began_at timestamptz,
  bad_receipts bigint not null default 0
);
insert into tandem.stream default values;
comment on table tandem.stream is 'This outbox as a stream of numbered messages.';
comment on column tandem.stream.epoch is 'The turn of the relay that may publish. 0 before the first.';
comment on column tandem.stream.head is 'The highest number in the log.';
comment on column tandem.stream.prelude is 'What was published before began_at has its position as its number, up to this one.';

alter table tandem.outbox add column first_published_at timestamptz;
comment on column tandem.outbox.first_published_at is 'Set by a republish, so that the row keeps its place in the prelude.';

create table tandem.stream_epochs (
  epoch bigint primary key,
  last_n bigint
);
comment on table tandem.stream_epochs is 'Every epoch, and the head when it ended.';

create table tandem.stream_log (
  last_n bigint primary key,
  first_n bigint not null,
  positions bigint[] not null,
  logged_at timestamptz not null default now()
);
create index stream_log_by_age on tandem.stream_log (logged_at);
-- Compressing a batch's positions would cost more than writing them.
alter table tandem.stream_log alter column positions set storage external;
comment on table tandem.stream_log is 'The outbox position of each number, a batch to a row. Null for a publish that was refused.';

create table tandem.subscribers (
  name text collate "C" primary key,
  routes jsonb not null default '[]',
  in_topology boolean not null default false,
  handled text[] not null default '{}',
  handled_at timestamptz,
  unbound text[] not null default '{}',
  retired_at timestamptz,
  untidy boolean not null default false,
  last_epoch bigint,
  last_n bigint,
  begins bigint,
  excused bigint not null default 0,
  acknowledged bigint,
  heard_at timestamptz,
  moved_at timestamptz,
  gap_since timestamptz,
  missing jsonb,
  gaps bigint not null default 0,
  resent bigint not null default 0
);
comment on table tandem.subscribers is 'The subscriptions that this outbox''s relay knows, from its topology or their receipts.';
comment on column tandem.subscribers.routes is 'The numbers for which it takes each type, as [{type, since, until}].';
comment on column tandem.subscribers.handled is 'The types that its receipts name. handled_at is when one last named them all.';
comment on column tandem.subscribers.unbound is 'Types that an operator has unbound, whatever the topology says.';
comment on column tandem.subscribers.untidy is 'The relay has yet to carry a retirement or an unbinding out in the broker.';
comment on column tandem.subscribers.last_n is 'With last_epoch, the last logged message that it takes.';
comment on column tandem.subscribers.begins is 'Where a resend starts if it has no cursor. Settled by its first receipts.';
comment on column tandem.subscribers.excused is 'A resend passes over deleted rows up to this number.';
comment on column tandem.subscribers.acknowledged is 'Its inbox has everything up to this number. Null if it has never said.';
comment on column tandem.subscribers.moved_at is 'When its gap opened or last narrowed.';
comment on column tandem.subscribers.missing is 'The deleted rows at which its resend has stopped, as {from, through, count}.';

create table tandem.stream_findings (
  epoch bigint primary key,
  kind text not null check (kind in ('restored', 'cloned')),
  subscription text not null,
  seen_at timestamptz not null default now(),
  settled boolean not null default false
);
comment on table tandem.stream_findings is 'Epochs in which a subscriber received what this database does not remember sending.';

create table tandem.cursors (
  subscription text collate "C" not null,
  stream uuid not null,
  state jsonb not null,
  heard_at timestamptz not null default now(),
  moved_at timestamptz not null default now(),
  primary key (subscription, stream)
);
comment on table tandem.cursors is 'How far each subscription has read each sender''s stream. It commits with the inbox rows.';
comment on column tandem.cursors.moved_at is 'When its gap opened or last narrowed.';

alter table tandem.subscriptions add column upgraded boolean not null default true,
  add column began_at timestamptz not null default now();
comment on column tandem.subscriptions.upgraded is 'It began under 0.1.0, so its inbox may hold messages that no cursor counts.';

-- Reconciliation must tell a message that retention removed from one that a restore took.
alter table tandem.relay add column expired_through timestamptz not null default '-infinity';
update tandem.relay set expired_through = now() where topology is not null
  and not exists (select from tandem.outbox where position = 1 and status = 'published' and attempts = 1);
comment on column tandem.relay.expired_through is 'No outbox row that was written after this has been deleted.';
