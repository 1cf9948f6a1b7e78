import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { until } from '../../../test/support/until.ts'
import { startChild } from '../../servers/src/child.ts'

const LOG_AND_EXIT = `
  import { createLogger } from '${new URL('../dist/logger.js', import.meta.url)}'
  const logger = createLogger('test', 'info')
  process.stdin.resume().on('end', () => {
    logger.info('stopping')
    logger.info('stopped')
    process.exit(0)
  })`

test('a process can exit when nobody is left to read its log', async () => {
  const child = await startChild(process.execPath, ['--input-type=module', '--eval', LOG_AND_EXIT], {})
  onTestFinished(child.kill)
  await once(child.process.stdout.destroy(), 'close')
  child.process.stdin.end()
  await until(() => !child.running, { timeoutMs: 15_000 })
  expect(await child.exited).toBe('status 0')
})
