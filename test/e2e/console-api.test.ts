import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { get } from 'node:http'
import { promisify } from 'node:util'
import { migrate } from '@tandem/outbox'
import { findFreePorts } from '@tandem/servers'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { CLI } from '../support/checkout.ts'
import { startConsole } from '../support/console.ts'
import { createDatabase, queryOnce } from '../support/database.ts'
import { call } from '../support/shop.ts'

let database
beforeAll(async () => {
  database = await createDatabase()
  await migrate(database.url)
})
afterAll(() => database.drop())

async function enqueue(type, key = null) {
  const [{ id }] = await queryOnce(database.url, `select tandem.enqueue($1, $2, '{}') as id`, [type, key])
  return id
}
async function statusOf(id) {
  const [row] = await queryOnce(database.url, 'select status from tandem.outbox where message_id = $1', [id])
  return row.status
}

test.each([
  [
    'off loopback without a token',
    { HOST: '0.0.0.0', DATABASE_URL: 'postgres://127.0.0.1:1/x' },
    /ADMIN_TOKEN must be set/,
  ],
  [
    'with one token for both roles',
    { ADMIN_TOKEN: 't', VIEWER_TOKEN: 't', DATABASE_URL: 'postgres://127.0.0.1:1/x' },
    /must differ/,
  ],
  [
    'with a user header and no token',
    { USER_HEADER: 'X-User', DATABASE_URL: 'postgres://127.0.0.1:1/x' },
    /USER_HEADER needs/,
  ],
  ['under /api', { BASE_PATH: '/api/', DATABASE_URL: 'postgres://127.0.0.1:1/x' }, /other than \/api/],
  ['without a database', {}, /needs DATABASE_URL/],
])('the console refuses to start %s', async (_, env, reason) => {
  const run = promisify(execFile)(process.execPath, [CLI, 'serve', 'console'], {
    env: { ...env, PORT: '0' },
    timeout: 30_000,
  })
  await expect(run).rejects.toMatchObject({ code: 1, stderr: expect.stringMatching(reason) })
})

describe('on any one database, without a token', () => {
  let server
  let api
  beforeAll(async () => {
    server = await startConsole({ DATABASE_URL: database.url })
    api = `${server.url}/api/databases/${database.name}`
  })
  afterAll(() => server.stop())

  const discard = (id, headers) =>
    call('POST', `${api}/outbox/discard`, { filter: { ids: [id] }, actor: 'ops' }, headers)

  test('an action from another origin is refused, and changes nothing', async () => {
    const id = await enqueue('origin.checked')
    for (const headers of [
      { origin: 'https://example.com' },
      { origin: 'null' },
      { origin: 'http://127.0.0.1:1' },
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site' },
    ]) {
      expect(await discard(id, headers)).toMatchObject({ status: 403, body: { code: 'foreign_origin' } })
    }
    expect(await statusOf(id)).toBe('pending')
  })

  test('the page itself, the page behind a proxy, and a script may act', async () => {
    for (const headers of [
      { origin: server.url },
      { origin: 'https://example.com', 'sec-fetch-site': 'same-origin' },
      {},
    ]) {
      const id = await enqueue('origin.checked')
      expect((await discard(id, headers)).body).toMatchObject({ changed: 1 })
      expect(await statusOf(id)).toBe('discarded')
    }
  })

  test('a request under another host name is refused', async () => {
    const [response] = await once(get(`${api}/outbox`, { headers: { host: 'example.com' } }), 'response')
    expect(response.resume().statusCode).toBe(403)
  })

  test('pages, data and errors all carry the content security policy', async () => {
    for (const url of [
      server.url,
      `${server.url}/inbox/message?id=1`,
      `${api}/outbox`,
      `${server.url}/nothing`,
    ]) {
      const { headers } = await call('GET', url)
      expect(headers.get('content-security-policy')).toMatch(
        /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
      )
      expect(headers.get('content-security-policy')).not.toContain('unsafe')
      expect(headers.get('x-content-type-options')).toBe('nosniff')
    }
    expect((await call('GET', `${api}/outbox`)).headers.get('cache-control')).toBe('no-store')
  })

  test('a bulk action leaves alone what was written after its count', async () => {
    const counted = await enqueue('bulk.counted')
    const act = (more) => call('POST', `${api}/outbox/discard`, { actor: 'ops', ...more })
    const { body: count } = await act({ filter: { type: 'bulk.counted' }, dryRun: true })
    expect([count.changed, await statusOf(counted)]).toEqual([1, 'pending'])

    const later = await enqueue('bulk.counted')
    await act({ filter: { type: 'bulk.counted' }, preview: count.preview })
    expect([await statusOf(counted), await statusOf(later)]).toEqual(['discarded', 'pending'])
  })

  test.each([
    ['GET', '/outbox?status=lost', undefined, 400, /status must be one of pending/],
    ['GET', '/outbox?limit=501', undefined, 400, /limit/],
    ['GET', '/outbox?cursor=x', undefined, 400, /cursor/],
    ['GET', '/outbox?key=%00', undefined, 400, /key must not contain NUL/],
    ['GET', '/outbox/message?id=absent', undefined, 404, /no such message/],
    ['GET', '-absent/outbox', undefined, 404, /no such database/],
    ['POST', '/outbox/discard', { filter: {}, actor: 'ops' }, 400, /needs a message id or a filter/],
    [
      'POST',
      '/outbox/discard',
      { filter: { typo: 'a' }, actor: 'ops' },
      400,
      /filter.typo is not a known field/,
    ],
    ['POST', '/outbox/discard', { filter: { type: 'a' } }, 400, /actor is required/],
    ['POST', '/pause', { subscription: 'absent', actor: 'ops' }, 404, /no subscription absent/],
  ])('%s %s with %j is a %i that says why', async (method, path, body, status, detail) => {
    expect(await call(method, api + path, body)).toMatchObject({
      status,
      body: { detail: expect.stringMatching(detail) },
    })
  })
})

describe('with a token, and one database out of reach', () => {
  const authorization = 'Bearer correct-token'
  let server
  beforeAll(async () => {
    server = await startConsole({
      ADMIN_TOKEN: 'correct-token',
      ORDERS_DATABASE_URL: database.url,
      POINTS_DATABASE_URL: `postgres://points:secret@127.0.0.1:${await findFreePorts(1)}/points`,
    })
  })
  afterAll(() => server.stop())

  const read = (path) => call('GET', `${server.url}/api${path}`, undefined, { authorization })

  test('data and actions need the token; the page and its files do not', async () => {
    const id = await enqueue('token.checked')
    for (const headers of [{}, { authorization: 'Bearer wrong' }]) {
      for (const path of ['/setup', `/trace?id=${id}`, '/databases/orders/outbox']) {
        expect((await call('GET', `${server.url}/api${path}`, undefined, headers)).status).toBe(401)
      }
      const action = { filter: { ids: [id] }, actor: 'ops' }
      expect(
        (await call('POST', `${server.url}/api/databases/orders/outbox/discard`, action, headers)).status,
      ).toBe(401)
    }
    expect(await statusOf(id)).toBe('pending')

    const page = await call('GET', `${server.url}/parked`)
    const [script] = page.text.match(/\/assets\/[^"]+\.js/)
    expect((await call('GET', server.url + script)).status).toBe(200)
  })

  test('the other database still answers, and a timeline names the part that is missing', async () => {
    const id = await enqueue('outage.checked')
    const down = await read('/databases/points/overview')
    expect(down).toMatchObject({ status: 503, body: { code: 'database_unavailable' } })
    expect(down.body.detail).toContain('ECONNREFUSED')
    expect((await read('/databases/orders/overview')).status).toBe(200)
    expect((await read(`/trace?id=${id}`)).body).toMatchObject({
      found: true,
      waitingFor: [{ kind: 'relay' }],
      unreachable: [{ database: 'points' }],
    })
  })
})

test('a database without the schema is told how to get it, and is read once it has', async () => {
  const empty = await createDatabase()
  const server = await startConsole({ DATABASE_URL: empty.url })
  try {
    const read = () => call('GET', `${server.url}/api/databases/${empty.name}/status`)
    expect((await read()).body.detail).toContain('tandem migrate')
    await migrate(empty.url)
    expect((await read()).status).toBe(200)
  } finally {
    await server.stop()
    await empty.drop()
  }
})

test('a database that takes no writes refuses a take-over as it does any action, and not as an outage', async () => {
  const url = new URL(database.url)
  url.searchParams.set('options', '-c default_transaction_read_only=on')
  const server = await startConsole({ TANDEM_DATABASE_STANDBY: url.href })
  onTestFinished(() => server.stop())
  for (const route of ['pause', 'stream/retire', 'stream/take-over']) {
    const body = { subscription: 'mailer', actor: 'ops' }
    const { status } = await call('POST', `${server.url}/api/databases/standby/${route}`, body)
    expect(status, route).toBe(403)
  }
  expect((await call('POST', `${server.url}/api/erase`, { key: 'ann', actor: 'ops' })).status).toBe(403)
})

test('a base path that is also a page works, whether the proxy strips it or not', async () => {
  const server = await startConsole({ DATABASE_URL: database.url, BASE_PATH: '/outbox' })
  onTestFinished(() => server.stop())
  for (const path of ['/', '/outbox', '/outbox/message?id=a', '/api/setup'])
    for (const kept of ['', '/outbox'])
      expect((await call('GET', server.url + kept + path)).status, kept + path).toBe(200)
})
