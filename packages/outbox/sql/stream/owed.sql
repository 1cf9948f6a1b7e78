-- What retention waits for: each type of which a subscriber may still need messages, and when the oldest of them was
-- published. The subscriber is null for a type that waits for its first.
create or replace view tandem.owed as
select subscriber, type, (select l.logged_at from tandem.stream_log l where l.last_n > after_n order by l.last_n limit 1) as since
from (
  select b.name as subscriber, type, a.after_n
  from tandem.subscribers b, jsonb_to_recordset(b.routes) r (type text, since bigint, until bigint)
    join tandem.stream_types t using (type), greatest(b.acknowledged, r.since, b.skip_deleted_through) a (after_n)
  where b.retired_at is null and (b.heard_at is not null or b.in_topology and not b.is_foreign)
    and least(t.last_n, r.until) > a.after_n
  union all
  select null, type, untaken_after from tandem.stream_types where untaken > 0
) waiting;
