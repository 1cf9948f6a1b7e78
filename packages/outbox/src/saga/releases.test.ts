import { expect, test } from 'vitest'
import { confirmed, createSagaRig, event, step } from '../../test/saga-rig.ts'

const steps = (names) => [...names].map((name) => step(name))

/** A saga that has done `a` and waits for `b`. */
async function halfway(first = steps('abc')) {
  const t = await createSagaRig(first)
  await t.start()
  await t.reply('a.done')
  return t
}

test.each([
  ['added', 'xabyc', 'xyc'],
  ['reordered', 'cba', 'c'],
  ['removed', 'b', ''],
])('when steps are %s, a saga in flight takes each that it has not taken, once', async (_, release, rest) => {
  const t = await halfway()
  t.release(steps(release))
  for (const name of `b${rest}`) await t.reply(`${name}.done`)
  expect(await t.sent()).toEqual([...`ab${rest}`].map((name) => `${name}.do`))
  expect((await t.saga()).status).toBe('completed')
})

test('steps are undone in the reverse of the order in which they were taken', async () => {
  const t = await halfway()
  t.release(steps('cba'))
  await t.reply('b.done')
  await t.reply('c.failed')
  expect((await t.sent()).slice(3)).toEqual(['b.undo', 'a.undo'])
})

test('a saga that must undo a step which is gone is stuck, and goes on when the step is back', async () => {
  const t = await halfway()
  t.release(steps('bc'))
  await t.reply('b.failed')
  const stuck = 'step a must be undone, and this release has no such step'
  expect(await t.saga()).toMatchObject({ status: 'undoing', step: 'a', stuck })
  await t.steer('retry')
  expect([(await t.saga()).stuck, await t.endings()]).toEqual([stuck, []])
  t.release(steps('abc'))
  await t.steer('retry')
  expect([(await t.sent()).slice(2), await t.endings()]).toEqual([['a.undo'], ['undone b failed']])
})

test('a stored reply that the new release cannot read stops no function that has no need of it', async () => {
  const t = await halfway()
  t.release([step('a', { done: event('a.held') }), step('b')])
  await t.reply('b.failed')
  expect(await t.endings()).toEqual(['undone b failed'])
})

test('a saga whose reply no release handles any more shows as stuck', async () => {
  const t = await halfway()
  t.release(steps('ac'))
  await t.reply('b.done')
  await t.kit.skipAhead(15 * 60_000)
  expect(await t.saga()).toMatchObject({ status: 'running', stuck: 'step b has had no reply' })
})

test('a step that was renamed is not taken again: the saga is stuck until its name is back', async () => {
  const t = await halfway()
  t.release(steps('xbc'))
  await t.reply('b.done')
  const stuck = 'this release lacks step a, and its new step x may be the same'
  expect(await t.saga()).toMatchObject({ status: 'running', step: 'a', stuck })
  await t.steer('retry')
  expect([(await t.saga()).stuck, await t.sent()]).toEqual([stuck, ['a.do', 'b.do']])
  t.release(steps('abc'))
  await t.steer('retry')
  expect(await t.saga()).toMatchObject({ step: 'c', stuck: null })
  expect(await t.sent()).toEqual(['a.do', 'b.do', 'c.do'])
})

test('a saga whose awaited step was renamed is stuck after its reply, and an operator can turn it back', async () => {
  const t = await halfway([step('a'), confirmed('b')])
  t.release([step('a'), step('x', { done: event('b.done') })])
  await t.reply('b.done')
  await t.steer('undo')
  expect((await t.saga()).stuck).toBe('step b must be undone, and this release has no such step')
  await t.steer('undo')
  expect([await t.sent(), await t.endings()]).toEqual([['a.do', 'b.do', 'a.undo'], ['undone b operator']])
})

test('a bug that keeps a reply from being applied does not let the step time out', async () => {
  const broken = step('b', { send: () => Promise.reject(new Error('bug')) })
  const t = await createSagaRig([step('a', { timeoutMs: 60_000 }), broken])
  await t.start()
  expect((await t.reply('a.done')).status).toBe('parked')
  await t.kit.skipAhead(60_000)
  await t.kit.skipAhead(15 * 60_000)
  expect(await t.saga()).toMatchObject({ status: 'running', step: 'a', stuck: expect.any(String) })
  const waits = await t.f.rows(`select (progress #> '{awaited,putOffMs}')::integer as ms from tandem.sagas`)
  expect(waits).toEqual([{ ms: 10_000 }])
  t.release(steps('ab'))
  expect(await t.steer('retry')).toEqual({ changed: true, text: 'replayed 1 of its messages' })
  expect(await t.saga()).toMatchObject({ status: 'running', step: 'b', stuck: null })
  expect(await t.sent()).toEqual(['a.do', 'b.do'])
})
