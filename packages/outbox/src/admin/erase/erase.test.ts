import Type from 'typebox'
import { expect, inject, test } from 'vitest'
import { tablesWith } from '../../../../../test/support/search-tables.ts'
import { giveTroubles, storeInInbox } from '../../../../../test/support/stored-inbox.ts'
import { createFixture, Ping, until } from '../../../test/fixture.ts'
import { createSagaRig, event, step } from '../../../test/saga-rig.ts'
import { apart } from '../../../test/stream-rig.ts'
import { createPool, defineEvent, fixed, Rejection } from '../../index.ts'
import { createTestKit } from '../../testing/index.ts'
import { createAdmin, erase, history, Report, reconcileMessages, trace } from '../index.ts'

const by = { actor: 'dpo', note: 'request 17' }
const EMAIL = 'ann@example.com'
const PUBLISH_ALL = `update tandem.outbox set status = 'published', published_at = now()`

async function createRig() {
  const f = await createFixture()
  const database = { name: 'app', pool: f.pool }
  return { ...f, database, admin: createAdmin(database) }
}

test("a key's contents leave every table, while its ids, its outcomes and other keys stay", async () => {
  const t = await createRig()
  const tandem = t.tandem()
  const Joined = defineEvent(
    'joined',
    Type.Object({ key: Type.String(), email: Type.String(), does: Type.String() }),
    {
      key: ({ key }) => key,
      subject: ({ email }) => email,
    },
  )
  tandem.subscription('main').on(Joined, {
    retry: fixed({ retries: 0, delayMs: 0 }),
    handle({ data: { does, email } }) {
      if (does === 'explain') throw new Rejection(`${email} is banned`)
      if (does === 'reject') throw new Rejection('no_account', `${email} has none`)
      if (does === 'crash') throw new TypeError(`Cannot read ${email.toUpperCase()}`)
    },
    compensate() {},
  })
  const kit = createTestKit(tandem)
  const ann = (does) => ({ key: 'ann', email: EMAIL, does })
  const headers = { sender: EMAIL }
  for (const id of ['explain', 'reject', 'apply']) await kit.deliver('main', Joined, ann(id), { id, headers })
  await kit.deliver('main', Joined, { key: 'bob', email: 'bob@example.com', does: '' })
  await kit.deliver('main', Joined, ann(7), { id: 'edited' })
  await t.admin.edit({ messageId: 'edited' }, JSON.stringify({ ...ann(''), email: `.${EMAIL}` }), by)
  await kit.deliver('main', Joined, ann('crash'), { id: 'crash' })
  await t.admin.act('inbox', 'discard', { error: EMAIL, status: 'pending' }, by)
  await tandem.transaction(async (_tx, { enqueue, rollback }) => {
    await enqueue(Joined, ann(''), { id: 'sent', headers })
    await enqueue(Joined, ann(''), { id: 'later', headers, deliverAt: new Date(2100, 0) })
    await rollback('later')
  })
  await t.rows(PUBLISH_ALL)
  const holders = ['actions', 'fuses', 'held', 'inbox_failures', 'inbox_messages', 'inbox_troubles', 'outbox']
  const counts = [{ database: 'app', outbox: 1, held: 1, inbox: 5, sagas: 0 }]

  expect((await erase([t.database], { key: 'ann' }, { ...by, dryRun: true })).databases).toEqual(counts)
  expect(await tablesWith(t.pool, EMAIL)).toEqual(holders)
  expect(await erase([t.database], { key: 'ann' }, by)).toEqual({
    dryRun: false,
    databases: counts,
    unfinished: [],
    unreachable: [],
  })
  expect(await tablesWith(t.pool, EMAIL)).toEqual([])
  expect(await tablesWith(t.pool, 'bob@example.com')).toEqual(['inbox_messages'])

  expect((await t.admin.list('inbox', { key: 'ann' })).items.reverse()).toMatchObject([
    { messageId: 'explain', status: 'compensated', compensationReason: '[erased]' },
    { messageId: 'reject', status: 'compensated', compensationReason: 'no_account' },
    { messageId: 'apply', status: 'done' },
    { messageId: 'edited', status: 'done' },
    { messageId: 'crash', status: 'discarded', allowed: [] },
  ])
  expect(await t.admin.show('outbox', 'sent')).toMatchObject([
    { payload: null, erasedAt: expect.any(String), allowed: [] },
  ])
  expect((await trace([t.database], 'edited')).events.at(-1).kind).toBe('erased')

  // Repeats are recognised on both sides, and bring nothing back.
  expect(await kit.deliver('main', Joined, ann(''), { id: 'reject' })).toMatchObject({
    status: 'compensated',
  })
  await tandem.transaction((_tx, { enqueue }) => enqueue(Joined, ann(''), { id: 'sent' }))
  expect(await tablesWith(t.pool, EMAIL)).toEqual([])
  expect((await erase([t.database], { key: 'ann' }, by)).databases).toMatchObject([{ outbox: 0, inbox: 0 }])
  expect((await history([t.database], { search: 'erase' })).items).toMatchObject([
    { ...by, action: 'erase', changed: false },
    { ...by, action: 'erase', messages: 7, filter: { key: 'ann' } },
  ])
})

test('what is unfinished in one database is named, and nothing is erased in any', async () => {
  const [a, b] = await Promise.all([createRig(), createRig()])
  const databases = [{ ...a.database, name: 'first' }, b.database]
  await a.rows(`select tandem.enqueue('t', 'ann', '"${EMAIL}"'); ${PUBLISH_ALL}`)
  await b.rows(`
    select tandem.enqueue('t', 'ann', '1', 'unsent'), tandem.enqueue('t', 'bob', '1');
    insert into tandem.held (message_id, type, key, data, size_bytes, status) values ('undecided', 't', 'ann', '1', 1, 'prepared');
    ${storeInInbox('message_id, subscription, source, type, key, ordered, data, size_bytes, status', `values ('unapplied', 'main', 's', 't', 'ann', true, '1', 1, 'pending')`)};
    ${giveTroubles(`parked_reason = 'rejected'`)}`)

  await expect(erase(databases, { key: 'ann' }, by)).rejects.toMatchObject({
    code: 'conflict',
    message: expect.stringMatching(
      /unsent is not published.*undecided is prepared.*unapplied is parked in main/,
    ),
  })
  const { unfinished } = await erase(databases, { key: 'ann' }, { ...by, dryRun: true })
  expect(unfinished.map(({ table }) => table)).toEqual(['outbox', 'held', 'inbox'])
  expect([await tablesWith(a.pool, EMAIL), await a.count('tandem.actions')]).toEqual([['outbox'], 0])
})

test('a message that is replayed under an erasure stops it, and keeps its payload', async () => {
  const t = await createRig()
  await t.rows(
    storeInInbox(
      'message_id, subscription, source, type, key, ordered, data, size_bytes, status, finished_at',
      `select unnest('{m,n}'::text[]), 'main', 's', 't', 'ann', true, '1', 1, 'discarded', now()`,
    ),
  )
  const replaying = await t.pool.connect()
  await replaying.query(`begin; select tandem.lock_messages('{2}'); select tandem.restart_messages('{2}')`)
  const erasing = erase([t.database], { key: 'ann' }, by).catch((error) => error)
  await until(() =>
    t.count(`pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`),
  )
  await replaying.query('commit')
  replaying.release()
  expect((await erasing).message).toMatch(/stopped at app.* n is pending/)
  expect(await t.count('tandem.inbox where data is not null and erased_at is null')).toBe(2)
})

test('a database that cannot be reached is named, and the others are erased', async () => {
  const t = await createRig()
  await t.rows(`select tandem.enqueue('t', 'ann', '"${EMAIL}"'); ${PUBLISH_ALL}`)
  const gone = { name: 'gone', pool: t.endAfterwards(createPool(`${t.url}_gone`)) }
  expect(await erase([gone, t.database], { key: 'ann' }, by)).toMatchObject({
    databases: [{ database: 'app', outbox: 1 }],
    unreachable: [{ database: 'gone', error: expect.stringContaining('does not exist') }],
  })
  expect(await tablesWith(t.pool, EMAIL)).toEqual([])

  for (const target of [
    undefined,
    {},
    { key: '' },
    { key: 7 },
    { key: 'a', correlationId: 'b' },
    { id: 'a' },
  ])
    await expect(erase([t.database], target, by)).rejects.toMatchObject({ code: 'invalid_input' })
  for (const options of [undefined, {}, { ...by, dryrun: true }])
    await expect(erase([t.database], { key: 'a' }, options)).rejects.toMatchObject({ code: 'invalid_input' })
})

test('a key takes along what it caused that has no key, and a conversation takes all of its own', async () => {
  const [a, b] = await Promise.all([createRig(), createRig()])
  const store = (t, rows) =>
    t.rows(`insert into tandem.outbox (message_id, key, correlation_id, causation_id, type, data, size_bytes, status)
            select *, 't', '1', 1, 'published' from (values ${rows}) m`)
  await store(a, `('root', null, null, null), ('ann', 'ann', 'root', 'root'), ('echo', null, 'root', 'mail')`)
  await store(b, `('mail', null, 'root', 'ann'), ('bob', 'bob', 'root', 'ann'), ('other', null, 'x', 'y')`)
  const left = async () => {
    const rows = await Promise.all(
      [a, b].map((t) => t.rows(`select message_id from tandem.outbox where data = '1'`)),
    )
    return rows
      .flat()
      .map((row) => row.message_id)
      .sort()
  }

  await erase([a.database, b.database], { key: 'ann' }, by)
  expect(await left()).toEqual(['bob', 'other', 'root'])
  await erase([a.database, b.database], { correlationId: 'root' }, by)
  expect(await left()).toEqual(['other'])
})

test("a saga that the key's message began must have ended, and then loses its data and that of its messages", async () => {
  const Began = defineEvent('began', Type.Object({ id: Type.String() }), { key: () => 'ann' })
  const t = await createSagaRig([step('a')], { startedBy: Began })
  const data = { id: '1', email: EMAIL }
  await t.kit.deliver('flow', Began, data)
  await t.f.rows(PUBLISH_ALL)
  await expect(erase([t.database], { key: 'ann' }, by)).rejects.toThrow('flow 1 is running')
  await t.kit.deliver('flow', event('a.done'), data, { inReplyTo: event('a.do') })
  await t.kit.deliver('flow', { ...event('a.done'), key: () => 'ann' }, data)
  expect(await tablesWith(t.f.pool, EMAIL)).toEqual(['inbox_messages', 'outbox', 'saga_strays', 'sagas'])

  expect((await erase([t.database], { key: 'ann' }, by)).databases).toMatchObject([{ sagas: 1 }])
  expect(await tablesWith(t.f.pool, EMAIL)).toEqual([])
  await t.kit.deliver('flow', Began, { id: '1' })
  expect(await t.reply('a.done')).toMatchObject({ status: 'done' })
  expect([(await t.saga()).status, await t.endings()]).toEqual(['completed', ['completed a']])
})

test('an erasure waits for a message on its way, and a later fill and reconcile pass it', async () => {
  const { sender, receiver, consume } = await apart()
  const databases = [sender, receiver].map(({ pool }, at) => ({ name: `db${at}`, pool }))
  await sender.relay({
    subscriptions: ['main', 'late'].map((name) => ({ name, types: [name === 'main' ? 'ping' : 'pong'] })),
  })
  await (await consume()).stop()
  const pings = [0, 1, 2, 3].map((n) => ({ key: n % 2 ? 'ann' : 'a', n }))
  await sender.tandem().transaction((_tx, { enqueue }) => Promise.all(pings.map((one) => enqueue(Ping, one))))
  await until(async () => (await sender.count(`tandem.outbox where status = 'published'`)) === 4)
  await expect(erase(databases, { key: 'ann' }, by)).rejects.toThrow('is on its way to main')

  await consume()
  await until(async () => (await receiver.count('effects')) === 4)
  await erase(databases, { key: 'ann' }, by)
  const filled = []
  await consume({ name: 'late', startAt: 'earliest', handle: ({ data }) => void filled.push(data.n) })
  await sender.publish(4, 5)
  await until(() => filled.includes(4))
  await sender.acknowledged(5, 'late')
  expect(filled).toEqual([0, 2, 4])

  const report = new Report()
  await reconcileMessages(databases, report, { amqpUrl: inject('amqpUrl') })
  expect(report.findings).toEqual([])
  expect(sender.events.filter(({ state }) => state === 'unfillable')).toEqual([])
  const [{ message_id: id }] = await sender.rows(`select message_id from tandem.outbox where key = 'ann'`)
  expect((await trace(databases, id)).waitingFor).toEqual([])
})

test('a message that is stored and finished under an erasure stops it', async () => {
  const t = await createRig()
  const store = (id) =>
    storeInInbox(
      'message_id, subscription, source, type, key, ordered, data, size_bytes, status, finished_at',
      `values ('${id}', 'main', 's', 't', 'ann', true, '"${EMAIL}"', 1, 'done', now())`,
    )
  await t.rows(store('m'))
  const other = await t.pool.connect()
  await other.query(`begin; select from tandem.inbox_outcomes for update; ${store('n')}`)
  const erasing = erase([t.database], { key: 'ann' }, by).catch((error) => error)
  await until(() =>
    t.count(`pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`),
  )
  await other.query('commit')
  other.release()
  expect((await erasing).message).toMatch(/stopped at app, and must be repeated/)
  await erase([t.database], { key: 'ann' }, by)
  expect(await tablesWith(t.pool, EMAIL)).toEqual([])
})

test('a saga is found by the key of its start, after retention has deleted that message', async () => {
  const Began = defineEvent('began', Type.Object({ id: Type.String() }), { key: () => 'ann' })
  const t = await createSagaRig([step('a')], { startedBy: Began })
  await t.kit.deliver('flow', Began, { id: '1', email: EMAIL })
  await t.f.rows(`${PUBLISH_ALL}; delete from tandem.inbox`)
  await expect(erase([t.database], { key: 'ann' }, by)).rejects.toThrow('flow 1 is running')
  await t.reply('a.done')
  await erase([t.database], { key: 'ann' }, by)
  expect(await tablesWith(t.f.pool, EMAIL)).toEqual([])
})

test("an erased message does not go to its type's first subscriber, though that sends no receipts", async () => {
  const t = await createRig()
  const first = await t.relay({ subscriptions: [] })
  await t.rows(`select tandem.enqueue('ping', key, '{}', key) from unnest('{ann,bob}'::text[]) key`)
  await until(() => t.count('tandem.stream_types where untaken = 2'))
  await until(async () => (await t.count(`tandem.outbox where status = 'published'`)) === 2)
  await first.stop()
  await erase([t.database], { key: 'ann' }, by)

  await t.relay({ subscriptions: [{ name: 'main', types: ['ping'], foreign: true }] })
  await until(() => t.count(`tandem.outbox where key = 'bob' and attempts = 2`))
  expect(await t.rows(`select status, attempts from tandem.outbox where key = 'ann'`)).toEqual([
    { status: 'published', attempts: 1 },
  ])
})

test('waitFor takes no erased message for an answer', async () => {
  const t = await createRig()
  const tandem = t.tandem()
  const Answer = { ...Ping, correlationId: () => 'request' }
  tandem.subscription('main').on(Answer, () => {})
  const kit = createTestKit(tandem)
  await kit.deliver('main', Answer, { key: 'ann', n: 1 })
  await kit.deliver('main', Answer, { key: 'bob', n: 2 })
  await erase([t.database], { key: 'ann' }, by)
  expect((await tandem.waitFor(Answer, { correlationId: 'request' })).data).toEqual({ key: 'bob', n: 2 })
})
