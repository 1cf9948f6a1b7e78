import Type from 'typebox'
import { expect, inject, onTestFinished, test } from 'vitest'
import { startProxy } from '../../../../test/support/proxy.ts'
import { createFixture, Ping, range, recordEffect, until } from '../../test/fixture.ts'
import { defineEvent, queueName } from '../index.ts'

test('many subscriptions share two broker connections, and one whose queue is deleted disturbs no other', async () => {
  const f = await createFixture()
  const proxy = await startProxy(inject('amqpUrl'))
  const tandem = f.tandem({ amqpUrl: proxy.url })
  onTestFinished(() => tandem.stop().then(proxy.close))
  const names = range(5).map((n) => `s${n}`)
  for (const name of names) tandem.subscription(name).on(Ping, { handle: recordEffect })
  await f.relay({ subscriptions: names.map((name) => ({ name, types: ['ping'] })) })
  await tandem.start()
  const connected = (name) =>
    f.logs.filter((log) => log.subscription === name && log.text.includes('intake connected'))
  await until(() => tandem.health().broker, { timeoutMs: 90_000 })

  await (await f.channel()).deleteQueue(queueName(f.exchange, 's0'))
  await until(() => connected('s0').length > 1)
  await tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n: 1 }))
  await until(async () => (await f.count('effects')) === names.length)
  await until(() => proxy.connections === 2)
  expect(names.slice(1).map((name) => connected(name).length)).toEqual([1, 1, 1, 1])
})

test('large deliveries are read only as fast as they are stored', async () => {
  const f = await createFixture()
  const Large = defineEvent('large', Type.String())
  const tandem = f.tandem()
  tandem.subscription('main').on(Large, { handle() {} })
  await f.relay({ subscriptions: [{ name: 'main', types: ['large'] }] })
  await f.rows(
    `select tandem.enqueue('large', null, to_jsonb(repeat('x', 1000000))) from generate_series(1, 80)`,
  )
  await until(async () => (await f.count(`tandem.outbox where status = 'pending'`)) === 0, {
    timeoutMs: 90_000,
  })
  await f.rows(`create function dawdle() returns trigger language plpgsql as 'begin perform pg_sleep(0.05); return new; end';
                create trigger dawdle before insert on tandem.inbox_messages for each row execute function dawdle()`)

  await tandem.start()
  let most = 0
  await until(
    async () => {
      most = Math.max(most, tandem.health().unacknowledged)
      return (await f.count('tandem.inbox')) === 80
    },
    { timeoutMs: 90_000 },
  )
  expect(most).toBeGreaterThan(0)
  expect(most).toBeLessThan(25)
})

test('a subscription whose handlers hang on large payloads claims no more, and leaves room for another', async () => {
  const f = await createFixture()
  const Large = defineEvent('large', Type.Array(Type.Integer()))
  const tandem = f.tandem()
  const stuck = []
  let hanging = true
  const call = () => hanging && new Promise((resume) => stuck.push(resume))
  tandem
    .subscription('heavy', { concurrency: 50 })
    .on(Large, { transaction: false, handle: call, timeoutMs: 600_000 })
  const handle = (message, context) => (message.key === 'slow' ? call() : recordEffect(message, context))
  tandem.subscription('main').on(Ping, { handle, timeoutMs: 600_000 })
  // Each weighs more than all the room.
  await f.rows(`select tandem.append_inbox('heavy', true, jsonb_agg(jsonb_build_object(
                  'source', 's', 'message_id', n, 'type', 'large', 'size_bytes', 2200000, 'data', data)))
                from generate_series(1, 3) n, (select jsonb_agg(0) as data from generate_series(1, 1100000)) large`)
  await tandem.start()
  await until(() => stuck.length > 0)
  await f.receive([{ key: 'slow', n: 0 }])
  await until(() => stuck.length > 1)
  for (const n of range(2)) {
    await f.receive([{ key: 'a', n }])
    await until(async () => (await f.count('effects')) === n + 1)
  }
  expect(stuck).toHaveLength(2)

  hanging = false
  for (const resume of stuck) resume()
  await until(async () => (await f.count('tandem.inbox where finished_at is null')) === 0)
})

test('idle subscriptions save their markers in one statement, and one whose cursor is taken back notices', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const names = range(5).map((n) => `s${n}`)
  for (const name of names) tandem.subscription(name).on(Ping, { handle: recordEffect })
  await f.relay({ subscriptions: names.map((name) => ({ name, types: ['ping'] })) })
  await tandem.start()
  await tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n: 1 }))
  const patiently = { timeoutMs: 90_000, everyMs: 100 }
  await until(async () => (await f.count('effects')) === names.length, patiently)
  await until(
    () => f.count(`(select from tandem.cursors group by xmin::text having count(*) = 5) together`),
    patiently,
  )

  await f.rows(`delete from tandem.cursors where subscription = 's3';
                delete from tandem.inbox where subscription = 's3'`)
  await until(async () => (await f.count('effects')) === names.length + 1, patiently)
})
