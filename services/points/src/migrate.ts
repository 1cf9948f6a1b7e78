import { fileURLToPath } from 'node:url'
import { applyMigrations, migrate as migrateTandem } from '@tandem/outbox'

/** The build copies them here from prisma/. */
export const MIGRATIONS = fileURLToPath(new URL('migrations', import.meta.url))

/** Installs the `tandem` schema and this service's tables. Returns the names of the migrations applied. */
export async function migrate(databaseUrl: string): Promise<string[]> {
  return [...(await migrateTandem(databaseUrl)), ...(await applyMigrations(databaseUrl, MIGRATIONS))]
}
