import Type from 'typebox'
import * as v from 'valibot'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { createFixture, Ping, range, until } from '../../test/fixture.ts'
import { createAdmin, describeEvent, listEvents } from '../admin/index.ts'
import { defineEvent } from '../index.ts'

const listed = async (type, ...fixtures) =>
  (await listEvents(fixtures.map(({ pool }, at) => ({ name: `db${at}`, pool })))).events.find(
    (event) => event.type === type,
  )
const send = (tandem, event, data) => tandem.transaction((_tx, outbox) => outbox.enqueue(event, data))

test('a process that is never started records what it sends, once however often it sends it', async () => {
  const fixture = await createFixture()
  await fixture.rows(`
    create function count_write() returns trigger language plpgsql as $$
    begin insert into effects (key) values (new.type); return new; end $$;
    create trigger count_write before insert on tandem.events_sent for each row execute function count_write()`)
  const tandem = fixture.tandem({ source: 'billing' })
  const schema = { type: 'string', pattern: '^[^\0]*$' }
  const Noted = defineEvent('noted', schema, { version: 2, upcast: { 1: String }, description: 'A note' })
  for (const n of range(20)) await send(tandem, Ping, { n })
  await send(tandem, Noted, 'hello')

  expect(await until(() => listed('noted', fixture))).toMatchObject({
    senders: [{ source: 'billing', database: 'db0', version: 2, description: 'A note', schema }],
    subscribers: [],
  })
  expect(await fixture.effects('ping')).toHaveLength(1)
})

test('a record that is locked or missing stops no send and no start, even on a pool of one', async () => {
  const fixture = await createFixture({
    max: 1,
    lockTimeoutMs: 600_000,
    statementTimeoutMs: 600_000,
    connectTimeoutMs: 60_000,
  })
  const locker = await fixture.plainPool().connect()
  try {
    await locker.query('drop table tandem.events_handled')
    await locker.query('begin; lock table tandem.events_sent')
    const tandem = fixture.tandem()
    await fixture.relay()
    tandem.subscription('main').on(Ping, () => {})
    await tandem.start()
    for (const n of range(3)) await send(tandem, Ping, { n })
    await until(async () => (await fixture.count(`tandem.inbox where status = 'done'`)) === 3)
  } finally {
    locker.release(true)
  }
})

test('both releases of a subscription count while they run, and the last to start once neither does', async () => {
  const fixture = await createFixture()
  await fixture.relay()
  async function start(field) {
    const tandem = fixture.tandem()
    tandem.subscription('main').on(defineEvent('ping', { required: [field] }), () => {})
    await tandem.start()
    return tandem
  }
  const reads = async () =>
    (await listed('ping', fixture)).subscribers
      .map(({ schema, running }) => `${schema?.required} ${running}`)
      .join()
  const older = await start('a')
  await until(async () => (await reads()) === 'a true')
  const [canary, replica] = [await start('b'), await start('b')]
  await until(async () => (await fixture.count('tandem.events_handled')) === 3)
  await until(async () => (await fixture.count(`tandem.processes where role = 'worker'`)) === 3)
  expect(await reads()).toBe('a true,b true')

  await Promise.all([canary.stop(), replica.stop()])
  await until(async () => (await reads()) === 'a true')
  await older.stop()
  await until(async () => (await reads()) === 'b false')

  await fixture.rows(`update tandem.events_handled set recorded_at = recorded_at - interval '2 minutes'`)
  await start('c')
  await until(async () => (await reads()) === 'c true')
  expect(await fixture.count('tandem.events_handled')).toBe(1)
})

test('a sender tells of subscribers that are elsewhere or foreign, until they are retired', async () => {
  const [sender, receiver] = [await createFixture(), await createFixture()]
  const subscriptions = [
    { name: 'main', types: ['ping'] },
    { name: 'python', types: ['ping'], foreign: true },
  ]
  const relay = await sender.relay({ subscriptions })
  const tandem = receiver.tandem({ exchange: sender.exchange })
  tandem.subscription('main').on(Ping, () => {})
  await tandem.start()
  await sender.rows(`select tandem.enqueue(type => 'ping', key => 'a', data => '{"n": 1}')`)
  await until(async () => (await listed('ping', sender))?.senders.length)
  await until(() => receiver.count('tandem.events_handled'))
  await Promise.all([tandem.stop(), relay.stop()])

  expect(await listed('ping', sender)).toMatchObject({
    senders: [{ source: 'test', version: null, schema: null, whyNoSchema: expect.stringContaining('SQL') }],
    subscribers: [
      { subscription: 'main', schema: null, whyNoSchema: 'Its database is not among those read' },
      { subscription: 'python', schema: null, whyNoSchema: 'It is a foreign consumer' },
    ],
  })
  expect((await listed('ping', sender, receiver)).subscribers).toMatchObject([
    { subscription: 'main', database: 'db1', version: 1, schema: { required: ['n'] } },
    { subscription: 'python' },
  ])
  const admin = createAdmin({ name: 'db0', pool: sender.pool })
  for (const { name } of subscriptions) await admin.retire(name, { actor: 'test', dropMessages: true })
  expect((await listed('ping', sender, receiver)).subscribers).toEqual([])
})

test('a description has dates as the text that travels, and marks what only code can check', () => {
  const fieldsOf = (schema) => describeEvent(defineEvent('e', schema)).schema.properties
  const byCode = { 'x-checked-by-code': expect.any(String) }
  const fields = {
    at: z.coerce.date(),
    odd: z.number().refine(Boolean),
    own: z.custom(Boolean),
    any: z.unknown().optional(),
  }
  expect(fieldsOf(z.object(fields))).toEqual({
    at: { type: 'string', format: 'date-time' },
    odd: { type: 'number', ...byCode },
    own: byCode,
    any: {},
  })
  expect(fieldsOf(Type.Object({ odd: Type.Refine(Type.Number(), Boolean) }))).toEqual({
    odd: { type: 'number', ...byCode },
  })
  for (const refined of [
    (check) => z.object({ n: z.number().refine(check) }),
    (check) => Type.Object({ n: Type.Refine(Type.Number(), check) }),
  ]) {
    const [one, same, other] = [(n) => n > 1, (n) => n > 1, (n) => n > 2].map((check) =>
      fieldsOf(refined(check)),
    )
    expect(same).toEqual(one)
    expect(other).not.toEqual(one)
  }
  expect(describeEvent(defineEvent('e', v.object({})))).toMatchObject({
    schema: null,
    whyNoSchema: expect.stringContaining('toStandardJsonSchema'),
  })
})
