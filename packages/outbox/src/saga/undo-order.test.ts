import { expect, test } from 'vitest'
import { createSagaRig, event, step } from '../../test/saga-rig.ts'

const ITEMS = ['mug', 'tea', 'pot']
const byItem = (type) => ({ ...event(type), key: ({ id }) => id })
const forEach =
  (message, items = ITEMS) =>
  (_job, { enqueue }) =>
    Promise.all(items.map((id) => enqueue(message, { id })))

/** The step `a` has sent a command for each item, under the item's key. */
async function reserving(undo) {
  const t = await createSagaRig([step('a', { send: forEach(byItem('a.do')), undo }), step('b')])
  await t.start()
  return {
    ...t,
    async answer(item, type) {
      const [{ message_id }] = await t.f.rows(
        `select message_id from tandem.outbox where key = $1 and type = 'a.do'`,
        item,
      )
      await t.kit.deliver('flow', event(type), { id: item }, { inReplyTo: message_id })
    },
    undos: async () =>
      (
        await t.f.rows(
          `select data ->> 'id' as item, key from tandem.outbox where type = 'a.undo' order by position`,
        )
      ).map(({ item, key }) => `${item} under ${key}`),
  }
}

test("each item's undo keeps the key of its command, and the undo's own writes happen once", async () => {
  const t = await reserving(async (job, context) => {
    await context.tx.query(`insert into effects (key, n) values ('undo', 1)`)
    await forEach(byItem('a.undo'), ITEMS.toReversed())(job, context)
  })
  await t.answer('mug', 'a.failed')
  expect(await t.undos()).toEqual(['pot under pot', 'tea under tea', 'mug under mug'])
  expect([await t.endings(), await t.f.effects('undo')]).toEqual([['undone a failed'], [1]])
})

test('an undo that cannot be put behind every command waits for their replies', async () => {
  const t = await reserving(forEach(event('a.undo')))
  await t.answer('mug', 'a.failed')
  await t.answer('tea', 'a.done')
  await t.kit.skipAhead(15 * 60_000)
  expect(await t.undos()).toEqual([])
  expect((await t.saga()).stuck).toBe('the undo of step a waits for replies to its commands')
  await t.answer('pot', 'a.done')
  expect([(await t.undos()).length, await t.endings()]).toEqual([3, ['undone a failed']])
})

test('so does that of a step which its first reply had decided, until an operator says that it is to go', async () => {
  const t = await reserving(forEach(event('a.undo'), ['all']))
  await t.answer('mug', 'a.done')
  await t.reply('b.failed')
  expect(await t.undos()).toEqual([])
  await t.steer('retry')
  expect([await t.undos(), await t.endings()]).toEqual([['all under 1'], ['undone b failed']])
})

test('a notice that a step sends beside its command holds up no undo, and lends it no key', async () => {
  const send = async (job, { enqueue }) => {
    await enqueue(byItem('a.do'), { id: 'mug' })
    await enqueue(event('a.notice'), job)
  }
  const t = await createSagaRig([step('a', { send, timeoutMs: 60_000 })])
  await t.start()
  await t.kit.skipAhead(60_000)
  expect(await t.f.rows(`select key from tandem.outbox where type = 'a.undo'`)).toEqual([{ key: 'mug' }])
})
