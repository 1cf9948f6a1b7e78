-- The lane in which a message belongs: its key's, or one of its own.
create or replace function tandem.lane_name(ordered boolean, key text, "position" bigint) returns text
language sql immutable as $$
  select (case when ordered then 'key ' || key else 'message ' || "position"::text end) collate "C"
$$;
