import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { connect } from 'amqplib'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { ownRabbitmq } from '../../../../test/support/own-servers.ts'
import { until } from '../../test/fixture.ts'
import { createStreamRig } from '../../test/stream-rig.ts'
import { layoutOf, streamExchange } from '../broker/layout.ts'
import { brokerDefinitions, queueName } from '../index.ts'

let broker
let on
beforeAll(async () => {
  broker = await ownRabbitmq()
  on = { amqpUrl: broker.url }
})
afterAll(() => broker?.remove())

const TWO = { subscriptions: ['main', 'other'].map((name) => ({ name, types: ['ping'] })) }

const ENQUEUE_10_000 = `select count(tandem.enqueue('ping', 'k' || n % 200, jsonb_build_object('n', n)))
  from generate_series(1, 10000) n`
const DISORDERED = `(select (data ->> 'n')::integer - lag((data ->> 'n')::integer) over (partition by key order by position)
  from tandem.inbox) steps (step) where step <> 200`

async function withChannel(work) {
  const connection = await connect(broker.url)
  return work(await connection.createConfirmChannel()).finally(() => connection.close())
}
const depthOf = async (t) =>
  (await withChannel((channel) => channel.checkQueue(queueName(t.exchange, 'main')))).messageCount
const setPolicy = (t, policy) =>
  broker.ctl(
    'set_policy',
    t.exchange,
    `^${t.exchange}\\.main$`,
    JSON.stringify(policy),
    '--apply-to',
    'queues',
  )

test.each(['quorum', 'classic'])(
  'a %s queue capped at 10 drains 10,000 in order, and the other subscriber is sent nothing twice',
  async (queueType) => {
    const on = { amqpUrl: broker.url, queueType }
    const [t, other] = await Promise.all([createStreamRig(), createStreamRig()])
    await setPolicy(t, { 'max-length': 10 })
    await t.relay(TWO, on)
    await other.consume({ ...on, name: 'other', exchange: t.exchange, handle() {} })
    await t.rows(ENQUEUE_10_000)
    await until(async () => (await t.count(`tandem.outbox where status = 'published'`)) >= 5000)
    expect(await depthOf(t)).toBeLessThan(100)

    await t.consume({ ...on, handle() {} })
    for (const one of [other, t])
      await until(async () => (await one.count('tandem.inbox')) === 10_000, {
        timeoutMs: 90_000,
        everyMs: 200,
      })
    expect([await t.count(DISORDERED), await other.count(DISORDERED)]).toEqual([0, 0])
    expect(await t.subscriber('other')).toMatchObject({ gaps: 0, resent: 0 })
  },
)

test('a resend goes on in order while relays and consumers take over from one another', async () => {
  const t = await createStreamRig()
  const consume = () => t.consume({ ...on, handle() {} })
  await setPolicy(t, { 'max-length': 10 })
  let relay = await t.relay({}, on)
  await t.rows(ENQUEUE_10_000)
  await until(async () => (await t.count(`tandem.outbox where status = 'pending'`)) === 0)
  const consumers = [await consume(), await consume()]

  for (const stored of [1000, 3000, 5000]) {
    await until(async () => (await t.count('tandem.inbox')) >= stored)
    await relay.stop()
    relay = await t.relay({}, on)
    await consumers.shift().stop()
    consumers.push(await consume())
  }
  await until(async () => (await t.count('tandem.inbox')) === 10_000, { timeoutMs: 90_000, everyMs: 200 })
  expect(await t.count(DISORDERED)).toBe(0)
})

test('what a TTL policy expired is sent again', async () => {
  const t = await createStreamRig()
  await setPolicy(t, { 'message-ttl': 200 })
  await t.relay({}, on)
  await t.publish(0, 50)
  await until(async () => (await depthOf(t)) === 0)
  await t.consume(on)
  await t.applied(50)
})

test.each([
  ['binding', (channel, queue, exchange) => channel.unbindQueue(queue, exchange, 'ping')],
  ['queue', (channel, queue) => channel.deleteQueue(queue)],
])(
  'a subscriber whose %s is removed misses nothing, although another queue satisfies the broker',
  async (_, remove) => {
    const t = await createStreamRig()
    // The topology does not name it, so the relay neither restores the binding nor knows of it from the start.
    await t.relay({ subscriptions: TWO.subscriptions.slice(1) }, on)
    const consumer = await t.consume(on)
    await t.acknowledged(0)
    await consumer.stop()
    await withChannel((channel) => remove(channel, queueName(t.exchange, 'main'), t.exchange))
    await t.publish(0, 30)
    await t.consume(on)
    await t.publish(30, 40)
    await t.applied(40)
  },
)

test('a binding that the broker lists and does not follow is made afresh', async ({ skip }) => {
  const t = await createStreamRig()
  const { queues } = layoutOf({ exchange: t.exchange, subscriptions: TWO.subscriptions }, 'quorum')
  const [{ name: queue, arguments: settings }] = queues
  const bind = (channel) => channel.on('error', () => {}).bindQueue(queue, t.exchange, 'ping')
  // RabbitMQ 4.2 leaves one behind when an exchange is deleted while it is being bound.
  async function leaveDeadBinding(channel) {
    await channel.assertQueue(queue, { arguments: settings })
    await channel.assertExchange(t.exchange, 'topic')
    await withChannel((other) => Promise.allSettled([channel.deleteExchange(t.exchange), bind(other)]))
    await channel.assertExchange(t.exchange, 'topic')
    await bind(channel)
    let returned = false
    channel.on('return', () => (returned = true))
    channel.publish(t.exchange, 'ping', Buffer.alloc(0), { mandatory: true })
    await channel.waitForConfirms()
    await channel.purgeQueue(queue)
    return returned
  }
  for (let tries = 0; !(await withChannel(leaveDeadBinding)); tries++)
    if (tries === 100) skip('This broker leaves no dead binding')

  await t.relay({}, on)
  await t.publish(0, 5)
  expect(await depthOf(t)).toBe(5)
})

test('a user who may not use receipts gets messages as before, is told, and is healed once it may', async () => {
  const t = await createStreamRig()
  const limited = { amqpUrl: `amqp://limited:limited@127.0.0.1:${broker.port}` }
  const allow = (configure, write) => broker.ctl('set_permissions', 'limited', configure, write, '.*')
  const told = (role) =>
    until(async () =>
      (await t.problems()).some(({ kind, text }) => kind === 'no_receipts' && text.includes(role)),
    )
  const purge = () => withChannel((channel) => channel.purgeQueue(queueName(t.exchange, 'main')))
  await broker.ctl('add_user', 'limited', 'limited')

  await allow('^[^:]*$', '.*')
  const relay = await t.relay({}, limited)
  await t.publish(0, 5)
  await purge()
  await t.publish(5, 10)
  const free = await t.consume(on)
  await until(async () => (await t.count('effects')) === 5)
  await told('the relay')
  await Promise.all([relay.stop(), free.stop()])

  await allow('.*', '^[^:]*$')
  await t.relay({}, on)
  await t.publish(10, 15)
  await t.consume(limited)
  await until(async () => (await t.count('effects')) === 10)
  await told('the worker')

  await allow('.*', '.*')
  await until(async () => (await t.count('effects')) === 15)
  await until(async () => (await t.problems()).length === 0)
})

test('a process that has been told that receipts are forbidden reports nothing, and its outbox waits for nobody', async () => {
  const t = await createStreamRig()
  await broker.ctl('add_user', 'plain', 'plain')
  await broker.ctl('set_permissions', 'plain', '^[^:]*$', '^[^:]*$', '^[^:]*$')
  const amqpUrl = `amqp://plain:plain@127.0.0.1:${broker.port}`
  const untold = await t.consume({ amqpUrl })
  await until(() => untold.health().streamError)
  await untold.stop()

  const relay = await t.relay({}, { amqpUrl, amqpReceipts: false })
  const consumer = await t.consume({ amqpUrl, amqpReceipts: false })
  await t.publish(0, 3)
  await t.applied(3)
  expect([relay.health().streamError, consumer.health().streamError]).toEqual([undefined, undefined])
  expect(await t.subscriber()).toMatchObject({ foreign: true, awaited: false })
  await until(async () => (await t.problems()).length === 0)
})

test('users who may only write and only read their own get messages through, though they may ask about nothing else', async () => {
  const t = await createStreamRig()
  const topology = {
    source: 'test',
    exchange: t.exchange,
    subscriptions: [{ name: 'main', types: ['ping'] }],
  }
  const file = join(broker.folder, 'definitions.json')
  await writeFile(file, JSON.stringify(brokerDefinitions([topology])))
  await broker.ctl('import_definitions', file)
  await until(() =>
    withChannel((channel) => channel.on('error', () => {}).checkQueue(queueName(t.exchange, 'main'))),
  )
  async function as(user, write, read) {
    await broker.ctl('add_user', user, user)
    await broker.ctl('set_permissions', user, '^$', write, read)
    return { amqpUrl: `amqp://${user}:${user}@127.0.0.1:${broker.port}`, amqpDeclare: false }
  }
  const relay = await t.relay({}, await as('writer', `^${t.exchange}(\\.streams:direct)?$`, '\\.receipts:'))
  await t.publish(0, 3)
  await withChannel((channel) => channel.purgeQueue(queueName(t.exchange, 'main')))
  await t.consume(await as('reader', '\\.streams:direct$', '\\.main$'))
  await t.applied(3)
  expect(relay.health()).toMatchObject({ refusedQueues: [], streamError: undefined })
})

test('a type that topic permissions forbid holds only its own keys, says why, and goes on once it is allowed', async () => {
  const t = await createStreamRig()
  await broker.ctl('add_user', 'topical', 'topical')
  await broker.ctl('set_permissions', 'topical', '.*', '.*', '.*')
  const allow = (types) => broker.ctl('set_topic_permissions', 'topical', t.exchange, types, '.*')
  await allow('^ping$')
  await t.rows(`select tandem.enqueue('pong', 'b', '{}'), tandem.enqueue('${'long'.repeat(60)}', 'c', '{}')`)
  await t.rows(
    `select count(tandem.enqueue('ping', 'a', jsonb_build_object('key', 'a', 'n', n))) from generate_series(0, 19) n`,
  )
  await t.relay({}, { amqpUrl: `amqp://topical:topical@127.0.0.1:${broker.port}` })
  await t.consume(on)
  await t.applied(20)
  expect((await t.problem('publish_refused')).text).toContain('topic permissions')

  // Its further tries cost the others no connection.
  const connections = () => t.logs.filter(({ text }) => text === 'relay connected to the broker').length
  const before = connections()
  await until(
    async () =>
      (await t.count(`tandem.outbox where last_error like '%topic permissions%' and attempts > 4`)) === 2,
  )
  await allow('.*')
  await until(async () => (await t.count(`tandem.outbox where status = 'pending'`)) === 0)
  expect(connections()).toBe(before)
})

test('nothing that a healthy consumer or relay sends is unroutable, even while no relay listens', async () => {
  const t = await createStreamRig()
  const unrouted = []
  const connection = await connect(broker.url)
  onTestFinished(() => connection.close())
  const channel = await connection.createChannel()
  await channel.assertExchange(`${t.exchange}-unrouted`, 'fanout')
  const { queue } = await channel.assertQueue('', { exclusive: true })
  await channel.bindQueue(queue, `${t.exchange}-unrouted`, '')
  await channel.consume(queue, (message) => unrouted.push(message.fields.routingKey), { noAck: true })
  const policy = JSON.stringify({ 'alternate-exchange': `${t.exchange}-unrouted` })
  await broker.ctl(
    'set_policy',
    t.exchange,
    `^${t.exchange}(\\.streams:direct)?$`,
    policy,
    '--apply-to',
    'exchanges',
  )

  const consumer = await t.consume(on)
  await until(() => consumer.health().broker)
  await t.relay({}, on)
  await t.publish(0, 3)
  await t.acknowledged(3)
  channel.publish(streamExchange(t.exchange), 'witness', Buffer.alloc(0))
  await until(() => unrouted.length > 0)
  expect(unrouted).toEqual(['witness'])
})

test('what a wiped broker held is sent again', async () => {
  const t = await createStreamRig()
  await t.relay({}, on)
  await t.publish(0, 50)
  await broker.stop()
  await rm(join(broker.folder, 'data'), { recursive: true })
  await broker.start()
  await t.consume(on)
  await t.publish(50, 60)
  await t.applied(60)
})

test("a name stays its database's for a user whose rights end at names that begin with the exchange's", async () => {
  const [first, second] = await Promise.all([createStreamRig(), createStreamRig()])
  const { exchange } = first
  await broker.ctl('add_user', 'prefixed', 'prefixed')
  await broker.ctl('set_permissions', 'prefixed', ...Array(3).fill(`^${exchange}`))
  const amqpUrl = `amqp://prefixed:prefixed@127.0.0.1:${broker.port}`
  const owner = await first.consume({ amqpUrl })
  await until(() => owner.health().broker)
  await owner.stop()

  const rival = await second.consume({ amqpUrl, exchange })
  await until(() => rival.health().broker || rival.health().brokerError)
  expect(rival.health().brokerError).toEqual(expect.stringContaining('belongs to another database'))
})
