import { Registry } from 'prom-client'
import { expect, test } from 'vitest'
import { createFixture, until } from '../../../test/fixture.ts'
import { Began, confirmed, createSagaRig, event, step } from '../../../test/saga-rig.ts'
import { Rejection } from '../../index.ts'
import { measureBacklog } from '../../prometheus/index.ts'
import { addSaga } from '../../saga/index.ts'
import { createTestKit } from '../../testing/index.ts'
import { createAdmin, findProblems, followSaga, history, steerSaga, trace } from '../index.ts'

const LONG_MS = 15 * 60_000

test('an operator turns a running saga back, and asking twice skips no confirmation', async () => {
  const t = await createSagaRig([step('a'), confirmed('b', { timeoutMs: 60_000 })])
  await t.start()
  await t.reply('a.done')
  const [first, second] = await Promise.all([t.ask('undo'), t.ask('undo')])
  expect([first, second].filter(({ changed }) => !changed)).toEqual([
    { changed: false, text: 'on-call has asked already, and its service has yet to act' },
  ])
  expect(await t.saga()).toMatchObject({
    requested: { action: 'undo', actor: 'on-call' },
    allowed: ['retry'],
  })
  await t.kit.relayNow()
  expect((await t.saga()).requested).toBeNull()
  expect((await t.saga()).log.map(({ text }) => text)).toContain('operator on-call turned back at step b')
  expect(await t.steer('undo')).toEqual({ changed: false, text: 'it is being undone already' })
  expect([await t.sent(), await t.endings()]).toEqual([['a.do', 'b.do', 'b.undo'], []])
  await t.reply('b.undone')
  expect(await t.endings()).toEqual(['undone b operator'])
  expect(await t.steer('undo')).toEqual({ changed: false, text: 'it is undone, which is final' })
  expect((await history([t.database])).items).toMatchObject([
    { action: 'saga.undo', actor: 'on-call', note: '1' },
  ])
})

test('an undo that is never confirmed shows as stuck everywhere, until an operator skips that one step', async () => {
  const t = await createSagaRig([confirmed('a'), confirmed('b'), step('c')])
  await t.start()
  for (const type of ['a.done', 'b.done', 'c.failed']) await t.reply(type)
  await t.start('2')
  const kinds = async () => findProblems(await t.admin.status()).map(({ kind }) => kind)
  expect(await kinds()).not.toContain('saga_stuck')
  await t.kit.skipAhead(LONG_MS)
  await t.start('3')
  expect(await kinds()).toContain('saga_stuck')
  expect((await t.admin.sagas({ status: 'stuck' })).items.map(({ id, stuck }) => [id, stuck])).toEqual([
    ['2', 'step a has had no reply'],
    ['1', 'the undo of step b has not been confirmed'],
  ])
  const registry = new Registry()
  measureBacklog(registry, t.f.pool)
  const metrics = await until(async () => (await registry.metrics()).match(/^tandem_sagas\{.*/gm))
  expect(metrics).toEqual(
    Object.entries({ running: 1, undoing: 0, stuck: 2 }).map(
      ([status, n]) => `tandem_sagas{saga="flow",status="${status}"} ${n}`,
    ),
  )

  expect((await t.ask('retry')).changed).toBe(false)
  await t.ask('undo')
  await t.steer('undo')
  expect((await t.saga()).steps.map(({ state }) => state)).toEqual(['undoing', 'undo_skipped', 'failed'])
})

test('an action on a saga that has moved since the operator saw it changes nothing', async () => {
  const t = await createSagaRig([step('a'), step('b')])
  await t.start()
  await t.reply('a.done')
  expect((await t.ask('undo', { status: 'running', step: 'a' })).changed).toBe(false)
  await t.kit.relayNow()
  expect((await t.saga()).status).toBe('running')
})

test('trace follows a saga into its participant, and retry replays what is parked there', async () => {
  const t = await createSagaRig([step('a', { timeoutMs: 60_000 })])
  const other = await createFixture()
  const participant = other.tandem({ source: 'other' })
  let open = false
  participant.subscription('worker').on(event('a.do'), {
    handle: ({ data }, { enqueue }) =>
      open ? enqueue(event('a.done'), data) : Promise.reject(new Rejection('closed')),
  })
  const kit = createTestKit(participant)
  const databases = [t.database, { name: 'other', pool: other.pool }]
  await t.start()
  await t.kit.relayNow(kit)
  expect((await trace(databases, '1')).waitingFor).toContainEqual(
    expect.objectContaining({ database: 'other', kind: 'operator' }),
  )

  open = true
  const readOnly = other.plainPool({ options: '-c default_transaction_read_only=on' })
  const withStandby = [...databases, { name: 'standby', pool: readOnly }]
  await expect(
    steerSaga(withStandby, { database: 'main', name: 'flow', id: '1' }, 'retry', { actor: 'on-call' }),
  ).rejects.toThrow('Nothing was replayed, since the standby database')
  expect(await other.count(`tandem.inbox where status = 'parked'`)).toBe(1)
  await steerSaga(databases, { database: 'main', name: 'flow', id: '1' }, 'retry', { actor: 'on-call' })
  await t.kit.relayNow(kit)
  const { events, sagas, endings } = await trace(databases, '1')
  expect(events.flatMap(({ kind, text }) => (kind === 'saga' ? text : []))).toEqual(
    ['started', 'step a sent a.do', 'step a is done', 'completed'].map((text) => `saga flow: ${text}`),
  )
  expect([sagas, endings]).toMatchObject([[{ database: 'main', status: 'completed' }], []])
})

test('after a timeout, retry replays the parked command behind which the undo waits', async () => {
  const t = await createSagaRig([confirmed('a', { timeoutMs: 60_000 })])
  const participant = t.f.tandem()
  const applied = []
  participant
    .subscription('worker')
    .on(event('a.do'), {
      handle: () => (applied.push('do') === 1 ? Promise.reject(new Rejection('closed')) : undefined),
    })
    .on(event('a.undo'), {
      handle: ({ data }, { enqueue }) => applied.push('undo') && enqueue(event('a.undone'), data),
    })
  const kit = createTestKit(participant)
  await t.start()
  await t.kit.relayNow(kit)
  await t.kit.skipAhead(60_000)
  await t.kit.relayNow(kit)
  await t.ask('retry')
  await t.kit.relayNow(kit)
  expect([applied, await t.endings()]).toEqual([['do', 'do', 'undo'], ['undone a timeout']])
})

test('a step reads as undone only once its participant has applied the undo', async () => {
  const t = await createSagaRig([step('a'), step('b')])
  const other = await createFixture()
  const participant = other.tandem({ source: 'other' })
  let open = false
  participant.subscription('worker').on(event('a.undo'), {
    handle: () => (open ? undefined : Promise.reject(new Rejection('closed'))),
  })
  const kit = createTestKit(participant)
  const there = { name: 'other', pool: other.pool }
  const state = async (databases = [t.database, there]) =>
    (await followSaga(databases, { database: 'main', name: 'flow', id: '1' })).steps[0].state
  const act = (action, status) => createAdmin(there).act('inbox', action, { status }, { actor: 'on-call' })
  await t.start()
  for (const type of ['a.done', 'b.failed']) await t.reply(type)
  expect(await state()).toBe('undoing')
  await t.kit.relayNow(kit)
  await t.f.rows(`update tandem.outbox set status = 'published', published_at = now()`)
  expect([await state(), await state([t.database])]).toEqual(['undo_failing', 'undo_sent'])
  await act('discard', 'parked')
  expect(await state()).toBe('undo_failed')
  open = true
  await act('replay', 'discarded')
  await t.kit.relayNow(kit)
  expect(await state()).toBe('undone')
})

test("a saga's timer cannot be switched off as a held message", async () => {
  const t = await createSagaRig([step('a', { timeoutMs: 60_000 })])
  await t.start()
  expect((await t.admin.list('held')).items).toMatchObject([{ status: 'scheduled', allowed: [] }])
  expect(await t.admin.act('held', 'rollback', { status: 'scheduled' }, { actor: 'on-call' })).toMatchObject({
    changed: 0,
    refused: [{ reason: expect.stringContaining('timeout of a saga') }],
  })
})

test('what steers a saga cannot be discarded on its way through the outbox', async () => {
  const t = await createSagaRig([step('a')])
  await t.start()
  await t.ask('undo')
  expect(await t.admin.act('outbox', 'discard', { status: 'pending' }, { actor: 'on-call' })).toMatchObject({
    changed: 1,
    refused: [{ reason: expect.stringContaining('timeout of a saga or a request') }],
  })
})

test('lists page and filter, and bad input is refused', async () => {
  const t = await createSagaRig([step('a')])
  for (const id of ['1', '2', "'3"]) await t.start(id)
  const first = await t.admin.sagas({ limit: 2 })
  const second = await t.admin.sagas({ limit: 2, cursor: first.nextCursor })
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(["'3", '2', '1'])
  expect(second.nextCursor).toBeNull()
  expect((await t.admin.sagas({ name: 'other' })).items).toEqual([])
  await expect(t.admin.sagas({ status: 'lost' })).rejects.toThrow('status must be one of')
  const target = { database: 'main', name: 'flow', id: '9' }
  await expect(steerSaga([t.database], target, 'undo', { actor: 'a' })).rejects.toMatchObject({
    code: 'not_found',
  })
})

test('retention deletes sagas that ended long ago, with their logs, keeps those that are open, and lets none begin twice', async () => {
  const t = await createSagaRig([step('a')])
  await t.start()
  await t.reply('a.done')
  await t.start('2')
  await t.kit.deliver('flow', event('a.done'), { id: '3' })
  await t.f.rows(`update tandem.sagas set finished_at = finished_at - interval '31 days', started_at = now() - interval '32 days';
                  update tandem.saga_strays set received_at = now() - interval '31 days'`)
  const worker = t.f.tandem()
  addSaga(worker, 'flow', { startedBy: Began, id: (job) => job.id, steps: [step('a')] })
  await worker.start()
  await until(async () => (await t.f.count('tandem.saga_strays')) === 0)
  expect(
    await t.f.rows('select distinct id from tandem.sagas full join tandem.saga_log on saga = sagas.position'),
  ).toEqual([{ id: '2' }])
  await worker.stop()
  expect((await t.start()).status).toBe('done')
  expect([await t.saga(), await t.sent()]).toEqual([undefined, ['a.do', 'a.do']])
})
