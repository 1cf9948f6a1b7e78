-- The pending and parked rows of tandem.inbox. It starts from the lanes, so its cost follows the backlog and not the
-- history. OFFSET 0 keeps the planner to that.
create or replace view tandem.inbox_unfinished as
select i.* from tandem.inbox_lanes l, tandem.lane_line(l) m,
  lateral (select * from tandem.inbox i where i.position = m.position offset 0) i;

comment on view tandem.inbox_unfinished is 'The rows of tandem.inbox that are pending or parked, found without reading the others.';
