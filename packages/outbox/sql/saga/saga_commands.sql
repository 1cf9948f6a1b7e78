-- What a saga's steps have sent or may have, oldest first and with what has become of each, as JSON text.
create or replace function tandem.saga_commands(saga_position bigint) returns text
language plpgsql stable set enable_seqscan = off set jit = off as $$
begin
  return (
    select json_agg(json_build_object('id', l.message_id, 'step', l.step, 'type', l.type, 'key', l.key, 'state', case
      when l.message_id in (select answers from tandem.saga_log where saga = saga_position and answers is not null)
        then 'answered'
      else coalesce((select h.status from tandem.held h where h.message_id = l.message_id and h.status <> 'committed'), 'open')
      end) order by l.position)
    from tandem.saga_log l where l.saga = saga_position and l.kind in ('sent', 'maybe_sent'))::text;
end $$;
