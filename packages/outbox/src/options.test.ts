import { expect, test } from 'vitest'
import { createFixture, Ping } from '../test/fixture.ts'
import { createAdmin, history, Report, reconcileMessages } from './admin/index.ts'
import {
  brokerDefinitions,
  checkBrokerOptions,
  createPool,
  createRelay,
  defineEvent,
  exponential,
  fixed,
} from './index.ts'
import { addSaga } from './saga/index.ts'
import { createTestKit } from './testing/index.ts'

const handle = () => {}
const refusal = (text) => ({ code: 'invalid_option', message: expect.stringContaining(text) })

test('each function refuses an option that it does not know, and names the nearest', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const step = { name: 'one', send: handle, done: defineEvent('done', {}) }
  const saga = { startedBy: Ping, id: String, steps: [step] }
  const calls = {
    lockTimeoutMs: () => createPool(f.url, { lockTimeout: 1 }),
    retentionDays: () => f.tandem({ retention_days: 1 }),
    pipelineKeys: () => createRelay({ pipelineKey: true }),
    amqpUrl: () => checkBrokerOptions({ amqpURL: '' }),
    vhost: () => brokerDefinitions([], { vHost: '/' }),
    key: () => defineEvent('a', {}, { keys: String }),
    isolationLevel: () => tandem.transaction(handle, { isolation: 'serializable' }),
    batchSize: () => tandem.sharedCommit({ writeBatch: handle, key: String, batchsize: 1 }),
    onDecision: () => tandem.checkBack(Ping, { check: handle, onDecison: handle }),
    ordered: () => tandem.subscription('a', { orderd: false }),
    perMs: () => tandem.subscription('b', { rateLimit: { max: 1, per: 1 } }),
    compensate: () => tandem.subscription('c').on(Ping, { handle, compensation: handle }),
    delayMs: () => fixed({ retries: 1, delay: 1 }),
    maxDelayMs: () => exponential({ retries: 1, maxDelay: 1 }),
    inReplyTo: () => createTestKit(tandem).deliver('c', Ping, {}, { replyTo: 'm' }),
    stuckAfterMs: () => addSaga(tandem, 'd', saga, { stuckAfter: 1 }),
    completed: () => addSaga(tandem, 'e', { ...saga, complete: handle }),
    timeoutMs: () => addSaga(tandem, 'f', { ...saga, steps: [{ ...step, timeout: 1 }] }),
  }
  for (const [meant, call] of Object.entries(calls))
    await expect(async () => call()).rejects.toMatchObject(refusal(`Did you mean ${meant}?`))
})

test('a message with a misspelt or misplaced deliverAt is not sent, however it is enqueued', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const tomorrow = new Date(Date.now() + 86_400_000)
  const misspelt = [Ping, { n: 1 }, { deliveryAt: tomorrow }]
  tandem.checkBack(Ping, { check: () => 'commit' })
  tandem
    .subscription('main')
    .on(Ping, { transaction: false, handle: (_message, { enqueue }) => enqueue(...misspelt) })

  for (const [work, text] of [
    [(_tx, { enqueue }) => enqueue(...misspelt), 'has no option deliveryAt. Did you mean deliverAt?'],
    [(tx) => tandem.enqueue(tx, ...misspelt), 'Did you mean deliverAt?'],
    [(_tx, { enqueue }) => enqueue(Ping, { n: 1 }, { when: tomorrow }), 'has no option when. It takes id, '],
    [(_tx, { enqueue }) => enqueue(Ping, { n: 1 }, tomorrow), 'takes its options as an object'],
    [(_tx, { prepare }) => prepare(Ping, { n: 1 }, { deliverAt: tomorrow }), 'has no option deliverAt'],
  ])
    await expect(tandem.transaction(work)).rejects.toMatchObject(refusal(text))
  const { lastError } = await createTestKit(tandem).deliver('main', Ping, { n: 1 })

  expect(lastError).toContain('Did you mean deliverAt?')
  expect([await f.count('tandem.outbox'), await f.count('tandem.held')]).toEqual([0, 0])
})

test("an operator's misspelt option is refused, and nothing is changed", async () => {
  const f = await createFixture()
  const databases = [{ name: 'app', pool: f.pool }]
  const admin = createAdmin(databases[0])
  await f.rows(`select tandem.enqueue('ping', 'a', '{}')`)
  const calls = {
    dryRun: () => admin.act('outbox', 'discard', { type: 'ping' }, { actor: 'a', dryrun: true }),
    revision: () => admin.edit({ messageId: 'm', revison: 0 }, '{}', { actor: 'a' }),
    search: () => history(databases, { serach: 'a' }),
    repair: () => reconcileMessages(databases, new Report(), { repairs: { actor: 'a' } }),
  }
  for (const [meant, call] of Object.entries(calls))
    await expect(call()).rejects.toMatchObject({
      ...refusal(`Did you mean ${meant}?`),
      code: 'invalid_input',
    })
  expect(await f.count(`tandem.outbox where status = 'pending'`)).toBe(1)
})

test('an instance of a class may have fields of its own', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  class Payments {
    answer = 'commit'
    check() {
      return this.answer
    }
  }
  tandem.checkBack(Ping, new Payments())
  await tandem.transaction((_tx, { prepare }) => prepare(Ping, { n: 1 }))
  await createTestKit(tandem).checkNow()

  expect(await f.count('tandem.outbox')).toBe(1)
})
