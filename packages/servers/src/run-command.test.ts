import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { stillRunning } from '../../../test/support/up-process.ts'
import { runCommand } from './index.ts'

test('a command gives its status, and what it has left in the background is stopped', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'tandem-command-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  const env = { ...process.env, FILE: join(folder, 'pid') }

  const script = 'sleep 600 & echo $! >"$FILE"; exit 5'
  expect(await runCommand('sh', ['-c', script], env, new AbortController().signal)).toBe(5)
  expect(stillRunning([Number(await readFile(env.FILE, 'utf8'))])).toEqual([])
})
