import { createPool, isDatabaseFault } from '@tandem/outbox'
import { expect, inject, onTestFinished, test } from 'vitest'
import { startProxy } from '../support/proxy.ts'

test('a pool whose connections all went silent waits out one of them, not each in turn', async () => {
  const proxy = await startProxy(inject('databaseUrl'))
  const pool = createPool(proxy.url, { statementTimeoutMs: 1000 })
  onTestFinished(() => Promise.all([pool.end(), proxy.close()]))
  await Promise.all(Array.from({ length: 5 }, () => pool.query('select')))
  expect(pool.idleCount).toBe(5)

  proxy.blackhole()
  await expect(pool.query('select')).rejects.toSatisfy(isDatabaseFault)
  expect((await pool.query('select 1 as one')).rows).toEqual([{ one: 1 }])
})
