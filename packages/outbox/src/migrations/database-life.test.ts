// What happens to any database sooner or later. The checks go by the catalog, so they hold for every table.
import { expect, onTestFinished, test } from 'vitest'
import { createApp } from '../../../../test/formats/app.ts'
import { createDatabase } from '../../../../test/support/database.ts'
import { openFormat } from '../../../../test/support/formats.ts'
import { createFixture, Ping, recordEffect, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import * as library from '../index.ts'
import * as sagas from '../saga/index.ts'

const { assertSchema, migrate, migrationSql } = library
const TABLES = `pg_class c where relnamespace = 'tandem'::regnamespace and relkind = 'r'`
const send = (tandem, n) => tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n }))

test('under a publication of all tables, each may be changed, and a saga completes', async () => {
  const f = await createFixture()
  await f.rows('create publication everything for all tables')
  for (const { name } of await f.rows(`select oid::regclass::text as name from ${TABLES}`))
    await f.rows(`delete from ${name} where false`)

  const app = createApp({ library, sagas }, { faulty: false })
  const tandem = f.tandem()
  app.addMain(tandem)
  await f.relay({ subscriptions: app.subscriptions })
  await tandem.start()
  await tandem.transaction((_tx, { enqueue }) => enqueue(app.Began, { key: 'saga', n: 0 }))
  await until(async () => (await f.effects('saga')).length === 3)
  expect(f.logs.filter(({ level }) => level !== 'info')).toEqual([])
})

/** A database with rows in most tables, and sequences as logical replication leaves them. */
async function openMoved(restart) {
  const f = await createFixture({}, async () => {
    const database = await createDatabase()
    await openFormat('0.2.0').restore('app', database.url)
    await migrate(database.url)
    return database
  })
  const sequences = await f.rows(
    `select * from (select c.oid::regclass::text as owner, attname, pg_get_serial_sequence(c.oid::regclass::text, attname) as name
                    from pg_attribute, ${TABLES} and c.oid = attrelid and not attisdropped) columns where name is not null`,
  )
  const all = await f.rows(`select from pg_sequences where schemaname = 'tandem'`)
  expect(sequences, 'each sequence belongs to a column').toHaveLength(all.length)
  for (const { name } of sequences) await f.rows(restart(name))
  async function behind() {
    const names = []
    for (const { owner, attname, name } of sequences)
      if (await f.count(`${owner} where "${attname}" > coalesce(pg_sequence_last_value('${name}'), 0)`))
        names.push(name)
    return names
  }
  expect((await behind()).length).toBeGreaterThan(3)
  return { f, sequences, behind }
}

test.for([
  ['a Tandem', (f) => f.tandem().start()],
  ['a relay', (f) => f.relay({ source: 'app', subscriptions: [{ name: 'main', types: ['job'] }] })],
])('as %s starts, it moves every sequence past its table', async ([, start]) => {
  const { f, behind } = await openMoved((name) => `select setval('${name}', 1)`)
  await start(f)
  expect(await behind()).toEqual([])
})

test('after a move, the first insert into any table draws past its rows, though no process has started', async () => {
  const { f, sequences, behind } = await openMoved((name) => `alter sequence ${name} restart`)
  const ids = Array.from({ length: 8 }, (_, n) => `new-${n}`)
  await Promise.all(ids.map((id) => f.rows(`select tandem.enqueue('job', $1, '{}', $1)`, id)))
  const newest = await f.rows('select message_id from tandem.outbox order by position desc limit 8')
  expect(newest.map((row) => row.message_id).sort()).toEqual(ids)

  for (const { owner } of sequences)
    await f.rows(`insert into ${owner} overriding system value select * from ${owner} limit 0`)
  expect(await behind()).toEqual([])
})

test('under SERIALIZABLE, the first write to a new database reads nothing that another could write', async () => {
  const f = await createFixture()
  const client = await f.pool.connect()
  onTestFinished(() => client.release(true))
  await client.query(`begin isolation level serializable; select tandem.enqueue('job', 'a', '{}')`)
  const { rows } = await client.query(
    `select relname from pg_locks join pg_class c on c.oid = relation
     where mode = 'SIReadLock' and pid = pg_backend_pid() and relnamespace = 'tandem'::regnamespace`,
  )
  expect(rows).toEqual([])
})

async function startBoth(f) {
  const tandem = f.tandem()
  tandem.subscription('main').on(Ping, { handle: recordEffect })
  await tandem.start()
  return [tandem, await f.relay()]
}

/** As a test suite does it, with the table of migrations too. A deadlock with a running process is tried again. */
async function truncateAll(f) {
  const [{ names }] = await f.rows(`select string_agg(oid::regclass::text, ', ') as names from ${TABLES}`)
  await until(() =>
    f
      .rows(`truncate ${names} restart identity`)
      .catch((error) => (error.code === '40P01' ? undefined : Promise.reject(error))),
  )
}

test.for(['start afterwards', 'go on running'])(
  'when every table is truncated, processes that %s deliver',
  async (when) => {
    const f = await createFixture()
    let running = await startBoth(f)
    await send(running[0], 1)
    await until(
      async () =>
        (await f.count(`tandem.inbox where status = 'done'`)) &&
        f.count(`tandem.outbox where status = 'published'`),
    )

    if (when === 'start afterwards') await Promise.all(running.map((one) => one.stop()))
    await truncateAll(f)
    const admin = createAdmin({ name: 'db', pool: f.pool })
    await admin.status()
    if (when === 'start afterwards') {
      expect(await migrate(f.url)).toEqual([])
      running = await startBoth(f)
    }

    for (const n of [2, 3]) await send(running[0], n)
    await until(async () => (await f.effects('a')).length === 3)
    expect(await f.effects('a')).toEqual([1, 2, 3])
    await until(() => f.count(`tandem.subscriptions where name = 'main'`))
    await expect(f.relay({ source: 'other' })).rejects.toMatchObject({ code: 'source_conflict' })
  },
)

test.for(['SQL_ASCII', 'LATIN1'])(
  'a database in %s is refused before anything is installed',
  async (encoding) => {
    const { url, drop } = await createDatabase(undefined, `template0 encoding '${encoding}' locale 'C'`)
    const pool = library.createPool(url)
    onTestFinished(() => pool.end().then(drop))

    await expect(migrate(url)).rejects.toMatchObject({ code: 'unsupported_database' })
    await expect(assertSchema(url)).rejects.toMatchObject({ code: 'unsupported_database' })
    await expect(pool.query(migrationSql())).rejects.toThrow('Tandem needs UTF8')
    expect((await pool.query(`select to_regnamespace('tandem') as schema`)).rows).toEqual([{ schema: null }])
  },
)
