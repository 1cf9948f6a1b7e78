import { PrismaPg } from '@prisma/adapter-pg'
import { createPool, describeError } from '@tandem/outbox'
import { sql as drizzleSql } from 'drizzle-orm'
import { drizzle } from 'drizzle-orm/node-postgres'
import knex from 'knex'
import { Kysely, sql as kyselySql, PostgresDialect } from 'kysely'
import { DataSource, EntitySchema } from 'typeorm'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { PrismaClient } from '../../examples/transfer/src/generated/client.ts'
import { createTestKit } from '../../packages/outbox/src/testing/index.ts'
import { createFixture, Ping } from '../../packages/outbox/test/fixture.ts'
import { createDatabase } from '../support/database.ts'

// What each client, and PostgreSQL itself, puts into an error when a statement with a bound value fails.

const SECRET = 'hunter2'
const VALUE = `"${SECRET}" - ${SECRET}\n\n    at ${SECRET}`
const Account = new EntitySchema({ name: 'accounts', columns: { id: { type: 'text', primary: true } } })
let database
let pool
let prisma
let typeOrm
let knexDb

beforeAll(async () => {
  database = await createDatabase()
  pool = createPool(database.url)
  await pool.query(
    `create table accounts (id text primary key, cents integer not null default 0 check (cents >= 0))`,
  )
  await pool.query('insert into accounts (id) values ($1)', [VALUE])
  prisma = new PrismaClient({ adapter: new PrismaPg(pool) })
  typeOrm = await new DataSource({ type: 'postgres', url: database.url, entities: [Account] }).initialize()
  knexDb = knex({ client: 'pg', connection: database.url })
})
afterAll(async () => {
  await Promise.all([typeOrm.destroy(), knexDb.destroy(), pool.end()])
  await database.drop()
})

/** Each sends `before`, the bound value and `after` as one statement. */
const clients = {
  pg: (before, after) => pool.query(`${before}$1${after}`, [VALUE]),
  Prisma: (before, after) => prisma.$executeRawUnsafe(`${before}$1${after}`, VALUE),
  Drizzle: (before, after) =>
    drizzle(pool).execute(drizzleSql`${drizzleSql.raw(before)}${VALUE}${drizzleSql.raw(after)}`),
  Kysely: (before, after) =>
    kyselySql`${kyselySql.raw(before)}${VALUE}${kyselySql.raw(after)}`.execute(
      new Kysely({ dialect: new PostgresDialect({ pool }) }),
    ),
  Knex: (before, after) => knexDb.raw(`${before.replace('?', '\\?')}?${after}`, [VALUE]),
  TypeORM: (before, after) => typeOrm.query(`${before}$1${after}`, [VALUE]),
}

const statements = [
  ['insert into accounts (id) values (', ')', 'accounts_pkey'],
  ['insert into accounts values (', ', -1)', 'accounts_cents_check'],
  ['insert into accounts values (', ', null)', 'not-null'],
  ['select ', '::text::uuid from "accounts"', 'type uuid'],
  ['select ', '::text::integer[]', 'malformed array literal'],
  ['select ', '::text::jsonb', 'type json'],
  ['select now() at time zone ', '::text', 'not recognized'],
  ['select to_tsquery(', '::text)', 'tsquery'],
  [`select '{}'::jsonb ? `, '::text from missing', 'relation "missing" does not exist'],
]

async function expectDescribed(failing, reason) {
  const thrown = await failing.then(
    () => expect.unreachable(),
    (error) => error,
  )
  for (const error of [thrown, new Error(`Cannot pay: ${thrown.message}`, { cause: thrown })]) {
    const described = describeError(error)
    expect.soft(described.error).toContain(reason)
    expect.soft(JSON.stringify(described)).not.toContain(SECRET)
  }
}

test.each(Object.entries(clients))(
  "an error of %s gives the server's reason, and no value",
  async (_name, run) => {
    for (const [before, after, reason] of statements) await expectDescribed(run(before, after), reason)
  },
)

test("an ORM's own errors give no value either", async () => {
  const create = (data) => prisma.account.create({ data })
  await expectDescribed(create({ id: VALUE }), 'Argument `cents` is missing')
  await expectDescribed(create({ id: 'a', cents: VALUE }), 'Expected Int, provided String')
  await expectDescribed(create({ id: VALUE, cents: 1, colour: VALUE }), 'Unknown argument `colour`')
  await expectDescribed(create({ id: VALUE, cents: 1 }), 'Unique constraint failed')
  await expectDescribed(typeOrm.manager.findOneByOrFail(Account, { id: SECRET }), 'Could not find any entity')
})

test("a handler's error leaves no value in the log or in any table", async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  tandem.subscription('main').on(Ping, { handle: () => clients.Drizzle('select ', '::text::uuid') })
  const { lastError } = await createTestKit(tandem).deliver('main', Ping, { n: 1 })

  expect(lastError).toBe('Failed query: invalid input syntax for type uuid: "…"')
  expect(f.logs).toContainEqual(expect.objectContaining({ error: lastError }))
  let tables = ''
  for (const { tablename } of await f.rows(`select tablename from pg_tables where schemaname = 'tandem'`))
    tables += JSON.stringify(await f.rows(`select * from tandem.${tablename}`))
  expect(tables).toContain('type uuid')
  expect(tables + JSON.stringify(f.logs)).not.toContain(SECRET)
})
