import { expect, test } from 'vitest'
import { z } from 'zod'
import { storeInInbox } from '../../../../../test/support/stored-inbox.ts'
import { createFixture, recordEffect } from '../../../test/fixture.ts'
import { createReleaseRig } from '../../../test/release-rig.ts'
import { defineEvent } from '../../index.ts'
import { createAdmin, Report, reconcileMessages, trace } from '../index.ts'

const by = { actor: 'on-call', note: 'a typo' }
const target = { messageId: 'm' }

/** A parked message `m` in each of these subscriptions, and no worker. */
async function park(data, subscriptions = ['main']) {
  const f = await createFixture()
  await f.rows(
    storeInInbox(
      'subscription, source, message_id, type, ordered, data, size_bytes, status, version',
      `select unnest($1::text[]), 'test', 'm', 'ping', false, $2, 1, 'parked', 3`,
    ),
    subscriptions,
    data,
  )
  return { ...f, admin: createAdmin({ name: 'app', pool: f.pool }) }
}

test('an edited message runs in its place with every digit, and its record outlasts it', async () => {
  const t = await createReleaseRig()
  const database = { name: 'app', pool: t.pool }
  const admin = createAdmin(database)
  // This schema drops `big`, which a handler would otherwise get rounded.
  const Narrow = defineEvent('ping', z.object({ key: z.string(), n: z.int() }))
  await t.replica((subscription) => subscription.on(Narrow, { handle: recordEffect }))
  await t.rows(`select tandem.enqueue('ping', 'a', '{"key": "a", "n": "one", "big": 9007199254740993}', 'm')`)
  await t.send([{ key: 'a', n: 2 }])
  await t.reach(2, 'true')

  await admin.edit(target, '{"key": "a", "n": 1.5, "big": 9007199254740993}', by)
  await t.reach(1, `status = 'parked' and parked_reason = 'invalid'`)
  expect((await admin.show('inbox', 'm'))[0]).toMatchObject({
    revision: 1,
    editable: true,
    lastError: expect.stringContaining('data.n'),
  })
  await expect(admin.edit({ ...target, revision: 0 }, '{}', by)).rejects.toMatchObject({ code: 'conflict' })
  await admin.edit({ ...target, revision: 1 }, '{"key": "a", "n": 1, "big": 9007199254740995}', by)
  await t.reach(2, `status = 'done'`)
  expect(await t.effects('a')).toEqual([1, 2])

  // The original comes again, and its row looks rewritten, as after a restore of the sender.
  await admin.act('outbox', 'republish', { ids: ['m'] }, by)
  await t.send([{ key: 'a', n: 3 }])
  await t.reach(3, `status = 'done'`)
  await t.rows(`update tandem.outbox set created_at = now() where message_id = 'm'`)
  const report = new Report()
  await reconcileMessages([database], report)
  expect(report.findings).toEqual([])

  const changes = [
    { path: 'data.big', before: '9007199254740993', after: '9007199254740995' },
    { path: 'data.n', before: '1.5', after: '1' },
  ]
  const [shown] = await admin.show('inbox', 'm')
  expect(shown).toMatchObject({ editable: false, actions: [by, { ...by, action: 'inbox.edit', changes }] })
  expect(shown.payload).toContain('9007199254740995')
  expect(shown.original).toMatch(/"one".*9007199254740993/s)
  expect((await trace([database], 'm')).events.map(({ text }) => text)).toContain(
    'inbox edit by on-call: a typo (data.n from "one" to 1.5)',
  )
  await t.rows('delete from tandem.inbox')
  expect((await admin.history()).items[1]).toMatchObject({ changes })
})

test('the difference names each field that was changed, added or removed', async () => {
  const t = await park('{"a": [1, {"b": 1.0}, 3], "gone": null, "kind": {}, "same": {"x": []}}')
  const edited = '{"a": [1, {"b": 1.00}], "new": {"x": 1}, "kind": [], "same": {"x": []}}'
  expect((await t.admin.edit(target, edited, { ...by, dryRun: true })).changes).toEqual([
    { path: 'data.a.1.b', before: '1.0', after: '1.00' },
    { path: 'data.a.2', before: '3', after: null },
    { path: 'data.gone', before: 'null', after: null },
    { path: 'data.kind', before: '{}', after: '[]' },
    { path: 'data.new', before: null, after: '{"x": 1}' },
  ])
  expect(await t.admin.show('inbox', 'm')).toMatchObject([{ status: 'parked', original: null, actions: [] }])
})

test('what is refused changes nothing', async () => {
  const t = await park('{"n": 1}', ['main', 'other'])
  const main = { ...target, subscription: 'main' }
  const refuses = (where, payload, why) => expect(t.admin.edit(where, payload, by)).rejects.toThrow(why)
  await refuses(target, '{}', 'Give the subscription of m: one of main, other')
  await refuses({ messageId: 'x' }, '{}', 'No message x')
  await refuses(main, '{"n": }', 'line 1, column 7')
  await refuses(main, { n: 2 }, 'JSON text')
  await refuses(main, '{ "n":1 }', 'unchanged')
  await refuses(main, `"${'x'.repeat(2 ** 20)}"`, 'over the limit of 1048576')
  await t.rows(`update tandem.inbox_messages set data = null, raw = 'x' where subscription = 'other'`)
  await refuses({ ...target, subscription: 'other' }, '{}', 'unreadable')
  expect(await t.count('tandem.actions')).toBe(0)
  expect(await t.count(`tandem.inbox where status = 'parked' and size_bytes = 1`)).toBe(2)
})

test('of edits at one time, one wins, and the version stays', async () => {
  const t = await park('0')
  const results = await Promise.allSettled(['1', '2', '3', '4'].map((text) => t.admin.edit(target, text, by)))
  expect(results.map(({ reason }) => reason?.code ?? 'won').sort()).toEqual([
    'conflict',
    'conflict',
    'conflict',
    'won',
  ])
  const payload = `${results.findIndex(({ status }) => status === 'fulfilled') + 1}`
  expect(await t.admin.show('inbox', 'm')).toMatchObject([
    { status: 'pending', payload, original: '0', revision: 1, version: 3 },
  ])
})
