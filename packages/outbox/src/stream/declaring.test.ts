import { expect, test } from 'vitest'
import { Ping, Pong, range, until } from '../../test/fixture.ts'
import { apart, createStreamRig } from '../../test/stream-rig.ts'
import { queueName } from '../index.ts'

const NO_TOPOLOGY = { subscriptions: [] }

test('a type that nobody takes holds no key, is reported, and goes in order to its first subscriber', async () => {
  const t = await createStreamRig()
  // With an alternate exchange, the broker calls every message routed.
  const channel = await t.channel()
  await channel.assertExchange(t.exchange, 'topic')
  const { queue } = await channel.assertQueue('', { exclusive: true })
  await channel.bindQueue(queue, t.exchange, '#')
  await t.relay({ subscriptions: [{ name: 'other', types: ['pong'] }] })
  await t.publish(0, 300)
  await t.publish(0, 1, 'pong')
  expect((await t.problem('no_subscriber', 0)).text).toContain('nobody takes ping, and the outbox keeps 300')

  await Promise.all([t.consume(), t.publish(300, 400)])
  await t.applied(400)
  expect((await t.admin.status()).stream.untaken).toEqual([])
  expect(await t.subscriber()).toMatchObject({ gaps: 0 })
  expect(t.logs.filter(({ level }) => level !== 'info')).toEqual([])
})

test('a queue that a topology names later is given what waited, whatever consumes it', async () => {
  const t = await createStreamRig()
  const relay = await t.relay(NO_TOPOLOGY)
  await t.publish(0, 5)
  await relay.stop()
  await t.relay({ subscriptions: [{ name: 'main', types: ['ping'], foreign: true }] })
  await t.publish(5, 6)
  const got = []
  await (await t.channel()).consume(queueName(t.exchange, 'main'), (message) =>
    got.push(message && JSON.parse(message.content).data.n),
  )
  await until(() => got.length === 6)
  expect(got).toEqual(range(6))
})

test('a subscription that no relay has heard gets what was published since it began, and nothing older', async () => {
  const { sender, receiver, consume } = await apart()
  const others = { subscriptions: [{ name: 'other', types: ['ping'] }] }
  const relay = await sender.relay(others)
  await sender.publish(-3, 0)
  await relay.stop()
  const consumer = await consume()
  await until(() => consumer.health().broker)
  await consumer.stop()

  await sender.relay(others)
  await sender.publish(0, 10)
  await sender.purge()
  await sender.publish(10, 12)
  await consume()
  await receiver.applied(12)
})

test.each(['now', 'earliest'])('a type that is added later begins at %s', async (startAt) => {
  const t = await createStreamRig()
  await t.relay({ subscriptions: [{ name: 'other', types: ['ping'] }] })
  const before = await t.consume({ events: [Pong], handle() {} })
  await t.publish(0, 5)
  await t.publish(0, 2, 'pong')
  await t.acknowledged(7)
  await before.stop()

  await t.consume({ events: [Ping, Pong], startAt })
  await t.publish(5, 8)
  const expected = startAt === 'now' ? [5, 6, 7] : range(8)
  await until(async () => (await t.effects('a')).includes(7))
  expect(await t.effects('a')).toEqual(expected)
})

test('messages that have been forwarded from another exchange are taken without asking', async () => {
  const [sender, receiver] = await Promise.all([createStreamRig(), createStreamRig()])
  await sender.relay({ ...NO_TOPOLOGY, unsubscribedTypes: ['ping'] })
  const consumer = await receiver.consume()
  await until(() => consumer.health().broker)
  const shovel = await sender.channel()
  const { queue } = await shovel.assertQueue('', { exclusive: true })
  await shovel.bindQueue(queue, sender.exchange, 'ping')
  await shovel.consume(queue, ({ content, properties }) =>
    shovel.publish(receiver.exchange, 'ping', content, properties),
  )
  await sender.publish(0, 3)
  await receiver.applied(3)
})
