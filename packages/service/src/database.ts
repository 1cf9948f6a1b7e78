import { assertSchema, createPool, type Pool, pendingMigrations, sqlState } from '@tandem/outbox'
import { type connectionSettings, type SettingsOf, StartupError } from './settings.ts'

export interface ServiceDatabase {
  pool: Pool
  /** For probes and metrics, so that they neither wait behind the work nor add to its queue. */
  probePool: Pool
  /** False on a standby, as after a failover. Fails when the database is out of reach. */
  isWritable(): Promise<boolean>
  /** Refuses a `tandem` schema that is too old, and a database that lacks any migration in the folder. */
  assertMigrated(folder?: string): Promise<void>
  close(): Promise<void>
}

export function openDatabase(
  applicationName: string,
  settings: SettingsOf<typeof connectionSettings>,
): ServiceDatabase {
  const { DATABASE_URL: url, DATABASE_POOL_SIZE: max } = settings
  const pool = createPool(url, { applicationName, max, connectTimeoutMs: 3000 })
  const probePool = createPool(url, {
    applicationName,
    max: 2,
    connectTimeoutMs: 2000,
    statementTimeoutMs: 2000,
  })
  return {
    pool,
    probePool,
    isWritable: async () =>
      (await probePool.query('SHOW transaction_read_only')).rows[0].transaction_read_only === 'off',
    async assertMigrated(folder) {
      await pool.query('SELECT 1').catch((cause: Error) => {
        // A wrong password or database name is not an outage, and waiting would not mend it.
        if (!/^(28|3D|42501)/.test(sqlState(cause.cause) ?? '')) throw cause
        throw new StartupError(`Cannot use the database at DATABASE_URL: ${cause.message}`, { cause })
      })
      await assertSchema(pool)
      const pending = folder ? await pendingMigrations(pool, folder) : []
      if (pending.length > 0) {
        throw new StartupError(
          `The database lacks the migrations ${pending.join(', ')}; run \`tandem migrate --service ${applicationName}\``,
        )
      }
    },
    async close() {
      await Promise.all([pool.end(), probePool.end()])
    },
  }
}
