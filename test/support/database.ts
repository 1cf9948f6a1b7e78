import { randomBytes } from 'node:crypto'
import pg from 'pg'
import { inject } from 'vitest'

export const uniqueName = (prefix) => `${prefix}_${randomBytes(6).toString('hex')}`

/** A bare ANALYZE also locks the catalogs that all databases share, and times out behind another test's. */
export const ANALYZE = `do $$ declare name text; begin
  for name in select format('%I.%I', schemaname, tablename) from pg_tables where schemaname in ('tandem', 'public') loop
    execute 'analyze ' || name;
  end loop;
end $$`

/** Runs one statement on a connection of its own, and returns the rows. */
export async function queryOnce(url, text, values = []) {
  const client = new pg.Client(url)
  await client.connect()
  try {
    return (await client.query(text, values)).rows
  } finally {
    await client.end()
  }
}

/** An empty database on the test server, or on the server at `serverUrl`. */
export async function createDatabase(serverUrl = inject('databaseUrl'), template = 'template1') {
  const name = uniqueName('test')
  await queryOnce(serverUrl, `create database ${name} template ${template}`)
  const url = new URL(serverUrl)
  url.pathname = name
  return { name, url: url.href, drop: () => queryOnce(serverUrl, `drop database ${name} with (force)`) }
}

/** A database on the test server with the `tandem` schema. */
export async function createMigratedDatabase() {
  const database = await createDatabase(inject('databaseUrl'), inject('template'))
  // Two copies are two senders, and not one sender and its backup.
  await queryOnce(database.url, 'update tandem.stream set id = default')
  return database
}
