-- Brings the schema `tandem` to this release's, all or nothing. src/migrations/schema.ts wraps this block in a DO
-- statement that declares the constants that begin with own_: the tables of schema.sql, the migrations as [name, checksum, text],
-- and the definitions, which are the files of the folders here. README.md describes the steps.
declare
  is_new constant boolean := to_regclass('tandem.migrations') is null;
  callers_search_path constant text := current_setting('search_path');
  callers_lock_timeout constant text := current_setting('lock_timeout');
  give_up_at constant timestamptz := clock_timestamp() + interval '1 hour';
  own_names constant text[] := array(select unnest(own_migrations[:][1:1]));
  own_objects constant text[] := array(
    select distinct (regexp_matches(file, '^create (?:or replace )?(?:function|procedure|view|type) tandem\.(\w+)', 'gn'))[1]
    from unnest(own_definitions) file order by 1);
  -- The definitions that are ours to drop. The view `installed` names them, and these came before that view.
  ours text[] := '{
    append_held, append_inbox, append_messages, append_outbox, as_claimed, awaited, begin_saga, claim_inbox,
    claim_run, claimed, consult_fuses, contest_inbox, date_routes, decide_held, due_types, enqueue, exact_data,
    fail_inbox, finish_inbox, finish_pinned, free_permits, guard, has_work, headers_problem, is_known, keep_source,
    lock_crowded_keys, lock_saga, log_floor, mark_numbered, mark_published, may_claim, move_cursors, next_epoch,
    note_expiry, pin_inbox, read_in_epoch, read_log, read_outbox, refuse_commit, refuse_old_relay,
    release_scheduled, require_read_committed, save_saga, sleeping_successors, sweep_outbox, tend_fuses,
    tend_unknown, wake_inbox, wake_outbox}';
  -- Those definitions as they stand in the database. `version` changes when one is replaced.
  list_definitions constant text := $list$
    select format('trigger %I on %s', tgname, tgrelid::regclass) as object, t.xmin::text as version
    from pg_trigger t join pg_proc p on p.oid = tgfoid join pg_class c on c.oid = tgrelid
    where pronamespace = to_regnamespace('tandem') and relnamespace = pronamespace and proname = any ($1)
    union all
    select format('routine %s', oid::regprocedure), xmin::text from pg_proc
    where pronamespace = to_regnamespace('tandem') and proname = any ($1)
    union all
    select format('%s %s', case relkind when 'v' then 'view' else 'type' end, c.oid::regclass), r.xmin::text
    from pg_class c left join pg_rewrite r on ev_class = c.oid and rulename = '_RETURN'
    where relnamespace = to_regnamespace('tandem') and relkind in ('v', 'c') and relname = any ($1)
  $list$;
  -- Who may do what. A function whose parameters change is known by its name, and so is a table that becomes a view.
  list_grants constant text := $list$
    select o.*, privilege_type as privilege, is_grantable as may_grant,
           case grantee when 0 then 'public' else grantee::regrole::text end as role
    from (
      select oid::text as id, 'routine ' || proname as name, format('routine %s', oid::regprocedure) as object,
             null::name as column_name, coalesce(proacl, acldefault('f', proowner)) as acl, proowner::regrole::text as owner
      from pg_proc where pronamespace = to_regnamespace('tandem')
      union all
      select c.oid::text, 'table ' || relname, format('table %s', c.oid::regclass), a.*, relowner::regrole::text
      from pg_class c, lateral (select null::name, coalesce(relacl, acldefault('r', relowner)) union all
                                select attname, attacl from pg_attribute where attrelid = c.oid and not attisdropped) a
      where relnamespace = to_regnamespace('tandem') and relkind in ('r', 'v')
    ) o, aclexplode(acl)
  $list$;
  applied text[] := '{}';
  installed_release text;
  installed_checksum text;
  all_tables text;
  old_grants jsonb;
  users_views jsonb;
  kept jsonb;
  waiting text[];
  postponed text[];
  progressed boolean;
  migration text[];
  definition text;
  reason text;
  item record;
begin
  if current_setting('server_encoding') <> 'UTF8' then
    raise feature_not_supported using message =
      format('The database''s encoding is %s. Tandem needs UTF8', current_setting('server_encoding'));
  end if;

  if not is_new then
    applied := array(select migration_name from tandem.migrations);
  end if;
  if to_regclass('tandem.installed') is not null then
    select applied || migrations, release, checksum, definitions into applied, installed_release, installed_checksum, ours
    from tandem.installed;
  end if;
  ours := ours || own_objects || 'installed'::text;
  if exists (select from unnest(applied) name where name collate "C" > all (own_names))
     or string_to_array(substring(installed_release from '^[\d.]+'), '.')::integer[]
      > string_to_array(substring(own_release from '^[\d.]+'), '.')::integer[] then
    raise notice 'The tandem schema is newer than this script, and stays as it is';
    return;
  end if;
  if applied @> own_names and installed_checksum = own_checksum then
    return;
  end if;

  -- With this path, the catalog prints every name with its schema.
  set local search_path = pg_catalog;
  perform set_config(name, '0', true) from pg_settings where name = 'transaction_timeout';
  -- IF NOT EXISTS would need the right to create a schema, even where an administrator has made this one.
  if to_regnamespace('tandem') is null then
    create schema tandem;
  end if;

  -- 1. Lock the tables and views. Every other statement queues behind a request for such a lock, so when a backup or
  -- a long transaction is in the way, wait only briefly, let go of everything, and try again.
  -- A lock on a view also takes all that it reads. So only ours are locked, and none of ours may read the catalog.
  select string_agg(oid::regclass::text, ', ' order by relname) into all_tables from pg_class
  where relnamespace = to_regnamespace('tandem') and (relkind = 'r' or relkind = 'v' and relname = any (ours));
  while all_tables is not null loop
    begin
      -- This mode holds up no reader or writer. It may wait for as long as autovacuum takes to give way.
      set local lock_timeout = '5s';
      execute format('lock table %s in share update exclusive mode', all_tables);
      set local lock_timeout = '200ms';
      execute format('lock table %s in access exclusive mode', all_tables);
      exit;
    exception when lock_not_available or deadlock_detected then
      if clock_timestamp() > give_up_at then
        raise lock_not_available using message = 'A backup or a transaction has held the tables of Tandem for an hour';
      end if;
    end;
    perform pg_sleep(0.8);
  end loop;
  set local lock_timeout = '5s';

  -- 2. Take the users' views off our objects. Each selects nulls for now, and so keeps its own grants and dependents.
  select jsonb_agg(jsonb_build_object('name', c.oid::regclass::text, 'query', pg_get_viewdef(c.oid),
    'head', format('create or replace view %s %s as ', c.oid::regclass, 'with (' || array_to_string(reloptions, ', ') || ')'),
    'nulls', (select string_agg(format('null::%s %s as %I', format_type(atttypid, atttypmod),
                                       'collate ' || nullif(attcollation, 0)::regcollation, attname), ', ' order by attnum)
              from pg_attribute where attrelid = c.oid)))
  into users_views
  from pg_class c
  where relkind = 'v' and relpersistence = 'p' and not (relnamespace = to_regnamespace('tandem') and relname = any (ours))
    and pg_has_role(relowner, 'usage') and has_schema_privilege(relnamespace, 'create')
    and exists (select from pg_rewrite r join pg_depend d on d.classid = 'pg_rewrite'::regclass and d.objid = r.oid
                where ev_class = c.oid and (pg_identify_object(refclassid, refobjid, 0)).schema = 'tandem');
  for item in select * from jsonb_to_recordset(users_views) v(head text, nulls text) loop
    execute item.head || format('select %s', item.nulls);
  end loop;

  -- 3. Drop our definitions, so that none is in a migration's way. One that something of the user's needs is kept.
  execute format('select jsonb_agg(g) from (%s) g', list_grants) into old_grants;
  progressed := not is_new;
  while progressed loop
    progressed := false;
    for item in execute list_definitions using ours loop
      begin
        execute 'drop ' || item.object;
        progressed := true;
      exception when dependent_objects_still_exist then null;
      end;
    end loop;
  end loop;
  execute format('select jsonb_agg(d) from (%s) d where not $2', list_definitions) into kept using ours, is_new;

  -- 4. Make the tables, or change them.
  if is_new then
    execute own_tables;
  end if;
  foreach migration slice 1 in array own_migrations loop
    continue when migration[1] = any (applied);
    if not is_new then
      execute migration[3];
    end if;
    insert into tandem.migrations (id, migration_name, checksum, finished_at)
    values (gen_random_uuid(), migration[1], migration[2], clock_timestamp());
  end loop;

  -- 5. Install today's definitions. A file that needs one that is still to come waits for the next round.
  -- The view `installed` says what the schema is. Unlike rows, it outlasts a TRUNCATE and a dump of the schema alone.
  waiting := own_definitions || format(
    'create or replace view tandem.installed as
     select %L::text as release, %L::text as checksum, %L::text[] as migrations, %L::text[] as definitions;
     grant select on tandem.installed to public', own_release, own_checksum, own_names, own_objects);
  while waiting <> '{}' loop
    postponed := '{}';
    foreach definition in array waiting loop
      begin
        execute definition;
      exception when undefined_table or undefined_function or undefined_object then
        postponed := postponed || definition;
      end;
    end loop;
    if postponed = waiting then
      execute waiting[1]; -- It can never succeed, so let it say why.
    end if;
    waiting := postponed;
  end loop;
  -- What was kept and has not been replaced is gone from this release. The error names what still needs it.
  for item in execute format('select object from (%s) d where $2 @> jsonb_build_array(d)', list_definitions) using ours, kept
  loop
    execute 'drop ' || item.object;
  end loop;

  -- 6. Give each object that was made anew exactly the grants of the one that it replaces.
  for item in execute format($changes$
    with old as (
      select * from jsonb_to_recordset($1)
        g(id text, name text, object text, column_name name, privilege text, may_grant boolean, role text)
    ), new as (
      select * from (%s) g where id not in (select id from old) and name in (select name from old)
    )
    select 1, format('revoke all on %%s from %%s', object, role) as statement from new where role <> owner
    union
    select 2, format('grant %%s %%s on %%s to %%s %%s', old.privilege, '(' || quote_ident(old.column_name) || ')', new.object,
                     old.role, case when old.may_grant then 'with grant option' end)
    from new join old on old.object = new.object or old.name = new.name and new.object not in (select object from old)
    where old.column_name is null or old.column_name in (select attname from pg_attribute where attrelid = new.id::oid)
    order by 1 $changes$, list_grants) using old_grants
  loop
    execute item.statement;
  end loop;

  -- 7. Put the users' views back.
  for item in select * from jsonb_to_recordset(users_views) v(name text, head text, query text) loop
    begin
      execute item.head || item.query;
    exception when syntax_error_or_access_rule_violation then
      get stacked diagnostics reason = message_text;
      raise dependent_objects_still_exist using message = format(
        'The view %s does not fit the new schema: %s. Drop it, migrate, and create it again', item.name, reason);
    end;
  end loop;

  perform set_config('search_path', callers_search_path, true), set_config('lock_timeout', callers_lock_timeout, true);
end;
