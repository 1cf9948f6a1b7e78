-- A resend begins where the subscriber's own cursor says, also one under an id that the stream had before.

alter table tandem.stream add column former_ids uuid[] not null default '{}';
comment on column tandem.stream.former_ids is 'The ids that it had before, newest first. A subscriber''s backup may know it by one.';
alter table tandem.subscribers drop column begins;

alter table tandem.subscriptions add column forgotten_through timestamptz;
comment on column tandem.subscriptions.forgotten_through is 'An earlier retention may have deleted messages up to this time.';

create index actions_by_run on tandem.actions (run, id) where run is not null;
