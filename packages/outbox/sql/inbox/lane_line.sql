-- A lane's unfinished messages, in the order in which they run: a message is unfinished exactly when its lane has not
-- passed it, and it has no final outcome. The planner inlines this, so a LIMIT on it reads no further.
create or replace function tandem.lane_line(lane tandem.inbox_lanes) returns setof tandem.inbox_messages
language sql stable as $$
  select * from (
    (select * from tandem.inbox_messages where lane.listed is not null and position = any (lane.listed) order by position)
    union all
    (select * from tandem.inbox_messages
     where key = lane.key and subscription = lane.subscription and position + 0 >= lane.next and ordered
     order by position + 0)) m
  where (select finished_at from tandem.inbox_outcomes o where o.position = m.position) is null
$$;
