import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { until } from '../../../test/support/until.ts'

const LOG_AND_EXIT = `
  import { createLogger } from '${new URL('../dist/logger.js', import.meta.url)}'
  const logger = createLogger('test', 'info')
  process.stdin.resume().on('end', () => {
    logger.info('stopping')
    logger.info('stopped')
    process.exit(0)
  })`

test('a process can exit when nobody is left to read its log', async () => {
  const child = spawn(process.execPath, ['--input-type=module', '--eval', LOG_AND_EXIT])
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child.stdout.destroy(), 'close')
  child.stdin.end()
  await until(() => child.exitCode !== null, { timeoutMs: 15_000 })
  expect(child.exitCode).toBe(0)
})
