// Generates a service's Prisma client, offline, and copies its migrations into dist/.
// Run from the service's folder, with its name.
import { spawnSync } from 'node:child_process'
import { cpSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const prisma = createRequire(join(process.cwd(), 'package.json')).resolve('prisma/build/index.js')
const folder = fileURLToPath(new URL(`../prisma/${process.argv[2]}`, import.meta.url))
const schema = join(folder, 'schema.prisma')

rmSync('dist/migrations', { recursive: true, force: true })
cpSync(join(folder, 'migrations'), 'dist/migrations', { recursive: true })

const { status } = spawnSync(process.execPath, [prisma, 'generate', '--no-hints', '--schema', schema], {
  stdio: 'inherit',
  // `generate` never runs the schema engine, yet downloads it unless this names a file that exists.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
})
process.exit(status ?? 1)
