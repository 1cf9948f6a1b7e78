import type pg from 'pg'
import { isDatabaseFault, sqlState } from '../database/faults.ts'
import { TandemError } from '../errors.ts'
import { describeError } from '../runtime/describe-error.ts'
import { checksumOf, type MigrationProgress, recordProgress } from './ledger.ts'
import type { MigrationStep } from './plan-steps.ts'
import { LIMIT_MS, type MigrationSession } from './session.ts'

export interface Planned {
  name: string
  checksum: string
  statements: string[]
  /** What is left to run. */
  steps: MigrationStep[]
  /** What an earlier run left half done. */
  progress: MigrationProgress | undefined
}

const NAME = String.raw`(?:(?:"[^"]*")+|[^\s".(]+)`
const BUILDS_INDEX = new RegExp(
  String.raw`^create\s+(?:unique\s+)?index\s+concurrently\s+(?:if\s+not\s+exists\s+)?(${NAME})\s+on\s+(?:only\s+)?(${NAME}(?:\.${NAME})*)`,
  'i',
)
/** What a statement says when it has run before: the relation exists, or the object does not. */
const RAN_BEFORE = ['42P07', '42704']
const HAS_DEPENDENTS = '2BP01'

export const textOfFirst = (count: number, statements: string[]) => statements.slice(0, count).join(';')

/** Runs the steps that are left, and records each with its effect. A transaction is open before and after. */
export async function runMigration(
  session: MigrationSession,
  ledger: string,
  migration: Planned,
): Promise<void> {
  const { client, begin } = session
  const { name, checksum, statements, steps, progress } = migration
  const record = (done: number, logs: string | null = null) => {
    const finished = done === statements.length
    const sum = finished ? checksum : checksumOf(textOfFirst(done, statements))
    return recordProgress(client, ledger, name, { checksum: sum, steps: finished ? 1 : done, finished, logs })
  }
  let done = progress?.steps ?? 0
  try {
    // The steps that are left may count on the settings that the others made.
    for (const statement of statements.slice(0, done)) {
      if (/^set\s+(?!local|transaction|constraints)/i.test(statement)) await client.query(statement)
    }
    for (const { kind, commits, end, ...step } of steps) {
      const sql = step.statements.join(';\n')
      if (kind === 'bare') {
        // Its record cannot commit with it, so the next run is told that it may have succeeded.
        const intent = `Running: ${sql}`
        await record(done, intent)
        await client.query('commit')
        await runBare(session, sql, progress?.steps === done && progress.logs === intent).catch(
          async (error) => {
            if (!isDatabaseFault(error)) await record(done, describeError(error).error)
            throw error
          },
        )
      } else {
        if (kind === 'own') await client.query(`commit; ${begin}`)
        await client.query(sql)
      }
      await record(end)
      if (commits) await client.query(`commit; ${begin}`)
      done = end
    }
  } catch (cause) {
    throw failureOf(
      name,
      cause,
      done > 0 ? '. The part before that stays applied, and the next run goes on from there' : '',
    )
  }
}

export function failureOf(name: string, cause: unknown, advice = ''): unknown {
  if (isDatabaseFault(cause)) return cause
  // Only the detail names the objects that stand in the way of a change.
  const blockers =
    sqlState(cause) === HAS_DEPENDENTS && (cause as pg.DatabaseError).detail
      ? ` (${(cause as pg.DatabaseError).detail}). Drop those, migrate, and create them again`
      : ''
  return new TandemError(
    'migration_failed',
    `Migration ${name} failed: ${describeError(cause).error}${blockers}${advice}`,
    { cause },
  )
}

async function runBare(
  { client, isPooled }: MigrationSession,
  sql: string,
  mayHaveRun: boolean,
): Promise<void> {
  // Such a statement may wait for its locks at leisure, since a concurrent build holds nobody up.
  // Behind a pooler the session is not ours to set.
  if (!isPooled) {
    await client.query(
      `select set_config(name, case name when 'transaction_timeout' then '0' else $1 end, false) from pg_settings
       where name in ('statement_timeout', 'lock_timeout', 'transaction_timeout') and source <> 'session'`,
      [LIMIT_MS],
    )
  }
  await dropInvalidIndex(client, sql)
  try {
    await client.query(sql)
  } catch (error) {
    if (mayHaveRun && RAN_BEFORE.includes(sqlState(error) ?? '')) return
    await dropInvalidIndex(client, sql).catch(() => {})
    throw error
  }
}

/** A concurrent build that fails leaves an index that no query uses, and that IF NOT EXISTS would accept. */
async function dropInvalidIndex(client: pg.Client, sql: string): Promise<void> {
  const [, index, table] = BUILDS_INDEX.exec(sql) ?? []
  if (!index) return
  const { rows } = await client.query<{ name: string }>(
    `select indexrelid::regclass::text as name from pg_index join pg_class on pg_class.oid = indexrelid
     where not indisvalid and indrelid = to_regclass($2) and relname = (parse_ident($1))[1]::name`,
    [index, table],
  )
  for (const { name } of rows) await client.query(`drop index concurrently ${name}`)
}
