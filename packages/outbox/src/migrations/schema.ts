import type { Queryable } from '../database/sql.ts'
import { TandemError } from '../errors.ts'
import { type DatabaseAccess, withConnection, withReader } from './connect.ts'
import { ownSql } from './own-sql.ts'
import { failureOf } from './run-migration.ts'
import { openSession, takeLock } from './session.ts'

/** What a database says about its schema. `release` and `checksum` are those of its functions and views. */
interface Installed {
  encoding: string | null | undefined
  migrations: string[]
  release: string
  checksum: string | null | undefined
}

/** Installs or upgrades the `tandem` schema in one transaction, and returns the names of what it applied. */
export function migrate(database: DatabaseAccess): Promise<string[]> {
  return withConnection(database, async (client) => {
    await takeLock(await openSession(client))
    const before = await readInstalled(client)
    const missing = findMissing(before)
    if (missing.length === 0) return []
    const run = (sql: string) =>
      client.query(sql).catch((cause: unknown) => Promise.reject(failureOf('of the tandem schema', cause)))
    await run(`set local statement_timeout = 0; ${migrationSql()}`)
    // A new database also records the migrations of the first release, which have no files.
    const { migrations } = await readInstalled(client)
    await run('commit')
    return before.migrations.length === 0 ? migrations : missing
  })
}

/** The same as a script. It is one statement, which does only what the database lacks, so it also serves for upgrades. */
export function migrationSql(): string {
  const { release, checksum, tables, migrations, definitions, installer } = ownSql
  const quote = (sql: string) => `$file$\n${sql}$file$`
  const list = (items: string[]) => `text[] := array[\n${items.join(',\n')}]`
  return `-- Installs the schema of Tandem ${release}, or upgrades an earlier one.
do $tandem$ declare
own_release constant text := '${release}';
own_checksum constant text := '${checksum}';
own_tables constant text := ${quote(tables)};
own_migrations constant ${list(migrations.map(({ name, checksum, sql }) => `['${name}', '${checksum}', ${quote(sql)}]`))};
own_definitions constant ${list(definitions.map(({ sql }) => quote(sql)))};
begin
${installer}end $tandem$;
`
}

/** Refuses a database whose schema is older or newer than this release's. */
export async function assertSchema(database: DatabaseAccess): Promise<void> {
  const installed = await withReader(database, readInstalled)
  const missing = findMissing(installed)
  if (missing.length === 0) return
  const lacking = installed.migrations.length === 0 ? 'its tables' : missing.join(', ')
  throw new TandemError(
    'schema_outdated',
    `The tandem schema lacks ${lacking}. Run: tandem migrate --database-url URL`,
  )
}

/** Puts right what a move by logical replication, or a TRUNCATE of every table, has left wrong. */
export async function repairSchema(db: Queryable): Promise<void> {
  await db.query('select tandem.repair()')
}

/** What `migrate` would apply. Throws if this release can never run on the database. */
function findMissing({ encoding, migrations, release, checksum }: Installed): string[] {
  // In any other encoding, one message with a foreign character would stop intake for all.
  if (encoding !== 'UTF8') {
    throw new TandemError('unsupported_database', `The database's encoding is ${encoding}. Tandem needs UTF8`)
  }
  const known = ownSql.migrations.map(({ name }) => name)
  const newer = isLaterRelease(release, ownSql.release)
    ? `is that of Tandem ${release}`
    : migrations.filter((name) => known.every((own) => name > own)).map((name) => `has ${name}`)[0]
  if (newer) {
    throw new TandemError(
      'schema_too_new',
      `The tandem schema ${newer}, which Tandem ${ownSql.release} does not know. Upgrade this process`,
    )
  }
  const missing = known.filter((name) => !migrations.includes(name))
  // Every migration brings today's functions with it, so they are named only when they come alone.
  return missing.length > 0 || checksum === ownSql.checksum ? missing : ['functions']
}

const numbersOf = (release: string) => /^[\d.]*/.exec(release)?.[0] ?? ''
const isLaterRelease = (one: string, other: string) =>
  numbersOf(one).localeCompare(numbersOf(other), 'en', { numeric: true }) > 0

/** Reads text alone, so that the application's type parsers do not matter. */
async function readInstalled(db: Queryable): Promise<Installed> {
  const first = async (sql: string) => (await db.query<Record<string, string | null>>(sql)).rows[0] ?? {}
  const { encoding, hasLedger, hasStamp } = await first(
    `select current_setting('server_encoding') as encoding,
       to_regclass('tandem.migrations')::text as "hasLedger", to_regclass('tandem.installed')::text as "hasStamp"`,
  )
  const ledger = hasLedger
    ? await first(`select string_agg(migration_name, ' ') as names from tandem.migrations`)
    : {}
  const stamp = hasStamp
    ? await first(`select release, checksum, array_to_string(migrations, ' ') as names from tandem.installed`)
    : {}
  const migrations = [...new Set([ledger, stamp].flatMap(({ names }) => names?.split(' ') ?? []))].sort()
  return { encoding, migrations, release: stamp.release ?? '', checksum: stamp.checksum }
}
