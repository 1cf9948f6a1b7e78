import { connect } from 'amqplib'
import Type from 'typebox'
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest'
import { createMigratedDatabase, uniqueName } from '../../../../test/support/database.ts'
import { storeInInbox } from '../../../../test/support/stored-inbox.ts'
import { until } from '../../../../test/support/until.ts'
import {
  createPool,
  createRelay,
  createTandem,
  defineEvent,
  defineTopology,
  fixed,
  fromPg,
} from '../index.ts'
import { createAdmin, findProblems, Report, readBacklog, reconcileMessages, trace } from './index.ts'
import { STRETCH_ROWS } from './read/list.ts'

const amqpUrl = inject('amqpUrl')
const logger = { debug() {}, info() {}, warn() {}, error() {} }
const by = { actor: 'ops', note: 'mended' }
const event = (type) =>
  defineEvent(type, Type.Object({ id: Type.String(), key: Type.String() }), {
    key: (data) => data.key,
    correlationId: (data) => `talk-${data.id}`,
  })
const [Parks, Retries, Unwanted] = ['job.parks', 'job.retries', 'job.unwanted'].map(event)

async function openDatabase(name) {
  const database = await createMigratedDatabase()
  const pool = createPool(database.url)
  const close = () => pool.end().then(database.drop)
  return {
    name,
    pool,
    close,
    admin: createAdmin({ name, pool }),
    sql: async (...args) => (await pool.query(...args)).rows,
  }
}

describe('with a relay and a worker running', () => {
  const exchange = uniqueName('admin')
  const failing = new Set()
  const blocking = new Map()
  const decisions = []
  let sender
  let receiver
  let producer
  let consumer
  let relay
  let channel
  let connection

  function createConsumer() {
    const tandem = createTandem({ db: fromPg(receiver.pool), source: 'receiver', amqpUrl, exchange, logger })
    const effect = (tx, id, what) => tx.query('insert into effects (id, what) values ($1, $2)', [id, what])
    async function handle({ id }, { tx }) {
      if (failing.has(id)) throw new Error(`Failed:\n\n  no stock for ${id}`)
      await effect(tx, id, 'applied')
      await blocking.get(id)?.()
    }
    tandem
      .subscription('jobs', { fuse: false })
      .on(Parks, { retry: fixed({ retries: 1, delayMs: 1 }), handle })
      .on(Retries, {
        retry: fixed({ retries: 5, delayMs: 3_600_000 }),
        handle,
        compensate: ({ id }, { tx, reason }) => effect(tx, id, `compensated for ${reason}`),
      })
    return tandem
  }

  beforeAll(async () => {
    ;[sender, receiver] = await Promise.all(['sender', 'receiver'].map(openDatabase))
    await receiver.sql('create table effects (number serial, id text, what text)')
    producer = createTandem({ db: fromPg(sender.pool), source: 'sender' })
    producer.checkBack(Parks, {
      afterMs: 3_600_000,
      check: async () => 'unknown',
      onDecision: async ({ id }, { decision, by }) => void decisions.push([id, decision, by]),
    })
    consumer = createConsumer()
    const subscriptions = [{ name: 'jobs', types: [Parks.type, Retries.type] }]
    relay = createRelay({
      pool: sender.pool,
      amqpUrl,
      logger,
      topology: defineTopology({ source: 'sender', exchange, subscriptions }),
    })
    connection = await connect(amqpUrl)
    channel = await connection.createConfirmChannel()
    await Promise.all([producer.start(), consumer.start(), relay.start()])
  })

  afterAll(async () => {
    await Promise.all([producer.stop(), consumer.stop(), relay.stop()])
    await channel.deleteQueue(`${exchange}.jobs`)
    await channel.deleteExchange(exchange)
    await Promise.all([connection.close(), sender.close(), receiver.close()])
  })

  async function send(
    type,
    { key = uniqueName('key'), fails = false, via = 'enqueue', id = uniqueName('m0'), ...options } = {},
  ) {
    if (fails) failing.add(id)
    await producer.transaction((_, outbox) => outbox[via](type, { id, key }, { id, ...options }))
    return id
  }
  const row = async (side, table, id) => (await side.admin.show(table, id))[0]
  const reaches = (status, id) => until(async () => (await row(receiver, 'inbox', id))?.status === status)
  const effectsOf = async (...ids) =>
    (await receiver.sql('select id, what from effects where id = any ($1) order by number', [ids])).map(
      Object.values,
    )
  const waitOf = (id, kind) =>
    until(async () => (await trace([sender, receiver], id)).waitingFor.find((wait) => wait.kind === kind))
  const inbox = (action, id) => receiver.admin.act('inbox', action, { ids: [id] }, by)

  test('a replay runs a parked message afresh, then the one behind it, and is on record', async () => {
    const first = await send(Parks, { key: 'replayed', fails: true })
    const second = await send(Parks, { key: 'replayed' })
    expect((await waitOf(first, 'operator')).text).toContain(`no stock for ${first}`)
    expect(await waitOf(second, 'earlier_message')).toMatchObject({
      blockedBy: { messageId: first, status: 'parked' },
    })
    expect(await row(receiver, 'inbox', first)).toMatchObject({ attempts: 2, allowed: ['replay', 'discard'] })

    failing.delete(first)
    expect(await inbox('replay', first)).toMatchObject({ matched: 1, changed: 1, refused: [] })
    await reaches('done', second)
    expect(await effectsOf(first, second)).toEqual([
      [first, 'applied'],
      [second, 'applied'],
    ])
    expect(await row(receiver, 'inbox', first)).toMatchObject({
      attempts: 1,
      failures: [{ attempt: 1 }, { attempt: 2 }],
      actions: [{ action: 'inbox.replay', ...by }],
    })
    await until(async () => (await row(sender, 'outbox', first)).publishedAt)
    const { events, waitingFor } = await trace([sender, receiver], `talk-${first}`)
    expect(waitingFor).toEqual([])
    expect(events.map(({ kind }) => kind).join(' ')).toBe(
      'enqueued published received failed failed parked action done',
    )
    expect(await inbox('replay', first)).toMatchObject({
      changed: 0,
      refused: [{ reason: 'it has been applied' }],
    })
  })

  test('a replay cuts short the wait for a retry, and keeps the count of attempts', async () => {
    const id = await send(Retries, { fails: true })
    expect(Date.parse((await waitOf(id, 'retry')).until)).toBeGreaterThan(Date.now())
    failing.delete(id)
    await inbox('replay', id)
    await reaches('done', id)
    expect((await row(receiver, 'inbox', id)).attempts).toBe(2)
  })

  test('compensation fences out a running handler, and is final', async () => {
    const id = uniqueName('m')
    let release
    blocking.set(
      id,
      () =>
        new Promise((resolve) => {
          release = resolve
        }),
    )
    await send(Retries, { id })
    await until(() => release)
    expect((await inbox('compensate', id)).changed).toBe(1)
    release()
    await reaches('compensated', id)
    expect(await effectsOf(id)).toEqual([[id, 'compensated for operator']])
    for (const action of ['replay', 'compensate', 'discard']) {
      expect((await inbox(action, id)).refused[0].reason).toMatch(/has been compensated/)
    }
  })

  test('a discard frees the key, and only a request that names it brings the message back', async () => {
    const first = await send(Parks, { key: 'discarded', fails: true })
    const second = await send(Parks, { key: 'discarded' })
    await reaches('parked', first)
    expect((await inbox('compensate', first)).refused[0].reason).toMatch(/no compensation/)
    await inbox('discard', first)
    await reaches('done', second)

    failing.delete(first)
    expect(await receiver.admin.act('inbox', 'replay', { key: 'discarded' }, by)).toMatchObject({
      matched: 2,
      changed: 0,
    })
    await inbox('replay', first)
    await reaches('done', first)
  })

  test('a bulk discard runs none of the messages that it was to stop', async () => {
    const head = await send(Parks, { key: 'long', fails: true })
    const ids = Array.from({ length: 1500 }, (_, number) => `long-${number}`)
    await reaches('parked', head)
    await receiver.sql(
      `select tandem.append_inbox('jobs', true, jsonb_agg(jsonb_build_object('source', 'sql', 'message_id', id,
         'type', 'job.parks', 'key', 'long', 'size_bytes', 1, 'data', jsonb_build_object('id', id, 'key', 'long'))))
       from unnest($1::text[]) id`,
      [ids],
    )
    expect(await receiver.admin.act('inbox', 'discard', { key: 'long' }, by)).toMatchObject({
      changed: 1501,
      refused: [],
    })
    await reaches('done', await send(Parks, { key: 'long' }))
    expect(await effectsOf(...ids)).toEqual([])
  })

  test('parked messages are grouped by cause, and a group is mended as counted', async () => {
    const ids = [await send(Parks, { fails: true }), await send(Parks, { fails: true })]
    channel.sendToQueue(`${exchange}.jobs`, Buffer.from('not \0 json'))
    const [stock, garbage] = await until(async () => {
      const groups = await receiver.admin.parked()
      return groups.length === 2 && groups[0].count === 2 && groups
    })
    expect(stock).toMatchObject({
      cause: 'Failed: no stock for #',
      reason: 'retries_exhausted',
      example: { messageId: ids[0] },
    })
    expect(await row(receiver, 'inbox', garbage.example.messageId)).toMatchObject({
      payload: null,
      raw: 'not \0 json',
      allowed: ['discard'],
    })
    expect((await receiver.admin.act('inbox', 'discard', garbage.filter, by)).changed).toBe(1)

    const counted = await receiver.admin.act('inbox', 'discard', stock.filter, { ...by, dryRun: true })
    expect(counted).toMatchObject({ dryRun: true, changed: 2 })
    const late = await send(Parks, { fails: true })
    await reaches('parked', late)
    await receiver.admin.act('inbox', 'discard', stock.filter, { ...by, preview: counted.preview })
    expect((await receiver.admin.list('inbox', stock.filter)).items).toMatchObject([{ messageId: late }])
    await inbox('discard', late)
  })

  test('a paused subscription receives but does not run', async () => {
    expect(await receiver.admin.pause('jobs', by)).toEqual({ changed: true })
    expect(await receiver.admin.pause('jobs', by)).toEqual({ changed: false })
    const id = await send(Parks)
    await waitOf(id, 'paused')
    await receiver.admin.resume('jobs', by)
    await reaches('done', id)
    expect((await receiver.admin.history({ limit: 2 })).items).toMatchObject([
      { action: 'inbox.resume' },
      { action: 'inbox.pause' },
    ])
    await expect(receiver.admin.pause('nobody', by)).rejects.toMatchObject({ code: 'not_found' })
  })

  test('a refused message can be retried or discarded, and a published one is republished to no second effect', async () => {
    const outbox = (action, id) => sender.admin.act('outbox', action, { ids: [id] }, by)
    const full = { exclusive: true, maxLength: 0, arguments: { 'x-overflow': 'reject-publish' } }
    await channel.bindQueue((await channel.assertQueue('', full)).queue, exchange, Unwanted.type)
    const refused = await send(Unwanted, { key: 'refused' })
    await waitOf(refused, 'broker')
    const behind = await send(Parks, { key: 'refused' })
    expect((await waitOf(behind, 'earlier_message')).text).toContain(refused)
    expect((await readBacklog(sender.pool)).outbox).toMatchObject({ pending: 2, refused: 1 })

    await sender.sql(
      `update tandem.outbox set next_attempt_at = now() + interval '1 hour' where message_id = $1`,
      [refused],
    )
    const { attempts } = await row(sender, 'outbox', refused)
    await outbox('retry', refused)
    await until(async () => (await row(sender, 'outbox', refused)).attempts > attempts)
    await outbox('discard', refused)
    await reaches('done', behind)
    expect((await trace([sender], refused)).events.at(-1).kind).toBe('discarded')

    await until(async () => (await outbox('republish', behind)).changed)
    await until(async () => (await row(sender, 'outbox', behind)).attempts === 2)
    await reaches('done', await send(Parks, { key: 'refused' }))
    expect(await effectsOf(behind)).toHaveLength(1)
  })

  test("held messages are decided, a prepared one by its service's own hook", async () => {
    const held = (action, id) => sender.admin.act('held', action, { ids: [id] }, by)
    const [kept, dropped] = [await send(Parks, { via: 'prepare' }), await send(Parks, { via: 'prepare' })]
    const scheduled = await send(Parks, { deliverAt: new Date(Date.now() + 3_600_000) })
    await Promise.all([waitOf(kept, 'decision'), waitOf(scheduled, 'schedule')])

    await Promise.all([held('commit', kept), held('rollback', dropped), held('commit', scheduled)])
    expect((await held('commit', dropped)).changed).toBe(0)
    await Promise.all([reaches('done', kept), reaches('done', scheduled)])
    await until(async () => (await row(sender, 'held', dropped)).status === 'rolled_back')
    expect(decisions).toEqual(
      expect.arrayContaining([
        [kept, 'commit', 'operator'],
        [dropped, 'rollback', 'operator'],
      ]),
    )
  })

  test('a trace names an unreachable database, and shows the other', async () => {
    const id = await send(Parks)
    await reaches('done', id)
    const gone = await openDatabase('gone')
    await gone.close()
    expect(await trace([gone, sender], id)).toMatchObject({
      found: true,
      unreachable: [{ database: 'gone' }],
    })
    expect(await trace([sender, receiver], 'nothing')).toMatchObject({ found: false, events: [] })
  })

  test('reconciliation tells queued from lost, and leaves an overtaken message to the operator', async () => {
    async function reconcile(options) {
      const report = new Report()
      await reconcileMessages([sender, receiver], report, { amqpUrl, ...options })
      return report
    }
    const published = (id) => until(async () => (await row(sender, 'outbox', id)).status === 'published')
    expect((await reconcile()).consistent).toBe(true)
    await consumer.stop()
    const lost = await send(Parks, { key: 'lost' })
    await published(lost)
    await until(async () => (await channel.purgeQueue(`${exchange}.jobs`)).messageCount > 0)
    const queued = await send(Parks, { key: 'lost' })
    await published(queued)
    await waitOf(queued, 'broker')
    expect(await reconcile({ markerTimeoutMs: 200, repair: by })).toMatchObject({
      consistent: null,
      findings: [],
      notChecked: [expect.stringMatching(/^2 messages .* no marker/)],
    })

    const underWay = reconcile()
    consumer = createConsumer()
    await consumer.start()
    expect((await underWay).findings).toEqual([])
    await reaches('done', queued)
    // The purge has healed. No cursor shows this loss.
    await receiver.sql('delete from tandem.inbox where message_id = $1', [lost])
    expect((await reconcile()).findings).toMatchObject([
      { kind: 'lost_message', messageId: lost, repaired: false },
      { kind: 'overtaken_message', messageId: lost, overtakenBy: queued },
    ])
    expect((await reconcile({ repair: by })).findings[0]).toMatchObject({ messageId: lost, repaired: false })
    await sender.admin.act('outbox', 'republish', { ids: [lost] }, by)
    await reaches('done', lost)
    expect((await reconcile()).consistent).toBe(true)
  })

  test('the status lists live processes and queues, and finds no problem', async () => {
    const [sending, receiving] = await until(async () => {
      const statuses = await Promise.all([sender.admin.status(), receiver.admin.status()])
      return statuses.flatMap((status) => findProblems(status)).length === 0 && statuses
    })
    expect(sending.processes).toMatchObject([{ role: 'relay', active: true }, { checkBacks: [Parks.type] }])
    expect(sending.queues).toMatchObject([{ queue: `${exchange}.jobs` }])
    expect(receiving.subscriptions).toMatchObject([
      { name: 'jobs', compensatedTypes: [Retries.type], paused: false },
    ])
  })
})

describe('on a database alone', () => {
  async function alone() {
    const database = await openDatabase('alone')
    onTestFinished(database.close)
    return database
  }

  test('paging finds every match once, across stretches and above 2^53', async () => {
    const { admin, sql } = await alone()
    const rows = STRETCH_ROWS + 10
    await sql('alter table tandem.outbox alter position restart with 9007199254740993')
    await sql(
      `insert into tandem.outbox (message_id, type, key, data, size_bytes)
       select 'm' || n, case when n in (1, 10, 11, $1) then 'rare' else 'common' end, case when n < 6 then 'old' end, '1', 1
       from generate_series(1, $1) n`,
      [rows],
    )
    async function pagesOf(query, cursor?) {
      const { items, nextCursor } = await admin.list('outbox', { ...query, cursor })
      return [items.map((item) => item.messageId), ...(nextCursor ? await pagesOf(query, nextCursor) : [])]
    }
    expect(await pagesOf({ type: 'rare' })).toEqual([
      [`m${rows}`, 'm11'],
      ['m10', 'm1'],
    ])
    expect(await pagesOf({ search: 'old', limit: 2 })).toEqual([['m5', 'm4'], ['m3', 'm2'], ['m1']])
    expect((await admin.show('outbox', 'm1'))[0].position).toBe('9007199254740993')
  })

  test('the overview counts each step, and names what needs a person', async () => {
    const { admin, sql } = await alone()
    await sql(`
      insert into tandem.outbox (message_id, type, data, size_bytes, status, created_at, published_at) values
        ('a', 't', '1', 1, 'published', now(), now() - interval '1 minute'),
        ('b', 't', '1', 1, 'pending', now() - interval '2 minutes', null);
      ${storeInInbox(
        'subscription, source, message_id, type, ordered, size_bytes, status, finished_at',
        `select 's', 'x', n, 't', false, 1, status, case when status <> 'parked' then now() - interval '1 minute' end
      from unnest(array['done', 'done', 'discarded', 'compensated', 'parked']) with ordinality u (status, n)`,
      )};
      insert into tandem.subscriptions (name, types, compensated_types, ordered) values ('s', '{t}', '{}', true);
      insert into tandem.inbox_failures (position, attempt, kind, error, failed_at)
      values (1, 1, 'error', 'e', now() - interval '1 minute')`)
    for (const overview of [await admin.overview(), await admin.overview()]) {
      const times = overview.series.map(({ at }) => Date.parse(at))
      expect(times).toEqual(Array.from({ length: 90 }, (_, step) => times[0] + step * overview.stepMs))
      expect(overview.series.filter((step) => step.published)).toMatchObject([
        { published: 1, applied: 2, compensated: 1, failed: 1 },
      ])
      expect(findProblems(overview).map(({ kind }) => kind)).toEqual([
        'too_old',
        'parked',
        'no_process',
        'no_process',
      ])
    }
  })

  test('messages from before a subscriber existed, or beyond its memory, are not missed', async () => {
    const database = await alone()
    await database.sql(`
      insert into tandem.subscriptions values ('s', '{old,new}', '{}', true);
      insert into tandem.outbox (message_id, type, data, size_bytes, status, created_at, published_at)
      select type || age, type, '1', 1, 'published', now() - age::interval, now() - age::interval
      from (values ('new', '1 hour'), ('old', '31 days'), ('old', '1 hour')) v (type, age);
      update tandem.relay set claimed_source = 'x';
      insert into tandem.subscribers (name, routes) values ('s', '[{"type": "old", "since": 0}, {"type": "new", "since": 3}]')`)
    const report = new Report()
    await reconcileMessages([database], report)
    expect(report.notChecked).toEqual([expect.stringMatching(/^1 messages .* no broker URL/)])
  })

  test('an action that loses a deadlock is made again', async () => {
    const { admin, pool, sql } = await alone()
    await sql(`select tandem.enqueue('t', 'k', '1', id => id) from unnest('{first,second}'::text[]) id`)
    const worker = await pool.connect()
    const lock = (id) => worker.query('select from tandem.outbox where message_id = $1 for update', [id])
    await worker.query('begin')
    await worker.query(`set local deadlock_timeout = '1min'; set local lock_timeout = 0`)
    await lock('second')
    const discard = admin.act('outbox', 'discard', { key: 'k' }, by)
    const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`
    await until(async () => (await sql(blocked)).length)
    await lock('first')
    await worker.query('commit')
    worker.release()
    expect(await discard).toMatchObject({ changed: 2 })
  })

  test('bad input is refused before it reaches a row', async () => {
    const { admin } = await alone()
    const queries = [
      { status: 'done' },
      { limit: 501 },
      { cursor: '9223372036854775808' },
      { key: 'a\0' },
      { key: '' },
      { search: '\ud800' },
      { since: '2026-02-30' },
      { since: '2026-01-01T10:00' },
      { subscription: 's' },
      { stauts: 'pending' },
    ]
    const requests = [
      ...queries.map((query) => () => admin.list('outbox', query)),
      () => admin.list('actions'),
      () => admin.act('outbox', 'replay', { key: 'k' }, by),
      () => admin.act('outbox', 'discard', { key: 'k', through: '9' }, by),
      () => admin.act('outbox', 'discard', { except: ['9'] }, by),
      () => admin.act('outbox', 'discard', { key: 'k' }, { ...by, actionId: 'x' }),
      () => admin.act('outbox', 'discard', { key: 'k' }, { actor: '' }),
    ]
    for (const request of requests) await expect(request()).rejects.toMatchObject({ code: 'invalid_input' })
  })
})
