-- A timeline tells a message that an operator gave up from one that was applied.

alter table tandem.actions add column lost jsonb;
create index actions_losses on tandem.actions (id) where lost is not null;
comment on column tandem.actions.lost is
  'What a retirement, an unbinding or an accepted loss took from the subscriber, as {after, through, messages, types, text}.';

alter table tandem.subscribers add column cleanup_refused text;
comment on column tandem.subscribers.cleanup_refused is 'Why the broker would not let the relay do that, the last time.';
