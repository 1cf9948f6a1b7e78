import { AsyncLocalStorage } from 'node:async_hooks'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { createFixture, latch, range, until } from '../../test/fixture.ts'
import { Began, confirmed, createSagaRig, event, step } from '../../test/saga-rig.ts'
import { defineEvent } from '../index.ts'
import { createTestKit } from '../testing/index.ts'
import { addSaga } from './index.ts'

const ignored = async (t) =>
  (await t.saga()).log.flatMap(({ kind, detail }) => (kind === 'ignored' ? detail : []))

test('steps are sent one after another, and the saga completes with their replies', async () => {
  const t = await createSagaRig([step('a', { timeoutMs: 60_000 }), step('b')])
  await t.start()
  expect(await t.sent()).toEqual(['a.do'])
  await t.reply('a.done')
  expect(await t.saga()).toMatchObject({ status: 'running', step: 'b', stuck: null })
  await t.reply('b.done')
  expect([await t.sent(), await t.endings()]).toEqual([['a.do', 'b.do'], ['completed a,b']])
  expect(await t.saga()).toMatchObject({ status: 'completed', step: null, allowed: [] })
  expect(await t.f.count('tandem.held where decided_at is null')).toBe(0)
})

test('a failed step undoes those before it, last first, and each confirmation is waited for', async () => {
  const t = await createSagaRig([
    step('a'),
    step('b', { undo: undefined }),
    confirmed('c'),
    step('d'),
    step('e'),
  ])
  await t.start()
  for (const type of ['a.done', 'b.done', 'c.done', 'd.done', 'e.failed']) await t.reply(type)
  expect([(await t.sent()).slice(5), await t.endings()]).toEqual([['d.undo', 'c.undo'], []])
  const states = async () => (await t.saga()).steps.map(({ state }) => state)
  expect(await states()).toEqual(['done', 'done', 'undoing', 'undone', 'failed'])
  await t.reply('c.undone')
  expect([(await t.sent()).slice(7), await t.endings()]).toEqual([['a.undo'], ['undone e failed']])
  expect(await states()).toEqual(['undone', 'done', 'undone', 'undone', 'failed'])
})

test('a step that timed out is undone too, under the key of its command, and its late reply changes nothing', async () => {
  const t = await createSagaRig([step('a'), step('b', { timeoutMs: 600_000 }), step('c')])
  await t.start()
  await t.reply('a.done')
  await t.kit.skipAhead(300_000)
  expect(await t.endings()).toEqual([])
  await t.kit.skipAhead(300_000)
  await t.reply('b.done')
  expect([await t.sent(), await t.endings()]).toEqual([
    ['a.do', 'b.do', 'b.undo', 'a.undo'],
    ['undone b timeout'],
  ])
  expect(await t.f.rows(`select key from tandem.outbox where type like 'b.%'`)).toEqual([
    { key: '1' },
    { key: '1' },
  ])
  expect(await ignored(t)).toEqual(['it is late, or a repeat'])
})

test('the undo of a step with no reply takes the key of its command, and a command that has yet to go is called off', async () => {
  const keyed = (type) => ({ ...event(type), key: () => type })
  const send = (job, { enqueue }) =>
    Promise.all([
      enqueue(keyed('a.do'), job),
      enqueue(event('a.later'), job, { deliverAt: new Date(Date.now() + 900_000) }),
    ])
  const t = await createSagaRig([
    step('a', { send, timeoutMs: 60_000, undo: (job, { enqueue }) => enqueue(keyed('a.undo'), job) }),
  ])
  await t.start()
  await t.kit.skipAhead(60_000)
  await t.kit.skipAhead(900_000)
  expect(await t.sent()).toEqual(['a.do', 'a.undo'])
  expect(await t.f.count(`tandem.outbox where key = 'a.do'`)).toBe(2)
})

test('a step with several commands is undone when one of them fails', async () => {
  const send = (job, { enqueue }) => Promise.all([enqueue(event('a.do'), job), enqueue(event('a.do'), job)])
  const t = await createSagaRig([step('a', { send })])
  await t.start()
  await t.reply('a.failed')
  expect([await t.sent(), await t.endings()]).toEqual([['a.do', 'a.do', 'a.undo'], ['undone a failed']])
})

test('each step has its whole timeout, whether that ends after the one before it or sooner', async () => {
  const minutes = (count) => count * 60_000
  const t = await createSagaRig([
    step('a', { timeoutMs: minutes(30) }),
    step('b', { timeoutMs: minutes(30) }),
    step('c', { timeoutMs: minutes(5) }),
  ])
  await t.start()
  await t.kit.skipAhead(minutes(20))
  await t.reply('a.done')
  await t.kit.skipAhead(minutes(20))
  await t.reply('b.done')
  expect(await t.endings()).toEqual([])
  await t.kit.skipAhead(minutes(5))
  expect(await t.endings()).toEqual(['undone c timeout'])
  expect(await t.f.count('tandem.held where decided_at is null')).toBe(0)
})

test('a timeout that was released just before the reply was applied changes nothing', async () => {
  const t = await createSagaRig([step('a', { timeoutMs: 60_000 }), step('b')])
  await t.start()
  await t.f.rows(`select tandem.decide_held(message_id, 'commit', 'schedule') from tandem.held`)
  await t.reply('a.done')
  await t.kit.relayNow()
  expect(await t.saga()).toMatchObject({ status: 'running', step: 'b' })
  expect(await ignored(t)).toEqual(['the saga has no use for this timeout any more'])
})

test('a repeated start, a repeated reply, a wrong reply and an unknown one are recorded and change nothing', async () => {
  const t = await createSagaRig([step('a'), step('b')])
  await t.start()
  await t.start()
  await t.reply('b.done', 'a.do')
  await t.reply('a.done')
  await t.reply('a.done')
  await t.reply('a.failed')
  const { id } = await t.kit.deliver('flow', event('b.done'), { id: '1' })
  expect([await t.sent(), await t.endings()]).toEqual([['a.do', 'b.do'], []])
  expect(await ignored(t)).toEqual([
    'it had been started already',
    'step a expects no such reply',
    'it is late, or a repeat',
    'it is late, or a repeat',
  ])
  expect(await t.f.rows('select message_id from tandem.saga_strays')).toEqual([{ message_id: id }])
})

test('the state, the command and the timeout commit together or not at all', async () => {
  const send = async (job, { enqueue }) => {
    await enqueue(event('a.do'), job)
    throw new Error('no')
  }
  const t = await createSagaRig([step('a', { send, timeoutMs: 1000 })])
  expect(await t.start()).toMatchObject({ status: 'parked' })
  for (const table of ['sagas', 'saga_log', 'outbox', 'held'])
    expect(await t.f.count(`tandem.${table}`), table).toBe(0)
})

test('a step that sends nothing, and an id that is none, park their message with the cause', async () => {
  const t = await createSagaRig([step('a', { send() {} })])
  expect((await t.start()).lastError).toContain('Step a enqueued nothing')
  expect((await t.start('')).lastError).toContain("A saga's id must be")
})

test('payloads are kept as they were sent, so transforms and upcasts apply at every step', async () => {
  const Dated = defineEvent(
    'began',
    z.object({ id: z.string(), at: z.string().transform((at) => new Date(at)) }),
  )
  const t = await createSagaRig(
    [step('a', { send: ({ id }, { enqueue }) => enqueue(event('a.do'), { id }) })],
    { startedBy: Dated },
  )
  await t.kit.deliver('flow', Dated, { id: '1', at: '2026-01-02' })
  const schema = z.object({ id: z.string(), day: z.string().transform((at) => new Date(at)) })
  const startedBy = defineEvent('began', schema, {
    version: 2,
    upcast: { 1: ({ id, at }) => ({ id, day: at }) },
  })
  const seen = []
  t.release([step('a')], { startedBy, completed: (job) => seen.push(job) })
  await t.reply('a.done')
  expect(seen).toEqual([{ id: '1', day: new Date('2026-01-02') }])
})

test('after a restore, a reply that comes before its command is sent again is used, and no id changes', async () => {
  const t = await createSagaRig([step('a'), step('b'), step('c')])
  await t.kit.deliver('flow', Began, { id: '1' }, { id: 'start' })
  await t.reply('a.done')
  await t.reply('b.done')
  const commands = () => t.f.rows('select message_id from tandem.outbox order by position')
  const before = await commands()
  await t.f.rows('delete from tandem.sagas; delete from tandem.outbox; delete from tandem.inbox')

  const early = {
    source: 'b',
    message_id: 'early',
    type: 'b.done',
    data: { id: '1' },
    size_bytes: 9,
    causation_id: before[1].message_id,
  }
  await t.f.rows(`select tandem.append_inbox('flow', true, $1)`, JSON.stringify([early]))
  await t.kit.relayNow()
  await t.kit.deliver('flow', Began, { id: '1' }, { id: 'start' })
  await t.reply('a.done')
  expect(await commands()).toEqual(before)
  expect(await t.saga()).toMatchObject({ status: 'running', step: 'c' })
  expect(await t.f.count('tandem.saga_strays')).toBe(0)
})

test('a participant that is itself a saga is heard when it ends', async () => {
  const t = await createSagaRig([step('a'), step('b')])
  const other = (await createFixture()).tandem({ source: 'other' })
  for (const name of ['a', 'b']) {
    addSaga(other, name, {
      startedBy: event(`${name}.do`),
      id: (job) => job.id,
      steps: [step(`inner.${name}`)],
      completed: (job, { enqueue }) => enqueue(event(`${name}.done`), job),
      undone: (job, { enqueue }) => enqueue(event(`${name}.failed`), job),
    })
  }
  other
    .subscription('worker')
    .on(event('inner.a.do'), ({ data }, { enqueue }) => enqueue(event('inner.a.done'), data))
    .on(event('inner.b.do'), ({ data }, { enqueue }) => enqueue(event('inner.b.failed'), data))
  await t.start()
  await t.kit.relayNow(createTestKit(other))
  expect([await t.sent(), await t.endings()]).toEqual([['a.do', 'b.do', 'a.undo'], ['undone b failed']])
})

test.each([
  ['an operator', (t) => t.steer('undo')],
  ['a timeout', (t) => t.kit.skipAhead(60_000)],
])(
  'every turn has the headers of the start, after a reply without them and after %s',
  async (_, turnBack) => {
    const tenant = new AsyncLocalStorage()
    const t = await createSagaRig(
      [step('a'), step('b', { timeoutMs: 60_000 })],
      {},
      {
        middleware: ({ headers }, _context, next) => tenant.run(headers.tenantid, next),
        onEnqueue: ({ causedBy }) => ({ tenantid: tenant.getStore(), caused: causedBy.headers.tenantid }),
      },
    )
    await t.kit.deliver('flow', Began, { id: '1' }, { headers: { tenantid: 'north' } })
    await t.reply('a.done')
    await turnBack(t)
    expect(await t.f.rows(`select headers from tandem.outbox where type not like 'tandem.%'`)).toEqual(
      range(4).map(() => ({ headers: { tenantid: 'north', caused: 'north' } })),
    )
  },
)

test("a timeout goes by the database's clock, when the application's is behind", async () => {
  const t = await createSagaRig([step('a', { timeoutMs: 600_000 })])
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3_600_000 })
  onTestFinished(() => vi.useRealTimers())
  await t.start()
  const timeouts = () => t.f.count(`tandem.outbox where type = 'tandem.saga.flow'`)
  await t.kit.skipAhead(300_000)
  expect(await timeouts()).toBe(0)
  await t.kit.skipAhead(300_000)
  expect([await timeouts(), await t.endings()]).toEqual([1, ['undone a timeout']])
})

test('a timeout reads none of the other messages of its conversation', async () => {
  const t = await createSagaRig([step('a', { timeoutMs: 60_000 })])
  const { id } = await t.start()
  const common = { source: 'test', type: 'began', data: { id: '1' }, size_bytes: 9, correlation_id: id }
  const siblings = range(1000).map((n) => ({ ...common, message_id: `m${n}`, causation_id: `c${n}` }))
  await t.f.rows(`select tandem.append_inbox('flow', true, $1)`, JSON.stringify(siblings))
  const entriesRead = `select sum(pg_stat_get_xact_tuples_returned(indexrelid))::integer as n
                       from pg_index where indrelid = 'tandem.inbox_messages'::regclass`
  const [before, { rows }, after] = await t.f.pool.query(
    `${entriesRead}; select tandem.saga_doubts(position, '["c7"]')::json from tandem.sagas; ${entriesRead}`,
  )
  expect(rows[0].saga_doubts.unread).toBe(true)
  expect(after.rows[0].n - before.rows[0].n).toBeLessThan(10)
})

test('sagas share commits only when asked', () => {
  const asked = []
  const tandem = { subscription: (_name, options) => asked.push(options.shareCommits) && { on() {} } }
  for (const options of [{}, { shareCommits: true }])
    addSaga(tandem, 'flow', { startedBy: Began, id: (job) => job.id, steps: [step('a')] }, options)
  expect(asked).toEqual([undefined, true])
})

test('on two processes and a broker, with timeouts racing replies, every saga ends once and no undo overtakes its step', async () => {
  const f = await createFixture()
  const record = (tx, key, n) => tx.query('insert into effects (key, n) values ($1, $2)', [key, n])
  const [DO, UNDO, COMPLETED, UNDONE] = range(4)
  const slow = latch()
  const participant = f.tandem()
  participant
    .subscription('worker')
    .on(event('a.do'), {
      async handle({ data }, { tx, enqueue }) {
        if (data.id === '0') await slow
        await record(tx, data.id, DO)
        await enqueue(event('a.done'), data)
      },
      timeoutMs: 100_000,
    })
    .on(event('a.undo'), { handle: ({ data }, { tx }) => record(tx, data.id, UNDO) })
  const processes = [f.tandem(), f.tandem()]
  const [saga] = processes.map((tandem) =>
    addSaga(
      tandem,
      'flow',
      {
        startedBy: Began,
        id: (job) => job.id,
        steps: [step('a', { timeoutMs: 300 })],
        completed: ({ id }, { tx }) => record(tx, id, COMPLETED),
        undone: ({ id }, { tx }) => record(tx, id, UNDONE),
      },
      { concurrency: 2 },
    ),
  )
  await f.relay({ subscriptions: [saga, { name: 'worker', types: ['a.do', 'a.undo'] }] })
  await Promise.all([participant, ...processes].map((tandem) => tandem.start()))
  const ids = range(100).map(String)
  await participant.transaction((_tx, { enqueue }) =>
    Promise.all([...ids, ...ids].map((id) => enqueue(Began, { id }))),
  )

  await until(() => f.count(`tandem.inbox where type = 'a.undo' and key = '0'`), { timeoutMs: 90_000 })
  expect(await f.effects('0')).toEqual([UNDONE])
  slow.open()
  const expected = `(select sum(case status when 'completed' then 2 when 'undone' then 3 else 1000 end) from tandem.sagas)`
  await until(
    () =>
      f.count(
        `effects having count(*) >= greatest(${expected}, 201) and (select count(*) from tandem.sagas) = 100`,
      ),
    { timeoutMs: 90_000 },
  )
  for (const id of ids) {
    const effects = await f.effects(id)
    expect(
      effects.filter((n) => n !== UNDONE),
      id,
    ).toEqual(effects.includes(UNDONE) ? [DO, UNDO] : [DO, COMPLETED])
    expect(
      effects.filter((n) => n >= COMPLETED),
      id,
    ).toHaveLength(1)
  }
})

test.each([
  ['it has no steps', { steps: [] }],
  ['two steps are named a', { steps: [step('a'), step('a')] }],
  ['step 2 needs a name', { steps: [step('a'), step('b', { name: '' })] }],
  ['step a needs a send function', { steps: [step('a', { send: undefined })] }],
  ['done of step a must be an event', { steps: [step('a', { done: 'a.done' })] }],
  ['step a has one type for done and failed', { steps: [step('a', { failed: event('a.done') })] }],
  ['step a has undone, but no undo', { steps: [confirmed('a', { undo: undefined })] }],
  ['the timeoutMs of step a must be', { steps: [step('a', { timeoutMs: 0 })] }],
  ['began cannot both start it and be a reply', { steps: [step('a', { done: Began })] }],
  ['startedBy must be an event', { startedBy: undefined }],
  ['id must be a function', { id: 'id' }],
])('a definition is refused at once when %s', (problem, wrong) => {
  const definition = { startedBy: Began, id: (job) => job.id, steps: [step('a')], ...wrong }
  const tandem = { subscription: () => expect.unreachable('Nothing may be added') }
  expect(() => addSaga(tandem, 'flow', definition)).toThrow(`Cannot add saga flow: ${problem}`)
})
