import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { findFreePorts, startChild } from '@tandem/servers'
import { expect, onTestFinished, test } from 'vitest'
import { launchBrowser } from '../../../test/support/browser.ts'
import { CLI } from '../../../test/support/checkout.ts'
import { queryOnce } from '../../../test/support/database.ts'
import { createExampleSettings } from '../../../test/support/example-settings.ts'
import { until } from '../../../test/support/until.ts'

const NAMES = ['stock', 'payment', 'shipping']
const settingOf = (name) => `${name.toUpperCase()}_DATABASE_URL`

test('the example shows each ending, and an operator settles the stuck one from the command line and the console', async () => {
  const settings = await createExampleSettings(NAMES.map(settingOf), [...NAMES, 'checkout'])
  const PORT = `${await findFreePorts(1)}`
  const example = await startChild(
    process.execPath,
    [fileURLToPath(new URL('../dist/main.js', import.meta.url))],
    {
      // Long enough that no step of a busy machine times out unasked.
      env: { ...settings, PORT, STEP_TIMEOUT_MS: '20000' },
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  )
  onTestFinished(example.stop)
  let output = ''
  example.process.stdout.on('data', (chunk) => {
    output += chunk
  })
  await until(() => output.includes('See them at') || !example.running, { timeoutMs: 120_000 })
  const endings = [...output.matchAll(/^([a-z-]+)-\w{4} +(.*)$/gm)].map(([, story, ending]) => [
    story,
    ending,
  ])
  expect(Object.fromEntries(endings)).toEqual({
    'goes-well': 'shipped as parcel 1',
    'sold-out': 'cancelled at stock: failed',
    declined: 'cancelled at payment: failed',
    'no-route': 'cancelled at shipping: failed',
    'late-carrier': 'cancelled at shipping: timeout',
    'refund-refused': 'stuck: the undo of step payment has not been confirmed',
  })

  const [id] = output.match(/refund-refused-\w{4}/)
  const databases = NAMES.flatMap((name) => ['--database', `${name}=${settings[settingOf(name)]}`])
  const tandem = (...args) =>
    promisify(execFile)(process.execPath, [CLI, ...args, ...databases]).catch((failed) => failed)
  expect((await tandem('saga', 'list', '--status', 'stuck')).stdout).toMatch(
    new RegExp(`^DATABASE.*\nstock +checkout +${id} +stuck +payment .*\n$`),
  )
  expect((await tandem('saga', 'show', id)).stdout).toMatch(
    /^stock +done .*\npayment +undo failing .*\nshipping +failed /m,
  )
  expect((await tandem('trace', id)).stdout).toMatch(
    /payment.refund .*\(payment inbox\) is waiting for an operator/,
  )
  expect(await tandem('status')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('1 stuck among the sagas of checkout'),
  })
  expect(await tandem('saga', 'undo', id)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('go past the undo of step payment'),
  })
  expect(await tandem('saga', 'show', 'none')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No saga has this id'),
  })
  expect((await tandem('saga', 'retry', id)).stdout).toContain('replayed 1 of its messages')
  const inPayment = (text) => queryOnce(settings.PAYMENT_DATABASE_URL, text)
  await until(async () => (await inPayment(`select from tandem.inbox where status = 'parked'`)).length)
  await inPayment('update balances set frozen = false')

  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  await page.goto(output.match(/See them at (\S+),/)[1])
  await page.getByRole('link', { name: id }).waitFor()
  await page.goto(`http://127.0.0.1:${PORT}/`)
  await page.getByRole('link', { name: 'See which' }).click()
  await page.getByRole('link', { name: id }).click()
  await page.getByText('Saga checkout is stuck at step payment').waitFor()
  expect(await page.locator('.steps .badge').allTextContents()).toEqual(['done', 'undo failing', 'failed'])
  await page.getByText('Waiting for an operator, since it is parked').waitFor()
  await page.getByRole('button', { name: 'Retry' }).click()
  await page.getByLabel('Your name').fill('on-call')
  await page.keyboard.press('Enter')
  await page.getByText('Saga checkout is undone').waitFor()
  await expect
    .poll(() => page.locator('.steps .badge').allTextContents(), { timeout: 30_000 })
    .toEqual(['undone', 'undone', 'failed'])

  // The late booking and its cancellation have yet to land.
  const moved = (name) =>
    queryOnce(settings[settingOf(name)], 'select count(*)::integer, sum(amount)::integer from moves')
  await expect
    .poll(() => Promise.all(NAMES.map(moved)), { timeout: 90_000 })
    .toEqual([[{ count: 9, sum: -2 }], [{ count: 7, sum: -900 }], [{ count: 3, sum: -1 }]])
})
