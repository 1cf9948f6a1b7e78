import { createHash } from 'node:crypto'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { expect, onTestFinished, test } from 'vitest'
import { createDatabase, queryOnce } from '../../../../test/support/database.ts'
import { until } from '../../../../test/support/until.ts'
import { applyMigrations, createPool, migrate, migrationSql, pendingMigrations } from '../index.ts'
import { splitStatements } from './split-statements.ts'

async function setUp(files) {
  const { url, drop } = await createDatabase()
  const folder = mkdtempSync(join(tmpdir(), 'tandem-migrations-'))
  onTestFinished(() => drop().then(() => rmSync(folder, { recursive: true })))
  const write = (name, sql) => {
    mkdirSync(join(folder, name), { recursive: true })
    writeFileSync(join(folder, name, 'migration.sql'), sql)
  }
  for (const [name, sql] of Object.entries(files)) write(name, sql)
  return {
    url,
    folder,
    write,
    apply: () => applyMigrations(url, folder),
    pending: () => pendingMigrations(url, folder),
    rows: (sql) => queryOnce(url, sql),
  }
}

const sha256 = (text) => createHash('sha256').update(text).digest('hex')
const INDEXES = `select indisvalid as valid from pg_index where indrelid = 'a'::regclass`

test('plain migrations are applied all or not at all, and may not be edited afterwards', async () => {
  const { apply, pending, write } = await setUp({
    '1_a': `create table a (note text default 'x;y');`,
    '2_b': 'create table b (',
  })
  await expect(apply()).rejects.toThrow('Migration 2_b failed')
  expect(await pending()).toEqual(['1_a', '2_b'])

  write('2_b', 'create table b ()')
  expect(await apply()).toEqual(['1_a', '2_b'])
  write('1_a', 'create table c ()')
  await expect(apply()).rejects.toThrow('1_a was edited')
})

test("racing runners apply an ordinary history once, and leave Prisma's records", async () => {
  const files = {
    '1_init': `CREATE TYPE "Role" AS ENUM ('USER'); CREATE TABLE a (id int primary key, role "Role");
      CREATE TABLE b (id int REFERENCES a INITIALLY DEFERRED);`,
    '2_value': `-- AlterEnum\nALTER TYPE "Role" ADD VALUE 'ADMIN';`,
    '3_use': `INSERT INTO a VALUES (1, 'ADMIN'); INSERT INTO b VALUES (1);`,
    '4_both': `ALTER TABLE b ADD n int; ALTER TYPE "Role" ADD VALUE 'GUEST'; INSERT INTO a VALUES (2, 'GUEST');`,
    '5_index': `CREATE INDEX CONCURRENTLY "a_1" ON a (role);\n/* ; */ CREATE INDEX CONCURRENTLY ON a (id); VACUUM FULL`,
    '6_own': `BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO a VALUES (3); COMMIT;
      BEGIN; INSERT INTO a VALUES (4); ROLLBACK; INSERT INTO a VALUES (5);`,
    '7_empty': '-- This is an empty migration.',
    '8_dump': `SELECT pg_catalog.set_config('search_path', '', false);`,
  }
  const { apply, rows } = await setUp(files)
  const applied = await Promise.all([apply(), apply(), apply()])

  expect(applied.flat()).toEqual(Object.keys(files))
  expect((await rows('select id from a order by id')).map(({ id }) => id)).toEqual([1, 2, 3, 5])
  expect(await rows(INDEXES)).toEqual(Array(3).fill({ valid: true }))
  expect(
    await rows(
      'select checksum, finished_at is not null as finished from _prisma_migrations order by migration_name',
    ),
  ).toEqual(Object.values(files).map((sql) => ({ checksum: sha256(sql), finished: true })))
})

test('a file that failed after its own COMMIT goes on from there, unless that part was edited', async () => {
  const head =
    'create schema s; set search_path = s; BEGIN; create table a (n int); insert into a values (1); COMMIT;'
  const { apply, pending, rows, write } = await setUp({
    '1_a': `${head} insert into a values (2); select 1/0`,
  })
  await expect(apply()).rejects.toThrow(/division by zero.*goes on from there/)
  expect(await pending()).toEqual(['1_a'])

  write('1_a', head.replace('(1)', '(9)'))
  await expect(apply()).rejects.toMatchObject({ code: 'migration_changed' })
  write('1_a', `${head} insert into a values (2)`)
  expect(await apply()).toEqual(['1_a'])
  expect(await rows('select n from s.a order by n')).toEqual([{ n: 1 }, { n: 2 }])
})

test('a concurrent index that failed leaves nothing, and is built by the next run', async () => {
  const { apply, rows } = await setUp({
    '1_a': 'create table a (n int); insert into a values (1), (1)',
    '2_index': 'CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS "A n" ON "public"."a"("n");',
  })
  await expect(apply()).rejects.toThrow('Migration 2_index failed')
  expect(await rows(INDEXES)).toEqual([])
  await rows('delete from a')
  expect(await apply()).toEqual(['2_index'])
  expect(await rows(INDEXES)).toEqual([{ valid: true }])
})

test('a failed concurrent index may be made an ordinary one', async () => {
  const head = 'create table a (n int); insert into a values (1), (1);'
  const { apply, write } = await setUp({ '1_a': `${head} create unique index concurrently n on a (n)` })
  await expect(apply()).rejects.toThrow('could not create unique index')
  write('1_a', `${head} create index n on a (n)`)
  expect(await apply()).toEqual(['1_a'])
})

test.each([
  ['cut short', 'query like $$create index%$$', false],
  ['finished by the server', 'state = $$idle in transaction$$ and query like $$rollback to%$$', true],
])('an index whose runner lost its connection, and that was %s, ends up valid', async (_, victim, valid) => {
  const { apply, rows, url, write } = await setUp({ '1_a': 'create table a (n int)' })
  await apply()
  write('2_index', 'create index concurrently a_n on a (n)')
  const writer = new pg.Client(url)
  await writer.connect()
  await writer.query('begin; insert into a values (1)')
  const failed = expect(apply()).rejects.toThrow(/terminat/)
  await until(async () => (await rows(INDEXES)).length === 1)
  const sessions = 'pg_stat_activity where datname = current_database() and'
  await rows(`select pg_terminate_backend(pid) from ${sessions} ${victim}`)
  await failed
  await writer.end()
  await until(async () => (await rows(`select from ${sessions} query like 'create index%'`)).length === 0)
  expect(await rows(INDEXES)).toEqual([{ valid }])

  expect(await apply()).toEqual(['2_index'])
  expect(await rows(INDEXES)).toEqual([{ valid: true }])
})

test("the URL's ?schema= holds the tables and the record, as it does for Prisma", async () => {
  const { folder, rows, url, write } = await setUp({ '1_a': 'create table a (n int)' })
  const inSchema = `${url}?schema=My%20App`
  const pool = createPool(inSchema)
  onTestFinished(() => pool.end())
  expect(await applyMigrations(inSchema, folder)).toEqual(['1_a'])
  write(
    '2_more',
    'create index concurrently a_n on a (n); BEGIN; create table b (); COMMIT; create table c ()',
  )
  expect(await pendingMigrations(pool, folder)).toEqual(['2_more'])
  expect(await applyMigrations(pool, folder)).toEqual(['2_more'])

  expect(await rows(`select tablename from pg_tables where schemaname = 'public'`)).toEqual([])
  await rows('select from "My App".a, "My App".b, "My App".c, "My App"._prisma_migrations')
  expect(await applyMigrations(`${url}?schema=public`, folder)).toEqual(['1_a', '2_more'])
})

test.each([
  ['\n', '\r\n'],
  ['\r\n', '\n'],
])('a file whose line endings have changed is not taken for an edited one (%#)', async (before, after) => {
  const half = (end) => `BEGIN; create table b (${end}); COMMIT;${end}`
  const { apply, write } = await setUp({
    '1_a': `create table a (${before})`,
    '2_b': `${half(before)} select 1/0`,
  })
  await expect(apply()).rejects.toThrow('division by zero')
  write('1_a', `create table a (${after})`)
  write('2_b', `${half(after)} select 1`)
  expect(await apply()).toEqual(['2_b'])
})

test('while a backup holds its locks, a migration holds nobody up, unless the file limits its own wait', async () => {
  const { apply, rows, url, write } = await setUp({ '1_a': 'create table a (n int)' })
  await apply()
  const backup = new pg.Client(url)
  await backup.connect()
  await backup.query('begin; lock table a in access share mode')
  write('3_alter', `set lock_timeout = '10ms'; alter table a add m int`)
  await expect(apply()).rejects.toThrow('lock timeout')

  write('2_own', 'BEGIN; insert into a values (1); COMMIT')
  write('3_alter', 'alter table a add m int')
  const applying = apply()
  const waiting = `select from pg_stat_activity where datname = current_database() and wait_event = 'relation'`
  await until(async () => (await rows(waiting)).length)
  await rows(`set lock_timeout = '10s'; insert into a values (2)`)
  await backup.end()
  expect(await applying).toEqual(['2_own', '3_alter'])
  expect(await rows('select n from a where m is null order by n')).toEqual([{ n: 1 }, { n: 2 }])
})

test("the database's time limits end no migration, of ours or of the user's", async () => {
  const { apply, rows, url } = await setUp({
    '1_a': 'create table a (n int); insert into a values (1); select pg_sleep(0.4)',
    '2_index': `create function slow(n int) returns int immutable language sql as 'select n from pg_sleep(0.4)';
      create index concurrently a_n on a (public.slow(n))`,
  })
  // PostgreSQL has transaction_timeout from version 17.
  await rows(`
    create function linger() returns event_trigger language plpgsql as $$ begin perform pg_sleep(0.4); end $$;
    create event trigger linger on ddl_command_start when tag in ('CREATE SCHEMA') execute function linger();
    do $$ declare setting text; begin
      for setting in select name from pg_settings where name in ('statement_timeout', 'transaction_timeout') loop
        execute format('alter database %I set %s = 300', current_database(), setting);
      end loop;
    end $$`)
  expect(await apply()).toEqual(['1_a', '2_index'])
  expect(await migrate(url)).not.toEqual([])
})

test("Tandem's printed script may be pasted into a history, again and again", async () => {
  const { apply, rows, url } = await setUp({
    '1_tandem': `${migrationSql()} create table a ()`,
    '2_index': 'create table b (n int); create index concurrently on b (n)',
    '3_tandem': migrationSql(),
  })
  expect(await apply()).toHaveLength(3)
  await rows('select from public.a')
  expect(await migrate(url)).toEqual([])
})

test('a script is cut only at the semicolons that end statements', () => {
  const statements = [
    String.raw`select 'a;''b\', E'c\';d', "e;""f", a$b$c`,
    'do $x$ begin perform $$;$$; commit; end $x$',
    'create function f() returns int begin atomic select case when true then 1 end; select $1; end',
    'create rule r as on insert to a do (select 1; select 2)',
  ]
  expect(splitStatements(statements.join(`; -- it's; \n /* a /* b; */ ; */`))).toEqual(statements)
})
