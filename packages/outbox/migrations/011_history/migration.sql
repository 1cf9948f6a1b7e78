-- What the history and the timeline need once a thing is over, and two rules for operators' actions: a requested
-- decision is the first decision, and a replay costs no attempt.

alter table tandem.actions
  add column run uuid,
  add column follows boolean not null default false,
  add column batch integer,
  add column filter jsonb,
  add column parked_at timestamptz,
  add column parked_reason text;
comment on column tandem.actions.run is 'Shared by the rows of one action on several messages.';
comment on column tandem.actions.follows is 'False for the first row of an action, which stands for it in the history.';
comment on column tandem.actions.batch is 'On the first row of each commit, how many messages that changed. 0 for an action that changed nothing.';
comment on column tandem.actions.filter is 'On the first row, the conditions that selected the messages.';
comment on column tandem.actions.parked_at is 'When the inbox message had been parked, if this action ended that.';
comment on column tandem.actions.parked_reason is 'Why it had been parked.';

-- The rows of a commit share their time, and a full one of 1,000 was followed at once by the next.
with commits as (
  select min(id) as first, actor, action, note, acted_at, count(*) as size
  from tandem.actions where message_id is not null group by actor, action, note, acted_at
), marked as (
  select *, (lag(size) over alike = 1000 and acted_at - lag(acted_at) over alike < interval '1 minute') is not true as begins
  from commits window alike as (partition by actor, action, note order by first)
), runs as (
  select *, max(first) filter (where begins) over (partition by actor, action, note order by first) as head from marked
)
update tandem.actions a
set run = md5(r.head::text)::uuid, follows = a.id <> r.head, batch = case when a.id = r.first then r.size end
from runs r
where a.message_id is not null and (a.actor, a.action, a.acted_at) = (r.actor, r.action, r.acted_at)
  and a.note is not distinct from r.note;

create index actions_first on tandem.actions (acted_at, id) where not follows;
create index actions_batches on tandem.actions (run) where batch is not null;

alter table tandem.held add column check_log jsonb;
comment on column tandem.held.check_log is
  'The latest 50 check-backs and requests that decided nothing, as [{at, checks, request, error, parked}].';
comment on column tandem.held.requested is
  'An operator''s decision, which the owning service has yet to carry out. With no next_check_at, it has failed to.';

alter table tandem.inbox add column replayed_from timestamptz;
comment on column tandem.inbox.replayed_from is 'When its retry was due before an operator had it run sooner. If that run fails, it is due then again.';
comment on column tandem.inbox_failures.kind is
  'error, rejection or timeout, which spend an attempt; unavailable, fuse, replay, death, invalid or compensation, which do not.';
