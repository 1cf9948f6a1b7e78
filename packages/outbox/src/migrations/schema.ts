import type pg from 'pg'
import { TandemError } from '../errors.ts'
import {
  applySet,
  createLedgerSql,
  type MigrationSet,
  missingFrom,
  readMigrations,
  recordSql,
} from './runner.ts'

const tandemSet: MigrationSet = {
  folder: new URL('../../migrations', import.meta.url),
  ledger: 'tandem.migrations',
  prelude: 'create schema if not exists tandem;',
}

/** Installs or upgrades the `tandem` schema, touches nothing else, and returns the migrations applied. */
export const migrate = (url: string): Promise<string[]> => applySet(url, tandemSet)

/** The same as a script. Each step skips itself when already applied, so it also serves for upgrades. */
export function migrationSql(): string {
  const steps = readMigrations(tandemSet).map(
    ({ name, sql, checksum }) => `do $migration$ begin
if exists (select from tandem.migrations where migration_name = '${name}') then return; end if;

${sql}
${recordSql(tandemSet, `'${name}'`, `'${checksum}'`)}
end $migration$;`,
  )
  return `${[createLedgerSql(tandemSet), ...steps].join('\n\n')}\n`
}

/** Refuses a schema that is too old. A newer one is accepted, so that a rolling upgrade can migrate first. */
export async function assertSchema(pool: pg.Pool): Promise<void> {
  const missing = await missingFrom(pool, tandemSet)
  if (missing.length > 0) {
    throw new TandemError(
      'schema_outdated',
      `The tandem schema lacks ${missing.join(', ')}. Run: tandem migrate --database-url URL`,
    )
  }
  // In any other encoding, one message with a foreign character would stop intake for all.
  const { rows } = await pool.query<{ server_encoding: string }>('show server_encoding')
  const encoding = rows[0]?.server_encoding
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    throw new TandemError('unsupported_database', `The database's encoding is ${encoding}. Tandem needs UTF8`)
  }
}
