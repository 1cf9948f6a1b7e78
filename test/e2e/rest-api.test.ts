import { randomUUID } from 'node:crypto'
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest'
import { startServices } from '../support/services.ts'
import { call, newUser, orderOf, shopAt } from '../support/shop.ts'
import { times } from '../support/times.ts'

let services
let shop

beforeAll(async () => {
  services = await startServices({ databaseUrl: inject('databaseUrl'), amqpUrl: inject('amqpUrl') })
  shop = shopAt(services)
})
afterAll(() => services?.stop())

describe('Prefer: wait', () => {
  const post = (prefer, more) =>
    call('POST', `${services.orders}/orders`, orderOf(newUser(), 300, more), { prefer })
  const told = ({ status, headers, body }) => [status, headers.get('preference-applied'), body.status]

  test('the answer is the outcome', async () => {
    const answers = [
      await post('respond-async, Wait = "3000"; a=b, wait=1'),
      await post('wait=30', { redeemPoints: 5 }),
      await post('wait=30', { payment: 'pending' }),
      await post('wait=soon, a="b, wait=5"'),
    ]
    expect(answers.map(told)).toEqual([
      [201, 'wait=30', 'completed'],
      [201, 'wait=30', 'cancelled'],
      [201, 'wait=30', 'awaiting_payment'],
      [201, null, 'placed'],
    ])
  })

  test('when the time is up, it is the placed order, although other requests may not take so long', async () => {
    const pause = (paused) => services.pointsDb.query('UPDATE tandem.subscriptions SET paused = $1', [paused])
    await pause(true)
    expect(told(await post('wait=5').finally(() => pause(false)))).toEqual([201, 'wait=5', 'placed'])
  })
})

describe('idempotency', () => {
  test('one key gives one order, however many ask at once', async () => {
    const [userId, key] = [newUser(), randomUUID()]
    const answers = await times(30, () => shop.post(orderOf(userId, 300), key))
    expect(new Set(answers.map(({ status, body }) => `${status} ${body.id}`)).size).toBe(1)
    expect(answers.filter(({ headers }) => headers.get('idempotent-replayed') === 'true')).toHaveLength(29)
    const sent = await services.ordersDb.query('SELECT FROM tandem.outbox WHERE key = $1', [userId])
    expect(sent.rowCount).toBe(1)
  })

  test('content is compared with its defaults, not by its spelling, and the replay is current', async () => {
    const [userId, key] = [newUser(), 'k'.repeat(255)]
    const { body } = await shop.post(orderOf(userId, 300), key)
    const completed = await shop.after('placed', body.id)
    const respelled = `\uFEFF{ "payment": "paid", "redeemPoints": -0,
      "items": [{ "unitPrice": 3e2, "quantity": 1.0, "sku": "\\u006dug" }], "userId": "${userId}" }`
    expect(await shop.post(respelled, key)).toMatchObject({ status: 201, body: completed })

    const others = [
      orderOf(userId, 301),
      orderOf(newUser(), 300),
      orderOf(userId, 300, { redeemPoints: 1 }),
      orderOf(userId, 300, { payment: 'pending' }),
    ]
    for (const other of others) {
      expect(await shop.post(other, key)).toMatchObject({
        status: 422,
        body: { code: 'idempotency_key_reused' },
      })
    }
    expect(await shop.ordersOf(userId)).toHaveLength(1)
  })
})

describe('lists', () => {
  async function allPages(url) {
    const pages = [(await call('GET', url)).body]
    while (pages.at(-1).nextCursor !== null)
      pages.push((await call('GET', `${url}&cursor=${pages.at(-1).nextCursor}`)).body)
    return pages.map(({ items }) => items)
  }

  test('orders and ledger entries come newest first, page by page', async () => {
    const userId = newUser()
    const ids = []
    for (let count = 0; count < 4; count++) ids.unshift((await shop.settle(userId, 100)).id)
    const pending = await shop.place(userId, 100, { payment: 'pending' })
    const expected = [ids.slice(0, 2), ids.slice(2)]

    const orders = await allPages(`${services.orders}/orders?userId=${userId}&status=completed&limit=2`)
    expect(orders.map((page) => page.map(({ id }) => id))).toEqual(expected)
    const entries = await allPages(`${services.points}/users/${userId}/ledger?limit=2`)
    expect(entries.map((page) => page.map(({ orderId }) => orderId))).toEqual(expected)
    expect((await call('GET', `${services.orders}/orders`)).body.items[0]).toEqual(pending)
  })

  test('a page of large orders ends early, and the next goes on from there', async () => {
    const userId = newUser()
    const items = Array(2000).fill({ sku: 'mug', name: 'n'.repeat(256), quantity: 1, unitPrice: 1 })
    const ids = []
    for (let count = 0; count < 3; count++) ids.unshift((await shop.place(userId, 0, { items })).id)
    const pages = await allPages(`${services.orders}/orders?userId=${userId}&limit=500`)
    expect(pages.map((page) => page.map(({ id }) => id))).toEqual([ids.slice(0, 2), ids.slice(2)])
  })

  test('a page holds 50 unless told otherwise', async () => {
    const userId = newUser()
    await times(51, () => shop.place(userId, 1, { payment: 'pending' }))
    expect((await allPages(`${services.orders}/orders?userId=${userId}`)).map((page) => page.length)).toEqual(
      [50, 1],
    )
  })
})

describe('bad input', () => {
  const item = (change) => ({ items: [{ sku: 'a', quantity: 1, unitPrice: 100, ...change }] })

  test.each([
    ['userId', { userId: undefined }],
    ['userId', { userId: '' }],
    ['userId', { userId: 7 }],
    ['userId', { userId: 'u'.repeat(129) }],
    ['userId', { userId: 'line\n' }],
    ['userId', { userId: '\u0085' }],
    ['userId', { userId: '\ud800' }],
    ['items', { items: [] }],
    ['items', { items: Array(2001).fill(item({}).items[0]) }],
    ['items', item({ quantity: 2, unitPrice: 5e12 + 1 })],
    ['items[0].sku', item({ sku: '\u001b[2J' })],
    ['items[0].name', item({ name: 'a\0' })],
    ['items[0].name', item({ name: 'n'.repeat(257) })],
    ['items[0].name', item({ name: null })],
    ['userId', { userId: '.' }],
    ['userId', { userId: '..' }],
    ['items[0].quantity', item({ quantity: 0 })],
    ['items[0].quantity', item({ quantity: '1' })],
    ['items[0].quantity', item({ quantity: 1e300, unitPrice: 0 })],
    ['items[0].unitPrice', item({ unitPrice: 2.55 })],
    ['items[0].unitPrice', item({ unitPrice: -1 })],
    ['items[0].unitPrice', item({ unitPrice: null })],
    ['items[0].colour', item({ colour: 'red' })],
    ['redeemPoints', { redeemPoints: 101 }],
    ['redeemPoints', { redeemPoints: -1 }],
    ['redeemPoints', { redeemPoints: null }],
    ['payment', { payment: 'later' }],
    ['status', { status: 'completed' }],
  ])('a bad %s is named, and nothing is stored (%#)', async (field, change) => {
    const { status, headers, body } = await shop.post({ ...orderOf('careless', 100), ...change })
    expect([status, headers.get('content-type')]).toEqual([400, 'application/problem+json'])
    expect(body).toMatchObject({
      status: 400,
      code: 'invalid_request',
      field,
      detail: expect.stringContaining(field),
    })
    expect(await shop.ordersOf('careless')).toEqual([])
  })

  test.each([
    ['cart-7', '"cart-7"'],
    ['say "hi" \\o/', '"say \\"hi\\" \\\\o/"'],
    ['q'.repeat(255), `"${'q'.repeat(255)}"`],
  ])('a bare Idempotency-Key and its quoted form make one order (%#)', async (bare, quoted) => {
    const first = await shop.post(orderOf('...', 100), quoted)
    const again = await shop.post(orderOf('...', 100), bare)
    expect([first.status, again.status, again.body.id]).toEqual([201, 201, first.body.id])
  })

  test.each(['', '""', 'k'.repeat(256)])('a bad Idempotency-Key is named (%#)', async (key) => {
    expect((await shop.post(orderOf('careless', 1), key)).body).toMatchObject({
      status: 400,
      field: 'Idempotency-Key',
    })
  })

  test.each(
    [
      ['GET', '/orders?limit=0', 400, 'limit'],
      ['GET', '/orders?limit=501', 400, 'limit'],
      ['GET', '/orders?limit=0x10', 400, 'limit'],
      ['GET', '/orders?limit=1&limit=2', 400, 'limit'],
      ['GET', '/orders?cursor=nonsense', 400, 'cursor'],
      ['GET', '/orders?status=lost', 400, 'status'],
      ['GET', '/orders?userId=%00', 400, 'userId'],
      ['GET', '/orders?userId=%ED%A0%80', 400, 'userId'],
      ['GET', '/orders?user=u1', 400, 'user'],
      ['GET', '/orders/nonsense', 404],
      ['GET', `/orders/${'0'.repeat(8)}-0000-7000-8000-${'0'.repeat(12)}`, 404],
      ['POST', '/orders/nonsense/refund', 404],
      ['GET', '/users/nobody/ledger', 404],
      ['GET', '/users/nobody/ledger?cursor=OTk5OTk5OTk5OTk5OTk5OTk5OTk5', 400, 'cursor'],
      ['GET', '/users/%00', 400, 'id'],
      ['GET', '/users/%ED%A0%80', 400, 'path'],
      ['GET', `/users/${'u'.repeat(3000)}`, 404],
      ['PUT', `/users/${'u'.repeat(129)}/status`, 400, 'id', { status: 'frozen' }],
      ['PUT', '/users/u1/status', 400, 'status', { status: 'gone' }],
    ].map(([method, path, status, field, body]) => ({ method, path, status, field, body })),
  )('$method $path is a $status', async ({ method, path, status, field, body }) => {
    const answer = await call(
      method,
      (path.startsWith('/users') ? services.points : services.orders) + path,
      body,
    )
    expect([answer.status, answer.body.field]).toEqual([status, field])
  })
})

test.each(['orders', 'points'])('the %s API describes itself as published', async (name) => {
  const { body } = await call('GET', `${services[name]}/openapi.json`)
  await expect(`${JSON.stringify(body, null, 2)}\n`).toMatchFileSnapshot(
    `../../docs/schemas/${name}.openapi.json`,
  )
  expect((await call('GET', `${services[name]}/docs`)).text).toContain('swagger-ui')
})
