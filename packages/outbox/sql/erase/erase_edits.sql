-- Takes the payloads out of the records of edits, which keep who edited what, when and why. A record loses them with
-- its message, or else once the message is finished and the record is older than the subscription's retention.
create or replace function tandem.erase_edits() returns void language plpgsql
set enable_seqscan = off set jit = off as $$
begin
  update tandem.actions a set payload_before = null, payload_after = null, changes = '[]'
  where payload_after is not null and (
    select i.erased_at is null and (
      i.finished_at is not null and a.acted_at < now() - nullif(s.retention_days, 'Infinity') * interval '24 hours') is not true
    from tandem.inbox i left join tandem.subscriptions s on s.name = i.subscription
    where i.position = a.edited_position and i.message_id = a.message_id) is not true;
end $$;
