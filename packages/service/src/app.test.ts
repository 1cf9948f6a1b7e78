import { once } from 'node:events'
import { request } from 'node:http'
import { Registry } from 'prom-client'
import { Type } from 'typebox'
import { describe, expect, test, vi } from 'vitest'
import { createApp } from './app.ts'
import { createLogger } from './logger.ts'
import { httpSettings, readSettings } from './settings.ts'

function build({ token = undefined, env = {}, slowWork = () => new Promise(() => {}) } = {}) {
  const lines = []
  const app = createApp({
    settings: readSettings(httpSettings(0), env),
    logger: createLogger('test', 'info', { write: (line) => lines.push(line) }),
    registry: new Registry(),
    token: { name: 'API_TOKEN', value: token },
  })
  app.get('/probe', { config: { access: 'probe' } }, () => ({}))
  app.post('/echo', { schema: { body: Type.Object({ text: Type.String() }) } }, ({ body }) => body)
  app.post('/bodyless', () => ({}))
  app.post('/slow', slowWork)
  app.post('/broken', () => {
    throw Object.assign(new Error('cannot reach postgres://me:hunter2@db/x?password=hunter2'), {
      client: { password: 'hunter2' },
      cause: { status: 401, headers: { cookie: 'hunter2' } },
    })
  })
  const post = (url, payload = undefined, headers = {}) =>
    app.inject({ method: 'POST', url, payload, headers: { 'content-type': 'application/json', ...headers } })
  return { app, post, lines }
}

describe('bodies', () => {
  test.each(
    [
      ['a BOM', '\uFEFF{"text":"é"}', 200],
      ['exactly 1 MiB', '{"text":""}'.padEnd(2 ** 20), 200],
      ['a byte more', '{"text":""}'.padEnd(2 ** 20 + 1), 413, 'body_too_large'],
      ['broken JSON', '{"text":', 400, 'invalid_json'],
      ['Latin-1', Buffer.from('{"text":"é"}', 'latin1'), 400, 'invalid_json'],
      ['an escaped NUL', '{"text":"\\u0000"}', 400, 'invalid_request'],
      ['a lone surrogate', '{"text":"\\udc00"}', 400, 'invalid_request'],
      ['endless nesting', `{"text":${'['.repeat(1e5)}${']'.repeat(1e5)}}`, 400, 'invalid_request'],
      ['nothing', '', 400, 'invalid_request'],
      ['null', 'null', 400, 'invalid_request'],
    ].map(([name, payload, status, code]) => ({ name, payload, status, code })),
  )('$name gives $status', async ({ payload, status, code }) => {
    const answer = await build().post('/echo', payload)
    expect([answer.statusCode, answer.json().code]).toEqual([status, code])
  })

  test('only JSON is read, but an empty body may have any type', async () => {
    const { post } = build()
    const form = { 'content-type': 'application/x-www-form-urlencoded' }
    expect((await post('/echo', '{"text":""}', form)).json()).toMatchObject({
      status: 415,
      field: 'Content-Type',
    })
    expect(
      (await post('/echo', '{"text":""}', { 'content-type': 'application/json; charset=UTF-8' })).statusCode,
    ).toBe(200)
    for (const answer of [post('/bodyless', '', form), post('/bodyless', ''), post('/bodyless', '{}')]) {
      expect((await answer).statusCode).toBe(200)
    }
    expect((await post('/bodyless', '{"amount":5}')).json()).toMatchObject({ status: 400, field: 'amount' })
  })
})

test('an unexpected error reaches the log without its passwords, and the client not at all', async () => {
  const { post, lines } = build()
  const answer = await post('/broken')
  expect(answer.json()).toMatchObject({ status: 500, code: 'internal_error' })
  expect(answer.body).not.toContain('postgres')
  expect(JSON.parse(lines[0]).err.message).toBe(
    'cannot reach postgres://me:***@db/x?password=*** Object (401)',
  )
  expect(lines.join()).not.toContain('hunter2')
})

describe('access', () => {
  test('with a token, any Host is served and only that token is', async () => {
    const { post } = build({ token: 'right' })
    const status = async (authorization) =>
      (await post('/bodyless', '', { host: 'shop.example', authorization })).statusCode
    expect(await Promise.all(['Bearer right', 'bearer right'].map(status))).toEqual([200, 200])
    const wrong = ['', 'Bearer ', 'Bearer righ', 'Bearer rightt', 'right', 'Basic right']
    expect(await Promise.all(wrong.map(status))).toEqual(wrong.map(() => 401))
    expect((await post('/nowhere')).headers['www-authenticate']).toBe('Bearer')
  })

  test('with no token, a foreign Host is refused, probes aside', async () => {
    const { app, post } = build()
    const status = async (host) => (await post('/bodyless', '', { host })).statusCode
    expect(await Promise.all(['localhost:1', '127.0.0.2', '[::1]:3000'].map(status))).toEqual([200, 200, 200])
    expect(
      await Promise.all(['shop.example', '127.0.0.1.example', 'localhost.example:1'].map(status)),
    ).toEqual([403, 403, 403])
    expect((await app.inject({ url: '/probe', headers: { host: 'shop.example' } })).statusCode).toBe(200)
  })

  test('an address other than loopback needs the token', () => {
    expect(() => build({ env: { HOST: '0.0.0.0' } })).toThrow('API_TOKEN must be set to listen on 0.0.0.0')
    expect(() => build({ env: { HOST: '0.0.0.0' }, token: 'set' })).not.toThrow()
  })
})

describe('overload', () => {
  async function listening(env, slowWork) {
    const { app, lines } = build({ env, slowWork })
    const url = await app.listen({ host: '127.0.0.1', port: 0 })
    const send = (path, method = 'POST') => fetch(url + path, { method, headers: { connection: 'close' } })
    return { app, send, lines, url }
  }

  test('a request past the bound is refused at once, probes are not, and room comes back', async () => {
    const finishers = []
    const { app, send } = await listening(
      { MAX_IN_FLIGHT: '2' },
      () => new Promise((finish) => finishers.push(finish)),
    )
    const admitted = [send('/slow'), send('/slow')]
    await vi.waitUntil(() => finishers.length === 2, 10_000)
    const refused = await send('/bodyless')
    expect([refused.status, refused.headers.get('retry-after'), (await refused.json()).code]).toEqual([
      503,
      '1',
      'overloaded',
    ])
    expect((await send('/probe', 'GET')).status).toBe(200)
    for (const finish of finishers) finish({})
    await Promise.all(admitted)
    expect((await send('/bodyless')).status).toBe(200)
    await app.close()
  })

  test.each(['with a length', 'in chunks'])(
    'large bodies sent %s take turns, and small ones pass them',
    async (how) => {
      const finishers = []
      let most = 0
      const { app, send, url } = await listening({ REQUEST_TIMEOUT_MS: '600000' }, () => {
        return new Promise((finish) => {
          most = Math.max(most, finishers.push(finish))
        })
      })
      const text = '{}'.padEnd(2 ** 20)
      const statuses = []
      const large = async () => {
        const body = how === 'in chunks' ? new Blob([text]).stream() : text
        const headers = { 'content-type': 'application/json' }
        statuses.push((await fetch(`${url}/slow`, { method: 'POST', headers, body, duplex: 'half' })).status)
      }
      const all = Array.from({ length: 66 }, large)
      await vi.waitUntil(() => finishers.length >= 2 && statuses.length >= 2, 30_000)
      expect((await send('/bodyless')).status).toBe(200)
      await vi.waitUntil(() => {
        for (const finish of finishers.splice(0)) finish({})
        return statuses.length === all.length
      }, 30_000)
      expect([most, statuses]).toEqual([2, [503, 503, ...Array(64).fill(200)]])
      app.server.closeAllConnections()
      await app.close()
    },
  )

  test('a large body passes those whose clients have stalled', async () => {
    const { app, url } = await listening({ REQUEST_TIMEOUT_MS: '600000' }, undefined)
    const headers = { 'content-type': 'application/json', 'content-length': `${2 ** 20}` }
    for (let count = 0; count < 5; count++) {
      request(`${url}/echo`, { method: 'POST', headers })
        .on('error', () => {})
        .write('{')
      await once(app.server, 'request')
    }
    const body = '{"text":""}'.padEnd(2 ** 20)
    expect((await fetch(`${url}/echo`, { method: 'POST', headers, body })).status).toBe(200)
    app.server.closeAllConnections()
    await app.close()
  })

  test('a request past its deadline gets a 503, and its late end logs no error', async () => {
    let fail
    const late = new Promise((_, reject) => {
      fail = reject
    })
    const { app, send, lines } = await listening({ REQUEST_TIMEOUT_MS: '100' }, () => late)
    expect(await (await send('/slow')).json()).toMatchObject({ status: 503, code: 'timeout' })
    fail(new Error('too late'))
    await app.close()
    expect(lines.join()).not.toContain('too late')
  })

  test('a URL too long for Node gets a problem too', async () => {
    const { app, send } = await listening({}, undefined)
    expect(await (await send(`/${'a'.repeat(20_000)}`)).json()).toMatchObject({ status: 431 })
    await app.close()
  })
})
