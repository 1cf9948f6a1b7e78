import { expect, inject, onTestFinished, test, vi } from 'vitest'
import { range, until } from '../../test/fixture.ts'
import { apart, createStreamRig } from '../../test/stream-rig.ts'
import { Declarer } from '../broker/declarer.ts'
import { createRelay, queueName } from '../index.ts'

const by = { actor: 'ann' }

/** Makes one database what a dump of the other would, as far as the broker can tell. */
async function copy(original, to) {
  for (const table of ['claims', 'stream']) {
    const [{ rows }] = await original.rows(
      `select coalesce(jsonb_agg(t), '[]')::text as rows from tandem.${table} t`,
    )
    await to.rows(`delete from tandem.${table}`)
    await to.rows(
      `insert into tandem.${table} select * from jsonb_populate_recordset(null::tandem.${table}, $1)`,
      rows,
    )
  }
}
const bar = async (t) => {
  await t.rows(`update tandem.claims set refused_since = refused_since - interval '1 minute'`)
  await until(() => t.count('tandem.claims where barred'))
}

test("a second database is refused a subscription's name, even while the first is down, until it takes it over", async () => {
  const { sender, receiver: first, consume } = await apart()
  const second = await createStreamRig()
  await sender.relay()
  const before = await consume()
  await until(() => before.health().broker)
  await before.stop()
  await sender.publish(0, 5)
  const refused = await second.consume({ exchange: sender.exchange })
  const { text } = await second.problem('subscription_conflict')
  expect(text).toMatch(/belongs to another database.*: tandem stream take-over main$/)
  await until(() => refused.health().brokerError?.includes('take-over main'))
  await consume()
  await first.applied(5)
  expect(await second.count('tandem.inbox')).toBe(0)

  expect(await first.admin.takeOver('main', by)).toEqual({ changed: false })
  expect(await second.admin.takeOver('main', by)).toEqual({ changed: true })
  await first.problem('subscription_conflict')
  await sender.publish(5, 8)
  await second.applied(8)
  expect(await first.effects('a')).toEqual(range(5))
})

test("a copy of a running subscriber's database takes nothing, also once the original stops, until an operator says so", async () => {
  const { sender, receiver, consume } = await apart()
  const staging = await createStreamRig()
  await sender.relay()
  const original = await consume()
  await until(() => original.health().broker)
  await copy(receiver, staging)
  const refused = await staging.consume({ exchange: sender.exchange })
  expect((await staging.problem('subscription_conflict')).text).toContain('seems to be a copy')
  await bar(staging)

  await original.stop()
  await sender.publish(0, 5)
  const [{ now }] = await staging.rows('select now()')
  await until(async () => (await staging.rows('select from tandem.claims where refused_at > $1', now)).length)
  expect(refused.health().broker).toBe(false)
  await consume()
  await receiver.applied(5)

  await staging.admin.takeOver('main', by)
  await receiver.problem('subscription_conflict')
  await sender.publish(5, 6)
  await staging.applied(6)
})

test('a restore into another database is no conflict, for a subscriber or for a sender', async () => {
  const [t, restored] = await Promise.all([createStreamRig(), createStreamRig()])
  const parts = [await t.relay(), await t.consume()]
  await t.acknowledged(0)
  await copy(t, restored)
  await Promise.all(parts.map((part) => part.stop()))

  const on = { exchange: t.exchange }
  await Promise.all([restored.relay(on), restored.consume(on), restored.consume(on)])
  await restored.publish(0, 3)
  await restored.applied(3)
  await until(async () => (await restored.count(`tandem.processes where details -> 'broker' = 'true'`)) === 3)
  expect(await restored.admin.status()).toMatchObject({ stream: { conflicts: [], heldBack: false } })
})

test('a copy of a running sender publishes nothing until it has an id of its own', async () => {
  const { sender, receiver, consume } = await apart()
  const staging = await createStreamRig()
  const original = await sender.relay()
  await consume()
  await sender.publish(0, 5)
  await copy(sender, staging)
  await staging.rows(`select tandem.enqueue('ping', 'a', '{"key": "a", "n": 5}')`)
  const { pool, logger } = staging
  const relay = createRelay({
    pool,
    logger,
    amqpUrl: inject('amqpUrl'),
    topology: { source: 'test', exchange: sender.exchange },
  })
  onTestFinished(() => relay.stop())
  await relay.start()

  expect((await staging.problem('sender_cloned')).text).toMatch(
    /publishes nothing.*: tandem stream renew-id$/,
  )
  await until(() => relay.health().brokerError)
  expect(relay.health().broker).toBe(false)
  await bar(staging)
  await original.stop()
  const [{ now }] = await staging.rows('select now()')
  await until(async () => (await staging.rows('select from tandem.claims where refused_at > $1', now)).length)
  expect(await staging.count(`tandem.outbox where status = 'pending'`)).toBe(1)
  await receiver.applied(5)

  await staging.admin.renewStreamId(by)
  await receiver.applied(6)
})

test.each([
  [
    "may be that of this database's own older process",
    '',
    `insert into tandem.processes (id, role, source, host, pid, details, seen_at)
     values (gen_random_uuid(), 'worker', 'test', 'h', 1, '{"broker": true, "subscriptions": ["main"]}', now() + interval '1 hour')`,
  ],
  ['a long heartbeat may have left behind', '?heartbeat=60', 'select'],
])('a consumer that %s is waited for, and bars nobody', async (_, query, sql) => {
  const t = await createStreamRig()
  await t.relay()
  const leftover = await t.channel()
  await leftover.consume(queueName(t.exchange, 'main'), () => {})
  await t.rows(sql)
  await t.consume({ amqpUrl: inject('amqpUrl') + query })
  await until(() => t.count('tandem.claims where refused_at is not null'))
  const [{ now }] = await t.rows(
    `update tandem.claims set refused_since = refused_since - interval '1 minute' returning clock_timestamp() as now`,
  )
  await until(async () => (await t.rows('select from tandem.claims where refused_at > $1', now)).length)
  expect(await t.count('tandem.claims where barred')).toBe(0)

  await leftover.close()
  await t.publish(0, 2)
  await t.applied(2)
})

test('relays that stand by leave the lock to the active one, and take it up when that stops', async () => {
  const t = await createStreamRig()
  const tries = vi.spyOn(Declarer.prototype, 'lock')
  const passes = vi.spyOn(Declarer.prototype, 'unlock')
  onTestFinished(() => vi.restoreAllMocks())
  const first = await t.relay()
  const { pool, logger, exchange } = t
  const standby = createRelay({
    pool,
    logger,
    amqpUrl: inject('amqpUrl'),
    topology: { source: 'test', exchange },
  })
  onTestFinished(() => standby.stop())
  await standby.start()
  const [active] = tries.mock.contexts
  await until(() => [...tries.mock.contexts, ...passes.mock.contexts].some((one) => one !== active))
  expect(new Set(tries.mock.contexts).size).toBe(1)

  await first.stop()
  await until(() =>
    tries.mock.contexts.some((one, at) => one !== active && tries.mock.settledResults[at]?.value),
  )
})
