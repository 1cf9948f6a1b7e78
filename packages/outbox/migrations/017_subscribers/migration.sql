-- Subscribers declare themselves. The log covers all that has been published, and routes are kept in one table.

-- What 0.1.0 published has its position as its number. It enters the log in the batches in which it was marked.
update tandem.stream set began_at = 'infinity', (prelude, head) =
  (select coalesce(max(position), 0), coalesce(max(position), 0) from tandem.outbox where published_at is not null)
where epoch = 0;
insert into tandem.stream_log (first_n, last_n, positions, logged_at)
select min(position), max(position), array_agg(position order by position), at
from (select position, at, position - row_number() over (partition by at order by position) as run
      from tandem.stream s, tandem.outbox, coalesce(first_published_at, published_at) at
      where position <= s.prelude and at <= s.began_at
        and s.prelude >= coalesce((select min(first_n) - 1 from tandem.stream_log), s.head)) unlogged
group by at, run, position / 1000;
alter table tandem.stream drop column prelude, drop column began_at;
alter table tandem.outbox drop column first_published_at;

alter table tandem.stream_log add column types text[];
update tandem.stream_log set types = array(
  select (select type from tandem.outbox o where o.position = p.position)
  from unnest(positions) with ordinality p (position, at) order by at);
alter table tandem.stream_log alter column types set not null;
comment on column tandem.stream_log.types is 'The type of each, which outlasts its row. Null if that is not known.';

create table tandem.stream_types (
  type text primary key,
  last_n bigint not null default 0,
  untaken bigint not null default 0,
  untaken_after bigint,
  taken_at timestamptz,
  expired_n bigint not null default 0,
  expired_through timestamptz not null default '-infinity'
);
comment on table tandem.stream_types is 'Each type that this outbox has published.';
comment on column tandem.stream_types.last_n is 'None of its messages has a higher number.';
comment on column tandem.stream_types.untaken is 'How many wait for its first subscriber. Their numbers are above untaken_after.';
comment on column tandem.stream_types.taken_at is 'When that subscriber came.';
comment on column tandem.stream_types.expired_n is 'Retention has deleted none above this number, or published after expired_through.';
-- Retention has not said what it took, so any type that the outbox or its topology shows may have lost some.
-- It went by age, so it took nothing newer than what it left.
insert into tandem.stream_types (type, last_n, expired_n, expired_through)
select type, greatest(max(seen.last_n), expired.n), expired.n,
  least(r.expired_through, (select min(published_at) from tandem.outbox))
from tandem.relay r,
  lateral (select case when r.expired_through = '-infinity' then 0
                  else coalesce((select min(first_n) - 1 from tandem.stream_log), head) end from tandem.stream) expired (n),
  lateral (select unnest(types), last_n from tandem.stream_log
           union all select route ->> 'type', 0 from jsonb_array_elements(r.routes) route) seen (type, last_n)
where type is not null group by type, expired.n, r.expired_through;

alter table tandem.subscribers rename column untidy to needs_cleanup;
alter table tandem.subscribers rename column excused to skip_deleted_through;
alter table tandem.subscribers add column rewinds jsonb not null default '[]',
  add column incomplete text[] not null default '{}', add column is_foreign boolean not null default false;
comment on column tandem.subscribers.routes is 'The numbers for which it takes each type, as [{type, since, until, asked}].';
comment on column tandem.subscribers.rewinds is 'When it was given messages that its cursor had passed, as [{epoch, from, through}].';
comment on column tandem.subscribers.incomplete is 'Types of which it asked for messages that had expired.';
comment on column tandem.subscribers.is_foreign is 'The topology says that it sends no receipts, so retention does not wait for it.';
-- A subscriber that may still be filling is left to say once more where it wants to begin. One that has passed a
-- route's beginning is not, whatever gap it has now: it would ask for what was never meant for it.
update tandem.subscribers set routes = (
  select jsonb_agg(route || case when route ->> 'type' = any (handled)
    and (gap_since is null or acknowledged >= (route ->> 'since')::bigint) then '{"asked": 0}' else '{}' end::jsonb)
  from jsonb_array_elements(routes) route)
where routes <> '[]' and begins is not null;
-- Only the relay's row has the routes of 0.1.0, which begin at a time.
insert into tandem.subscribers (name, in_topology, routes)
select subscription, true, jsonb_agg(jsonb_build_object('type', type, 'until', null, 'since',
  coalesce((select max(last_n) from tandem.stream_log where logged_at < since), 0)))
from tandem.relay, jsonb_to_recordset(routes) route (subscription text, type text, since timestamptz)
group by subscription on conflict do nothing;

-- A relay of 0.2.0 that was left running loses the lease here. It writes its topology to renew that, and so cannot.
alter table tandem.relay add column exchange text;
update tandem.relay set exchange = topology ->> 'exchange', holder = null, lease_until = null;
alter table tandem.relay drop column topology, drop column routes;
comment on column tandem.relay.exchange is 'Where the latest active relay published.';

-- A subscription that began under 0.1.0 has run before, so `startAt` means nothing for the types that it has.
alter table tandem.subscriptions add column types_since jsonb not null default '{}';
update tandem.subscriptions set types_since = (
  select coalesce(jsonb_object_agg(type, jsonb_build_object('at', began_at, 'earliest', not upgraded)), '{}')
  from unnest(types) type);
alter table tandem.subscriptions drop column upgraded, drop column began_at;
comment on column tandem.subscriptions.types_since is 'When it began to handle each type, as {type: {at, earliest}}.';

create table tandem.claims (
  name text collate "C" primary key,
  owner text not null,
  instance text,
  held_at timestamptz,
  rival text check (rival in ('other', 'original')),
  refused_since timestamptz,
  refused_at timestamptz,
  barred boolean not null default false,
  takes_over boolean not null default false
);
comment on table tandem.claims is 'This database''s right to each subscription''s queue, and as :stream, to publish under its stream id.';
comment on column tandem.claims.owner is 'What the broker knows this database by. A restore and a copy keep it.';
comment on column tandem.claims.instance is 'The running database that held it at held_at. A restore and a copy are others.';
comment on column tandem.claims.rival is 'Who has it instead: another database, or the original of which this is a copy.';
comment on column tandem.claims.barred is 'The refusal has lasted, and now only an operator can end it.';
comment on column tandem.claims.takes_over is 'An operator has said that it is to have it, whoever has it now.';
