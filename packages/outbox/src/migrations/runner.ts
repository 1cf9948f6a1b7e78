// Applies a user's folder of migrations as Prisma Migrate would, without its engine. Each step is recorded in the
// transaction of its effect, so a run that ends early, for whatever reason, can simply be made again.
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { sqlState } from '../database/faults.ts'
import { TandemError } from '../errors.ts'
import { type DatabaseAccess, schemaOf, withConnection, withReader } from './connect.ts'
import { createLedgerSql, findLedger, hasChecksum, type MigrationProgress, readLedger } from './ledger.ts'
import { type MigrationStep, planSteps } from './plan-steps.ts'
import { type Migration, readMigrations } from './read-migrations.ts'
import { failureOf, type Planned, runMigration, textOfFirst } from './run-migration.ts'
import { LIMIT_MS, type MigrationSession, openSession, takeLock } from './session.ts'
import { splitStatements } from './split-statements.ts'

const LOCK_NOT_AVAILABLE = '55P03'
const LIMITS_ITS_OWN_WAIT = /\b(lock_timeout|nowait)\b/i

const ledgerIn = (schema: string | undefined) =>
  `${schema ? `${pg.escapeIdentifier(schema)}.` : ''}_prisma_migrations`

/** Applies what is missing, under a lock and in as few transactions as the files allow, and returns the names. */
export async function applyMigrations(access: DatabaseAccess, folder: string | URL): Promise<string[]> {
  const migrations = readMigrations(folder)
  const giveUpAtMs = performance.now() + LIMIT_MS
  const begun = new Set<string>()
  let running: Planned | undefined
  // Everybody queues behind an ALTER TABLE that waits, as it does for a backup. So wait briefly, let go, and try again.
  for (let tries = 1; ; tries++) {
    const startedAtMs = performance.now()
    // Autovacuum gives way only to somebody who has waited for a second.
    const lockWaitMs = tries % 5 === 0 ? 1200 : 200
    try {
      await applyMissing(access, migrations, lockWaitMs, (migration) => {
        running = migration
        begun.add(migration.name)
      })
      return [...begun]
    } catch (error) {
      const mayWait = !running?.statements.some((sql) => LIMITS_ITS_OWN_WAIT.test(sql))
      if (sqlState(error) !== LOCK_NOT_AVAILABLE || !mayWait || performance.now() > giveUpAtMs) throw error
    }
    // What ran before the wait held locks too, so leave the tables free for most of the time.
    await sleep(3 * (performance.now() - startedAtMs))
  }
}

function applyMissing(
  access: DatabaseAccess,
  migrations: Migration[],
  lockWaitMs: number,
  begins: (migration: Planned) => void,
): Promise<void> {
  const schema = schemaOf(access)
  return withConnection(access, async (client) => {
    const holder = await openSession(client, lockWaitMs)
    await takeLock(holder)
    const ledger = await findLedger(client, ledgerIn(schema))
    const missing = plan(migrations, await readLedger(client, ledger))
    const steps = missing.flatMap((migration) => migration.steps)

    async function apply(session: MigrationSession) {
      const { client } = session
      if (schema) await enterSchema(session, schema, steps)
      if (!ledger) await client.query(createLedgerSql(ledgerIn(schema)))
      const table = ledger ?? ((await findLedger(client, ledgerIn(schema))) as string)
      for (const migration of missing) {
        begins(migration)
        await runMigration(session, table, migration)
      }
      const names = missing.map(({ name }) => name).join(' or ')
      // Behind a pooler, the path would reach the connection's next client. Deferred triggers still need it.
      await client
        .query('commit; reset search_path')
        .catch((cause: unknown) => Promise.reject(failureOf(names, cause)))
    }

    if (!steps.some((step) => step.commits)) return apply(holder)
    // The lock must outlast the commits. A session's lock would do, but not behind a pooler.
    await client.query('rollback to locked; set local idle_in_transaction_session_timeout = 0')
    return withConnection(access, async (second) => {
      client.once('error', () => second.end())
      const worker = await openSession(second, lockWaitMs)
      await second.query(worker.begin)
      return apply(worker)
    })
  })
}

/** Makes the URL's schema the current one, and creates it if need be, as Prisma does. */
async function enterSchema(
  { client, isPooled }: MigrationSession,
  schema: string,
  steps: MigrationStep[],
): Promise<void> {
  const name = pg.escapeIdentifier(schema)
  const holds = async (condition: string) =>
    (await client.query(`select where ${condition}`, [schema])).rowCount === 1
  if (await holds('current_schema() = $1')) return
  // A pooler keeps our connection for us only while a transaction is open.
  if (isPooled && steps.some((step) => step.kind === 'bare')) {
    throw new TandemError(
      'migration_failed',
      `Through a pooler, a statement that refuses a transaction cannot be run in the schema ${name}. Connect directly`,
    )
  }
  if (await holds('to_regnamespace(quote_ident($1)) is null')) await client.query(`create schema ${name}`)
  await client.query(`set search_path = ${name}`)
}

function plan(migrations: Migration[], applied: Map<string, MigrationProgress>): Planned[] {
  // A table cannot be altered while a deferred check on it is waiting for the commit.
  const defers = migrations.some(({ sql }) => /\binitially\s+deferred\b/i.test(sql))
  return migrations.flatMap(({ name, sql, checksum }) => {
    const progress = applied.get(name)
    if (progress?.finished) {
      if (hasChecksum(sql, progress.checksum)) return []
      throw new TandemError('migration_changed', `Migration ${name} was edited after it was applied`)
    }
    const statements = splitStatements(sql)
    const steps = planSteps(statements, progress?.steps ?? 0).map((step) =>
      defers ? { ...step, commits: true } : step,
    )
    if (progress?.steps && !hasChecksum(textOfFirst(progress.steps, statements), progress.checksum)) {
      throw new TandemError(
        'migration_changed',
        `Migration ${name} was edited in the part that was applied before it failed. Restore that part, or undo it and delete the migration's row`,
      )
    }
    return { name, checksum, statements, steps, progress }
  })
}

/** The names in a Prisma migrations folder that this database has not applied. */
export async function pendingMigrations(access: DatabaseAccess, folder: string | URL): Promise<string[]> {
  const ledger = ledgerIn(schemaOf(access))
  const applied = await withReader(access, async (db) => readLedger(db, await findLedger(db, ledger)))
  return readMigrations(folder).flatMap(({ name }) => (applied.get(name)?.finished ? [] : [name]))
}
