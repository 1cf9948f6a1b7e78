import { applyMigrations, createPool, migrate } from '@tandem/outbox'
import { databaseUrls } from './settings.ts'

export async function install() {
  await migrate(databaseUrls.north)
  await applyMigrations(databaseUrls.north, new URL('../prisma/migrations', import.meta.url))

  await migrate(databaseUrls.south)
  const south = createPool(databaseUrls.south)
  await south.query(
    'create table if not exists accounts (id text primary key, cents integer not null, closed boolean not null)',
  )
  await south.end()
}
