import { randomUUID } from 'node:crypto'
import { expect, onTestFinished, test } from 'vitest'
import { createFixture, Ping, until } from '../../test/fixture.ts'
import { defineEvent } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const Anything = defineEvent('com.example.v1+json@2', {})
const base = { specversion: '1.0', id: 'm', source: '/other', type: Anything.type }
const structured = (fields) => [JSON.stringify({ ...base, ...fields }), {}]
const base64 = (bytes, datacontenttype) =>
  structured({ data_base64: Buffer.from(bytes).toString('base64'), datacontenttype })
function binary(prefix, body, contentType, fields = {}) {
  const headers = Object.entries({ ...base, ...fields }).map(([name, value]) => [prefix + name, value])
  return [body, { contentType, headers: Object.fromEntries(headers) }]
}
const JSON_TYPE = 'application/json'

async function setUp(options) {
  const f = await createFixture()
  const tandem = f.tandem({ retentionDays: Infinity })
  const seen = []
  const handle = (message) => seen.push(message)
  tandem.subscription('main', options?.(f)).on(Anything, { handle }).on(Ping, { handle })
  return { ...f, tandem, seen, kit: createTestKit(tandem) }
}

test('each form of a CloudEvent reaches the handler through the broker', async () => {
  const t = await setUp()
  const cases = [
    ...['cloudEvents_', 'cloudEvents:', 'ce-'].map((prefix) => [
      (id) =>
        binary(prefix, '{"a":1}', JSON_TYPE, { id, partitionkey: Buffer.from('k'), tenantid: 'north', n: 5 }),
      { data: { a: 1 }, key: 'k', headers: { tenantid: 'north', n: '5' } },
    ]),
    [
      (id) => binary('ce-', '', undefined, { id, time: { '!': 'timestamp', value: 1e9 } }),
      { data: null, time: new Date(1e12) },
    ],
    [
      (id) => binary('ce-', Buffer.from('é', 'latin1'), 'text/plain; charset=ISO-8859-1', { id }),
      { data: 'é' },
    ],
    [
      (id) =>
        binary('ce-', '', undefined, {
          id,
          long: { '!': 'long', value: 9007199254740993n },
          safe: 2 ** 53 - 1,
        }),
      { headers: { long: '9.00719925474099e+15', safe: '9007199254740991' } },
    ],
    [(id) => structured({ id }), { data: null }],
    [
      (id) => structured({ id, data_base64: btoa('[1]'), datacontenttype: 'application/ld+json' }),
      { data: [1] },
    ],
    [
      (id) => structured({ id, data_base64: btoa('<a/>'), datacontenttype: 'application/xml' }),
      { data: '<a/>' },
    ],
    [(id) => structured({ id, data: 1, dataref: 'https://example.com/1' }), { data: 1 }],
    [(id) => structured({ id, subject: '', partitionkey: 'a\nb' }), { subject: null, key: 'a\nb' }],
    [
      (id) => structured({ id, time: '2016-12-31T23:59:60.5Z' }),
      { time: new Date('2017-01-01T00:00:00.5Z') },
    ],
  ]
  await t.relay({ subscriptions: [{ name: 'main', types: [Anything.type] }] })
  await t.tandem.start()
  await until(() => t.tandem.health().broker)
  const channel = await t.channel()
  for (const [id, [make]] of cases.entries()) {
    const [body, properties] = make(`${id}`)
    channel.publish(t.exchange, Anything.type, Buffer.from(body), properties)
  }

  await until(() => t.seen.length === cases.length)
  expect(t.seen.toSorted((a, b) => a.id - b.id)).toMatchObject(cases.map(([, expected]) => expected))
})

test.each([
  ['with no content type', base64('{}')],
  ['neither JSON nor text', base64([1, 2], 'application/octet-stream')],
  ['not JSON in UTF-8', base64('{', JSON_TYPE)],
  ['not text in utf-8', base64([0xff], 'text/plain')],
  ['not Base64', structured({ data_base64: '... some bytes ...' })],
  ['both data and data_base64', structured({ data: 1, data_base64: 'MQ==' })],
  ['at dataref', structured({ dataref: 'https://example.com/1' })],
  ['it is a batch', [JSON.stringify([base]), {}]],
  ['it is a batch', ['[]', { contentType: 'application/cloudevents-batch+json' }]],
])('an event is parked with its cause: %s', async (cause, delivery) => {
  const { kit } = await setUp()
  expect(await kit.deliverRaw('main', ...delivery)).toMatchObject({
    status: 'parked',
    lastError: expect.stringContaining(cause),
  })
})

test('an event may have an attribute named constructor', async () => {
  const { kit } = await setUp()
  expect(await kit.deliverRaw('main', ...structured({ constructor: 'x', data: {} }))).toMatchObject({
    status: 'done',
  })
})

test('a payload in binary mode keeps every digit', async () => {
  const t = await setUp()
  await t.kit.deliverRaw('main', ...binary('ce-', '12345678901234567890', JSON_TYPE))
  expect(await t.rows('select data::text from tandem.inbox')).toEqual([{ data: '12345678901234567890' }])
})

test('a key with a newline keeps its order, and a type may have any sign but a wildcard', async () => {
  const t = await setUp()
  const Odd = defineEvent('a+b@c d*#é', {}, { key: () => 'a\nb' })
  t.tandem.subscription('odd').on(Odd, { handle: ({ data }) => t.seen.push(data) })
  await t.relay({
    subscriptions: [
      { name: 'odd', types: [Odd.type] },
      { name: 'main', types: ['ping'] },
    ],
  })
  await t.tandem.start()
  await t.tandem.transaction((_, { enqueue }) => Promise.all([1, 2, 3].map((n) => enqueue(Odd, n))))

  await until(() => t.seen.length === 3)
  expect(t.seen).toEqual([1, 2, 3])
  for (const type of ['*', 'a.#', 'a.*.b', 'a\n', 'é'.repeat(128)])
    expect(() => defineEvent(type, {})).toThrow('type must be')
})

function decode({ content, fields }) {
  const { id, customer, n } = JSON.parse(content.toString())
  return { id, type: 'ping', key: customer, data: { n }, headers: { route: fields.routingKey } }
}

test('decode takes plain JSON from an existing exchange, once for each id, beside CloudEvents', async () => {
  const t = await setUp((f) => ({
    decode,
    bindings: [{ exchange: `${f.exchange}-old`, routingKey: 'orders.*' }],
  }))
  const legacy = `${t.exchange}-old`
  await t.relay()
  await t.tandem.start()
  await until(() => t.tandem.health().brokerError?.includes(`no exchange '${legacy}'`))
  const channel = await t.channel()
  await channel.assertExchange(legacy, 'topic')
  onTestFinished(() => channel.deleteExchange(legacy))
  await until(() => t.tandem.health().broker)

  for (const [id, n] of [
    [1, 1],
    [1, 2],
    [2, 3],
  ])
    channel.publish(legacy, 'orders.new', Buffer.from(JSON.stringify({ id, customer: 7, n })))
  await until(() => t.seen.length === 2)
  await t.tandem.transaction((_, { enqueue }) => enqueue(Ping, { n: 4 }))
  await until(() => t.seen.length === 3)

  const decoded = { source: legacy, key: '7', headers: { route: 'orders.new' } }
  expect(t.seen).toMatchObject([
    { ...decoded, id: '1', data: { n: 1 } },
    { ...decoded, data: { n: 3 } },
    { source: 'test' },
  ])
})

test.each([
  ['decode threw', decode, 'not json'],
  ['id must be a string', decode, '{"n":1}'],
  ['id must be a string', decode, '{"id":12345678901234567890,"n":1}'],
  ['Not a readable CloudEvent', () => {}, '{}'],
  ['cannot be async', async () => Promise.reject(new Error('late')), '{}'],
  ['not JSON', undefined, 'not json'],
])('two equal deliveries are both parked with their bytes: %s', async (cause, decode, body) => {
  const t = await setUp(() => ({ decode }))
  for (const _ of [1, 2]) await t.kit.deliverRaw('main', body)
  const row = { status: 'parked', raw: Buffer.from(body), last_error: expect.stringContaining(cause) }
  expect(await t.rows('select status, raw, last_error from tandem.inbox')).toEqual([row, row])
})

test("decode gives another producer's CloudEvents a type and a key, skips some, and leaves others as they are", async () => {
  const t = await setUp(({ exchange }) => ({
    bindings: [{ exchange: `${exchange}-dapr`, routingKey: '' }],
    decode({ content }) {
      const { id, type, data } = JSON.parse(content)
      if (data.skip) return null
      return type === 'com.dapr.event.sent' ? { id, type: 'ping', key: data.key, data } : undefined
    },
  }))
  const channel = await t.channel()
  await channel.assertExchange(`${t.exchange}-dapr`, 'fanout', { autoDelete: true })
  await t.relay()
  await t.tandem.start()
  await until(() => t.tandem.health().broker)
  const events = [
    { id: '1', type: 'com.dapr.event.sent', data: { skip: true } },
    { id: '2', type: 'com.dapr.event.sent', data: { key: 'a', n: 2 } },
    { id: '3', type: 'ping', partitionkey: 'a', data: { n: 3 } },
  ]
  const properties = { contentType: 'application/cloudevents+json' }
  for (const event of events)
    channel.publish(`${t.exchange}-dapr`, '', Buffer.from(structured(event)[0]), properties)
  await until(() => t.seen.length === 2)
  // Tandem's own messages do not come through the binding.
  await t.rows(`select tandem.enqueue('ping', 'a', '{"n": 4, "skip": true}', id => '4')`)

  await until(() => t.seen.length === 3)
  expect(t.seen.map(({ id, type, key }) => `${id} ${type} ${key}`)).toEqual([
    '2 ping a',
    '3 ping a',
    '4 ping a',
  ])
  expect(await t.count('tandem.inbox')).toBe(3)
  const skipped = await t.kit.deliverRaw('main', structured(events[0])[0], { exchange: `${t.exchange}-dapr` })
  expect(skipped.status).toBe('skipped')
})

test("events with no id, as NestJS's client sends them, are applied each time that they come", async () => {
  const t = await setUp(() => ({
    decode({ content }) {
      const { pattern, data } = JSON.parse(content.toString())
      return { id: randomUUID(), type: pattern, data }
    },
  }))
  for (const _ of [1, 2]) await t.kit.deliverRaw('main', '{"pattern": "ping", "data": {"n": 1}}')
  expect(t.seen).toMatchObject([{ data: { n: 1 } }, { data: { n: 1 } }])
})

test("a key keeps its order at one priority, and the relay's messages have none", async () => {
  const t = await setUp()
  await t.relay()
  await until(() => t.count('tandem.stream_epochs'))
  const channel = await t.channel()
  const { queue } = await channel.assertQueue('', { exclusive: true })
  await channel.bindQueue(queue, t.exchange, 'ping')
  await t.rows(`select tandem.enqueue('ping', 'own', '{"n": 0}')`)
  expect((await until(() => channel.get(queue))).properties.priority).toBeUndefined()
  for (const n of [1, 2, 3, 4]) {
    const [body] = structured({ id: `${n}`, type: 'ping', partitionkey: 'a', data: { n } })
    channel.publish(t.exchange, 'ping', Buffer.from(body), { priority: 9 })
  }
  await channel.waitForConfirms()

  await t.tandem.start()
  await until(() => t.seen.length === 5)
  expect(t.seen.filter(({ key }) => key === 'a').map(({ data }) => data.n)).toEqual([1, 2, 3, 4])
})
