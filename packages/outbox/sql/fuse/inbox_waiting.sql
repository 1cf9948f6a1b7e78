-- A probe that succeeds is still marked as waiting until its worker closes the fuse, so the outcome is asked too.
create or replace view tandem.inbox_waiting as
select position, fuse_id from tandem.inbox_troubles t
where waiting and (select finished_at from tandem.inbox_outcomes o where o.position = t.position) is null;

comment on view tandem.inbox_waiting is 'The messages that wait at each fuse.';
