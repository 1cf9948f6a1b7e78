import { context, createTraceState, propagation, ROOT_CONTEXT, trace } from '@opentelemetry/api'
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node'
import { expect, onTestFinished, test } from 'vitest'
import { createFixture, Ping, Pong, until } from '../../test/fixture.ts'
import { RECEIPTS_KEY, streamExchange } from '../broker/layout.ts'
import { queueName } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const traceId = 'a'.repeat(32)
const traceparent = `00-${traceId}-${'b'.repeat(16)}-01`

function startSdk() {
  const exporter = new InMemorySpanExporter()
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register()
  onTestFinished(() => {
    for (const api of [trace, context, propagation]) api.disable()
  })
  return exporter
}

test('a trace and its tracestate go on through the relay, the handler and its reply', async () => {
  const exporter = startSdk()
  const f = await createFixture()
  const tandem = f.tandem()
  tandem.subscription('main').on(Ping, { handle: ({ data }, { enqueue }) => enqueue(Pong, data) })
  await f.relay({ unsubscribedTypes: ['pong'] })
  await tandem.start()

  const parent = { traceId, spanId: 'b'.repeat(16), traceFlags: 1, traceState: createTraceState('vendor=1') }
  await context.with(trace.setSpanContext(ROOT_CONTEXT, parent), () =>
    tandem.transaction((_, { enqueue }) => enqueue(Ping, { n: 1 }, { id: 'm' })),
  )

  await until(() => exporter.getFinishedSpans().length === 3)
  const spans = Object.fromEntries(exporter.getFinishedSpans().map((span) => [span.name, span]))
  for (const span of Object.values(spans)) {
    expect([span.spanContext().traceId, span.spanContext().traceState.serialize()]).toEqual([
      traceId,
      'vendor=1',
    ])
  }
  expect(spans['publish pong'].attributes).toMatchObject({
    'messaging.operation.type': 'send',
    'messaging.destination.name': `${f.exchange}:pong`,
  })
  expect(spans['process ping'].attributes).toEqual({
    'messaging.system': 'rabbitmq',
    'messaging.operation.name': 'process',
    'messaging.operation.type': 'process',
    'messaging.destination.name': `${f.exchange}:ping:${f.exchange}.main`,
    'messaging.rabbitmq.destination.routing_key': 'ping',
    'messaging.message.id': 'm',
  })
})

test('a message that reaches its subscriber by a resend has a publish span above its handler too', async () => {
  const exporter = startSdk()
  const f = await createFixture()
  const tandem = f.tandem()
  await f.relay({ subscriptions: [] })
  await tandem.transaction((_, { enqueue }) => enqueue(Ping, { n: 1 }, { traceparent }))
  await until(async () => (await f.count(`tandem.outbox where status = 'published'`)) === 1)
  tandem.subscription('late').on(Ping, () => {})
  await tandem.start()

  const find = (wanted) => exporter.getFinishedSpans().find(wanted)
  const handled = await until(() => find(({ name }) => name === 'process ping'))
  const { spanId } = handled.parentSpanContext
  expect(spanId).not.toBe('b'.repeat(16))
  expect((await until(() => find((span) => span.spanContext().spanId === spanId))).name).toBe('publish ping')
})

test("another service finds the trace and its baggage in a message's AMQP headers", async () => {
  const exporter = startSdk()
  const f = await createFixture()
  const tandem = f.tandem()
  await f.relay()
  const carrier = { traceparent, tracestate: 'vendor=1', baggage: 'tenant=north' }
  await context.with(propagation.extract(ROOT_CONTEXT, carrier), () =>
    tandem.transaction((_, { enqueue }) => enqueue(Ping, { key: 'a', n: 1 })),
  )
  await tandem.transaction((_, { enqueue }) => enqueue(Ping, { key: 'a', n: 2 }))
  await until(async () => (await f.count(`tandem.outbox where status = 'published'`)) === 2)

  const got = []
  await (await f.channel()).consume(queueName(f.exchange, 'main'), (delivery) => {
    if (delivery?.content.length > 0) got.push(delivery.properties.headers)
  })
  await until(() => got.length >= 2)
  const { spanId } = exporter.getFinishedSpans()[0].spanContext()
  expect(got[0]).toMatchObject({ ...carrier, traceparent: `00-${traceId}-${spanId}-01` })
  expect(Object.keys(got[1]).filter((name) => name in carrier)).toEqual([])
})

test.each([
  ['a plain message', { n: 1 }],
  ['a CloudEvent', { specversion: '1.0', id: 'm', source: 'other', type: 'ping', data: { n: 1 } }],
])('%s continues the trace of its AMQP headers, in its handler and its reply', async (_kind, body) => {
  startSdk()
  const f = await createFixture()
  const tandem = f.tandem()
  let active
  tandem.subscription('main', { decode: () => ({ id: 'm', type: 'ping', data: { n: 1 } }) }).on(Ping, {
    async handle({ data }, { enqueue }) {
      active = context.active()
      await enqueue(Pong, data)
    },
  })
  const headers = { traceparent: Buffer.from(traceparent), tracestate: 'vendor=1', baggage: 'tenant=north' }
  await createTestKit(tandem).deliverRaw('main', JSON.stringify(body), { headers })

  expect(trace.getSpanContext(active).traceId).toBe(traceId)
  expect(propagation.getBaggage(active).getEntry('tenant').value).toBe('north')
  expect(await f.rows('select traceparent, headers from tandem.outbox')).toEqual([
    {
      traceparent: expect.stringContaining(traceId),
      headers: { tracestate: 'vendor=1', baggage: 'tenant=north' },
    },
  ])
})

test('baggage that is too long is left out, and fails no message', async () => {
  startSdk()
  const f = await createFixture()
  const baggage = `a=${'x'.repeat(3000)},b=${'x'.repeat(3000)}`
  await context.with(propagation.extract(ROOT_CONTEXT, { baggage }), () =>
    f.tandem().transaction((_, { enqueue }) => enqueue(Ping, { n: 1 })),
  )
  expect(await f.rows('select headers from tandem.outbox')).toEqual([{ headers: null }])
})

test("Tandem's own statements and signals make no spans, while those of handlers and check-backs do", async () => {
  const exporter = startSdk()
  const span = (name) => trace.getTracer('app').startSpan(name).end()
  const f = await createFixture()
  const tandem = f.tandem()
  let statements = 0
  // As an instrumentation of pg does. Tandem calls this listener for its own connections too.
  f.pool.on('connect', (client) => {
    const query = client.query.bind(client)
    client.query = (...args) => {
      statements++
      span('statement')
      return query(...args)
    }
  })
  tandem.subscription('main').on(Ping, { handle: () => span('handler') })
  tandem.checkBack(Ping, { afterMs: 0, check: () => span('check') ?? 'commit' })
  await f.relay()
  await tandem.start()
  await tandem.transaction((_, { prepare }) => prepare(Ping, { n: 1 }))
  const names = () => exporter.getFinishedSpans().map(({ name }) => name)
  await until(() => names().includes('handler'))
  expect(names()).toContain('check')

  exporter.reset()
  statements = 0
  // As an instrumentation of amqplib does, for the receipts and markers that flow meanwhile.
  const channel = await f.channel()
  const { queue } = await channel.assertQueue('', { exclusive: true })
  for (const key of [RECEIPTS_KEY, 'main']) await channel.bindQueue(queue, streamExchange(f.exchange), key)
  const delivered = new Set()
  await channel.consume(queue, ({ fields, properties }) => {
    context.with(propagation.extract(ROOT_CONTEXT, properties.headers), () => span('delivery'))
    delivered.add(fields.routingKey)
  })
  await until(() => statements >= 15 && delivered.size === 2)
  expect(names()).toEqual([])
})
