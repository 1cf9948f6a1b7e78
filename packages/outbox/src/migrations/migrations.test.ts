import { createHash } from 'node:crypto'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createDatabase, queryOnce } from '../../../../test/support/database.ts'
import {
  applyMigrations,
  assertSchema,
  createPool,
  migrate,
  migrationSql,
  pendingMigrations,
} from '../index.ts'

async function setUp() {
  const { url, drop } = await createDatabase()
  const pool = createPool(url)
  onTestFinished(() => pool.end().then(drop))
  return { url, pool }
}

test('a missing schema is refused with the cure, and racing migrations apply once', async () => {
  const { url, pool } = await setUp()
  await expect(assertSchema(pool)).rejects.toThrow('tandem migrate')
  const applied = await Promise.all([migrate(url), migrate(url), migrate(url)])

  expect(applied.filter((names) => names.length > 0)).toHaveLength(1)
  await assertSchema(pool)
  expect(await queryOnce(url, `select from pg_tables where schemaname = 'public'`)).toEqual([])
  const uncommented = await queryOnce(
    url,
    `select attname from pg_attribute where attnum > 0 and col_description(attrelid, attnum) is null
     and attrelid = any ('{tandem.outbox,tandem.inbox,tandem.held}'::regclass[])`,
  )
  expect(uncommented).toEqual([])
})

test('the printed SQL does the same, and can be run again', async () => {
  const { url, pool } = await setUp()
  await queryOnce(url, migrationSql())
  await queryOnce(url, migrationSql())
  await assertSchema(pool)
  expect(await migrate(url)).toEqual([])
})

test("a Prisma folder is applied whole or not at all, with Prisma's records", async () => {
  const { url, pool } = await setUp()
  const folder = await mkdtemp(join(tmpdir(), 'tandem-migrations-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  const write = async (name, sql) => {
    await mkdir(join(folder, name), { recursive: true })
    await writeFile(join(folder, name, 'migration.sql'), sql)
  }
  const first = `create table a (note text default 'x;y');`
  await write('1_a', first)
  await write('2_b', 'create table b (')
  await expect(applyMigrations(url, folder)).rejects.toThrow('Migration 2_b failed')
  expect(await pendingMigrations(pool, folder)).toEqual(['1_a', '2_b'])

  await write('2_b', 'create table b ()')
  expect(await applyMigrations(url, folder)).toEqual(['1_a', '2_b'])
  expect(
    await queryOnce(url, `select checksum from _prisma_migrations where migration_name = '1_a'`),
  ).toEqual([{ checksum: createHash('sha256').update(first).digest('hex') }])
  await write('1_a', 'create table c ()')
  await expect(applyMigrations(url, folder)).rejects.toThrow('1_a was edited')
})
