-- Replays that wait their turn.

alter table tandem.inbox add column contested boolean not null default false;
comment on column tandem.inbox.contested is 'A discarded message of this key was replayed, so its turn is checked with care.';
