-- The messages that a lane has not passed, in the order in which they run. Some may be finished: those of a claim that
-- is not yet settled, and any number that an operator has discarded behind a parked one.
-- The planner inlines these two, so a LIMIT on either reads no further.
create or replace function tandem.lane_reach(lane tandem.inbox_lanes) returns setof tandem.inbox_messages
language sql stable as $$
  (select * from tandem.inbox_messages where lane.listed is not null and position = any (lane.listed) order by position)
  union all
  (select * from tandem.inbox_messages
   where key = lane.key and subscription = lane.subscription and position + 0 >= lane.next and ordered
   order by position + 0)
$$;

-- A lane's unfinished messages: a message is unfinished exactly when its lane has not passed it, and it has no final
-- outcome.
create or replace function tandem.lane_line(lane tandem.inbox_lanes) returns setof tandem.inbox_messages
language sql stable as $$
  select * from tandem.lane_reach(lane) m
  where (select finished_at from tandem.inbox_outcomes o where o.position = m.position) is null
$$;
