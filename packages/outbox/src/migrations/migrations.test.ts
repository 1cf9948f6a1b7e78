import { readFileSync } from 'node:fs'
import pg from 'pg'
import { expect, inject, onTestFinished, test } from 'vitest'
import { createDatabase, queryOnce, uniqueName } from '../../../../test/support/database.ts'
import { createFixture, Ping, Pong, until } from '../../test/fixture.ts'
import { assertSchema, createPool, fromPg, migrate, migrationSql } from '../index.ts'

async function setUp() {
  const { url, drop } = await createDatabase()
  const pool = createPool(url)
  onTestFinished(() => pool.end().then(drop))
  return { url, pool }
}

test('a missing schema is refused with the cure, and racing migrations apply once', async () => {
  const { url, pool } = await setUp()
  await expect(assertSchema(pool)).rejects.toThrow('tandem migrate')
  const applied = await Promise.all([migrate(url), migrate(url), migrate(url)])

  expect(applied.filter((names) => names.length > 0)).toHaveLength(1)
  await assertSchema(pool)
  expect(await queryOnce(url, `select from pg_tables where schemaname = 'public'`)).toEqual([])
  const uncommented = await queryOnce(
    url,
    `select attname from pg_attribute where attnum > 0 and col_description(attrelid, attnum) is null
     and attrelid = any ('{tandem.outbox,tandem.inbox_messages,tandem.inbox,tandem.held}'::regclass[])
     and not (attrelid = 'tandem.inbox'::regclass
              and attname in (select attname from pg_attribute where attrelid = 'tandem.inbox_messages'::regclass))`,
  )
  expect(uncommented).toEqual([])
})

test('the printed SQL does the same, and can be run again', async () => {
  const { url, pool } = await setUp()
  await queryOnce(url, migrationSql())
  await queryOnce(url, migrationSql())
  await assertSchema(pool)
  expect(await migrate(url)).toEqual([])
})

/** A role with no right but to log in, and pg's options for it. Call it first, so that it is dropped last. */
async function createRole() {
  const [user, password] = [uniqueName('role'), uniqueName('secret')]
  await queryOnce(inject('databaseUrl'), `create role ${user} login password '${password}'`)
  onTestFinished(() => queryOnce(inject('databaseUrl'), `drop role ${user}`).then(() => {}))
  const at = (url) => {
    const { hostname, port, pathname } = new URL(url)
    return {
      host: hostname,
      port: Number(port),
      database: pathname.slice(1),
      user,
      password: async () => password,
    }
  }
  return { user, at }
}

/** The grants exactly as the manual gives them. */
const grants = (owner, app) =>
  /```sql\n(create schema tandem[^`]*)```/
    .exec(readFileSync(new URL('../../../../docs/installing.md', import.meta.url), 'utf8'))[1]
    .replaceAll('shop_migrator', owner.user)
    .replaceAll('shop_app', app.user)

test.each([
  ['options', (options) => migrate(options)],
  ['a pool', (options) => migrate(new pg.Pool(options))],
  ['the printed SQL', (options) => queryOnce(options, migrationSql())],
])('a role that may create no schema fills the one made for it, through %s', async (_, install) => {
  const owner = await createRole()
  const { url } = await setUp()
  await expect(install(owner.at(url))).rejects.toThrow('permission denied')
  await queryOnce(url, `create schema tandem; grant usage, create on schema tandem to ${owner.user}`)
  await install(owner.at(url))
  await assertSchema(owner.at(url))
})

test("an upgrade locks neither the catalog nor a user's table, so the schema's owner needs no right to", async () => {
  const owner = await createRole()
  const { url } = await setUp()
  await queryOnce(url, `create schema tandem authorization ${owner.user}`)
  await migrate(owner.at(url))
  await queryOnce(
    url,
    `create table things (id text); create view tandem.mine as table things;
     create or replace view tandem.installed as
     select '0.0.1'::text as release, 'other'::text as checksum, '{}'::text[] as migrations, '{}'::text[] as definitions`,
  )

  expect(await migrate(owner.at(url))).toEqual(['functions'])
})

test("the manual's grants let one role migrate, and another send, relay and handle", async () => {
  const [owner, app] = [await createRole(), await createRole()]
  const pools = []
  onTestFinished(() => Promise.all(pools.map((pool) => pool.end())).then(() => {}))
  const f = await createFixture()
  await f.rows('drop schema tandem cascade')
  await queryOnce(f.url, grants(owner, app))
  await migrate(owner.at(f.url))
  expect(await migrate(app.at(f.url))).toEqual([])
  await expect(queryOnce(app.at(f.url), 'drop table tandem.held')).rejects.toThrow('must be owner')

  const url = Object.assign(new URL(f.url), { username: app.user, password: await app.at(f.url).password() })
  const pool = createPool(url.href)
  pools.push(pool)
  const tandem = f.tandem({ db: fromPg(pool) })
  tandem.checkBack(Ping, { afterMs: 0, check: () => 'commit' })
  tandem
    .subscription('main')
    .on(Ping, { handle: ({ data }, { enqueue }) => enqueue(Pong, data, { deliverAt: new Date() }) })
    .on(Pong, { handle() {} })
  await f.relay({ subscriptions: [{ name: 'main', types: ['ping', 'pong'] }] }, { pool })
  await tandem.start()
  await tandem.transaction((_tx, { prepare }) => prepare(Ping, { key: 'a', n: 1 }))

  await until(async () => (await f.count(`tandem.inbox where status = 'done'`)) === 2)
  expect(f.logs.filter(({ level }) => level !== 'info')).toEqual([])
})

test.each([undefined, '', 'mysql://host/db', new pg.Client()])(
  'what names no database is refused (%#)',
  async (access) => {
    await expect(migrate(access)).rejects.toMatchObject({ code: 'invalid_option' })
  },
)
