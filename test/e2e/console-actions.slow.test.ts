import { describe, expect, test } from 'vitest'
import { browserPath } from '../support/browser.ts'
import { useConsole } from '../support/console-rig.ts'
import { until } from '../support/until.ts'

describe.skipIf(!browserPath)("the console's actions", () => {
  const t = useConsole()
  const parked = (id, error = 'HTTP 503', key) => ({ id, key, error, status: 'parked' })
  const ids = async (status) =>
    (await t.sql('mail', 'select message_id from tandem.inbox where status = $1 order by 1', status)).map(
      (row) => row.message_id,
    )
  const toast = () => t.page.getByRole('status').locator('.notice')

  test('a confirmation changes what it showed, though more have come to match', async () => {
    await t.sql(
      'billing',
      `insert into tandem.held (message_id, type, data, size_bytes, status)
       select n, 'invoice.issued', '{}', 2, case when n > 3 then 'parked' else 'prepared' end from generate_series(1, 5) n`,
    )
    await t.open('/held?database=billing&status=parked')
    await t.page.getByLabel('Select all that match').check()
    await t.press('Roll back')
    await t.see('Roll back 2 messages?')
    await t.sql('billing', `update tandem.held set status = 'parked'`)
    await t.confirm()

    await t.see('Asked to roll back 2 messages')
    const requested = await t.sql(
      'billing',
      'select message_id from tandem.held where requested is not null order by 1',
    )
    expect(requested).toEqual([{ message_id: '4' }, { message_id: '5' }])
    await t.see('Waits for its service to carry out an operator’s rollback')
    await t.sql(
      'billing',
      `update tandem.held set next_check_at = null, last_error = 'no table' where message_id = '5'`,
    )
    await t.open('/held/message?database=billing&id=5')
    await t.see('Its service failed to carry out the rollback')
    await t.see('no table')
  })

  test('an open Discard leaves alone a message that has been corrected in another window', async () => {
    await t.receive([parked('a')])
    await t.open('/inbox/message?database=mail&id=a')
    await t.press('Discard')
    await t.see('Discard 1 message?')
    await t.post('mail/inbox/edit', { messageId: 'a', payload: '{"to": "ada"}', actor: 'ann' })
    await t.confirm()
    await t.see('Nothing was changed', toast())
    expect(await ids('pending')).toEqual(['a'])
  })

  test('a selection never turns into all that match, and the buttons are the same on every page', async () => {
    await t.receive([
      parked('old', 'HTTP 503', 'k'),
      ...Array.from({ length: 50 }, (_, n) => ({ id: `m${n}`, key: 'k', status: 'done' })),
    ])
    await t.open('/inbox?database=mail&key=k')
    const discard = t.page.getByRole('button', { name: 'Discard' })
    await t.see('51 messages')
    expect(await discard.isDisabled()).toBe(true)

    await t.page.getByLabel('Select m49').check()
    await t.sql('mail', `delete from tandem.inbox where message_id = 'm49'`)
    await discard.click()
    await t.see('No message matches any more')
    await t.press('Cancel')

    await t.page.getByLabel('Select all that match').check()
    await discard.click()
    await t.see('Discard 1 message?')
    await t.confirm()
    await t.see('Discarded 1 message')
    expect(await discard.isDisabled()).toBe(true)

    await t.open('/inbox/message?database=mail&id=old')
    await t.see('was discarded, because on-call asked for it')
    await t.see('HTTP 503')
  })

  test("on one conversation's timeline, a dialog says that it acts on another, and names all that is at stake", async () => {
    await t.receive([parked('invoice-x', 'The mailbox is full', 'ada'), { id: 'invoice-y', key: 'ada' }])
    await t.open('/trace?id=invoice-y')
    await t.see('In the way, from another invoice')
    await t.press('Compensate')
    for (const text of [
      'This acts on an earlier invoice with the same key',
      'Invoice invoice-x',
      'The mailbox is full',
      'In the inbox of mail',
      'The invoice is voided.',
      'This is final.',
    ])
      await t.see(text, t.dialog())
    await t.press('Cancel')

    await t.press('Edit')
    await t.see('This acts on an earlier invoice with the same key', t.dialog())
    await t.page.getByLabel('Payload').fill('{"to": "ada"}')
    for (const _ of [1, 2, 3]) await t.page.keyboard.press('Escape')
    await t.press('Keep editing')
    expect(await t.page.getByLabel('Payload').inputValue()).toBe('{"to": "ada"}')
    await t.page.getByLabel('Payload').press('Escape')
    await t.press('Drop it')
    await t.dialog().waitFor({ state: 'hidden' })
  })

  test('a half-typed date offers nothing, a confirmation shows its filter, and one row can be left out of all', async () => {
    await t.receive(Array.from({ length: 150 }, (_, n) => ({ id: `m${n}` })))
    await t.open('/inbox?database=mail&type=invoice.issued')
    await t.see('150 messages')
    await t.page.getByLabel('Since').pressSequentially('01022020')
    await t.press('Filter')
    await t.see('Since needs both a date and a time')
    expect(await t.page.getByRole('button', { name: 'Discard' }).count()).toBe(0)
    await t.press('Undo it')
    expect(await t.page.getByLabel('Since').evaluate(({ validity }) => validity.valid)).toBe(true)

    await t.page.getByLabel('Select all that match').check()
    await t.page.getByLabel('Select m149').uncheck()
    await t.press('Discard')
    await t.see('Discard 149 messages?')
    await t.see('All with type invoice.issued, except 1 unticked', t.dialog())
    await t.confirm()
    await t.see('Discarded 149 messages')
    expect(await ids('pending')).toEqual(['m149'])
  })

  test('an answer that is lost is called unknown, until the history tells', async () => {
    await t.receive([parked('a')])
    await t.open('/inbox/message?database=mail&id=a')
    await t.press('Discard')
    await t.see('Discard 1 message?')
    let lost
    await t.page.route('**/discard', (route) => {
      lost = route.request().postDataJSON()
      return route.fulfill({ status: 504, body: 'Gateway Timeout' })
    })
    await t.confirm()
    await t.see('The outcome of Discard is unknown', toast())
    await t.see('no record of it', toast())

    await t.post('mail/inbox/discard', lost)
    await t.see('Discard was carried out, on 1 message', toast())
  })

  test('parked causes stay apart, and keep their places under the pointer', async () => {
    await t.receive([parked('a', 'HTTP 410'), parked('b', 'HTTP 503')])
    await t.open('/parked')
    const errors = () => t.page.locator('.entries .error-text').allTextContents()
    await t.page.getByText('HTTP 503').hover()
    await t.receive([parked('c', 'HTTP 503'), parked('d', 'HTTP 500')])
    await t.see(/^4$/, t.page.getByRole('link', { name: 'Parked' }))
    await t.page.waitForResponse(/mail\/overview/)
    expect(await errors()).toEqual(['HTTP 410', 'HTTP 503'])

    await t.page.mouse.move(0, 0)
    await t.see('HTTP 500')
    expect(await errors()).toEqual(['HTTP 410', 'HTTP 503', 'HTTP 500'])
    await t.press('Replay')
    await t.confirm()
    await t.see('Replaying 1 message')
    expect(await ids('pending')).toEqual(['a'])
  })

  test("Take over settles a conflict over a subscription's name", async () => {
    // A refusal counts only while it is fresh, and no service runs to renew this one.
    await t.sql(
      'mail',
      `insert into tandem.claims (name, owner, rival, refused_since, refused_at)
       values ('mailer', 'mail', 'other', now(), now() + interval '1 hour')`,
    )
    await t.open('/')
    await t.press('Take over mailer in mail')
    await t.confirm()
    await t.see('Took over mailer in mail')
    expect(await t.sql('mail', 'delete from tandem.claims returning takes_over')).toEqual([
      { takes_over: true },
    ])
  })

  test('a held Enter confirms nothing, and Back closes the dialog', async () => {
    await t.receive([parked('a')])
    await t.open('/')
    await t.page.evaluate(() => localStorage.setItem('tandem.actor', 'on-call'))
    await t.page.getByRole('link', { name: 'See why' }).click()
    await t.page.getByRole('button', { name: 'Discard' }).focus()
    const posts = []
    t.page.on(
      'request',
      (request) => request.method() === 'POST' && posts.push(request.postDataJSON().dryRun),
    )
    await t.page.keyboard.down('Enter')
    await t.dialog().locator('[type=submit]:enabled').waitFor()
    for (const _ of [1, 2, 3]) await t.page.keyboard.down('Enter')
    await t.page.keyboard.up('Enter')

    await t.page.goBack()
    await t.dialog().waitFor({ state: 'hidden' })
    expect([posts, await ids('parked')]).toEqual([[true], ['a']])
  })

  test('an action that changes nothing is no success, and its note is kept', async () => {
    await t.receive([parked('a')])
    await t.open('/parked')
    await t.press('Replay')
    await t.see('Replay 1 message?')
    await t.sql('mail', `update tandem.inbox_outcomes set outcome = 'done', finished_at = now()`)
    await t.confirm('Too late')
    await t.see('Nothing was changed')
    expect(await toast().getAttribute('data-tone')).toBe('warn')

    await t.open('/')
    await t.press('Pause mailer')
    await t.sql('mail', 'update tandem.subscriptions set paused = true')
    await t.confirm('For the upgrade')
    await t.see('Nothing was changed: mailer was paused already')
    await t.open('/history')
    for (const text of ['Too late', 'For the upgrade', 'changed nothing']) await t.see(text)
  })

  test('a sensitive field is shown only after a reveal, which is on record', async () => {
    await t.receive([parked('m')])
    await t.sql(
      'mail',
      `update tandem.inbox_messages set data = '{"to": "ann@example.com"}', headers = '{"tandemsensitive": "to"}'`,
    )
    await t.open('/inbox/message?database=mail&id=m')
    await t.see('[hidden]')
    expect(await t.page.content()).not.toContain('ann@example.com')
    await t.press('Reveal')
    await t.confirm('For ticket 9')
    await t.see('ann@example.com')
    await t.see('inbox.reveal')
    await t.page.reload()
    await t.see('[hidden]')
  })

  test('a key is erased from its search, once all of its messages are finished', async () => {
    await t.receive([parked('m', 'No ann@example.com', 'ann'), { id: 'other', key: 'bob', status: 'done' }])
    await t.open('/trace?id=ann')
    await t.press('Erase key')
    await t.see('m is parked in mailer')
    expect(await t.page.getByRole('dialog').locator('[type=submit]').isDisabled()).toBe(true)
    await t.press('Cancel')

    await t.sql(
      'mail',
      `update tandem.inbox_outcomes set outcome = 'discarded', finished_at = now() where outcome = 'parked'`,
    )
    await t.press('Erase key')
    await t.see('1 row in mail')
    await t.confirm('Request 17')
    await t.see('Erased ')
    expect(await t.sql('mail', 'select key, last_error from tandem.inbox where data is null')).toEqual([
      { key: 'ann', last_error: null },
    ])
    expect(await t.sql('mail', 'select action, note from tandem.actions')).toEqual([
      { action: 'erase', note: 'Request 17' },
    ])
  })

  test.each(['after', 'before'])('a failure stays in view when Escape comes %s it', async (when) => {
    await t.open('/')
    await t.press('Pause mailer')
    await t.sql('mail', 'delete from tandem.subscriptions')
    let held
    await t.page.route('**/pause', (route) => {
      held = route
    })
    await t.confirm()
    await until(() => held)
    if (when === 'after') {
      await held.continue()
      await t.see('There is no subscription mailer', t.dialog())
    }
    // A browser lets a page refuse only the first.
    await until(() => t.page.keyboard.press('Escape').then(() => t.dialog().isHidden()))
    if (when === 'before') await held.continue()

    await t.see('Pause failed: There is no subscription mailer', toast())
  })
})
