import { createTestKit } from '@tandem/outbox/testing'
import { expect, onTestFinished, test } from 'vitest'
import { TransferReturned, TransferSent } from '../src/events.ts'
import { createBankSettings } from './banks.ts'

test('a transfer to a closed account is returned', async () => {
  Object.assign(process.env, await createBankSettings())
  await (await import('../src/install.ts')).install()
  const { pool, tandem } = (await import('../src/south.ts')).southBank()
  onTestFinished(() => pool.end())

  const kit = createTestKit(tandem)
  const transfer = { id: 't1', from: 'payer', to: 'closed', cents: 400 }
  await pool.query(`insert into accounts values ('closed', 0, true)`)

  const result = await kit.deliver('south', TransferSent, transfer)

  expect(result).toMatchObject({ status: 'compensated', attempts: 1 })
  expect(await kit.enqueued(TransferReturned)).toEqual([transfer])
})
