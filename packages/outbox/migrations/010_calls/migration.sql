-- What handlers need to talk to other systems: headers beside the payload, and a rate limit that processes share.

alter table tandem.outbox add column headers jsonb;
alter table tandem.held add column headers jsonb;
alter table tandem.inbox add column headers jsonb;
comment on column tandem.outbox.headers is 'The CloudEvents extensions, as an object of strings. Null for none.';
comment on column tandem.held.headers is 'The CloudEvents extensions, as an object of strings. Null for none.';
comment on column tandem.inbox.headers is 'The CloudEvents extensions, as an object of strings. Null for none.';
comment on column tandem.inbox.message_id is 'The CloudEvents id, or one that begins with unreadable: when it had none.';

alter table tandem.subscriptions add column rate_limit jsonb;
comment on column tandem.subscriptions.rate_limit is 'Its rate limit, as {max, perMs}.';

create table tandem.permits (
  claim_id uuid not null,
  position bigint not null,
  subscription text collate "C" not null,
  spent boolean not null default false,
  free_at timestamptz not null,
  primary key (claim_id, position)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
create index permits_by_time on tandem.permits (subscription, free_at);
comment on table tandem.permits is 'One for each run that counts against a rate limit. It is taken with the claim.';
comment on column tandem.permits.spent is 'The run has begun, so free_at is final.';
comment on column tandem.permits.free_at is 'When it stops counting: a window after the run began, or after its claim would lapse.';
