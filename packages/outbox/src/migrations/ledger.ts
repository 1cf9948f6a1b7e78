import { createHash } from 'node:crypto'
import type { Queryable } from '../database/sql.ts'

/** The columns are Prisma's, so that `prisma migrate` agrees with what this runner did. */
export const createLedgerSql = (ledger: string) => `create table if not exists ${ledger} (
  id varchar(36) primary key not null,
  checksum varchar(64) not null,
  finished_at timestamptz,
  migration_name varchar(255) not null,
  logs text,
  rolled_back_at timestamptz,
  started_at timestamptz not null default now(),
  applied_steps_count integer not null default 0
);`

/** How far a migration has got. Until it is finished, `steps` and `checksum` are of the statements that have run. */
export interface MigrationProgress {
  checksum: string
  steps: number
  finished: boolean
  logs: string | null
}

export const checksumOf = (text: string) => createHash('sha256').update(text).digest('hex')

/** As for Prisma, a text is the same with other line endings, which git may give it on another system. */
export function hasChecksum(text: string, checksum: string): boolean {
  const unix = text.replaceAll('\r\n', '\n')
  return [text, unix, unix.replaceAll('\n', '\r\n')].some((form) => checksumOf(form) === checksum)
}

/** The ledger's name with its schema, which a migration that sets `search_path` cannot change. */
export async function findLedger(db: Queryable, ledger: string): Promise<string | undefined> {
  const { rows } = await db.query<{ name: string }>(
    `select format('%s.%I', relnamespace::regnamespace, relname) as name
     from pg_class where oid = to_regclass($1)`,
    [ledger],
  )
  return rows[0]?.name
}

/** Reads text alone, so that the application's type parsers do not matter. */
export async function readLedger(
  db: Queryable,
  ledger: string | undefined,
): Promise<Map<string, MigrationProgress>> {
  if (!ledger) return new Map()
  const { rows } = await db.query<{
    name: string
    checksum: string
    steps: string
    at: string | null
    logs: string | null
  }>(
    `select migration_name as name, checksum, applied_steps_count::text as steps, finished_at::text as at, logs
     from ${ledger} where rolled_back_at is null order by finished_at nulls first`,
  )
  return new Map(
    rows.map(({ name, checksum, steps, at, logs }) => [
      name,
      { checksum, steps: Number(steps), finished: at !== null, logs },
    ]),
  )
}

export async function recordProgress(
  db: Queryable,
  ledger: string,
  name: string,
  progress: MigrationProgress,
): Promise<void> {
  await db.query(
    `with earlier as (
       delete from ${ledger} where migration_name = $1 and finished_at is null and rolled_back_at is null
       returning started_at)
     insert into ${ledger} (id, migration_name, checksum, applied_steps_count, finished_at, logs, started_at)
     select gen_random_uuid(), $1, $2, $3, case when $4 then clock_timestamp() end, $5,
            coalesce(min(started_at), now()) from earlier`,
    [name, progress.checksum, progress.steps, progress.finished, progress.logs],
  )
}
