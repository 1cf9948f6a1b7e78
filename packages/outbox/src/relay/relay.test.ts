import { HTTP } from 'cloudevents'
import { expect, test } from 'vitest'
import { createFixture, Ping, Pong, range, recordEffect, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import { defineEvent, fixed, parseTopology, queueName, Rejection } from '../index.ts'

test('a row written in SQL goes out as a valid CloudEvent, persistent, with its numbers exact', async () => {
  const f = await createFixture()
  const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01'
  await f.relay()
  await f.rows(
    `select tandem.enqueue('ping', 'a', '{"n": 9007199254740993}', id => 'm', subject => 's', correlation_id => 'c', traceparent => $1)`,
    traceparent,
  )
  await until(() => f.count(`tandem.outbox where status = 'published'`))
  const channel = await f.channel()
  const { content, properties } = await new Promise((take) =>
    channel.consume(queueName(f.exchange, 'main'), take),
  )

  const event = HTTP.toEvent({ headers: { 'content-type': properties.contentType }, body: `${content}` })
  expect(event.validate()).toBe(true)
  expect(event).toMatchObject({
    specversion: '1.0',
    id: 'm',
    source: 'test',
    type: 'ping',
    subject: 's',
    partitionkey: 'a',
    correlationid: 'c',
    traceparent,
  })
  expect(`${content}`).toContain('9007199254740993')
  expect(properties).toMatchObject({ deliveryMode: 2, messageId: 'm' })
})

test('with two relays, three consumers and failing handlers, each key is applied once and in order', async () => {
  const f = await createFixture({ max: 20 })
  await Promise.all([f.relay(), f.relay()])
  const tandems = range(3).map(() => f.tandem())
  for (const tandem of tandems) {
    tandem.subscription('main', { concurrency: 3 }).on(Ping, {
      retry: fixed({ retries: 1, delayMs: 5 }),
      async handleBatch(messages, context) {
        for (const message of messages) {
          if (message.data.n % 9 === 0 && context.attemptOf(message) === 1) context.fail(message, 'not yet')
          else await recordEffect(message, context)
        }
      },
    })
    await tandem.start()
  }
  const keys = range(20).map((key) => `k${key}`)
  await Promise.all(
    keys.map(async (key, at) => {
      for (const n of range(40))
        await tandems[at % 3].transaction((_tx, { enqueue }) => enqueue(Ping, { key, n }))
    }),
  )

  await until(async () => (await f.count(`tandem.inbox where status = 'done'`)) === 800)
  for (const key of keys) expect(await f.effects(key)).toEqual(range(40))
})

test('a type that needs no subscriber is published all the same', async () => {
  const f = await createFixture()
  await f.relay({ unsubscribedTypes: ['pong'] })
  await f.tandem().transaction((_tx, { enqueue }) => enqueue(Pong, { n: 1 }))
  await until(() => f.count('tandem.outbox where attempts > 0'))
  expect(await f.rows('select status, last_error from tandem.outbox')).toEqual([
    { status: 'published', last_error: null },
  ])
})

test('each subscription to a type has an outcome of its own', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  tandem.subscription('glad').on(Ping, { handle: recordEffect })
  tandem.subscription('sad').on(Ping, { handle: () => Promise.reject(new Rejection('no')) })
  await f.relay({ subscriptions: ['glad', 'sad'].map((name) => ({ name, types: ['ping'] })) })
  await tandem.start()
  await tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n: 1 }))

  await until(async () => (await f.count(`tandem.inbox where status <> 'pending'`)) === 2)
  expect(await f.rows('select subscription, status from tandem.inbox order by 1')).toEqual([
    { subscription: 'glad', status: 'done' },
    { subscription: 'sad', status: 'parked' },
  ])
})

test('a topology file may have a BOM and CRLF, and a bad one names its fault', () => {
  const subscriptions = [{ name: 'b', types: ['t'] }]
  const text = (fields) => JSON.stringify({ source: 'a', subscriptions, ...fields }, null, 2)
  expect(parseTopology(`\ufeff${text().replaceAll('\n', '\r\n')}`)).toEqual({
    source: 'a',
    exchange: 'tandem',
    subscriptions,
    unsubscribedTypes: [],
  })
  expect(() => parseTopology('{')).toThrow('not JSON')
  expect(() => parseTopology(text({ source: undefined }))).toThrow('source')
  expect(() => parseTopology(text({ exchnage: 'x' }))).toThrow('exchnage')
  expect(() => parseTopology(text({ subscriptions: [{ name: 'b', types: ['#'] }] }))).toThrow(
    'subscriptions.0.types.0',
  )
  expect(() => parseTopology(text({ subscriptions: [...subscriptions, ...subscriptions] }))).toThrow(
    'names b twice',
  )
})

test('a row that the relay may have read cannot be discarded, and one that it cannot have is never sent', async () => {
  const f = await createFixture()
  const relay = await f.relay()
  await until(() => relay.health().active)
  const admin = createAdmin({ name: 'test', pool: f.pool })
  const discard = () => admin.act('outbox', 'discard', { key: 'a' }, { actor: 'ann' })
  // The relay can neither mark nor be seen to finish, so the row stays pending while it holds it.
  const blocker = await f.pool.connect()
  await blocker.query('begin; select from tandem.stream for update')
  await f.rows(`select tandem.enqueue('ping', 'a', '{}')`)
  const whileRunning = await discard().finally(() => blocker.release(true))
  expect(whileRunning).toMatchObject({
    changed: 0,
    refused: [{ reason: expect.stringContaining('stop the relay') }],
  })
  await until(() => f.count(`tandem.outbox where status = 'published'`))

  await relay.stop()
  await f.rows(`select tandem.enqueue('ping', 'a', '{}')`)
  expect(await discard()).toMatchObject({ changed: 1 })
})

test('a payload counts at the size to which PostgreSQL writes its numbers out', async () => {
  const f = await createFixture()
  const Numbers = defineEvent('numbers', {})
  const send = (data) => f.tandem().transaction((_tx, { enqueue }) => enqueue(Numbers, data))
  for (const number of [1e308, 1e-300])
    await expect(send(Array(4000).fill(number))).rejects.toThrow('over the payload limit')
  await send([1e308, 5e-324, '1e+308'.repeat(4000)])
  const [{ counted, stored }] = await f.rows(
    'select size_bytes as counted, octet_length(data::text) as stored from tandem.outbox',
  )
  expect(Math.abs(counted - stored)).toBeLessThan(20)
})
