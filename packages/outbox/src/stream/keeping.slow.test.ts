import { randomUUID } from 'node:crypto'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Ping, Pong, until } from '../../test/fixture.ts'
import { apart, createStreamRig } from '../../test/stream-rig.ts'
import { RECEIPTS_KEY, streamExchange } from '../broker/layout.ts'
import { queueName } from '../index.ts'

const by = { actor: 'ann' }
const dropping = { ...by, dropMessages: true }
const NO_TOPOLOGY = { subscriptions: [] }
const typesIn = async (t) =>
  (await t.rows('select distinct type from tandem.outbox order by 1')).map(({ type }) => type)
const cleanedUp = (t) => until(async () => (await t.count('tandem.subscribers where needs_cleanup')) === 0)

test('retention keeps a type for its first subscriber, and for one that has not started, but not for a foreign one', async () => {
  const t = await createStreamRig()
  const subscriptions = [
    { name: 'late', types: ['pong'] },
    { name: 'python', types: ['pang'], foreign: true },
  ]
  const relay = await t.relay({ subscriptions })
  await t.publish(0, 2, 'pang')
  await t.publish(0, 3)
  await t.publish(3, 5, 'pong')
  await t.restartAndExpire(relay, { subscriptions })
  expect(await typesIn(t)).toEqual(['ping', 'pong'])
  expect((await t.problem('subscriber_silent')).text).toContain('late has never sent a receipt')

  await t.rows(`update tandem.outbox set created_at = now() - interval '40 days' where type = 'ping'`)
  await t.consume()
  await t.applied(3)
  await t.purge('late')
  await t.consume({ name: 'late', events: [Pong] })
  await t.applied(5)
  await until(async () => (await t.problems()).every(({ text }) => text.includes('python')))
})

test('a subscriber that is down keeps only its own types, and is sent them past the rows that went', async () => {
  const t = await createStreamRig()
  const topology = { ...NO_TOPOLOGY, unsubscribedTypes: ['pong'] }
  const relay = await t.relay(topology)
  const consumer = await t.consume()
  await t.acknowledged(0)
  await consumer.stop()
  for (const n of [0, 1, 2]) {
    await t.publish(0, 3, 'pong')
    await t.publish(n, n + 1)
  }
  await t.restartAndExpire(relay, topology)
  expect(await typesIn(t)).toEqual(['ping'])
  await t.purge()
  await t.consume()
  await t.applied(3)
})

test('the earliest says on both sides that some had expired, until that is accepted', async () => {
  const { sender, receiver, consume } = await apart()
  const topology = { ...NO_TOPOLOGY, unsubscribedTypes: ['ping', 'pong'] }
  const relay = await sender.relay(topology)
  await sender.publish(-6, 0)
  await sender.restartAndExpire(relay, topology)
  await sender.publish(0, 4)
  await sender.publish(0, 1, 'pong')
  await consume({ startAt: 'earliest' })
  await consume({ name: 'whole', startAt: 'earliest', events: [Pong], handle() {} })
  await receiver.applied(4)
  await sender.acknowledged(11, 'whole')

  await receiver.problem('history_incomplete')
  expect(await sender.problems()).toMatchObject([
    { kind: 'history_incomplete', cure: { action: 'accept-loss', subscription: 'main' } },
  ])
  await sender.admin.acceptLoss('main', by)
  for (const one of [sender, receiver]) await until(async () => (await one.problems()).length === 0)
  expect((await sender.admin.history()).items).toMatchObject([{ note: 'expired messages of ping' }])
})

test('a type that is added later at the earliest says that some had expired', async () => {
  const t = await createStreamRig()
  const topology = { ...NO_TOPOLOGY, unsubscribedTypes: ['pong'] }
  const relay = await t.relay(topology)
  const before = await t.consume()
  await t.publish(-6, 0, 'pong')
  await t.publish(0, 1)
  await t.acknowledged(7)
  await before.stop()
  await t.restartAndExpire(relay, topology)
  await t.publish(1, 4, 'pong')

  await t.consume({ events: [Ping, Pong], startAt: 'earliest' })
  await t.applied(4)
  await t.problem('history_incomplete')
  await t.admin.acceptLoss('main', by)
  expect((await t.admin.history()).items).toMatchObject([{ note: 'expired messages of pong' }])
})

test("retiring takes only its own sender's messages out of the queue, and the last sender deletes it", async () => {
  const [north, south] = await Promise.all([createStreamRig(), createStreamRig()])
  const { exchange } = north
  await north.relay(NO_TOPOLOGY)
  await south.relay({ ...NO_TOPOLOGY, source: 'south', exchange })
  const consumer = await north.consume({ events: [Ping, Pong] })
  for (const one of [north, south]) await one.acknowledged(0)
  await consumer.stop()
  for (const n of [0, 1]) {
    await north.publish(n, n + 1)
    await south.publish(n, n + 1, 'pong')
  }
  const check = async () =>
    (await north.channel()).on('error', () => {}).checkQueue(queueName(exchange, 'main'))

  await north.admin.retire('main', dropping)
  await cleanedUp(north)
  await until(async () => (await check()).messageCount === 2)
  await south.admin.retire('main', dropping)
  await cleanedUp(south)
  await expect(check()).rejects.toThrow('404')
})

test('unbinding a type whose handler has gone counts what the subscriber would lose', async () => {
  const t = await createStreamRig()
  await t.relay(NO_TOPOLOGY)
  const before = await t.consume({ events: [Ping, Pong] })
  await t.acknowledged(0)
  await before.stop()
  await t.publish(0, 2, 'pong')
  await t.rows(`update tandem.subscribers set handled = '{ping}'`)

  expect((await t.subscriber()).types).toContain('pong')
  await expect(t.admin.unbind('main', 'pong', by)).rejects.toThrow('has not stored 2 pong messages')
  await t.admin.unbind('main', 'pong', dropping)
  await cleanedUp(t)
  await t.publish(2, 3, 'pong')
  expect(await t.subscriber()).toMatchObject({ types: ['ping'] })
  expect((await t.admin.status()).stream.untaken).toMatchObject([{ type: 'pong', messages: 1 }])
  expect((await t.admin.history()).items).toMatchObject([{ note: 'pong, dropped 2 pong messages' }])
})

test('a sender writes nothing for the receipts of a subscription that it has never sent anything', async () => {
  const t = await createStreamRig()
  await t.relay()
  await t.consume({ name: 'bystander', events: [Pong] })
  await t.acknowledged(0, 'bystander')
  const written = () => t.rows(`select xmin::text from tandem.subscribers where name = 'bystander'`)
  const before = await written()
  let receipts = 0
  const channel = await t.channel()
  const { queue } = await channel.assertQueue('', { exclusive: true })
  await channel.bindQueue(queue, streamExchange(t.exchange), RECEIPTS_KEY)
  await channel.consume(queue, () => receipts++)
  await until(() => receipts >= 2)
  expect(await written()).toEqual(before)

  await t.publish(0, 2, 'pong')
  await t.applied(2)
  await t.acknowledged(2, 'bystander')
})

test("a purged queue is refilled after the machine's clock has stepped back", async () => {
  const t = await createStreamRig()
  await t.relay()
  const consumer = await t.consume()
  await t.publish(0, 2)
  await t.acknowledged(2)
  await consumer.stop()
  const { now } = Date
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() - 3_600_000)
  onTestFinished(() => clock.mockRestore())
  await t.publish(2, 5)
  await t.purge()
  await t.consume()
  await t.applied(5)
})

test('a full queue of another program that rejects publishes is named as the cause, in status and on the row', async () => {
  const t = await createStreamRig()
  await t.relay()
  const channel = await t.channel()
  const { queue } = await channel.assertQueue('', {
    exclusive: true,
    maxLength: 0,
    arguments: { 'x-overflow': 'reject-publish' },
  })
  await channel.bindQueue(queue, t.exchange, 'ping')
  await t.rows(`select tandem.enqueue('ping', 'a', '{}')`)
  expect((await t.problem('publish_refused')).text).toContain('reject-publish')
  expect(await t.count(`tandem.outbox where last_error like '%reject-publish%'`)).toBe(1)
})

test.each([
  ['is marked as foreign', { subscriptions: [{ name: 'main', types: ['ping'], foreign: true }] }, {}],
  ['can no longer be heard', NO_TOPOLOGY, { amqpReceipts: false }],
])(
  'retention stops waiting for a subscriber that once sent receipts and %s',
  async (_, topology, options) => {
    const t = await createStreamRig()
    const before = await t.relay(NO_TOPOLOGY)
    const consumer = await t.consume()
    await t.acknowledged(0)
    await consumer.stop()
    await t.publish(0, 3)
    await before.stop()

    await t.relay(topology, options)
    expect(await t.subscriber()).toMatchObject({ state: 'no_receipts', awaited: false })
    await t.age()
    await t.rows(`select tandem.expire_outbox('-infinity')`)
    expect(await typesIn(t)).toEqual([])
  },
)

test('what has waited for a newly named queue is released in statements of a bounded size', async () => {
  const t = await createStreamRig()
  const before = await t.relay(NO_TOPOLOGY)
  await t.rows(`select count(tandem.enqueue('ping', 'k' || n % 500, '{}')) from generate_series(1, 2500) n`)
  await until(async () => (await t.count(`tandem.outbox where status = 'pending'`)) === 0)
  await before.stop()
  // A statement over all that has waited could outlast its timeout, and no epoch would ever begin.
  await t.rows(`
    create table released (size bigint);
    create function note_size() returns trigger language plpgsql as $$ begin
      insert into released select count(*) from changed where status = 'pending' having count(*) > 0;
      return null;
    end $$;
    create trigger note_size after update on tandem.outbox referencing new table as changed execute function note_size()`)

  await t.relay()
  expect(await t.rows('select size::integer from released order by 1')).toEqual([
    { size: 500 },
    { size: 2000 },
  ])
})

test('adding a type does not bring the others again, which the inbox may have forgotten', async () => {
  const t = await createStreamRig()
  await t.relay(NO_TOPOLOGY)
  await t.publish(0, 3)
  await t.publish(3, 5, 'pong')
  const before = await t.consume()
  await t.applied(3)
  await t.acknowledged(5)
  await before.stop()
  await t.rows('delete from tandem.inbox')

  await t.consume({ events: [Ping, Pong] })
  await t.applied(5)
  await t.publish(5, 6)
  await t.applied(6)
  expect(await t.count('tandem.inbox')).toBe(3)
})

test('a type that is added later stops at a deleted row, though the cursor has passed its number', async () => {
  const t = await createStreamRig()
  await t.relay(NO_TOPOLOGY)
  await t.publish(0, 2)
  await t.publish(2, 5, 'pong')
  await t.publish(5, 6)
  const before = await t.consume()
  await t.acknowledged(6)
  await before.stop()
  await t.rows(`delete from tandem.outbox where type = 'ping' or data ->> 'n' = '3'`)

  await t.consume({ events: [Ping, Pong] })
  await t.problem('gap_unfillable')
  expect((await t.admin.acceptLoss('main', by)).lost.text).toBe('1 message: 1 pong')
  await until(async () => (await t.effects('a')).includes(4))
  expect(await t.effects('a')).toEqual([0, 1, 5, 2, 4])
})

test('the inbox goes by the retention that is stored, and a longer one does not let in what a shorter one forgot', async () => {
  const t = await createStreamRig()
  await t.relay()
  async function deliver(options, ...agesInDays) {
    const consumer = await t.consume(options)
    await until(() => consumer.health().broker)
    await t.rows(
      `update tandem.subscriptions set types_since = '{"ping": {"at": "2020-01-01", "earliest": false}}'`,
    )
    const channel = await t.channel()
    const ids = agesInDays.map((days) => {
      const time = new Date(Date.now() - days * 86_400_000)
      const event = {
        specversion: '1.0',
        id: randomUUID(),
        source: 'other',
        type: 'ping',
        time,
        data: { n: 0 },
      }
      channel.publish(t.exchange, 'ping', Buffer.from(JSON.stringify(event)))
      return event.id
    })
    const read = () =>
      t.rows('select parked_reason from tandem.inbox where message_id = any ($1) order by position', ids)
    await until(async () => (await read()).length === ids.length)
    await consumer.stop()
    return (await read()).map((row) => row.parked_reason)
  }
  expect(await deliver({ retentionDays: 60 }, 61, 59)).toEqual(['too_old', null])
  expect(await deliver({}, 59)).toEqual([null])
  expect(await deliver({ retentionDays: Infinity }, 61, 59)).toEqual(['too_old', null])
})
