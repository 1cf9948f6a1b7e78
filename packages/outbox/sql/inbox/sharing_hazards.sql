-- What this database has that a shared transaction could hide from a handler, or pass on to the next.
--   functions    those that may change a setting or leave a temporary table, and those that call them
--   hidden       one of them that runs unnamed: in a trigger, a view, a default or a policy
--   deferred     whether any check waits for the commit
--   immediate    the constraints that could wait, but do not
create or replace function tandem.sharing_hazards() returns json language sql stable set jit = off as $$
  with recursive routines as materialized (
    select p.oid, p.proname, coalesce(pg_get_function_sqlbody(p.oid), p.prosrc) as body from pg_proc p
    where p.oid >= 16384 and p.pronamespace <> 'tandem'::regnamespace
  ), lasting as (
    select oid, proname from routines
    where body ~* $re$set_config|pg_settings|pg_temp|\mtemp(orary)?\s+(table|view|sequence)|(^|[;'$]|\m(begin|then|else|loop))(\s|--[^\n]*\n)*(set|reset)\s$re$
    union
    select r.oid, r.proname from routines r, lasting where strpos(lower(r.body), lower(lasting.proname)) > 0
  )
  select json_build_object(
    'functions', array(select distinct proname from lasting),
    'hidden', (select min(proname::text) from lasting join pg_depend on refclassid = 'pg_proc'::regclass and refobjid = lasting.oid
               where classid not in ('pg_proc'::regclass, 'pg_event_trigger'::regclass)),
    'deferred', exists (select from pg_constraint where condeferred),
    'immediate', array(select distinct format('%s.%I', connamespace::regnamespace, conname) from pg_constraint
                       where condeferrable and not condeferred))
$$;
