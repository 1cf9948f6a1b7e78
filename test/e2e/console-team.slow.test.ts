import { once } from 'node:events'
import { request } from 'node:http'
import { createServer } from 'node:https'
import { migrate } from '@tandem/outbox'
import { describe, expect, inject, onTestFinished, test } from 'vitest'
import { browserPath } from '../support/browser.ts'
import { useConsole } from '../support/console-rig.ts'
import { queryOnce, uniqueName } from '../support/database.ts'
import { ownPostgres } from '../support/own-servers.ts'
import { createCertificates } from '../support/secure-servers.ts'

/** A sign-on proxy with TLS, which has let `user` in. It passes a path on as `rewrite` gives it. */
async function startTlsProxy(target, user, rewrite) {
  const { read, remove } = createCertificates()
  const proxy = createServer({ cert: read('server.pem'), key: read('server.key') }, (from, to) => {
    if (!from.url.startsWith('/ops/tandem')) return void to.writeHead(404).end()
    const name = Buffer.from(user).toString('latin1')
    const headers = { ...from.headers, host: 'console.internal', 'x-forwarded-user': name }
    const passed = request(target + rewrite(from.url), { method: from.method, headers }, (answer) =>
      answer.pipe(to.writeHead(answer.statusCode, answer.headers)),
    )
    from.pipe(passed).on('error', () => to.destroy())
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    proxy.close().closeAllConnections()
    remove()
  })
  return `https://127.0.0.1:${proxy.address().port}/ops/tandem`
}

describe.skipIf(!browserPath)('a console for a team', () => {
  const t = useConsole()
  const parked = { id: 'a', status: 'parked', error: 'The mailbox is full' }
  const buttons = () => t.page.getByRole('button', { name: /Replay|Discard|Compensate|Edit|Pause/ })
  async function signIn(token) {
    await t.page.getByLabel('Token').fill(token)
    await t.press('Sign in')
  }

  test('behind a TLS proxy and under its path, an operator acts in the name that it gives, and a viewer only looks', async () => {
    await t.receive([parked])
    const { url } = await t.startOther({
      BASE_PATH: '/ops/tandem/',
      ADMIN_TOKEN: 'to-act',
      VIEWER_TOKEN: 'to-look',
      USER_HEADER: 'X-Forwarded-User',
    })
    const discard = async (headers) => {
      const body = JSON.stringify({ filter: { ids: ['a'] }, actor: 'somebody else' })
      const init = { method: 'POST', body, headers: { 'content-type': 'application/json', ...headers } }
      return (await (await fetch(`${url}/api/databases/mail/inbox/discard`, init)).json()).code
    }
    expect(await discard({ 'x-forwarded-user': 'ann' })).toBe('unauthorized')
    expect(await discard({ 'x-forwarded-user': 'ann', authorization: 'Bearer to-look' })).toBe('read_only')
    expect(await discard({ authorization: 'Bearer to-act' })).toBe('no_user')

    const missing = []
    t.page.on('response', (answer) => answer.status() === 404 && missing.push(answer.url()))
    const stripping = await startTlsProxy(url, 'Vic', (path) => path.replace(/^\/ops\/tandem\/?/, '/'))
    await t.page.goto(stripping)
    await signIn('to-look')
    for (const [link, text] of [
      ['Overview', 'needs an operator'],
      ['See why', 'The mailbox is full'],
      ['List 1 message', '1 message, newest first'],
      ['invoice.issued', 'Failed attempts'],
      ['Timeline', 'Waiting for an operator'],
    ]) {
      await t.page.getByRole('link', { name: link }).first().click()
      for (const seen of [text, 'Read-only']) await t.see(seen)
      expect(await buttons().or(t.page.getByRole('checkbox')).count(), link).toBe(0)
    }

    const keeping = await startTlsProxy(url, 'Zoë', (path) => path)
    await t.page.goto(`${keeping}/inbox/message?database=mail&id=a`)
    await signIn('to-act')
    await t.press('Discard')
    await t.see('Discard 1 message?')
    expect(await t.page.getByLabel('Your name').isEditable()).toBe(false)
    await t.page.getByLabel('Your name').evaluate((field) => Object.assign(field, { value: 'somebody else' }))
    await t.dialog().getByRole('button', { name: 'Discard' }).click()
    await t.see('was discarded, because Zoë asked for it')
    expect(missing).toEqual([])
  })

  test('where the role may only look there are no buttons, and a server that is down is never taken for empty', async () => {
    const role = uniqueName('looker')
    await t.sql('mail', `create role ${role} login password 'p'`)
    onTestFinished(() =>
      t
        .sql('mail', `drop owned by ${role}`)
        .then(() => queryOnce(inject('databaseUrl'), `drop role ${role}`)),
    )
    await t.sql(
      'mail',
      `grant usage on schema tandem to ${role}; grant select on all tables in schema tandem to ${role}`,
    )
    const server = await ownPostgres()
    onTestFinished(() => server.remove())
    await migrate(server.url)
    for (const name of ['mail', 'billing']) await t.receive([parked], name)
    const hasSaga = (name) =>
      `insert into tandem.subscriptions values ('${name}', '{tandem.saga.${name}}', '{}', true)`
    await queryOnce(server.url, hasSaga('restock'))
    const { url } = await t.startOther({
      TANDEM_DATABASE_MAIL: Object.assign(new URL(t.urlOf('mail')), { username: role, password: 'p' }).href,
      TANDEM_DATABASE_STOCK: server.url,
    })

    await t.page.goto(`${url}/parked`)
    await t.see('Read-only in mail')
    const buttonsIn = (name) =>
      t.page.locator('.card', { hasText: `The ${name} database` }).getByRole('button')
    await buttonsIn('billing').first().waitFor()
    await t.see('The mail database')
    expect(await buttonsIn('mail').count()).toBe(0)
    const data = { filter: { ids: ['a'] }, actor: 'ann' }
    expect((await t.page.request.post(`${url}/api/databases/mail/inbox/discard`, { data })).status()).toBe(
      403,
    )

    await server.stop()
    await t.page.goto(`${url}/sagas`)
    await t.see('Cannot read the stock database, which may have sagas')
    expect(await t.page.getByText(/No saga matches|No database has a saga/).count()).toBe(0)
    await server.start()
    await t.page.waitForURL(/database=stock&name=restock/)
    await t.see('No saga matches')
  })
})
