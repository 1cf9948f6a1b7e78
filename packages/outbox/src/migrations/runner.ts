import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type pg from 'pg'
import { fromPg } from '../database/database.ts'
import { isDatabaseFault } from '../database/faults.ts'
import { createPool } from '../database/pool.ts'
import { TandemError } from '../errors.ts'
import { describeError } from '../runtime/describe-error.ts'

const HOUR_MS = 3_600_000

/** A folder in Prisma's layout, and the table that records which of its migrations have run. */
export interface MigrationSet {
  folder: string | URL
  ledger: string
  /** SQL to run before the ledger is created. */
  prelude?: string
}

export function readMigrations({ folder }: MigrationSet) {
  const path = typeof folder === 'string' ? folder : fileURLToPath(folder)
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .map((name) => {
      const sql = readFileSync(join(path, name, 'migration.sql'), 'utf8')
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') }
    })
}

/** The columns are Prisma's, so that `prisma migrate` agrees with what this runner did. */
export const createLedgerSql = ({ ledger, prelude = '' }: MigrationSet) => `${prelude}
create table if not exists ${ledger} (
  id varchar(36) primary key not null,
  checksum varchar(64) not null,
  finished_at timestamptz,
  migration_name varchar(255) not null,
  logs text,
  rolled_back_at timestamptz,
  started_at timestamptz not null default now(),
  applied_steps_count integer not null default 0
);`

export const recordSql = ({ ledger }: MigrationSet, name: string, checksum: string) =>
  `insert into ${ledger} (id, checksum, migration_name, finished_at, applied_steps_count)
values (gen_random_uuid(), ${checksum}, ${name}, clock_timestamp(), 1);`

/** Applies what is missing in one transaction, under a lock, and returns the names. */
export async function applySet(url: string, set: MigrationSet): Promise<string[]> {
  const pool = createPool(url, { max: 1, lockTimeoutMs: HOUR_MS, statementTimeoutMs: HOUR_MS })
  try {
    return await fromPg(pool).transaction(HOUR_MS, async (client) => {
      await client.query(`select pg_advisory_xact_lock(hashtext('tandem.migrate'))`)
      const applied = await appliedChecksums(client, set)
      const migrations = readMigrations(set)
      const changed = migrations.find(({ name, checksum }) => (applied.get(name) ?? checksum) !== checksum)
      if (changed) {
        throw new TandemError(
          'migration_changed',
          `Migration ${changed.name} was edited after it was applied`,
        )
      }
      const missing = migrations.filter(({ name }) => !applied.has(name))
      if (applied.size === 0) await client.query(createLedgerSql(set))
      for (const { name, sql, checksum } of missing) {
        await client.query(sql).catch((cause: unknown) => {
          if (isDatabaseFault(cause)) throw cause
          throw new TandemError(
            'migration_failed',
            `Migration ${name} failed: ${describeError(cause).error}`,
            { cause },
          )
        })
        await client.query(recordSql(set, '$1', '$2'), [name, checksum])
      }
      return missing.map(({ name }) => name)
    })
  } finally {
    await pool.end()
  }
}

export async function missingFrom(pool: pg.Pool, set: MigrationSet): Promise<string[]> {
  const applied = await appliedChecksums(pool, set)
  return readMigrations(set).flatMap(({ name }) => (applied.has(name) ? [] : [name]))
}

async function appliedChecksums(db: pg.Pool | pg.ClientBase, { ledger }: MigrationSet) {
  const { rows: found } = await db.query('select where to_regclass($1) is not null', [ledger])
  if (found.length === 0) return new Map<string, string>()
  const { rows } = await db.query<{ migration_name: string; checksum: string }>(
    `select migration_name, checksum from ${ledger} where finished_at is not null and rolled_back_at is null`,
  )
  return new Map(rows.map((row) => [row.migration_name, row.checksum]))
}

const prismaSet = (folder: string | URL): MigrationSet => ({ folder, ledger: '_prisma_migrations' })

/** Applies a Prisma migrations folder without Prisma's schema engine. */
export const applyMigrations = (url: string, folder: string | URL): Promise<string[]> =>
  applySet(url, prismaSet(folder))

/** The names in a Prisma migrations folder that this database has not applied. */
export const pendingMigrations = (pool: pg.Pool, folder: string | URL): Promise<string[]> =>
  missingFrom(pool, prismaSet(folder))
