-- A scheduled message can be replaced or cancelled by a name that its sender chose.

alter table tandem.held add column replace_key text collate "C";
create unique index held_replaceable on tandem.held (replace_key, type) where status = 'scheduled' and replace_key is not null;
comment on column tandem.held.replace_key is 'Of the scheduled messages of one type, at most one has it. A newer one replaces that.';
comment on column tandem.held.decided_by is 'caller, check, operator, schedule or replacement.';

-- A message can expire.

alter table tandem.inbox_troubles add column expired boolean not null default false;
comment on column tandem.inbox_troubles.expired is 'Its time ran out, and it had no compensation. Its outcome is then discarded.';
comment on column tandem.inbox_failures.kind is
  'error, rejection or timeout, which spend an attempt; unavailable, fuse, replay, death, invalid, expired or compensation, which do not.';
