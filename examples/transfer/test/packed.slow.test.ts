import { execFile } from 'node:child_process'
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { createBankSettings } from './banks.ts'

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url))

test('the packed library, installed in an empty folder, type-checks and runs the example', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'tandem-example-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  const env = { ...process.env, ...(await createBankSettings()) }
  const run = async (program, ...args) =>
    (await promisify(execFile)(program, args, { cwd: folder, env })).stdout

  const tarball = (await run('npm', 'pack', '--silent', path('../../../packages/outbox'))).trim()
  for (const name of ['src', 'prisma', 'tsconfig.json']) {
    await cp(path(`../${name}`), join(folder, name), {
      recursive: true,
      filter: (file) => !file.endsWith('generated'),
    })
  }
  const { scripts, dependencies, devDependencies } = JSON.parse(
    await readFile(path('../package.json'), 'utf8'),
  )
  const { prisma, typescript, '@types/node': nodeTypes } = devDependencies
  const manifest = {
    type: 'module',
    scripts,
    dependencies: {
      ...dependencies,
      prisma,
      typescript,
      '@types/node': nodeTypes,
      '@tandem/outbox': `file:${tarball}`,
    },
  }
  await writeFile(join(folder, 'package.json'), JSON.stringify(manifest))
  await run('npm', 'install', '--ignore-scripts')
  await run('npm', 'run', 'build')

  expect(await run(process.execPath, 'dist/main.js')).toBe('north: 9750, south: 250\n')
})
