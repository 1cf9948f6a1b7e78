import { findFreePorts } from '@tandem/servers'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Rejection } from '../../packages/outbox/src/index.ts'
import { createTestKit } from '../../packages/outbox/src/testing/index.ts'
import { createFixture } from '../../packages/outbox/test/fixture.ts'
import { createReleaseRig } from '../../packages/outbox/test/release-rig.ts'
import { createSagaRig, event, step } from '../../packages/outbox/test/saga-rig.ts'
import { browserPath } from '../support/browser.ts'
import { useConsole } from '../support/console-rig.ts'
import { findUnreadable } from '../support/readability.ts'
import { storeInInbox } from '../support/stored-inbox.ts'
import { until } from '../support/until.ts'

describe.skipIf(!browserPath)("the console's pages", () => {
  const t = useConsole()
  const ID = '019b6a40-7c00-7000-8000-5f3c1d2e9a47'
  const many = (count, fields) => Array.from({ length: count }, (_, n) => ({ id: `m${n}`, ...fields }))
  const link = (name) => t.page.getByRole('link', { name, exact: true })

  test('a compensated message says that it is final, why, and what can be done now', async () => {
    await t.receive([{ id: ID, key: 'ada', status: 'compensated', error: 'The mailbox is full' }])
    for (const path of [`/trace?id=${ID.toUpperCase()}`, `/inbox/message?database=mail&id=${ID}`]) {
      await t.open(path)
      for (const text of [
        'because its retries ran out',
        'The mailbox is full',
        'This is final',
        'Issue a new invoice.',
      ])
        await t.see(text)
      await link('ada').waitFor()
      expect(await t.page.getByRole('button', { name: 'Replay' }).count()).toBe(0)
    }
  })

  test('a pause shows beside whatever else is wrong, and the Overview counts all that is parked or held', async () => {
    await t.receive([
      { id: 'x', key: 'ada', status: 'parked', error: 'full' },
      { id: 'y', key: 'ada' },
    ])
    await t.post('mail/pause', { subscription: 'mailer', actor: 'ann', note: 'Moving house' })
    await t.sql(
      'stock',
      `insert into tandem.held (message_id, type, data, size_bytes, status)
       select s, 't', '{}', 2, s from unnest('{parked,prepared}'::text[]) s`,
    )
    await t.sql(
      'billing',
      `insert into tandem.processes (id, role, source, host, pid, details, seen_at)
       values (gen_random_uuid(), 'relay', 'billing', 'h', 1, '{"broker": false, "brokerError": "ECONNREFUSED"}', now() + interval '1 hour')`,
    )
    await t.open('/')
    for (const text of [
      'Subscription mailer of mail is paused, with 1 message waiting',
      /Paused by ann .*: Moving house/,
      'paused, not running',
      'A process that mail needs is not running',
      'Subscription mailer has no live worker',
      '2 parked messages need an operator',
      '1 in subscription mailer of mail, 1 held in stock',
      '2 held',
      'RabbitMQ is down',
    ])
      await t.see(text)

    await t.open('/trace?id=y')
    await t.see('Waiting for subscription mailer to be resumed, since ann (Moving house) paused it')
    await t.see('Waiting for the earlier message x')
    await t.open('/inbox?database=mail')
    await t.see('Subscription mailer is paused by ann (Moving house).')
    await t.open('/parked')
    await t.see('is paused by ann')
    await t.open('/held?database=stock')
    await t.see('Its checks ran out')
  })

  test('while the relay is down it is the relay that is blamed, and a subscriber cannot be retired', async () => {
    await t.sql(
      'billing',
      `insert into tandem.subscribers (name, routes, last_n, acknowledged, heard_at)
       values ('mailer', '[{"type": "invoice.issued", "since": 0, "until": null}]', 0, 0, now() - interval '1 hour');
       insert into tandem.outbox (message_id, type, data, size_bytes, created_at)
       values ('a', 'invoice.issued', '{}', 2, now() - interval '1 hour')`,
    )
    onTestFinished(() => t.sql('billing', 'delete from tandem.subscribers; delete from tandem.outbox'))
    const retire = t.page.getByRole('button', { name: 'Retire mailer in billing' })
    await t.open('/')
    await t.see('no relay listens')
    await t.see(
      /relay/,
      t.page.locator('.notice', { hasText: 'A process that billing needs is not running' }),
    )
    expect(await retire.or(t.page.getByText('silent')).count()).toBe(0)

    await t.sql(
      'billing',
      `insert into tandem.processes (id, role, source, host, pid, details, seen_at)
       values (gen_random_uuid(), 'relay', 'billing', 'h', 1, '{"active": true, "broker": true}', now() + interval '1 hour')`,
    )
    await t.page.getByRole('row', { name: /^billing mailer silent/ }).waitFor()
    await retire.waitFor()
  })

  test("a fuse's notice counts the messages that wait behind, and its link lists just those", async () => {
    const release = await createReleaseRig()
    const replica = await release.release(() => Promise.reject(new TypeError('x is not a function')))
    await release.send([0, 1, 2].map((n) => ({ key: `k${n}`, n })))
    await release.reach(3, 'fuse_id is not null')
    await replica.stop()
    await release.receive([
      { key: 'k0', n: 7 },
      { key: 'other', n: 8 },
    ])
    const { url } = await t.startOther({ TANDEM_DATABASE_STOCK: release.url })
    await t.page.goto(url)
    await link('3 messages wait for it, with 1 more behind').click()
    await t.see('4 messages, newest first')
    expect(await link('other').count()).toBe(0)
  })

  test('a search gives its total, and does not deny what it could not look for', async () => {
    await t.receive([
      { id: 'first', key: 'ada', status: 'parked', error: 'The mailbox is full' },
      ...many(36, { key: 'ada' }),
    ])
    await t.open('/trace?id=ada')
    await t.see('The latest 10 of 37 messages')
    await t.see('The mailbox is full', t.page.locator('.card', { hasText: 'Stuck in the inbox of mail' }))
    expect(await t.page.locator('main h2').allTextContents()).toEqual([
      'Stuck in the inbox of mail',
      'In the inbox of mail',
    ])
    await t.open('/trace?id=nobody')
    await t.see('Found no such invoice')

    const partial = await t.startOther({
      TANDEM_DATABASE_STOCK: `postgres://127.0.0.1:${await findFreePorts(1)}/stock`,
    })
    await t.page.goto(`${partial.url}/trace?id=nobody`)
    await t.see('Cannot tell: stock could not be searched')
    await t.page.goto(`${partial.url}/history`)
    await t.see('Cannot read the stock database')
    expect(await t.page.getByText('Nobody has acted').count()).toBe(0)
  })

  test('a sender is named, and a timeline is not complete with a part out of view or an answer sent elsewhere', async () => {
    const [{ id }] = await t.sql('billing', 'select id from tandem.stream')
    const waiting = `insert into tandem.cursors values ('mailer', $1, '{"reached": [], "gap": {"n": 3}}', now(), now() - interval '5 minutes')`
    await t.sql('mail', waiting, id)
    onTestFinished(() => t.sql('mail', 'delete from tandem.cursors; delete from tandem.outbox'))
    await t.open('/')
    await t.see(/has waited \d+ s for a resend from billing\./)

    await t.receive([{ id: 'a', status: 'parked' }])
    await t.post('mail/inbox/edit', { messageId: 'a', payload: '{"invoice": "b"}', actor: 'ann' })
    await t.sql(
      'mail',
      `insert into tandem.inbox_outcomes (position, subscription, finished_at, outcome)
      select position, subscription, now(), 'done' from tandem.inbox_messages`,
    )
    await t.open('/trace?id=a')
    await t.see('invoice.issued came from billing, and no outbox in view has it')
    await t.sql(
      'mail',
      `insert into tandem.outbox (message_id, type, data, size_bytes, correlation_id, causation_id)
       values ('answer', 'mail.sent', '{}', 2, 'b', 'a')`,
    )
    await t.see('ann edited it, and its answer mail.sent went to another conversation')
    expect(await t.page.getByText('Complete').count()).toBe(0)
    await link('Follow its answer').click()
    await t.see('Waiting for the relay')
  })

  test('an unknown database shows no other, and a trailing slash is the same page', async () => {
    await t.receive([{ id: 'a' }], 'billing')
    await t.open('/inbox/?database=biling')
    await t.see('This console has no database named biling')
    expect(await t.page.getByRole('table').count()).toBe(0)
    await link('billing').click()
    await t.see('1 message, newest first')
  })

  test('the history has one row for each action, from every database, and can be searched', async () => {
    await t.receive(many(2709))
    await t.receive([{ id: 'one' }], 'stock')
    for (const [database, actor] of [
      ['mail', 'ann'],
      ['stock', 'bob'],
    ]) {
      const data = { filter: { status: 'pending' }, actor }
      await t.page.request.post(`${t.server.url}/api/databases/${database}/inbox/discard`, { data })
    }
    await t.open('/history')
    await t.see('2 actions')
    await link('2,709 messages').waitFor()
    await t.page.getByLabel('Name, action, note or id').fill('m1500')
    await t.page.keyboard.press('Enter')
    await t.see('1 action on')
    await t.see('ann')
    await link('2,709 messages').click()
    await t.see('inbox.discard by ann')
    await t.see('50 messages on this page')
  })

  test('a filter keeps its text from tab to tab, looks through the whole table, and has an Until', async () => {
    await t.receive([
      { id: 'old', status: 'done', error: 'Line one\n  line two' },
      ...many(21_000, { status: 'done' }),
    ])
    await t.open('/inbox?database=billing')
    const error = t.page.getByLabel('Error contains')
    await error.fill('one line two')
    for (const tab of ['mail', 'Outbox', 'Inbox', 'Done']) {
      await link(tab).click()
      await until(async () => (await link(tab).getAttribute('aria-current')) !== null)
      expect(await error.inputValue()).toBe('one line two')
    }
    await link('invoice.issued').waitFor()

    await t.page.getByLabel('Until').fill('2020-01-01T00:00')
    await t.press('Filter')
    await t.see('No message matches')
  })

  test('paging keeps the focus, starts at the top, and leaves a last page that has emptied', async () => {
    await t.receive(many(110))
    await t.open('/inbox?database=mail&status=pending')
    await t.see('110 messages, newest first')
    await t.page.getByRole('button', { name: 'Older' }).focus()
    for (const first of ['m59', 'm9']) {
      await t.page.evaluate(() => scrollTo(0, 900))
      await t.page.keyboard.press('Enter')
      await t.page.locator('tbody tr').first().getByLabel(`Select ${first}`, { exact: true }).waitFor()
      expect(await t.page.evaluate(() => [document.activeElement.textContent.trim(), scrollY])).toEqual([
        'Older',
        0,
      ])
    }
    await t.page.getByLabel('Select this page').check()
    await t.press('Discard')
    await t.confirm()
    await t.see('Nothing older was left')
    await t.see('100 messages, newest first')
  })

  test('a key can be copied into the filter, whatever it holds, and bytes are shown as they came', async () => {
    const keys = ['a  b', 'a b', 'a\u00a0b', 'a\u200bb ', 'a\\u200bb', 'a\nb']
    await t.receive(keys.map((key, n) => ({ id: `m${n}`, key })))
    await t.open('/inbox?database=mail')
    await t.see('6 messages')
    const shown = (await t.page.locator('tbody td:nth-child(4)').allInnerTexts()).reverse()
    expect(shown).toEqual(['a  b', 'a b', 'a\\u00a0b', 'a\\u200bb\\u0020', 'a\\u005cu200bb', 'a\\u000ab'])
    for (const [n, text] of shown.entries()) {
      await t.page.getByLabel('Invoice, message id or key', { exact: true }).fill(text)
      await t.page.keyboard.press('Enter')
      await t.page.getByLabel(`Select m${n}`).waitFor()
      await t.see('1 message, newest first')
    }

    await t.sql(
      'mail',
      storeInInbox(
        'subscription, source, message_id, type, ordered, data, raw, size_bytes, status',
        `values ('mailer', '', 'latin', '', false, null, '\\x636166e95c20e282ac'::bytea, 9, 'parked'),
                ('mailer', 's', 'unfit', 'invoice.issued', false, '{"n": 2}', '{"data":{"n":1,"n":2}}', 9, 'parked')`,
      ),
    )
    await t.open('/inbox/message?database=mail&id=unfit')
    await t.see('{"data":{"n":1,"n":2}}')
    await t.open('/inbox/message?database=mail&id=latin')
    await t.see('caf\\xe9\\\\ €')
    await t.press('Discard')
    await t.confirm()
    await t.see('nothing can bring it back')
  })

  test('a right-to-left override is spelt out, and no page is wider than a phone', async () => {
    await t.receive([
      { id: ID, key: 'ada\u202egnp.exe', status: 'parked', error: `\u202e${'x'.repeat(300)}` },
    ])
    await t.page.request.post(`${t.server.url}/api/databases/mail/pause`, {
      data: { subscription: 'mailer', actor: 'ann' },
    })
    await t.sql(
      'billing',
      `insert into tandem.subscribers (name, routes) values ('mailer', $1)`,
      JSON.stringify([{ type: 'a\u202eb', since: 0, until: null }]),
    )
    onTestFinished(() => t.sql('billing', 'delete from tandem.subscribers'))
    await t.open('/')
    await t.page.getByText('1 type').click()
    await t.see('a\\u202eb')
    await t.page.setViewportSize({ width: 375, height: 700 })
    const pages = {
      '/': 'Live processes',
      '/parked': '\\u202exxx',
      '/history': 'inbox.pause',
      '/inbox?database=mail': 'ada\\u202egnp.exe',
      [`/inbox/message?database=mail&id=${ID}`]: 'ada\\u202egnp.exe',
      [`/trace?id=${ID}`]: 'ada\\u202egnp.exe',
    }
    for (const [path, text] of Object.entries(pages)) {
      await t.open(path)
      await t.see(text)
      expect(await t.page.locator('body').innerText()).not.toContain('\u202e')
      const overflows = await t.page
        .locator('html, .table-scroll')
        .evaluateAll((all) => all.map((one) => one.scrollWidth - one.clientWidth))
      expect(Math.max(...overflows), path).toBe(0)
    }
  })

  test('notices can be read on a phone, in either theme', async () => {
    await t.receive([{ id: 'a', status: 'parked', error: 'The mailbox is full' }])
    await t.post('mail/pause', { subscription: 'mailer', actor: 'ann', note: 'Moving house' })
    await t.sql(
      'mail',
      `insert into tandem.claims (name, owner, rival, refused_since, refused_at)
       values ('mailer', 'mail', 'other', now(), now() + interval '1 hour');
       insert into tandem.processes (id, role, source, host, pid, details, seen_at) values (gen_random_uuid(), 'worker', 'mail', 'h', 1,
         '{"broker": false, "brokerError": "subscription_conflict: …", "subscriptions": ["mailer"]}', now() + interval '1 hour')`,
    )
    await t.sql(
      'stock',
      `insert into tandem.subscribers (name, incomplete) values ('reports', '{stock.counted}')`,
    )
    onTestFinished(() =>
      Promise.all([
        t.sql('mail', 'delete from tandem.claims'),
        t.sql('stock', 'delete from tandem.subscribers'),
      ]),
    )
    await t.page.setViewportSize({ width: 375, height: 700 })
    for (const colorScheme of ['light', 'dark']) {
      await t.page.emulateMedia({ colorScheme })
      await t.open('/')
      for (const text of ['has another database’s name', 'lacks earlier messages', 'Moving house'])
        await t.see(text)
      expect(await findUnreadable(t.page, '.notice'), colorScheme).toEqual([])
      const widths = await t.page
        .locator('.notice-text')
        .evaluateAll((all) => all.map((one) => one.clientWidth))
      expect(Math.min(...widths)).toBeGreaterThan(240)
    }
    expect(await t.page.getByText('RabbitMQ is down').count()).toBe(0)
  })

  test("a saga shows who asked for its undo, that it is pending, and its participant's error", async () => {
    const saga = await createSagaRig([step('a'), step('b')])
    const other = await createFixture()
    const participant = other.tandem({ source: 'other' })
    participant
      .subscription('worker')
      .on(event('a.undo'), () => Promise.reject(new Rejection('The till is shut')))
    await saga.start()
    await saga.reply('a.done')
    const { url } = await t.startOther({
      TANDEM_DATABASE_BILLING: saga.f.url,
      TANDEM_DATABASE_STOCK: other.url,
    })
    await t.page.goto(`${url}/sagas/saga?database=billing&name=flow&id=1`)
    await t.press('Undo')
    await t.confirm('Wrong address')
    await t.see(/yet to carry out the undo that was asked for by on-call .*: Wrong address/)
    expect(await t.page.getByRole('button', { name: 'Undo', exact: true }).count()).toBe(0)

    await saga.kit.relayNow(createTestKit(participant))
    for (const text of [
      /Turned back by on-call .*: Wrong address/,
      'Step a is not undone',
      'The till is shut',
    ])
      await t.see(text)
    await t.see('The till is shut', t.page.locator('main .notice').nth(1))
    await t.page.locator('a[href^="/inbox/message?database=stock"]').first().click()
    await t.see('Failed attempts')
  })

  test('a slow answer is shown as loading, and never as emptiness', async () => {
    await t.page.route(/\/api\/(?!setup)/, () => {})
    for (const path of ['/', '/parked', '/inbox?database=mail', '/sagas', '/history', '/trace?id=a']) {
      await t.open(path)
      await link('History').waitFor()
      await t.page.getByRole('progressbar').first().waitFor()
      expect(await t.page.locator('.empty').count(), path).toBe(0)
    }
  })

  test('signing out forgets the token', async () => {
    const guarded = await t.startOther({ ADMIN_TOKEN: 'correct-token' })
    await t.page.goto(guarded.url)
    await t.page.getByLabel('Token').fill('correct-token')
    await t.press('Sign in')
    await t.press('Sign out')
    await t.page.getByLabel('Token').waitFor()
    expect(await t.page.evaluate(() => sessionStorage.length)).toBe(0)
  })
})
