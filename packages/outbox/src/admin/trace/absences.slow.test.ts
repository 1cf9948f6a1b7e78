import Type from 'typebox'
import { expect, test } from 'vitest'
import { createFixture, until } from '../../../test/fixture.ts'
import { Began, event, step } from '../../../test/saga-rig.ts'
import { apart, createStreamRig } from '../../../test/stream-rig.ts'
import { defineEvent, Rejection } from '../../index.ts'
import { addSaga } from '../../saga/index.ts'
import { createTestKit } from '../../testing/index.ts'
import { createAdmin, history, trace } from '../index.ts'

const by = { actor: 'ann' }
const named = (name, { pool }) => ({ name, pool })

test('a conversation is complete once each subscriber has applied it, and not when one is out of view or was retired', async () => {
  const { sender, receiver, consume } = await apart()
  const both = [named('sender', sender), named('receiver', receiver)]
  const latest = async () => (await sender.admin.list('outbox', { type: 'ping' })).items[0].messageId
  const relay = await sender.relay({
    subscriptions: [{ name: 'main', types: ['ping'] }],
    unsubscribedTypes: ['other'],
  })
  const consumer = await consume()
  await sender.publish(0, 1)
  await receiver.applied(1)
  const applied = await latest()
  await sender.acknowledged(1)
  expect((await trace(both, applied)).complete).toBe(true)
  for (const one of both)
    expect(await trace([one], applied)).toMatchObject({
      complete: false,
      waitingFor: [],
      unseen: [{ subscription: 'main' }],
    })

  await consumer.stop()
  await sender.publish(0, 15, 'other')
  await sender.publish(1, 6)
  expect(await sender.subscriber()).toMatchObject({ lag: 5, lagIsExact: true })
  await sender.publish(0, 1, 'nobodys')
  const [{ messageId: untaken }] = (await sender.admin.list('outbox')).items
  expect((await trace(both, untaken)).waitingFor).toMatchObject([{ kind: 'subscriber' }])

  await relay.stop()
  await sender.rows(`update tandem.subscribers set heard_at = now() - interval '1 hour'`)
  expect((await sender.subscriber()).state).toBe('unheard')
  expect((await receiver.admin.status()).cursors).toMatchObject([{ source: expect.stringMatching(/^\w+$/) }])

  const expected = { changed: true, lost: { text: '5 messages: 5 ping' } }
  expect(await sender.admin.retire('main', { ...by, dryRun: true })).toMatchObject(expected)
  expect((await sender.subscriber()).retired).toBe(false)
  expect(await sender.admin.retire('main', { ...by, dropMessages: true })).toMatchObject(expected)
  expect((await history(both, { search: '5 PING' })).items).toMatchObject([{ action: 'stream.retire' }])
  expect(await trace(both, await latest())).toMatchObject({
    complete: false,
    endings: [{ status: 'lost', subscription: 'main', why: expect.stringMatching(/^ann .*retired main/) }],
  })
  expect((await trace(both, applied)).complete).toBe(true)
})

test("a saga's timeline shows the loss of its command, though the row has gone", async () => {
  const t = await createStreamRig()
  await t.relay({ subscriptions: [{ name: 'main', types: ['a.do'] }] })
  const tandem = t.tandem()
  addSaga(tandem, 'flow', { startedBy: Began, id: ({ id }) => id, steps: [step('a')] })
  const kit = createTestKit(tandem)
  const start = async (id) => {
    await kit.deliver('flow', Began, { id })
    await until(async () => (await t.count(`tandem.outbox where status = 'pending'`)) === 0)
  }
  await start('1')
  await t.purge()
  await t.rows('delete from tandem.outbox')
  await start('2')
  await t.consume({ events: [event('a.do')], handle() {} })
  await t.problem('gap_unfillable')
  expect((await t.admin.acceptLoss('main', by)).lost.text).toBe('1 message: 1 a.do')

  const { endings, events } = await trace([named('app', t)], '1')
  expect(endings).toMatchObject([{ status: 'lost', type: 'a.do', subscription: 'main' }])
  expect(events.at(-1)).toMatchObject({ kind: 'lost', text: expect.stringContaining('ann') })
  expect((await trace([named('app', t)], '2')).endings).toEqual([])
})

test('an edit that sends the answer to another conversation leaves this one unanswered, and says so', async () => {
  const f = await createFixture()
  const [Asked, Answer] = ['asked', 'answer'].map((type) =>
    defineEvent(type, Type.Object({ key: Type.String(), n: Type.Integer() }), {
      correlationId: ({ key }) => key,
    }),
  )
  const tandem = f.tandem()
  tandem.subscription('main').on(Asked, {
    handle: ({ data: { key, n } }, { enqueue }) =>
      n === 0 ? Promise.reject(new Rejection('no')) : enqueue(Answer, { key, n }),
  })
  const kit = createTestKit(tandem)
  const database = named('app', f)
  for (const [id, key] of [
    ['kept', 'kept'],
    ['moved', 'other'],
  ]) {
    await kit.deliver('main', Asked, { key: id, n: 0 }, { id })
    await createAdmin(database).edit({ messageId: id }, JSON.stringify({ key, n: 1 }), by)
    await kit.retryNow('main', id)
  }
  const endings = async (id) => (await trace([database], id)).endings
  const diverted = [{ status: 'diverted', why: expect.stringContaining('ann edited it') }]
  expect([await endings('kept'), await endings('moved')]).toMatchObject([[], diverted])
  await f.rows(`update tandem.outbox set status = 'published', published_at = now()`)
  expect([await endings('kept'), await endings('moved')]).toMatchObject([[], diverted])
})
