import pg from 'pg'
import { expect, inject, onTestFinished, test } from 'vitest'
import {
  createDatabase,
  createMigratedDatabase,
  queryOnce,
  uniqueName,
} from '../../../../test/support/database.ts'
import { FORMATS, openFormat } from '../../../../test/support/formats.ts'
import { until } from '../../../../test/support/until.ts'
import { assertSchema, migrate, migrationSql } from '../index.ts'

/** A database as that release left it, or else one of today. */
async function open(release?) {
  const { url, drop } = await (release ? createDatabase() : createMigratedDatabase())
  onTestFinished(() => drop().then(() => {}))
  if (release) await openFormat(release).restore('points', url)
  return { url, rows: (sql) => queryOnce(url, sql) }
}

const IN_TANDEM = `'tandem'::regnamespace`
const linesOf = async (db, sql) => (await db.rows(sql)).map(({ line }) => line).sort()

/** A line for each thing in the schema, in an order that does not depend on the order of columns. */
const describe = (db) =>
  linesOf(
    db,
    `select concat_ws(' ', relkind, relname, relpersistence, relreplident, (select array_agg(o order by o) from unnest(reloptions) o),
                      pg_get_viewdef(oid), pg_get_indexdef(oid)) as line
     from pg_class where relnamespace = ${IN_TANDEM}
     union all
     select concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attcollation::regcollation, attnotnull,
                      attidentity, attgenerated, attstorage, pg_get_expr(adbin, adrelid))
     from pg_attribute join pg_class c on c.oid = attrelid left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
     where relnamespace = ${IN_TANDEM} and relkind in ('r', 'v', 'c') and attnum > 0 and not attisdropped
     union all
     select concat_ws(' ', conrelid::regclass, contypid::regtype, conname, pg_get_constraintdef(oid))
     from pg_constraint where connamespace = ${IN_TANDEM} and contype <> 'n'
     union all select concat_ws(' ', typtype, typname) from pg_type where typnamespace = ${IN_TANDEM} and typtype in ('d', 'e')
     union all select pg_get_functiondef(oid) from pg_proc where pronamespace = ${IN_TANDEM}
     union all select pg_get_triggerdef(oid) from pg_trigger where not tgisinternal`,
  )

const commentsOf = (db) =>
  linesOf(
    db,
    `select identity || ': ' || description as line
     from pg_description, pg_identify_object(classoid, objoid, objsubid) where objoid >= 16384 and schema = 'tandem'`,
  )

const WAYS = { migrate, 'the printed script': (url) => queryOnce(url, migrationSql()) }

test.for(FORMATS.flatMap((release) => Object.keys(WAYS).map((way) => [release, way])))(
  'a database of %s, upgraded by %s, has the schema of a new one',
  async ([release, way]) => {
    const [upgraded, fresh] = [await open(release), await open()]
    await expect(assertSchema(upgraded.url)).rejects.toMatchObject({ code: 'schema_outdated' })
    await WAYS[way](upgraded.url)

    await assertSchema(upgraded.url)
    expect(await describe(upgraded)).toEqual(await describe(fresh))
    // The recordings leave comments out, so these are the ones that the migrations wrote.
    expect(await commentsOf(fresh)).toEqual(expect.arrayContaining(await commentsOf(upgraded)))
  },
)

test('the view tandem.installed names every definition, so that a later release can drop it', async () => {
  const db = await open()
  expect(
    await db.rows(`select proname from pg_proc where pronamespace = ${IN_TANDEM}
      union select relname from pg_class where relnamespace = ${IN_TANDEM} and relkind in ('v', 'c')
      except select unnest(definitions) from tandem.installed`),
  ).toEqual([{ proname: 'installed' }])
})

/** Makes the database say that its definitions come from another build, which also had one named `former`. */
async function stamp(db, release) {
  const [{ migrations, definitions }] = await db.rows('table tandem.installed')
  await db.rows(`create or replace view tandem.installed as
    select '${release}'::text as release, 'other'::text as checksum, '{${migrations}}'::text[] as migrations,
           '{${definitions},former}'::text[] as definitions`)
}

test('a change to definitions alone reaches the database, and those that no longer exist go', async () => {
  const db = await open()
  const today = await describe(db)
  await db.rows(`
    drop function tandem.refuse_commit;
    create function tandem.refuse_commit() returns text language sql as 'select null';
    create view tandem.former as select tandem.refuse_commit()`)
  await stamp(db, '0.0.1')

  await expect(assertSchema(db.url)).rejects.toMatchObject({ code: 'schema_outdated' })
  expect(await migrate(db.url)).toEqual(['functions'])
  expect(await describe(db)).toEqual(today)
  expect(await migrate(db.url)).toEqual([])
})

test.for([
  ['a later release', (db) => stamp(db, '0.100.0')],
  [
    'a later migration',
    (db) =>
      db.rows(`insert into tandem.migrations (id, checksum, migration_name) values ('', '', '999_later')`),
  ],
])('a schema with %s is refused, and left as it is', async ([, advance]) => {
  const db = await open()
  await db.rows(`create view tandem.later as select 1`)
  await advance(db)
  const before = await describe(db)

  await expect(assertSchema(db.url)).rejects.toMatchObject({ code: 'schema_too_new' })
  await expect(migrate(db.url)).rejects.toMatchObject({ code: 'schema_too_new' })
  await db.rows(migrationSql())
  expect(await describe(db)).toEqual(before)
})

test.for(FORMATS)("the users' grants, views and triggers outlast an upgrade from %s", async (release) => {
  const role = uniqueName('role')
  await queryOnce(inject('databaseUrl'), `create role ${role}`)
  onTestFinished(() => queryOnce(inject('databaseUrl'), `drop role ${role}`).then(() => {}))
  const db = await open(release)
  await db.rows(`
    revoke execute on all functions in schema tandem from public;
    grant execute on all functions in schema tandem to ${role};
    grant select (message_id, type) on tandem.inbox to ${role};
    create view received with (security_barrier) as select message_id, type from tandem.inbox where status = 'done';
    create view counted as select count(*)::integer from received;
    grant select on received to ${role};
    create view tandem.mine as select count(*)::integer from tandem.inbox where status = 'done';
    create function tandem.stamp() returns trigger language plpgsql as $$ begin new.subject := 'mine'; return new; end $$;
    create trigger stamp before insert on tandem.outbox for each row execute function tandem.stamp();
    create table things (id text);
    create function announce() returns trigger language plpgsql as
      $$ begin perform tandem.enqueue('thing.made', new.id, '{}'); return null; end $$;
    create trigger announce after insert on things for each row execute function announce()`)
  const counted = await db.rows('table counted')
  expect(counted[0].count).toBeGreaterThan(0)

  await migrate(db.url)

  expect(await db.rows('table counted')).toEqual(counted)
  expect(await db.rows('table tandem.mine')).toEqual(counted)
  await db.rows(`insert into things values ('a')`)
  expect(await db.rows(`select key, subject from tandem.outbox where type = 'thing.made'`)).toEqual([
    { key: 'a', subject: 'mine' },
  ])
  expect(
    await db.rows(`select distinct has_function_privilege('${role}', oid, 'execute') as enqueues,
        has_function_privilege('public', oid, 'execute') as "anybodyEnqueues",
        has_column_privilege('${role}', 'tandem.inbox', 'type', 'select') as "readsTypes",
        has_column_privilege('${role}', 'tandem.inbox', 'data', 'select') as "readsPayloads",
        has_table_privilege('${role}', 'received', 'select') as "readsView",
        (select reloptions from pg_class where relname = 'received')
      from pg_proc where proname = 'enqueue'`),
  ).toEqual([
    {
      enqueues: true,
      anybodyEnqueues: false,
      readsTypes: true,
      readsPayloads: false,
      readsView: true,
      reloptions: ['security_barrier=true'],
    },
  ])
})

test("what the user's object depends on is replaced in place, or else the error names that object", async () => {
  const db = await open()
  await db.rows(`
    create table things (announced text default tandem.enqueue('thing.made', null, '{}'));
    create function tandem.former() returns integer language sql as 'select 1';
    create table counts (n integer default tandem.former());
    create view report as select tandem.former()`)
  await stamp(db, '0.0.1')
  const before = await describe(db)

  await expect(migrate(db.url)).rejects.toThrow(
    /column n of table public.counts depends on function tandem.former/,
  )
  await db.rows('drop table counts')
  await expect(migrate(db.url)).rejects.toThrow(/view public.report does not fit the new schema.*former/)
  expect(await describe(db)).toEqual(before)

  await db.rows('drop view report')
  await migrate(db.url)
  await db.rows('insert into things default values')
  expect(await db.rows('select type from tandem.outbox')).toEqual([{ type: 'thing.made' }])
})

test('while a backup holds its locks, an upgrade holds nobody up, and goes on afterwards', async () => {
  const db = await open('0.1.0')
  const backup = new pg.Client(db.url)
  await backup.connect()
  await backup.query('begin; lock table tandem.outbox in access share mode')
  const migrating = migrate(db.url)
  await until(
    async () =>
      (
        await db.rows(
          `select from pg_stat_activity where datname = current_database() and wait_event = 'relation'`,
        )
      ).length,
  )

  await db.rows(`set lock_timeout = '10s'; select tandem.enqueue('a', null, '{}'); select from tandem.inbox`)
  await backup.end()
  expect(await migrating).toContain('005_guard')
  expect(await db.rows('select claimed_source from tandem.relay')).toEqual([{ claimed_source: 'points' }])
})

test.for([
  // As it starts, it wants each of its migrations to be finished.
  ['start', `select 1 / count(finished_at) from tandem.migrations where migration_name = '001_outbox'`],
  [
    'keep the lease',
    `update tandem.relay set holder = gen_random_uuid(), lease_until = now(), topology = '{}'`,
  ],
  ['claim a message', `select 'tandem.claim_inbox'::regproc`],
  // Each pass of its retention begins with one of these, and goes no further after an error.
  ['prune the outbox', 'select min(since) from tandem.awaited'],
  ['prune the inbox', 'select ctid from tandem.inbox'],
])('a process of 0.2.0 cannot %s on an upgraded database, or on a new one', async ([, statement]) => {
  const db = await open('0.2.0')
  await db.rows(statement)
  await migrate(db.url)
  await expect(db.rows(statement)).rejects.toThrow()
  await expect((await open()).rows(statement)).rejects.toThrow()
})

test.each([
  [false, 'position < 0'],
  [true, 'position = (select min(position) from tandem.inbox)'],
])('an upgrade notes whether an inbox may have forgotten messages: %s', async (forgot, deleted) => {
  const db = await open('0.1.0')
  await db.rows(`delete from tandem.inbox where ${deleted}`)
  await migrate(db.url)
  expect(await db.rows('select distinct forgot_applied as forgot from tandem.subscriptions')).toEqual([
    { forgot },
  ])
})
