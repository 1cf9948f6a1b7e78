import { readdirSync, readFileSync } from 'node:fs'
import { checksumOf } from './ledger.ts'
import { readMigrations } from './read-migrations.ts'

const at = (path: string) => new URL(`../../${path}`, import.meta.url)
const read = (path: string) => readFileSync(at(path), 'utf8').replaceAll('\r\n', '\n')

const definitions = readdirSync(at('sql'), { recursive: true, encoding: 'utf8' })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.includes('/') && file.endsWith('.sql'))
  .sort()
  .map((name) => ({ name, sql: read(`sql/${name}`) }))

/** Tandem's SQL files. The build replaces this module with its result, so the installed library reads no file. */
export const ownSql = {
  release: JSON.parse(read('package.json')).version as string,
  installer: read('sql/install.sql'),
  tables: read('sql/schema.sql'),
  migrations: readMigrations(at('migrations')),
  definitions,
  /** Of the definitions, so that a change to one is noticed without a migration. */
  checksum: checksumOf(definitions.map(({ sql }) => sql).join('')),
}
