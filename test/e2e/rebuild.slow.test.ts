import { execFile } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { createFixture, latch, Ping, range, recordEffect, until } from '../../packages/outbox/test/fixture.ts'
import { browserPath, launchBrowser } from '../support/browser.ts'
import { CLI } from '../support/checkout.ts'
import { startConsole } from '../support/console.ts'

/** A read model with five applied messages, whose rebuild stops at the fourth until `mayGoOn` opens. */
async function createReadModel() {
  const f = await createFixture()
  await (await f.relay()).stop() // So that the fixture deletes the queue.
  const mayGoOn = latch()
  const tandem = f.tandem()
  tandem.subscription('main', { reset: ({ tx }) => tx.query('truncate effects') }).on(Ping, {
    timeoutMs: 120_000,
    async handle(message, context) {
      if (context.rebuilding && message.data.n === 3) await mayGoOn
      await recordEffect(message, context)
    },
  })
  await f.receive(range(5).map((n) => ({ key: 'a', n })))
  await tandem.start()
  await until(async () => (await f.count('effects')) === 5 && (await f.count('tandem.processes')) > 0)
  return { ...f, mayGoOn }
}

test('the command line rebuilds a read model, and follows it', async () => {
  const t = await createReadModel()
  const tandem = (line) =>
    new Promise((resolve) => {
      execFile(
        process.execPath,
        [CLI, ...line.split(' ')],
        { env: { TANDEM_DATABASE_APP: t.url } },
        (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
      )
    })
  expect(await tandem('inbox rebuild mian')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no subscription mian'),
  })
  expect(await tandem('inbox rebuild main --dry-run')).toMatchObject({
    code: 0,
    stdout: 'Would rebuild main from 5 messages.\n',
  })
  expect(await t.count('tandem.rebuilds')).toBe(0)

  const following = tandem('inbox rebuild main --actor ann')
  await until(async () => (await t.count('tandem.rebuilds where done > 0')) === 1)
  expect((await tandem('status')).stdout).toMatch(/app +main +running +[1-3] +5/)
  t.mayGoOn.open()
  expect(await following).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Rebuilt main from 5 messages.\n$/),
  })
  expect(await t.effects('a')).toEqual(range(5))
})

test.skipIf(!browserPath)(
  'the console rebuilds a read model, shows its progress, and says why it will not',
  async () => {
    const t = await createReadModel()
    const server = await startConsole({ TANDEM_DATABASE_APP: t.url })
    const browser = await launchBrowser()
    onTestFinished(() => Promise.all([browser.close(), server.stop()]))
    const page = await browser.newPage()
    const see = (text) => page.getByText(text).first().waitFor()
    const submit = page.getByRole('dialog').locator('[type=submit]')
    await page.goto(server.url)
    await page.getByRole('button', { name: 'Rebuild main' }).click()
    await see('5 messages will run again')
    await page.getByLabel('Your name').fill('on-call')
    await submit.click()
    await see(/[1-3] of 5 messages/)
    t.mayGoOn.open()
    await see('from 5 messages')
    expect(await t.rows('select actor, action from tandem.actions')).toEqual([
      { actor: 'on-call', action: 'inbox.rebuild' },
    ])

    await t.rows(`delete from tandem.inbox where message_id = 'a0'`)
    await page.getByRole('button', { name: 'Rebuild main' }).click()
    await see('its history is not whole')
    expect(await submit.isDisabled()).toBe(true)
  },
)
