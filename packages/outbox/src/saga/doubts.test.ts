import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { Began, confirmed, createSagaRig, event, step } from '../../test/saga-rig.ts'
import { backUp } from '../../test/stream-rig.ts'

const MINUTE = 60_000
const timed = (name, more) => step(name, { timeoutMs: MINUTE, ...more })

/** Stores a reply as the intake would, and runs it. */
async function resend(t, type, causationId, sentAtMs = Date.now()) {
  const reply = { source: 'other', message_id: randomUUID(), type, data: { id: '1' }, size_bytes: 9 }
  const arrivals = JSON.stringify([{ ...reply, causation_id: causationId, sent_at_ms: sentAtMs }])
  await t.f.rows(`select tandem.append_inbox('flow', true, $1)`, arrivals)
  await t.kit.relayNow()
}

/** A saga that has completed, and is back at its first step. `ids` are those of the commands that it had sent. */
async function restored(steps) {
  const t = await createSagaRig(steps)
  await t.kit.deliver('flow', Began, { id: '1' })
  const restore = await backUp(t.f)
  for (const { name } of steps) await t.reply(`${name}.done`)
  const sent = await t.f.rows('select type, message_id from tandem.outbox')
  await restore()
  return Object.assign(t, { ids: Object.fromEntries(sent.map(({ type, message_id }) => [type, message_id])) })
}

const hear = (t, gap, ago = '0 s') =>
  t.f.rows(
    `insert into tandem.cursors (subscription, stream, state, heard_at)
     values ('flow', '00000000-0000-4000-8000-000000000000', $1, now() - $2::interval)
     on conflict (subscription, stream) do update set state = excluded.state, heard_at = excluded.heard_at`,
    { reached: [{ epoch: 1, n: 1, message: { n: 1, id: 'm' } }], gap },
    ago,
  )

test('no step times out while its reply may be in a gap', async () => {
  const t = await createSagaRig([timed('a')])
  await t.start()
  await hear(t, { epoch: 1, n: 5 })
  for (const ms of [MINUTE, MINUTE, MINUTE]) await t.kit.skipAhead(ms)
  expect(await t.endings()).toEqual([])
  await hear(t, null)
  await t.kit.skipAhead(MINUTE)
  expect(await t.endings()).toEqual(['undone a timeout'])
})

test('after a restore, a timeout waits for a sender that has not been heard, but not for ever', async () => {
  const t = await restored([timed('a')])
  await hear(t, null, '30 s')
  for (let round = 0; round < 6; round++) await t.kit.skipAhead(5 * MINUTE)
  expect(await t.endings()).toEqual([])
  await t.kit.skipAhead(5 * MINUTE)
  expect(await t.endings()).toEqual(['undone a timeout'])
})

test.each([
  ['before', 'cb', ''],
  ['after', '', 'abc'],
  ['around', 'b', 'ca'],
])(
  'steps that a restored saga had taken get their undos, with replies %s its timeout',
  async (_, before, after) => {
    const needsReplies = (job, { enqueue, replies }) => replies.a.id.length && enqueue(event('c.do'), job)
    const t = await restored([timed('a'), confirmed('b'), step('c', { send: needsReplies })])
    for (const name of before) await resend(t, `${name}.done`, t.ids[`${name}.do`])
    await t.kit.skipAhead(MINUTE)
    for (const name of `${after}a`) await resend(t, `${name}.done`, t.ids[`${name}.do`])
    expect((await t.saga()).status).toBe('undoing')
    await t.reply('b.undone')
    await resend(t, 'b.done', t.ids['b.do'])
    expect((await t.sent()).sort()).toEqual(['a.do', 'a.undo', 'b.undo', 'c.undo'])
    expect([(await t.saga()).status, await t.endings()]).toEqual(['undone', ['undone a timeout']])
    expect(await t.f.count('tandem.saga_strays')).toBe(0)
  },
)

test('a step that had failed before the restore gets no undo', async () => {
  const t = await restored([timed('a'), step('b')])
  await t.kit.skipAhead(MINUTE)
  await resend(t, 'b.failed', t.ids['b.do'])
  expect(await t.sent()).toEqual(['a.do', 'a.undo'])
})

test('an undo that needs the reply, and so sent nothing at the timeout, runs again when that comes', async () => {
  const undo = (_job, { enqueue, replies }) => replies.a && enqueue(event('a.undo'), replies.a)
  const t = await createSagaRig([timed('a', { undo })])
  await t.start()
  await t.kit.skipAhead(MINUTE)
  for (const _ of [1, 2]) await t.reply('a.done')
  expect([await t.sent(), await t.endings()]).toEqual([['a.do', 'a.undo'], ['undone a timeout']])
})

test('a late reply neither reopens a saga that has been erased, nor is kept in it', async () => {
  const t = await createSagaRig([timed('a', { undo() {} })])
  await t.start()
  await t.kit.skipAhead(MINUTE)
  await t.f.rows(`update tandem.sagas set start = start - 'data'`)
  await t.reply('a.done')
  expect((await t.saga()).log.at(-1).detail).toBe('it is late, and the saga has been erased')
  expect(await t.f.count(`tandem.sagas where progress -> 'replies' = '[]'`)).toBe(1)
})

test.each([
  ['in time', 50, 'completed a'],
  ['too late', 0, 'undone a timeout'],
])(
  'a restored saga whose time ran out goes by when the reply was written: %s',
  async (_, minutesAgo, ending) => {
    const t = await restored([step('a', { timeoutMs: 30 * MINUTE })])
    await t.f.rows(`update tandem.sagas set started_at = started_at - interval '1 hour'`)
    await resend(t, 'a.done', t.ids['a.do'], Date.now() - minutesAgo * MINUTE)
    expect(await t.endings()).toEqual([ending])
  },
)

test('so does one that sends a step again, which had timed out before the restore', async () => {
  const t = await restored([step('a'), timed('b')])
  await resend(t, 'b.done', t.ids['b.do'], Date.now() - 50 * MINUTE)
  await resend(t, 'a.done', t.ids['a.do'], Date.now() - 60 * MINUTE)
  expect([await t.sent(), await t.endings()]).toEqual([
    ['a.do', 'b.do', 'b.undo', 'a.undo'],
    ['undone b timeout'],
  ])
})

/** A saga that has run, and of which a restore has left nothing. `ids` are those of what it had sent. */
async function forgotten(steps, run) {
  const t = await createSagaRig(steps)
  const restore = await backUp(t.f)
  const start = () => t.kit.deliver('flow', Began, { id: '1' }, { id: 'start' })
  await start()
  await run(t)
  const sent = await t.f.rows('select type, message_id from tandem.outbox')
  await restore()
  return { t, start, ids: Object.fromEntries(sent.map(({ type, message_id }) => [type, message_id])) }
}

test('a saga that is started again after a restore, and turns back, undoes the steps that it took the first time', async () => {
  const { t, start, ids } = await forgotten([step('a'), timed('b'), step('c')], async ({ reply }) => {
    for (const name of 'abc') await reply(`${name}.done`)
  })
  await resend(t, 'a.done', ids['a.do'], Date.now() - 10 * MINUTE)
  // In the last fifth of its time.
  await resend(t, 'b.done', ids['b.do'], Date.now() - 9.1 * MINUTE)
  await resend(t, 'c.done', ids['c.do'], Date.now() - 9 * MINUTE)
  await start()
  expect((await t.sent()).sort()).toEqual(['a.do', 'a.undo', 'b.do', 'b.undo', 'c.undo'])
  expect(await t.endings()).toEqual(['undone b timeout'])
})

test('a timeout from before a restore, which finds no saga, does not cost the saga its next one', async () => {
  let timeouts
  const { t, start } = await forgotten([timed('a')], async ({ kit, f }) => {
    await kit.skipAhead(MINUTE)
    timeouts = await f.rows(
      `select source, message_id, type, data, size_bytes from tandem.inbox_messages where type = 'tandem.saga.flow'`,
    )
  })
  expect(timeouts).toHaveLength(1)
  await t.f.rows(`select tandem.append_inbox('flow', true, $1)`, JSON.stringify(timeouts))
  await t.kit.relayNow()
  await start()
  await t.kit.skipAhead(MINUTE)
  expect(await t.endings()).toEqual(['undone a timeout'])
})
