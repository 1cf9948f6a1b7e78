import { readFileSync } from 'node:fs'
import { PrismaPg } from '@prisma/adapter-pg'
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils'
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg'
import { migrate as migrateOrders } from '@tandem/orders'
import { migrate as migratePoints } from '@tandem/points'
import { expect, onTestFinished, test } from 'vitest'
import { createDatabase, queryOnce } from '../support/database.ts'

// Prisma's own schema engine, as WebAssembly: the native one would have to be downloaded.
const wasm = new URL('../node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm', import.meta.url)
const { instance } = await WebAssembly.instantiate(readFileSync(wasm), { './schema_engine_bg.js': bindings })
bindings.__wbg_set_wasm(instance.exports)
instance.exports.__wbindgen_start()

async function sqlForSchema(service, connectionString) {
  const path = 'schema.prisma'
  const content = readFileSync(new URL(`../../prisma/${service}/${path}`, import.meta.url), 'utf8')
  const adapter = bindMigrationAwareSqlAdapterFactory(
    new PrismaPg({ connectionString, idleTimeoutMillis: 1 }),
  )
  const engine = await bindings.SchemaEngine.new({ datamodels: [[path, content]] }, () => {}, adapter)
  const { stdout } = await engine.diff({
    from: { tag: 'empty' },
    to: { tag: 'schemaDatamodel', files: [{ path, content }] },
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  })
  return stdout
}

const STRUCTURE = `
  SELECT concat_ws(' ', table_name, column_name, udt_name, datetime_precision, is_nullable, column_default) AS line
  FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> '_prisma_migrations'
  UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename <> '_prisma_migrations'
  UNION ALL SELECT concat_ws(' ', enumtypid::regtype, enumsortorder, enumlabel) FROM pg_enum
  ORDER BY 1`

test.each([
  ['orders', migrateOrders],
  ['points', migratePoints],
])('the %s migrations build what its Prisma schema describes', async (service, migrate) => {
  const [migrated, described] = await Promise.all([createDatabase(), createDatabase()])
  onTestFinished(() => Promise.all([migrated.drop(), described.drop()]))
  await migrate(migrated.url)
  await queryOnce(described.url, await sqlForSchema(service, described.url))
  const expected = await queryOnce(described.url, STRUCTURE)
  expect(expected.length).toBeGreaterThan(10)
  expect(await queryOnce(migrated.url, STRUCTURE)).toEqual(expected)
})
