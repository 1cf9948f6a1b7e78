import { expect, inject, test } from 'vitest'
import { tablesWith } from '../../../../test/support/search-tables.ts'
import { createFixture, Ping, recordEffect, until } from '../../test/fixture.ts'
import { createAdmin, Report, reconcileMessages } from '../admin/index.ts'
import { Rejection } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

/** Lets days pass for every message, whichever tables hold them. */
async function age(f, days) {
  const updates = await f.rows(
    `select format('update %s set %s', attrelid::regclass,
                   string_agg(format('%1$I = %1$I - interval %2$L', attname, '${days} days'), ', ')) as sql
     from pg_attribute join pg_class c on c.oid = attrelid
     where relnamespace = 'tandem'::regnamespace and relkind = 'r' and relname ~ '^(inbox|outbox|held|stream_log|actions)'
       and atttypid = 'timestamptz'::regtype
     group by attrelid`,
  )
  for (const { sql } of updates) await f.rows(sql)
}

/** Starts a process, and stops it after its first pass of retention, which deletes a stale process last. */
async function runRetention(f, start) {
  await f.rows(`insert into tandem.processes (id, role, source, host, pid, details, seen_at)
                values (gen_random_uuid(), 'worker', 'stale', '', 0, '{}', '2000-01-01')`)
  const process = await start()
  await until(async () => (await f.count(`tandem.processes where source = 'stale'`)) === 0)
  await process.stop()
}

async function startWorker(f, names, options = {}, handler = { handle: recordEffect }) {
  const tandem = f.tandem(options)
  for (const name of names) tandem.subscription(name).on(Ping, handler)
  await tandem.start()
  return tandem
}

const send = (f, key) =>
  f.tandem().transaction((_tx, { enqueue }) => enqueue(Ping, { key, n: 1 }, { id: key }))
const list = async (f, column, table) =>
  (await f.rows(`select ${column} as value from tandem.${table} order by 1`))
    .map(({ value }) => value)
    .join(' ')

test('by default the outbox keeps what is finished for 7 days, and all else for ever', async () => {
  const f = await createFixture()
  await f.rows(`
    create temporary view ages as select days, now() - days * interval '1 day' as at from unnest('{6,8,31}'::int[]) days;
    insert into tandem.outbox (message_id, type, data, size_bytes, status, waiting, created_at, published_at)
    select status || days, 't', '{}', 2, status, status = 'pending', at, case when status = 'published' then at end
    from ages, unnest('{pending,published,discarded}'::text[]) status;
    insert into tandem.held (message_id, type, data, size_bytes, status, created_at, decided_at)
    select status || days, 't', '{}', 2, status, '2000-01-01', case when status = 'committed' then at end
    from ages, unnest('{parked,committed}'::text[]) status`)
  await runRetention(f, f.relay)

  expect(await list(f, 'message_id', 'outbox')).toBe('discarded6 pending31 pending6 pending8 published6')
  expect(await list(f, 'message_id', 'held')).toBe('committed6 parked31 parked6 parked8')
})

test('by default the inbox keeps what is done or discarded for 30 days, and all else for ever', async () => {
  const f = await createFixture()
  const admin = createAdmin({ name: 'db', pool: f.pool })
  const relay = await f.relay()
  const handle = ({ key }) => (key === 'done' ? undefined : Promise.reject(new Rejection('no')))
  const worker = await startWorker(f, ['main'], {}, { handle })
  for (const key of ['done', 'parked', 'discarded']) await send(f, key)
  await until(async () => (await f.count(`tandem.inbox where status <> 'pending'`)) === 3)
  await admin.act('inbox', 'discard', { ids: ['discarded'] }, { actor: 'ops' })
  await worker.stop()
  const compensating = await startWorker(f, ['main'], {}, { handle, compensate() {} })
  await send(f, 'compensated')
  await until(() => f.count(`tandem.inbox where status = 'compensated'`))
  await admin.pause('main', { actor: 'ops' })
  await send(f, 'pending')
  await until(() => f.count(`tandem.inbox where key = 'pending'`))
  await Promise.all([compensating.stop(), relay.stop()])

  await age(f, 29)
  await runRetention(f, () => startWorker(f, []))
  expect(await list(f, 'status::text', 'inbox')).toBe('compensated discarded done parked pending')
  await age(f, 2)
  await runRetention(f, () => startWorker(f, []))
  expect(await list(f, 'status::text', 'inbox')).toBe('compensated parked pending')
})

test('after the retention, compensated messages and edits keep their ids and outcomes, and no contents', async () => {
  const f = await createFixture()
  const admin = createAdmin({ name: 'db', pool: f.pool })
  const tandem = f.tandem()
  const handle = ({ data }) => Promise.reject(new Rejection('no_account', `${data.email} is unknown`))
  tandem.subscription('main').on(Ping, { handle, compensate() {} })
  const kit = createTestKit(tandem)
  for (const [id, n] of [
    ['ended', 1],
    ['parked', 'two'],
  ]) {
    await kit.deliver('main', Ping, { key: id, n: 'one', email: `${id}@example.com` }, { id })
    const edited = { key: id, n, email: `new.${id}@example.com` }
    await admin.edit({ messageId: id }, JSON.stringify(edited), { actor: 'ops' })
    await kit.retryNow('main', id)
  }
  await f.rows('update tandem.subscriptions set retention_days = 30')
  const holdersAfter = async (days) => {
    await age(f, days)
    await runRetention(f, () => startWorker(f, []))
    return tablesWith(f.pool, 'ended@example.com')
  }

  expect(await holdersAfter(29)).toEqual(['actions', 'inbox_failures', 'inbox_messages', 'inbox_troubles'])
  expect(await holdersAfter(2)).toEqual([])
  expect(await admin.show('inbox', 'ended')).toMatchObject([
    { status: 'compensated', compensationReason: 'no_account', revision: 1, actions: [{ actor: 'ops' }] },
  ])
  expect((await admin.show('inbox', 'parked'))[0].original).toContain('parked@example.com')
})

test("each subscription's messages stay for its own retention, whichever process deletes", async () => {
  const f = await createFixture()
  const days = { brief: 2, usual: undefined, year: 365, ever: Infinity }
  const subscriptions = Object.keys(days).map((name) => ({ name, types: ['ping'] }))
  const running = [await f.relay({ subscriptions })]
  for (const [name, retentionDays] of Object.entries(days))
    running.push(await startWorker(f, [name], { retentionDays }))
  await send(f, 'a')
  await until(async () => (await f.count(`tandem.inbox where status = 'done'`)) === 4)
  await Promise.all(running.map((one) => one.stop()))
  const leftAfter = async (names, options?) => {
    await runRetention(f, () => startWorker(f, names, options))
    return list(f, 'subscription', 'inbox')
  }

  await age(f, 3)
  expect(await leftAfter([], { retentionDays: 1 })).toBe('ever usual year')
  const report = new Report()
  await reconcileMessages([{ name: 'db', pool: f.pool }], report, {
    amqpUrl: inject('amqpUrl'),
    markerTimeoutMs: 500,
  })
  expect(report.findings, 'what was forgotten is not taken for lost').toEqual([])
  await age(f, 37)
  expect(await leftAfter([], { retentionDays: Infinity })).toBe('ever year')
  // A replica that lacks the option shortens nothing. One that gives a number does.
  expect(await leftAfter(['year', 'ever'])).toBe('ever year')
  expect(await leftAfter(['year'], { retentionDays: 39 })).toBe('ever')
})

test("the outbox's retention is not shortened by a standby, nor by a successor that gives none", async () => {
  const f = await createFixture()
  const topology = { subscriptions: [], unsubscribedTypes: ['ping'] }
  const active = await f.relay(topology, { retentionDays: 90 })
  await send(f, 'a')
  await until(() => f.count(`tandem.outbox where status = 'published'`))
  await age(f, 40)

  const standby = await f.relay(topology, { retentionDays: 1 })
  await until(() => standby.health().broker)
  await standby.stop()
  await active.stop()
  await runRetention(f, () => f.relay(topology))
  expect(await f.count('tandem.outbox')).toBe(1)

  await runRetention(f, () => f.relay(topology, { retentionDays: 39 }))
  expect(await f.count('tandem.outbox')).toBe(0)
})

test('large messages are deleted a few at a time, until all are gone', async () => {
  const f = await createFixture()
  await f.receive([1, 2, 3, 4, 5].map((n) => ({ key: 'a', n })))
  await f.rows(`
    update tandem.inbox_messages set size_bytes = 2e7;
    delete from tandem.inbox_lanes;
    insert into tandem.inbox_outcomes (position, subscription, outcome, finished_at)
    select position, subscription, 'done', '2000-01-01' from tandem.inbox_messages;
    insert into tandem.outbox (message_id, type, data, size_bytes, status, published_at)
    select n, 't', '{}', 2e7, 'published', '2000-01-01' from generate_series(1, 5) n;
    insert into tandem.held (message_id, type, data, size_bytes, status, decided_at)
    select n, 't', '{}', 2e7, 'committed', '2000-01-01' from generate_series(1, 5) n;
    create function note() returns trigger language plpgsql as
      $$ begin insert into effects (key, n) values (tg_table_name, txid_current() % 1e9); return null; end $$`)
  for (const table of ['inbox_messages', 'outbox', 'held'])
    await f.rows(`create trigger note after delete on tandem.${table} for each row execute function note()`)
  await Promise.all([f.relay(), startWorker(f, ['main'])])

  await until(async () => (await f.count('effects')) === 15)
  expect(await f.count('(select from effects group by key, n) transactions')).toBe(9)
})
