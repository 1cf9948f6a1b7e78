import { expect, test } from 'vitest'
import { Ping, Pong, range, recordEffect, until } from '../../test/fixture.ts'
import { apart, createStreamRig } from '../../test/stream-rig.ts'
import { RECEIPTS_KEY, streamExchange } from '../broker/layout.ts'
import { pgSql } from '../database/sql.ts'
import { queueName } from '../index.ts'
import { republish } from '../outbox/transitions.ts'
import { MAX_EPOCHS } from './cursor.ts'

const by = { actor: 'ann' }
const actionsOf = async (t) => (await t.admin.history()).items.map(({ action }) => action)

test('a subscriber restored under its running process catches up before it applies anything newer', async () => {
  const { sender, receiver, consume } = await apart()
  await sender.relay()
  const consumer = await consume()
  await sender.publish(0, 10)
  await receiver.applied(10)
  const restore = await receiver.backUp()
  await sender.publish(10, 30)
  await receiver.applied(30)
  await sender.acknowledged(30)

  await restore()
  await sender.publish(30, 40)
  await receiver.applied(40)
  expect(await sender.subscriber()).toMatchObject({ gaps: 1 })
  await consumer.stop()
})

test("a restored subscriber's replies are dropped, unless they are new, and one that has changed is logged", async () => {
  const { sender, receiver } = await apart()
  let restored = false
  const answering = receiver.tandem({ source: 'receiver', exchange: sender.exchange })
  answering.subscription('main').on(Ping, {
    async handle({ data: { n } }, { enqueue }) {
      await enqueue(Pong, { key: 'a', n: restored && n === 1 ? -1 : n })
      if (restored && n === 2) await enqueue(Pong, { key: 'a', n: 3 })
    },
  })
  const asking = sender.tandem()
  asking.subscription('back').on(Pong, { handle: recordEffect })
  const subscriptions = [{ name: 'back', types: ['pong'] }]
  await sender.relay()
  await receiver.relay({ source: 'receiver', exchange: sender.exchange, subscriptions })
  await Promise.all([answering.start(), asking.start()])
  const restore = await receiver.backUp()
  await sender.publish(0, 3)
  await sender.applied(3)

  restored = true
  await restore()
  await sender.publish(4, 5)
  await sender.applied(5)
  expect(sender.logs.filter(({ text }) => text.startsWith('repeat differs'))).toContainEqual(
    expect.objectContaining({ subscription: 'back', source: 'receiver', type: 'pong' }),
  )
})

test('the earliest fills a new subscription in order, and nobody else sees a repeat', async () => {
  const { sender, receiver, consume } = await apart()
  await sender.relay()
  await sender.publish(0, 320)
  await sender.rows(`update tandem.outbox set created_at = now() - interval '40 days' where position <= 10`)
  const channel = await sender.channel()
  const queue = queueName(sender.exchange, 'late')
  const [consumer] = await Promise.all([
    consume({ name: 'late', startAt: 'earliest' }),
    sender.publish(320, 500),
  ])

  await receiver.applied(500)
  expect((await channel.checkQueue(queueName(sender.exchange, 'main'))).messageCount).toBe(500)
  expect(await sender.subscriber('late')).toMatchObject({ inTopology: false, types: ['ping'] })
  await consumer.stop()
  await channel.deleteQueue(queue)
  expect(() => sender.tandem().subscription('x', { startAt: 'first' })).toThrow('now or earliest')
})

test('a republished message keeps its first place in a fill', async () => {
  const { sender, receiver, consume } = await apart()
  await sender.relay()
  await sender.publish(0, 6)
  await republish(pgSql(sender.pool), [{ position: '1' }, { position: '4' }])
  await sender.publish(6, 7)

  await consume({ name: 'late', startAt: 'earliest' })
  await receiver.applied(7)
})

test('retention waits for a silent subscriber until it is retired, which deletes its queue', async () => {
  const t = await createStreamRig()
  const topology = { unsubscribedTypes: ['ping'] }
  let relay = await t.relay(topology)
  const consumer = await t.consume()
  await t.publish(0, 5)
  await t.acknowledged(5)
  await consumer.stop()
  await t.rows(`update tandem.outbox set published_at = published_at - interval '1 hour'`)
  await t.publish(5, 8)

  relay = await t.restartAndExpire(relay, topology)
  expect(await t.count('tandem.outbox')).toBe(3)
  expect(await t.subscriber()).toMatchObject({ acknowledged: 5, lag: 3, awaited: true })
  expect((await t.problem('subscriber_silent', 500)).text).toContain('tandem stream retire main')

  await expect(t.admin.retire('main', by)).rejects.toThrow('has not stored 3 messages')
  expect([
    await t.admin.retire('main', { ...by, dropMessages: true }),
    await t.admin.retire('main', by),
  ]).toMatchObject([{ changed: true, lost: { messages: 3 } }, { changed: false }])
  await until(async () => (await t.count('tandem.subscribers where needs_cleanup')) === 0)
  await t.restartAndExpire(relay, topology)
  expect(await t.count('tandem.outbox')).toBe(0)
  await t.publish(8, 9)
  await expect(
    (await t.channel()).on('error', () => {}).checkQueue(queueName(t.exchange, 'main')),
  ).rejects.toThrow('404')
  expect((await t.admin.history()).items).toMatchObject([
    { action: 'stream.retire', note: 'dropped 3 messages' },
  ])
  await expect(t.admin.retire('nobody', by)).rejects.toMatchObject({ code: 'not_found' })
})

test('a type is unbound only once its handler has gone, whatever the topology says', async () => {
  const t = await createStreamRig()
  await t.relay({ subscriptions: [{ name: 'main', types: ['ping', 'pong'] }], unsubscribedTypes: ['pong'] })
  const tandem = await t.consume()
  await t.acknowledged(0)
  await expect(t.admin.unbind('main', 'ping', by)).rejects.toThrow('Remove the handler')

  expect(await t.admin.unbind('main', 'pong', by)).toEqual({ changed: true })
  await until(async () => (await t.count('tandem.subscribers where needs_cleanup')) === 0)
  await until(async () => (await t.subscriber()).types.length === 1)
  await tandem.transaction((_tx, { enqueue }) => enqueue(Pong, { key: 'a', n: 0 }))
  await t.publish(0, 2)
  await t.applied(2)
  expect(await t.count('tandem.inbox')).toBe(2)
  expect(await actionsOf(t)).toEqual(['stream.unbind'])
})

const NOT_AWAITED = { subscriptions: [{ name: 'main', types: ['ping'], foreign: true }] }

test.each([
  ['retention has passed', (t, relay) => t.restartAndExpire(relay, NOT_AWAITED), []],
  [
    'somebody has deleted',
    (t) => t.rows(`delete from tandem.outbox where (data ->> 'n')::integer between 2 and 9`),
    [0, 1],
  ],
])('a gap whose rows %s stops the stream, until the loss is accepted', async (_, remove, before) => {
  const t = await createStreamRig()
  const relay = await t.relay(NOT_AWAITED)
  await t.publish(0, 10)
  await t.purge()
  await remove(t, relay)
  await t.publish(10, 15)
  await t.consume()

  const { text } = await t.problem('gap_unfillable')
  expect(text).toContain(`numbers ${before.length + 1} to 10`)
  expect(text).toContain('tandem stream accept-loss main')
  await until(async () => (await t.count('effects')) >= before.length)
  expect(await t.count('tandem.inbox')).toBe(before.length)

  const { preview } = await t.admin.acceptLoss('main', { ...by, dryRun: true })
  await expect(t.admin.acceptLoss('main', { ...by, preview: 'another' })).rejects.toThrow(
    'no longer what was shown',
  )
  expect(await t.admin.acceptLoss('main', { ...by, preview })).toMatchObject({ changed: true })
  await until(async () => (await t.count('effects')) === before.length + 5)
  expect(await t.effects('a')).toEqual([...before, ...range(15).slice(10)])
  await until(async () => (await t.problems()).length === 0)
  expect(await actionsOf(t)).toEqual(['stream.accept-loss'])
})

test('a subscriber that waits for a relay which has gone says so', async () => {
  const { sender, receiver, consume } = await apart()
  const relay = await sender.relay()
  await sender.publish(0, 2)
  await sender.purge()
  await sender.publish(2, 3)
  await relay.stop()
  await consume()
  expect((await receiver.problem('gap_open', 100)).text).toContain("Start that sender's relay")
  expect(await receiver.count('tandem.inbox')).toBe(0)
})

test('a sender restored under its running relay is named at once, and what it sends next arrives', async () => {
  const { sender, receiver, consume } = await apart()
  await sender.relay()
  await consume()
  await sender.publish(0, 5)
  const restore = await sender.backUp()
  await sender.publish(5, 20)
  await receiver.applied(20)
  await sender.acknowledged(20)
  await restore()

  expect((await sender.problem('sender_restored')).text).toContain('tandem stream accept-loss')
  await sender.publish(20, 25)
  await receiver.applied(25)
  expect(await sender.admin.acceptLoss(null, by)).toEqual({ changed: true })
  await sender.acknowledged(10)
  expect(await sender.problems()).toEqual([])
})

test('a sender restored to an epoch that the cursor has dropped goes on from what was acknowledged', async () => {
  const { sender, receiver, consume } = await apart()
  let relay = await sender.relay()
  await consume()
  await sender.publish(0, 5)
  await sender.acknowledged(5)
  relay = await sender.restartAndExpire(relay)
  expect(await sender.count('tandem.outbox')).toBe(0)
  const restore = await sender.backUp()
  for (const n of range(MAX_EPOCHS)) {
    await sender.rows('select tandem.next_epoch()')
    await sender.publish(5 + n, 6 + n)
    await receiver.applied(6 + n)
  }
  await relay.stop()
  await restore()

  await sender.relay()
  await sender.publish(5 + MAX_EPOCHS, 25)
  await receiver.applied(25)
  await sender.problem('sender_restored')
})

test('a type takes 200 subscribers, and those of other types do not count', async () => {
  const t = await createStreamRig()
  await t.rows(`insert into tandem.subscribers (name, routes)
    select 'other-' || n, '[{"type": "pong", "since": 0, "until": null, "asked": 0}]' from generate_series(1, 200) n`)
  await t.relay()
  const receipt = Buffer.from(JSON.stringify({ subscription: 'new', types: ['pong'], cursors: {} }))
  ;(await t.channel()).publish(streamExchange(t.exchange), RECEIPTS_KEY, receipt)
  await until(() => t.events.length > 0)
  expect(t.events).toEqual([{ reason: 'The type pong has 200 subscribers already' }])
  expect(await t.count('tandem.subscribers')).toBe(201)

  await t.consume({ name: 'late', startAt: 'earliest' })
  await t.publish(0, 3)
  await t.applied(3)
})

test('new messages that reuse the ids of those which a restore took are reported', async () => {
  const { sender, receiver, consume } = await apart()
  const send = (id, n) =>
    sender.rows(`select tandem.enqueue('ping', 'a', $1, id => $2::text)`, { key: 'a', n }, id)
  const relay = await sender.relay()
  await consume()
  await send('order-1', 0)
  await sender.acknowledged(1)
  const restore = await sender.backUp()
  await send('order-2', 1)
  await receiver.applied(2)
  await relay.stop()
  await restore()

  await sender.rows('update tandem.relay set holder = null')
  await send('order-2', 2)
  await sender.relay()
  await sender.problem('sender_restored')
})

test('two live databases with one stream id that both publish are named, lose nothing, and are parted by a new id', async () => {
  const { sender, receiver, consume } = await apart()
  const clone = await createStreamRig()
  await clone.rows('update tandem.stream set id = $1', (await sender.admin.status()).stream.id)
  // Each is let through as if a relay of its own had just been running, which is how two can come to run at once.
  for (const one of [sender, clone])
    await one.rows(
      `insert into tandem.claims (name, owner, instance, held_at) values (':stream', '', tandem.instance(), now())`,
    )
  await Promise.all([sender.relay(), clone.relay({ exchange: sender.exchange }), consume()])
  await sender.publish(0, 5)
  await receiver.applied(5)
  await clone.publish(5, 10)
  await receiver.applied(10)
  for (const one of [sender, clone])
    expect((await one.problem('sender_cloned')).text).toContain('tandem stream renew-id')

  await clone.admin.renewStreamId(by)
  await clone.publish(10, 15)
  await receiver.applied(15)
  await clone.acknowledged(10)
  expect(await clone.problems()).toEqual([])
  expect(await receiver.count('tandem.cursors')).toBe(2)
})

test.each(['before', 'after'])(
  "a subscriber's backup from before a new id is sent what it lacks and no more, when it is restored %s the renewal",
  async (when) => {
    const { sender, receiver, consume } = await apart()
    const relay = await sender.relay()
    const consumer = await consume()
    await sender.publish(0, 3)
    await sender.acknowledged(3)
    await sender.restartAndExpire(relay)
    const restore = await receiver.backUp()
    await sender.publish(3, 6)
    await sender.acknowledged(6)
    if (when === 'after') {
      await sender.admin.renewStreamId(by)
      await until(async () => (await receiver.count(`tandem.cursors where state -> 'gap' = 'null'`)) === 2)
    }
    await consumer.stop()
    await restore()
    if (when === 'before') await sender.admin.renewStreamId(by)

    await consume()
    await sender.publish(6, 7)
    await receiver.applied(7)
    await sender.acknowledged(7)
    expect((await sender.subscriber()).missing).toBeNull()
  },
)

test('a subscriber is not retired while it runs, nor for another loss than was shown', async () => {
  const t = await createStreamRig()
  await t.relay()
  const consumer = await t.consume()
  await t.publish(0, 1)
  await t.acknowledged(1)
  // Its receipts are stood in for, so that none comes late on a busy machine.
  const hear = () => t.rows(`update tandem.subscribers set heard_at = now() + interval '1 minute'`)
  await consumer.stop()
  let heard = hear()
  const hearing = setInterval(() => {
    heard = heard.then(hear)
  }, 100)
  await heard
  const refusal = await t.admin.retire('main', by).catch((error) => error)
  clearInterval(hearing)
  await heard
  expect(refusal).toMatchObject({ code: 'conflict', message: expect.stringContaining('is running') })

  await t.publish(1, 3)
  const shown = async (verb, ...args) => ({
    ...by,
    dropMessages: true,
    preview: (await t.admin[verb](...args, { ...by, dryRun: true })).preview,
  })
  await t.rows(`update tandem.subscribers set heard_at = now() - interval '1 minute'`)
  const [retiring, unbinding] = [await shown('retire', 'main'), await shown('unbind', 'main', 'ping')]
  await t.publish(3, 4)
  await expect(t.admin.retire('main', retiring)).rejects.toThrow('It is now 3 messages: 3 ping')
  await expect(t.admin.unbind('main', 'ping', unbinding)).rejects.toMatchObject({ code: 'conflict' })
  expect([await t.subscriber(), await actionsOf(t)]).toMatchObject([{ retired: false, types: ['ping'] }, []])
  expect(await t.admin.retire('main', await shown('retire', 'main'))).toMatchObject({ lost: { messages: 3 } })
})
