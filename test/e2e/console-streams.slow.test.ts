import { expect, onTestFinished, test } from 'vitest'
import { createFixture } from '../../packages/outbox/test/fixture.ts'
import { createStreamRig } from '../../packages/outbox/test/stream-rig.ts'
import { browserPath, launchBrowser } from '../support/browser.ts'
import { startConsole } from '../support/console.ts'
import { until } from '../support/until.ts'

test.skipIf(!browserPath)(
  "an operator reads a stream's problems in the console, and settles each",
  async () => {
    const t = await createStreamRig()
    await t.relay({ subscriptions: [{ name: 'main', types: ['ping', 'pong'] }] })
    await t.publish(0, 3)
    await t.purge()
    await t.rows('delete from tandem.outbox')
    await t.publish(3, 4)
    const consumer = await t.consume()
    const [mail, stock] = await Promise.all([createFixture(), createFixture()])
    const server = await startConsole({
      TANDEM_DATABASE_APP: t.url,
      TANDEM_DATABASE_MAIL: mail.url,
      TANDEM_DATABASE_STOCK: stock.url,
    })
    const browser = await launchBrowser()
    onTestFinished(() => Promise.all([browser.close(), server.stop()]))
    const page = await browser.newPage()
    const see = (text) => page.getByText(text).first().waitFor()
    const row = (text) => page.getByRole('row', { name: text }).waitFor()
    const submit = page.getByRole('dialog').locator('[type=submit]')
    async function open(name) {
      await page.getByRole('button', { name, exact: true }).click()
      await page.getByRole('heading', { name: `${name}?` }).waitFor()
    }
    async function confirm() {
      await page.getByLabel('Your name').fill('on-call')
      await submit.click()
      await page.getByRole('dialog').waitFor({ state: 'hidden' })
    }
    const done = (name) => open(name).then(confirm)

    const [{ message_id: id }] = await t.rows('select message_id from tandem.outbox')
    await page.goto(`${server.url}/trace?id=${id}`)
    await see('Waiting for a resend to main')
    await page.getByRole('link', { name: 'See its subscribers' }).click()
    await row(/^app main unfillable/)
    await see('tandem stream accept-loss main')
    await open('Accept loss for main in app')
    await see('main loses 3 messages: 3 ping')
    await confirm()
    await see('It lost 3 messages: 3 ping.')
    await row(/^app main live 0 1 1 /)
    await until(async () => (await t.effects('a')).join() === '3')

    await page.getByText('2 types').click()
    await open('Unbind ping from main in app')
    await see('handles ping, and would bind it again')
    await page.keyboard.press('Escape')
    await done('Unbind pong from main in app')
    await see('No message was lost.')
    await see('1 type')

    await t.rows(`insert into tandem.stream_findings values (1, 'restored', 'main')`)
    await done('Accept restore of app')
    await t.rows(`insert into tandem.stream_findings values (2, 'cloned', 'main')`)
    await done('Renew id of app')
    await open('Retire main in app')
    await see('main is running, and would be back within seconds')
    expect(await submit.isDisabled()).toBe(true)
    await consumer.stop()
    await t.publish(4, 6)
    await t.rows(`update tandem.subscribers set heard_at = now() - interval '1 minute'`)
    await page.getByText('main is running').waitFor({ state: 'hidden' })
    await see('main loses 2 messages: 2 ping')
    expect(await submit.isDisabled()).toBe(true)
    await page.getByLabel('Drop them').check()
    await t.publish(6, 7)
    await see('main loses 3 messages: 3 ping')
    expect(await submit.isDisabled()).toBe(true)
    await page.getByLabel('The count has changed').check()
    await t.publish(7, 8)
    await confirm()
    await see('It lost 4 messages: 4 ping.')
    await row(/^app main retired/)
    const [{ messageId }] = (await t.admin.list('outbox')).items
    await page.goto(`${server.url}/trace?id=${messageId}`)
    await see(/ping was lost, because on-call .*retired main/)
    expect(
      (await t.admin.history()).items.map(({ actor, action }) => `${actor} ${action}`).reverse(),
    ).toEqual(
      ['accept-loss', 'unbind', 'accept-loss', 'renew-id', 'retire'].map((verb) => `on-call stream.${verb}`),
    )
  },
)
