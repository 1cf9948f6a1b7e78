import { createHmac } from 'node:crypto'
import pg from 'pg'
import type { Server } from './server.ts'

/** Makes, unless they exist, a database and the one role that may connect to it. Returns the role's URL. */
export async function ensureDatabase(postgres: Server, name: string): Promise<string> {
  const url = new URL(postgres.url)
  // Derived, so that it needs no storing, and one way, so that it tells nothing of the other passwords.
  const password = createHmac('sha256', url.password).update(name).digest('hex').slice(0, 32)
  const identifier = pg.escapeIdentifier(name)

  const client = new pg.Client(postgres.url)
  await client.on('error', () => {}).connect()
  try {
    const finds = async (sql: string) => (await client.query(sql, [name])).rowCount === 1
    if (!(await finds('select from pg_roles where rolname = $1'))) {
      // Tools such as `prisma migrate dev` make a scratch database of their own.
      await client.query(`create role ${identifier} login createdb password ${pg.escapeLiteral(password)}`)
    }
    if (!(await finds('select from pg_database where datname = $1'))) {
      await client.query(`create database ${identifier} owner ${identifier}`)
    }
    await client.query(`revoke all on database ${identifier} from public`)
  } finally {
    await client.end()
  }
  return Object.assign(url, { username: name, password, pathname: name }).href
}
