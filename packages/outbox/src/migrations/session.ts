import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'
import { TandemError } from '../errors.ts'

/** For one statement, and for all waiting. */
export const LIMIT_MS = 3_600_000

/** A connection on which migrations run. */
export interface MigrationSession {
  client: pg.Client
  /** Opens a transaction whose limits suit a migration, whatever those of the role and the database are. */
  begin: string
  isPooled: boolean
}

export async function openSession(client: pg.Client, lockWaitMs = LIMIT_MS): Promise<MigrationSession> {
  const { rows } = await client.query(
    `select pg_backend_pid()::text as pid, current_setting('transaction_timeout', true) as "transactionTimeout"`,
  )
  const { pid, transactionTimeout } = rows[0]
  // Local, because behind a pooler a session's settings would reach its other clients.
  const settings = [`statement_timeout = ${LIMIT_MS}`, `lock_timeout = ${lockWaitMs}`, `time zone 'UTC'`]
  // PostgreSQL has this setting from version 17.
  if (transactionTimeout !== null) settings.push('transaction_timeout = 0')
  return {
    client,
    begin: ['begin isolation level read committed', ...settings].join('; set local '),
    // A pooler gives its clients a process id of its own making.
    isPooled: pid !== String(Reflect.get(client, 'processID')),
  }
}

/**
 * Leaves a transaction open that alone may migrate this database. It polls, because a statement that waits has a
 * snapshot, for which the holder's concurrent index would wait.
 */
export async function takeLock({ client, begin }: MigrationSession): Promise<void> {
  for (const deadline = performance.now() + LIMIT_MS; performance.now() < deadline; await sleep(50)) {
    // The timeout frees the lock of a frozen process.
    await client.query(`${begin}; set local idle_in_transaction_session_timeout = '20s'`)
    const { rowCount } = await client.query(
      `select where pg_try_advisory_xact_lock(hashtext('tandem.migrate'))`,
    )
    await client.query(rowCount ? 'savepoint locked' : 'rollback')
    if (rowCount) return
  }
  throw new TandemError('migration_failed', 'Another process has been migrating this database for an hour')
}
