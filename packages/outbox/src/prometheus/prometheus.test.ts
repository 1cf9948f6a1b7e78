import { AggregatorRegistry, Registry } from 'prom-client'
import { expect, test } from 'vitest'
import { createFixture, Ping, recordEffect, until } from '../../test/fixture.ts'
import { createStreamRig } from '../../test/stream-rig.ts'
import { RECEIPTS_KEY, streamExchange } from '../broker/layout.ts'
import { queueName } from '../index.ts'
import { measureBacklog, measureRelay, measureSubscriber, observeMessages } from './index.ts'

const scrape = async (registry) => (await registry.metrics()).split('\n')
const shows = (registry, line) => until(async () => (await scrape(registry)).includes(line))

test('a subscriber and a relay in one process report to one registry', async () => {
  const f = await createFixture()
  const registry = new Registry()
  const observer = observeMessages(registry)
  const tandem = f.tandem({ observer })
  tandem.subscription('main').on(Ping, { handle: recordEffect })
  await tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n: 1 }))
  measureBacklog(registry, f.pool)
  await shows(registry, 'tandem_outbox_backlog{status="pending"} 1')

  measureRelay(registry, await f.relay({}, { observer }))
  measureSubscriber(registry, tandem)
  await shows(registry, 'tandem_published_total{type="ping",outcome="confirmed"} 1')
  expect(await scrape(registry)).toEqual(
    expect.arrayContaining(['tandem_relay_active 1', 'tandem_broker_connected 0', 'tandem_database_up 1']),
  )

  await tandem.start()
  await shows(registry, 'tandem_handled_total{subscription="main",type="ping",outcome="done"} 1')
  await shows(registry, 'tandem_handle_latency_seconds_bucket{le="600",subscription="main"} 1')
  await shows(registry, 'tandem_broker_connected 1')
})

test('the workers of a cluster add up to one heartbeat and one backlog, and one that lacks the broker shows', async () => {
  const f = await createFixture()
  await f.tandem().transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n: 1 }))
  const worker = (health) => {
    const registry = new Registry()
    measureBacklog(registry, f.pool)
    measureRelay(registry, { health: () => ({ refusedQueues: [], ...health }) })
    measureSubscriber(registry, { health: () => ({ unacknowledged: 2, ...health }) })
    return registry
  }
  const workers = [
    worker({ active: true, broker: true, lastPassAt: new Date(5000) }),
    worker({ active: false, broker: false, lastPassAt: new Date(3000) }),
  ]
  const cluster = async () =>
    scrape(AggregatorRegistry.aggregate(await Promise.all(workers.map((one) => one.getMetricsAsJSON()))))

  await expect
    .poll(cluster, { timeout: 30_000 })
    .toEqual(
      expect.arrayContaining([
        'tandem_relay_heartbeat_timestamp_seconds 5',
        'tandem_relay_active 1',
        'tandem_broker_connected 0',
        'tandem_unacknowledged_deliveries 4',
        'tandem_database_up 1',
        'tandem_outbox_backlog{status="pending"} 1',
      ]),
    )
})

test("a subscriber's gap, resend, loss and silence show, and so does an ignored receipt", async () => {
  const t = await createStreamRig()
  const registry = new Registry()
  measureBacklog(registry, t.pool)
  await t.relay({}, { observer: observeMessages(registry) })
  await t.publish(0, 5)
  // The outbox waits for it from the start.
  expect((await scrape(registry)).join('\n')).toMatch(/^tandem_subscriber_silent_seconds\S+ (?!0$)/m)
  await t.purge()
  await t.rows(`delete from tandem.outbox where data ->> 'n' = '2'`)
  const consumer = await t.consume()
  const main = (name, value) => shows(registry, `tandem_${name}{subscription="main"} ${value}`)
  const value = async (name) =>
    Number(new RegExp(`^tandem_${name}\\S* (.*)`, 'm').exec(await registry.metrics())[1])

  await main('subscriber_missing_messages', 1)
  await main('subscriber_gap_open', 1)
  await main('subscriber_lag_messages', 3)
  for (const name of ['subscriber_lag', 'subscriber_gap_stalled', 'inbox_gap_stalled'])
    expect(await value(`${name}_seconds`)).toBeGreaterThan(0)
  await t.admin.acceptLoss('main', { actor: 'test' })
  for (const state of ['opened', 'unfillable', 'closed'])
    await shows(registry, `tandem_gaps_total{subscription="main",state="${state}"} 1`)
  await main('resent_total', 4)
  for (const name of ['lag_messages', 'gap_open', 'missing_messages', 'silent_seconds'])
    await main(`subscriber_${name}`, 0)

  await consumer.stop()
  await t.publish(5, 6)
  await until(async () => (await value('subscriber_silent_seconds')) > 0)
  ;(await t.channel()).publish(streamExchange(t.exchange), RECEIPTS_KEY, Buffer.from('{'))
  await shows(registry, 'tandem_receipts_ignored_total 1')
  await t.rows(`insert into tandem.stream_findings values (1, 'restored', 'main')`)
  await shows(registry, 'tandem_sender_state{state="restored"} 1')
  await t.rows(`insert into tandem.stream_findings values (2, 'cloned', 'main')`)
  await shows(registry, 'tandem_sender_state{state="cloned"} 1')
})

test('a queue that the broker refuses is named until it is put right', async () => {
  const f = await createFixture()
  const channel = await f.channel()
  const queue = queueName(f.exchange, 'main')
  await channel.assertQueue(queue, { durable: true, maxLength: 1 })
  const registry = new Registry()
  measureRelay(registry, await f.relay())
  await shows(registry, `tandem_queue_refused{queue="${queue}"} 1`)

  await channel.deleteQueue(queue)
  await until(async () => !(await registry.metrics()).includes(queue))
})

test('a database that does not answer is reported as down, with no backlog, and the scrape goes on', async () => {
  const f = await createFixture({ lockTimeoutMs: 60_000, statementTimeoutMs: 60_000 })
  const registry = new Registry()
  measureBacklog(registry, f.pool)
  await shows(registry, 'tandem_outbox_backlog{status="pending"} 0')

  const blocker = await f.pool.connect()
  await blocker.query('begin')
  await blocker.query('lock tandem.outbox')
  const samples = (await scrape(registry)).filter((line) => line.startsWith('tandem_'))
  await blocker.query('rollback')
  blocker.release()
  expect(samples).toEqual(['tandem_database_up 0'])
})

test('an untaken type, an incomplete history, a conflict and a copy that is held back each have a gauge', async () => {
  const f = await createFixture()
  await f.rows(`
    insert into tandem.stream_types (type, last_n, untaken, untaken_after) values ('ping', 3, 3, 0);
    insert into tandem.subscribers (name, incomplete) values ('late', '{pong}');
    insert into tandem.claims (name, owner, rival, refused_since, refused_at)
    select unnest('{main,:stream}'::text[]), '', 'original', now(), now() + interval '1 hour'`)
  const registry = new Registry()
  measureBacklog(registry, f.pool)
  for (const line of [
    'tandem_untaken_messages{type="ping"} 3',
    'tandem_subscriber_history_incomplete{subscription="late"} 1',
    'tandem_subscription_conflict{subscription="main"} 1',
    'tandem_sender_state{state="cloned"} 1',
  ])
    await shows(registry, line)
})
