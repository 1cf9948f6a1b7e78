-- What keeps a bad release or a changed event from cancelling work: versions, waiting for a process that knows a
-- message, and fuses.

alter table tandem.inbox
  add column version integer not null default 1,
  add column unknown_since timestamptz,
  add column fuse_id bigint,
  add column fuse_state text,
  add column cleared_by uuid;
alter table tandem.outbox add column version integer not null default 1;
alter table tandem.held add column version integer not null default 1;
comment on column tandem.outbox.version is 'The version of the payload.';
comment on column tandem.held.version is 'The version of the payload.';
comment on column tandem.inbox.version is 'The version of the payload, as it was sent.';
comment on column tandem.inbox.unknown_since is 'Set while it waits for a process that knows its type and version.';
comment on column tandem.inbox.fuse_id is 'The fuse of the cause for which it last failed.';
comment on column tandem.inbox.fuse_state is 'While pending: counted, when it retries as usual, or waiting, for that fuse to close.';
comment on column tandem.inbox.cleared_by is 'The worker whose probe let it go. If it fails alone there, that is no bug of the release.';
comment on column tandem.inbox_failures.kind is 'error, rejection or timeout, which spend an attempt; unavailable, fuse, death, invalid or compensation, which do not.';

create index inbox_unknown on tandem.inbox (subscription, type, version) where unknown_since is not null and status = 'pending';
create index inbox_by_fuse on tandem.inbox (fuse_id, failed_at) where fuse_state is not null and status = 'pending';

create table tandem.fuses (
  id bigint generated always as identity primary key,
  subscription text collate "C" not null,
  type text not null,
  cause text not null,
  last_error text not null,
  failed_at timestamptz not null default now(),
  blown_at timestamptz,
  probe bigint,
  probes integer not null default 0,
  probed_by uuid,
  next_probe_at timestamptz,
  closed_at timestamptz,
  closed_by uuid,
  releasing boolean not null default false,
  spent jsonb not null default '[]',
  unique (subscription, type, cause)
);
create index fuses_active on tandem.fuses (subscription) where blown_at is not null or releasing;
comment on table tandem.fuses is 'One for each cause of failure of each type, in subscriptions that have the fuse on.';
comment on column tandem.fuses.cause is 'The error, without what differs from one message to the next.';
comment on column tandem.fuses.blown_at is 'Set while it is blown.';
comment on column tandem.fuses.probe is 'The position of the message that is being tried.';
comment on column tandem.fuses.probes is 'Probes that have failed in a row.';
comment on column tandem.fuses.probed_by is 'The worker in which it blew, or in which the last probe failed.';
comment on column tandem.fuses.closed_at is 'When a probe last succeeded, or an operator reset it.';
comment on column tandem.fuses.closed_by is 'The worker in which that probe ran.';
comment on column tandem.fuses.spent is 'Keys that have lately run out of retries for this cause, and until when they count.';
comment on column tandem.fuses.releasing is 'Messages that failed before closed_at have yet to be let go.';
