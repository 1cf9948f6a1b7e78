-- The reasons to think that a saga does not know all that has happened, as JSON text. src/saga/doubts.ts explains them.
-- It is one statement, so a reply that moves from a gap into the inbox is seen in one or the other.
create or replace function tandem.saga_doubts(saga_position bigint, awaited_ids jsonb) returns text
language plpgsql stable set enable_seqscan = off set jit = off as $$
begin
  return (
    select json_build_object(
      'restored', s.instance is distinct from tandem.table_instance('tandem.sagas') or exists (
        select from tandem.stream_findings where kind = 'restored' and (not settled or seen_at > s.started_at)),
      'unread', exists (
        select from jsonb_array_elements_text(awaited_ids) awaited, lateral (
          select m.position from tandem.inbox_messages m
          where m.correlation_id in (s.correlation_id, s.id) and m.causation_id = awaited collate "C"
            and m.subscription = s.name offset 0) reply
        where (select o.finished_at from tandem.inbox_outcomes o where o.position = reply.position) is null),
      'live', streams.live, 'gap', streams.gap, 'silent', streams.silent)
    from tandem.sagas s, lateral (
      select count(*) > 0 as live, count(*) filter (where state -> 'gap' <> 'null') > 0 as gap,
        -- A relay answers each receipt of a subscription to which it has ever sent a message.
        count(*) filter (where heard_at < now() - interval '5 seconds' and state @? '$.reached[*].message') > 0 as silent
      from tandem.cursors where subscription = s.name and heard_at > s.started_at - interval '1 minute') streams
    where s.position = saga_position)::text;
end $$;
