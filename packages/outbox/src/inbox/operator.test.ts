import { expect, test } from 'vitest'
import { createFixture, Ping, range, recordEffect } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import { fixed, Rejection, Setback } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const by = { actor: 'ops' }

async function setUp(handler, options = {}) {
  const f = await createFixture()
  const tandem = f.tandem()
  tandem.subscription('main', options).on(Ping, { retry: fixed({ retries: 1, delayMs: 60_000 }), ...handler })
  const kit = createTestKit(tandem)
  const admin = createAdmin({ name: 'db', pool: f.pool })
  const deliver = (data, id = 'm') => kit.deliver('main', Ping, data, { id })
  return { ...f, admin, deliver, act: (action, ...ids) => admin.act('inbox', action, { ids }, by) }
}

test.each([
  ['a discard and a replay', (t) => t.act('discard', 'm').then(() => t.act('replay', 'm'))],
  ['a replay', (t) => t.act('replay', 'm')],
  ['an edit', (t) => t.admin.edit({ messageId: 'm' }, '{"key": "a", "n": 2}', by)],
])("an operator's decision to compensate outlasts %s", async (_, act) => {
  let mended = false
  const t = await setUp({
    handle: (message, context) =>
      mended ? recordEffect(message, context) : Promise.reject(new Setback('frozen')),
    compensate: () => mended || Promise.reject(new Error('The answer was lost')),
  })
  await t.deliver({ key: 'a', n: 1 })
  await t.act('compensate', 'm')
  expect(await t.deliver({ key: 'a', n: 1 })).toMatchObject({ status: 'parked' })

  mended = true
  await act(t)
  expect(await t.deliver({ key: 'a', n: 1 })).toMatchObject({ status: 'compensated' })
  expect(await t.count('effects')).toBe(0)
})

test('a message that fails its schema cannot be compensated, also once it is discarded', async () => {
  const t = await setUp({ handle: recordEffect, compensate() {} })
  await t.deliver({ key: 'a', n: 'one' })
  const refused = { changed: 0, refused: [{ reason: expect.stringContaining('fails its schema') }] }
  expect(await t.act('compensate', 'm')).toMatchObject(refused)
  await t.act('discard', 'm')
  expect(await t.act('compensate', 'm')).toMatchObject(refused)
})

test.each([true, false])(
  'discarded messages come back in order, after their lane has gone (ordered: %s)',
  async (ordered) => {
    let mended = false
    const handle = (message, context) =>
      mended || message.data.n % 2 ? recordEffect(message, context) : Promise.reject(new Rejection('no'))
    const t = await setUp({ handle }, { ordered, concurrency: 1 })
    for (const n of range(4)) {
      await t.deliver({ key: 'a', n }, `m${n}`)
      await t.act('discard', `m${n}`)
    }
    expect(await t.count('tandem.inbox_lanes')).toBe(0)

    mended = true
    for (const id of ordered ? ['m2', 'm0'] : ['m0', 'm2']) await t.act('replay', id)
    expect(await t.count('tandem.inbox_unfinished')).toBe(2)
    await t.deliver({ key: 'a', n: 4 }, 'm4')
    const effects = await t.effects('a')
    expect(ordered ? effects : effects.toSorted()).toEqual(ordered ? [1, 3, 0, 2, 4] : range(5))
    expect(await t.count('tandem.inbox_lanes')).toBe(0)
  },
)

test("the Parked page has one cause for errors that differ only by their messages' own values", async () => {
  const t = await setUp({
    handle: ({ data }) => Promise.reject(new Rejection(`account ${data.user} is locked`)),
  })
  const users = ['ada', 'bo', 'cy', 'Di Ng']
  for (const [n, user] of users.entries()) await t.deliver({ key: `k${n}`, n, user }, user)
  const [group, ...others] = await t.admin.parked()
  expect([group, others]).toMatchObject([{ cause: 'account # is locked', count: 4 }, []])
  expect(await t.admin.count('inbox', group.filter)).toMatchObject({ count: 4 })
})
