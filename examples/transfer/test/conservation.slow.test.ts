import { execFileSync } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { startChild } from '@tandem/servers'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { queryOnce } from '../../../test/support/database.ts'
import { until } from '../../../test/support/until.ts'
import { createBankSettings } from './banks.ts'

const RUN_PART = fileURLToPath(new URL('run-part.js', import.meta.url))
const ACCOUNTS = 200
const OPENING_CENTS = 1_000_000

test('5,000 transfers conserve every cent, with each process killed on the way', {
  timeout: 300_000,
}, async () => {
  const settings = await createBankSettings()
  const env = { ...process.env, ...settings }
  const north = (text) => queryOnce(settings.NORTH_DATABASE_URL, text)
  const south = (text) => queryOnce(settings.SOUTH_DATABASE_URL, text)
  const count = async (bank, from) => (await bank(`select count(*)::integer from ${from}`))[0].count
  execFileSync(process.execPath, [RUN_PART, 'install'], { env })
  await north(`insert into accounts select n, ${OPENING_CENTS} from generate_series(1, ${ACCOUNTS}) n`)
  await south(`insert into accounts select n, 0, n % 10 = 0 from generate_series(1, ${ACCOUNTS}) n`)

  const account = fc.noBias(fc.integer({ min: 1, max: ACCOUNTS })).map(String)
  const transfers = fc
    .sample(fc.record({ from: account, to: account, cents: fc.integer({ min: 1, max: 5000 }) }), {
      seed: 3,
      numRuns: 5000,
    })
    .map((transfer, n) => ({ ...transfer, id: `t${n}` }))
  const folder = await mkdtemp(join(tmpdir(), 'tandem-transfers-'))
  const file = join(folder, 'transfers.json')
  await writeFile(file, JSON.stringify(transfers))

  const parts = ['south', 'north']
  const start = (part) => startChild(process.execPath, [RUN_PART, part, file], { env, stdio: 'ignore' })
  const children = await Promise.all(parts.map(start))
  onTestFinished(async () => {
    await Promise.all(children.map((child) => child.kill()))
    await rm(folder, { recursive: true })
  })
  const patiently = { timeoutMs: 200_000, everyMs: 200 }
  for (const [at, part] of parts.entries()) {
    await until(async () => (await count(south, 'tandem.inbox')) > 1000 * (at + 1), patiently)
    expect(children[at].running).toBe(true)
    await children[at].kill()
    children[at] = await start(part)
  }

  const credited = transfers.filter(({ to }) => to % 10 !== 0)
  const returned = transfers.length - credited.length
  await until(
    async () => (await count(south, 'tandem.inbox where finished_at is not null')) === 5000,
    patiently,
  )
  await until(async () => (await count(north, 'transfers where refunded')) === returned, patiently)

  const moved = (side, id) =>
    credited.reduce((sum, transfer) => sum + (transfer[side] === id ? transfer.cents : 0), 0)
  const accounts = 'select id, cents from accounts'
  const [payers, payees] = [await north(accounts), await south(accounts)]
  expect(returned).toBeGreaterThan(300)
  expect(payers).toEqual(payers.map(({ id }) => ({ id, cents: OPENING_CENTS - moved('from', id) })))
  expect(payees).toEqual(payees.map(({ id }) => ({ id, cents: moved('to', id) })))
  expect([...payers, ...payees].reduce((sum, { cents }) => sum + cents, 0)).toBe(ACCOUNTS * OPENING_CENTS)
})
