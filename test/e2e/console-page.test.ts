import { findFreePorts } from '@tandem/servers'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, inject, test } from 'vitest'
import { browserPath, launchBrowser } from '../support/browser.ts'
import { startConsole } from '../support/console.ts'
import { startServices } from '../support/services.ts'
import { newUser, shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

if (!browserPath) process.stderr.write("Skipped the console's browser tests: there is no Chromium on PATH.\n")

describe.skipIf(!browserPath)('the console in a browser', () => {
  let services
  let shop
  let server
  let browser
  let page
  let faults

  beforeAll(async () => {
    services = await startServices({
      databaseUrl: inject('databaseUrl'),
      amqpUrl: inject('amqpUrl'),
      env: { RETRY_MAX: '2', RETRY_DELAY_MS: '10' },
    })
    shop = shopAt(services)
    server = await startConsole({
      ORDERS_DATABASE_URL: services.ordersDatabaseUrl,
      POINTS_DATABASE_URL: services.pointsDatabaseUrl,
    })
    browser = await launchBrowser()
    // A fault to mend: the ledger turns down each refund of a user in `broken`, with the error given there.
    await services.pointsDb.query(`
      create table broken (user_id text, error text);
      create function refuse() returns trigger language plpgsql as $$
      declare found_error text := (select error from broken where user_id = new.user_id);
      begin
        if found_error is not null then raise '%', found_error; end if;
        return new;
      end $$;
      create trigger refuse before insert on ledger for each row when (new.kind = 'refund') execute function refuse()`)
  })
  afterAll(() => Promise.all([browser?.close(), server?.stop(), services?.stop()]))

  beforeEach(async () => {
    page = await browser.newPage()
    faults = []
    page.on('pageerror', (error) => faults.push(error.message))
    page.on(
      'console',
      (entry) => /Content Security Policy|Trusted/.test(entry.text()) && faults.push(entry.text()),
    )
  })
  afterEach(async () => {
    await page.close()
    expect(faults).toEqual([])
  })

  const see = (text, within = page) => within.getByText(text).first().waitFor()
  const press = (name) => page.getByRole('button', { name, exact: true }).click()
  const mend = () => services.pointsDb.query('delete from broken')

  async function parkRefund(userId, error) {
    await services.pointsDb.query('insert into broken values ($1, $2)', [userId, error])
    const order = await shop.settle(userId, 500)
    await shop.move(order.id, 'refund')
    const parked = `select message_id from tandem.inbox where key = $1 and status = 'parked'`
    return until(async () => (await services.pointsDb.query(parked, [userId])).rows[0]?.message_id)
  }

  async function confirm(question, note = '') {
    await page.getByRole('heading', { name: question }).waitFor()
    await page.getByLabel('Your name').fill('on-call')
    await page.getByLabel('Note').fill(note)
    await page.keyboard.press('Enter')
    await page.getByRole('dialog').waitFor({ state: 'hidden' })
  }

  async function tabTo(name) {
    const target = page.getByRole('button', { name, exact: true })
    await target.waitFor()
    await until(async () => {
      await page.keyboard.press('Tab')
      return target.evaluate((button) => button === document.activeElement)
    })
  }

  test('an operator finds a stuck order, reads why, mends it and sees it complete, by keyboard alone', async () => {
    const userId = newUser()
    const refundId = await parkRefund(userId, 'The ledger is closed for refunds')
    const order = await shop.place(userId, 4200)

    await page.goto(server.url)
    await see('1 parked message needs an operator')
    await page.keyboard.press('/')
    await page.keyboard.type(`${order.id}\n`)
    await see(`Waiting for the earlier message ${refundId}`)
    await see('The ledger is closed for refunds')

    await mend()
    await tabTo('Replay')
    await page.keyboard.press('Enter')
    await confirm('Replay 1 message?', 'Ledger reopened')
    await see('Complete: nothing is waiting')
    expect(await shop.order(order.id)).toMatchObject({ status: 'completed', pointsEarned: 42 })

    await page.goto(`${server.url}/trace?id=${refundId}`)
    await see(/on-call.*Ledger reopened/)
  })

  test('a parked group is replayed in bulk after its count, and markup in it stays text', async () => {
    const markup = '<img src=x><b>50%25 & more</b>'
    const users = [`${markup} 1`, `${markup} 2`]
    // One after the other: failures that come together would wait at the fuse.
    const refundId = await parkRefund(users[0], markup)
    await parkRefund(users[1], markup)

    await page.goto(`${server.url}/inbox/message?database=points&id=${refundId}`)
    await see(`"userId": "${users[0]}"`)
    await see('Attempt 3')
    expect(await page.locator('main img, main b').count()).toBe(0)
    await page.getByRole('link', { name: users[0] }).click()
    await see('2 messages, newest first')

    await page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'Parked' }).click()
    await see('List 2 messages')
    await see(markup)
    await press('Discard')
    await see('Discard 2 messages?')
    await page.keyboard.press('Escape')
    await mend()
    await press('Replay')
    await confirm('Replay 2 messages?')
    await see('Nothing is parked in points')
    for (const userId of users) await until(async () => (await shop.user(userId)).body.balance === 0)
  })

  test('a paused subscription holds an order, and of two selected messages only the open one is compensated', async () => {
    const userId = newUser()
    await shop.settle(userId, 100)
    await page.goto(server.url)
    await press('Pause points')
    await confirm('Pause points?')
    const order = await shop.place(userId, 100)
    await until(
      async () =>
        (await services.pointsDb.query('select from tandem.inbox where message_id = $1', [order.id]))
          .rowCount,
    )

    await page.goto(`${server.url}/inbox?database=points&key=${userId}`)
    await page.getByLabel('Select this page').check()
    await press('Compensate')
    await see('1 message: it has been applied')
    await confirm('Compensate 1 message?')

    await page.goto(`${server.url}/trace?id=${order.id}`)
    await see('Waiting for subscription points to be resumed')
    await press('Resume points')
    await confirm('Resume points?')
    await see('order.placed was compensated, because on-call asked for it')
    await see('The order stays cancelled.')
    expect(await shop.order(order.id)).toMatchObject({ status: 'cancelled', cancelReason: 'operator' })
  })

  test('the advice on a compensated order comes from its state, so one that was refunded is not paid back twice', async () => {
    const userId = newUser()
    await shop.settle(userId, 100)
    const act = (path, data) =>
      page.request.post(`${server.url}/api/databases/points/${path}`, { data: { actor: 'ann', ...data } })
    await act('pause', { subscription: 'points' })
    const order = await shop.place(userId, 100)
    await shop.move(order.id, 'refund')
    await until(
      async () => (await (await act('inbox/compensate', { filter: { ids: [order.id] } })).json()).changed,
    )
    await act('resume', { subscription: 'points' })

    await page.goto(`${server.url}/trace?id=${order.id}`)
    await see('The order has been refunded, and stays so. Do not return its payment again.')
  })

  test('filters and pages live in the URL', async () => {
    const key = newUser()
    await services.ordersDb.query(
      `select tandem.enqueue('order.cancelled', $1, '{}') from generate_series(1, 53)`,
      [key],
    )
    await page.goto(`${server.url}/outbox`)
    const search = page.getByLabel('Order, message id or key', { exact: true })
    await search.fill(key)
    await search.press('Enter')
    await press('Older')
    const showsLastPage = () => until(async () => (await page.getByRole('link', { name: key }).count()) === 3)
    await showsLastPage()

    await page.reload()
    await see('53 messages, newest first')
    await showsLastPage()
    expect(await search.inputValue()).toBe(key)
    await page.getByRole('link', { name: 'Clear filters' }).click()
    await until(async () => (await search.inputValue()) === '')
  })

  test('the page asks for the token, and then shows one database while the other is out of reach', async () => {
    const guarded = await startConsole({
      ADMIN_TOKEN: 'correct-token',
      ORDERS_DATABASE_URL: services.ordersDatabaseUrl,
      POINTS_DATABASE_URL: `postgres://127.0.0.1:${await findFreePorts(1)}/points`,
    })
    try {
      await page.goto(guarded.url)
      await page.getByLabel('Token').fill('wrong')
      await press('Sign in')
      await see('That is not the token')
      await page.getByLabel('Token').fill('correct-token')
      await press('Sign in')
      await see('Cannot read the points database')
      await page.getByRole('heading', { name: 'The orders database' }).waitFor()
    } finally {
      await guarded.stop()
    }
  })

  test('the events page says who sends and who takes a type, and opens its schema', async () => {
    await shop.settle(newUser(), 500)
    await page.goto(server.url)
    await page.getByRole('link', { name: 'Events' }).click()
    const cells = page.getByRole('row', { name: /^order\.placed/ }).getByRole('cell')
    await see('orders', cells.nth(1))
    await see('points', cells.nth(2))
    await cells.nth(2).getByText('Schema', { exact: true }).click()
    await see('"redeemPoints"', cells.nth(2))
  })
})
