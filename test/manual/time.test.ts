// The recipes of docs/time.md, which quotes this file.

import { expect, test } from 'vitest'
import { defineEvent } from '../../packages/outbox/src/index.ts'
import { createTestKit } from '../../packages/outbox/src/testing/index.ts'
import { createFixture, until } from '../../packages/outbox/test/fixture.ts'

const DAY = 86_400_000
const [TrialEnds, Reindex, LoginCode, QuoteAsked, Quoted, Declined] = [
  'trial.ends',
  'reindex',
  'login.code',
  'quote.asked',
  'quoted',
  'declined',
].map((type) => defineEvent(type, {}))

async function setUp() {
  const tandem = (await createFixture()).tandem()
  return { tandem, kit: createTestKit(tandem) }
}

test('a reminder moves, and is cancelled', async () => {
  const { tandem, kit } = await setUp()
  const [userId, trialEnd, laterEnd] = ['u1', new Date(Date.now() + DAY), new Date(Date.now() + 2 * DAY)]
  await tandem.transaction(async (_tx, { enqueue, cancel }) => {
    await enqueue(TrialEnds, { userId }, { deliverAt: trialEnd, replaceKey: userId })
    await enqueue(TrialEnds, { userId }, { deliverAt: laterEnd, replaceKey: userId }) // the trial is extended
    await cancel(TrialEnds, userId) // the user has paid
    await enqueue(TrialEnds, { userId: 'u2' }, { deliverAt: trialEnd, replaceKey: 'u2' })
  })
  await kit.skipAhead(3 * DAY)
  expect(await kit.enqueued(TrialEnds)).toEqual([{ userId: 'u2' }])
})

test('of several edits, the last is sent', async () => {
  const { tandem, kit } = await setUp()
  const pageId = 'home'
  for (const revision of [1, 2, 3])
    await tandem.transaction(async (_tx, { enqueue }) => {
      await enqueue(Reindex, { pageId, revision }, { delayMs: 5000, replaceKey: pageId })
    })
  await kit.skipAhead(5000)
  expect(await kit.enqueued(Reindex)).toEqual([{ pageId, revision: 3 }])
})

test('a code that could not be sent in time is not sent', async () => {
  const { tandem, kit } = await setUp()
  const seen = []
  tandem.subscription('mailer').on(LoginCode, {
    handle: ({ data }) => seen.push(data.code),
    compensate: (_message, { reason }) => seen.push(reason),
  })
  const userId = 'u1'
  const send = (code) =>
    tandem.transaction(async (_tx, { enqueue }) => {
      await enqueue(LoginCode, { userId, code }, { expiresAt: new Date(Date.now() + 300_000) })
    })
  await send('1111')
  await kit.skipAhead(301_000)
  await kit.relayNow()
  await send('2222')
  await kit.relayNow()
  expect(seen).toEqual(['expired', '2222'])
})

test('a request gets its answer', async () => {
  const tandem = (await createFixture()).tandem({ relay: true })
  tandem
    .subscription('pricing')
    .on(QuoteAsked, ({ data }, { enqueue }) => enqueue(Quoted, { ...data, cents: 255 }))
  tandem
    .subscription('shop')
    .on(Quoted, () => {})
    .on(Declined, () => {})
  await tandem.start()
  const sku = 'mug'
  await until(() => tandem.health().broker)
  const { id } = await tandem.transaction(() => tandem.enqueue(QuoteAsked, { sku }))
  const answer = await tandem.waitFor([Quoted, Declined], { correlationId: id, timeoutMs: 20_000 })
  expect(answer).toMatchObject({ type: 'quoted', data: { sku, cents: 255 } })
})
