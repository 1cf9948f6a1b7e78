-- Whether this message has this position, and is the first of its lane. A call for it then counts, whenever it was claimed.
create or replace function tandem.is_next(message bigint, for_subscription text, from_source text, id text)
returns boolean language sql stable as $$
  select exists (
    select from tandem.inbox_messages m
      join tandem.inbox_lanes l on l.name = tandem.lane_name(m.ordered, m.key, m.position) and l.subscription = m.subscription
    where m.position = message and m.subscription = for_subscription and m.source = from_source and m.message_id = id
      and m.position = (select position from tandem.lane_line(l) limit 1))
$$;
