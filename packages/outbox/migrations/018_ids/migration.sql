-- The outbox remembers callers' ids after their messages. Who chose an existing row's id is unknown, so all are kept.

alter table tandem.outbox add column id_given boolean not null default true;
alter table tandem.outbox alter column id_given set default false;
comment on column tandem.outbox.id_given is 'A caller chose the id, and may use it again. So it outlasts the row, in outbox_ids.';
alter table tandem.held add column id_given boolean not null default true;
alter table tandem.held alter column id_given set default false;
comment on column tandem.held.id_given is 'A caller chose the id.';

create table tandem.outbox_ids (
  message_id text collate "C" primary key,
  type text not null,
  key_hash bytea,
  deleted_at timestamptz not null default now()
);
create index outbox_ids_by_age on tandem.outbox_ids (deleted_at);
comment on table tandem.outbox_ids is
  'The ids that callers gave to messages which retention has deleted, for as long as an inbox would drop another with that id.';
comment on column tandem.outbox_ids.type is 'With key_hash, it tells a retry from another message.';

-- The intake now marks a message with an integer that JavaScript would round, so that no handler gets it. This marks
-- those that may still run. With 15 digits or fewer before its zeros, an integer comes through as it was written.
update tandem.inbox_messages m set headers = coalesce(headers, '{}') || jsonb_build_object('tandemrounded', digits)
from (
  select position, min(trunc(n)::text) as digits
  from tandem.inbox_messages i,
    jsonb_path_query(data, 'strict $.** ? (@.type() == "number") ? (@.abs() > 9007199254740992 && @.abs() < 1e308)') found,
    abs(found::numeric) n
  where not exists (select from tandem.inbox_outcomes o where o.position = i.position and outcome in ('done', 'compensated'))
    and n = trunc(n) and length(rtrim(trunc(n)::text, '0')) > 15 and n::float8::text::numeric <> n
  group by position) rounded
where m.position = rounded.position;
