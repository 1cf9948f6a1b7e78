import { expect, test, vi } from 'vitest'
import { createFixture, Ping, Pong, until } from '../../test/fixture.ts'
import { fixed } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const later = { deliverAt: new Date('2100-01-01') }

async function setUp() {
  const f = await createFixture()
  const tandem = f.tandem()
  const send = (event, key, options) =>
    tandem.transaction(async (tx, { enqueue }) => {
      const { duplicate } = await enqueue(event, { key, n: Date.now() }, options)
      if (!duplicate) await tx.query('insert into effects (key) values ($1)', [key])
      return duplicate
    })
  return { ...f, tandem, send }
}

/** Lets a relay publish everything, and then delete it as eight days old. */
async function expire(t) {
  const relay = await t.relay()
  await until(async () => (await t.count(`tandem.outbox where status = 'pending'`)) === 0)
  await relay.stop()
  await t.rows(`update tandem.outbox set published_at = published_at - interval '8 days';
                update tandem.held set decided_at = decided_at - interval '8 days'`)
  await relay.start()
  await until(async () => (await t.count('tandem.outbox')) + (await t.count('tandem.held')) === 0)
  return relay
}

async function expectTaken(t, id, isScheduled = false) {
  for (const options of [{ id }, { id, ...later }]) {
    if (options.deliverAt || !isScheduled) expect(await t.send(Ping, 'a', options)).toBe(true)
    await expect(t.send(Pong, 'a', options)).rejects.toMatchObject({
      code: 'id_conflict',
      message: `Cannot enqueue pong: the id ${id} belongs to a message of type ping. Give each message an id of its own`,
    })
    await expect(t.send(Ping, 'b', options)).rejects.toThrow('belongs to a message of another key')
  }
  const again = isScheduled
    ? `schedule('ping', 'a', '{}', '2100-01-01Z', id => $1)`
    : `enqueue('ping', 'a', '{}', $1::text)`
  expect(await t.rows(`select tandem.${again} as id`, id)).toEqual([{ id }])
  await expect(t.rows(`select tandem.enqueue('pong', 'a', '{}', $1::text)`, id)).rejects.toMatchObject({
    code: '23T01',
  })
}

test('an id used again is a duplicate for a retry, and refused for another type or key', async () => {
  const t = await setUp()
  await t.send(Ping, 'a', { id: 'sent' })
  await t.send(Ping, 'a', { id: 'held', ...later })

  for (const id of ['sent', 'held']) await expectTaken(t, id, id === 'held')
  expect(await Promise.all(['effects', 'tandem.outbox', 'tandem.held'].map(t.count))).toEqual([2, 1, 1])
})

test('a conflict fails its transaction, also within one tick, and when nobody awaits it', async () => {
  const t = await setUp()
  const both = t.tandem.transaction(async (tx, { enqueue }) => {
    await tx.query(`insert into effects (key) values ('a')`)
    for (const event of [Ping, Pong]) void enqueue(event, { n: 1 }, { id: 'm' })
  })

  await expect(both).rejects.toMatchObject({ code: 'id_conflict' })
  expect(await Promise.all(['effects', 'tandem.outbox'].map(t.count))).toEqual([0, 0])
})

test.for([
  ['another type, which still goes out', Pong, ['ping', 'pong']],
  ['a retry, which does not', Ping, ['ping']],
])('an id is enqueued while it is being held for %s', async ([, held, types]) => {
  const t = await setUp()
  let mayCommit
  const holding = t.tandem.transaction(async (_tx, { enqueue }) => {
    await enqueue(held, { key: 'a', n: 1 }, { id: 'm', ...later })
    await new Promise((resolve) => (mayCommit = resolve))
  })
  await until(() => mayCommit)
  await t.send(Ping, 'a', { id: 'm' })
  mayCommit()
  await holding
  await t.tandem.transaction((_tx, { commit }) => commit('m'))

  expect(await t.rows('select type from tandem.outbox order by position')).toEqual(
    types.map((type) => ({ type })),
  )
})

test('a conflict in a handler is a bug, for which nothing is compensated', async () => {
  const t = await setUp()
  await t.send(Ping, 'a', { id: 'm' })
  t.tandem.subscription('main').on(Ping, {
    retry: fixed({ retries: 0, delayMs: 0 }),
    handle: ({ data }, { enqueue }) => enqueue(Pong, data, { id: 'm' }),
    compensate() {},
  })
  const delivered = await createTestKit(t.tandem).deliver('main', Ping, { n: 1 })

  expect(delivered.lastError).toContain('belongs to a message of type ping')
  expect(delivered.status).not.toBe('compensated')
})

test("a caller's id is remembered for 30 days after its message is deleted, and no other id is", async () => {
  const t = await setUp()
  await t.send(Ping, 'a', { id: 'sent' })
  await t.send(Ping, 'a', { id: 'held', ...later })
  await t.tandem.transaction((_tx, { commit }) => commit('held'))
  await t.rows(`select tandem.enqueue('ping', 'a', '{}', 'sql'), tandem.enqueue('ping', 'a', '{}')`)
  await t.send(Ping, 'a')
  t.tandem.subscription('replies').on(Pong, { handle: ({ data }, { enqueue }) => enqueue(Ping, data) })
  await createTestKit(t.tandem).deliver('replies', Pong, { n: 1 })
  const relay = await expire(t)

  expect(await t.count('tandem.outbox_ids')).toBe(3)
  for (const id of ['sent', 'held', 'sql']) await expectTaken(t, id)
  expect(await Promise.all(['tandem.outbox', 'tandem.held'].map(t.count))).toEqual([0, 0])

  await relay.stop()
  await t.rows(
    `update tandem.outbox_ids set deleted_at = now() - interval '1 day' * case message_id when 'sent' then 31 else 29 end`,
  )
  await relay.start()
  await until(async () => (await t.count('tandem.outbox_ids')) === 2)
  expect(await t.send(Pong, 'a', { id: 'sent' })).toBe(false)
})

test('an id that retention is moving just then is still a duplicate', async () => {
  const t = await setUp()
  await t.send(Ping, 'a', { id: 'm' })
  const duplicate = await t.tandem.transaction(
    async (_tx, { enqueue }) => {
      await t.tandem.outside(() =>
        t.rows(`with gone as (delete from tandem.outbox returning *)
                    insert into tandem.outbox_ids select message_id, type from gone`),
      )
      return (await enqueue(Ping, { key: 'a', n: 1 }, { id: 'm' })).duplicate
    },
    { isolationLevel: 'repeatable read' },
  )
  expect([duplicate, await t.count('tandem.outbox')]).toEqual([true, 0])
})

test('under fake timers each message is written, and none is called a duplicate', async () => {
  const t = await setUp()
  vi.useFakeTimers({ toFake: ['Date', 'queueMicrotask', 'performance', 'setTimeout', 'clearTimeout'] })
  const answers = await t.tandem
    .transaction(async (_tx, { enqueue }) => [
      await enqueue(Ping, { n: 1 }),
      await enqueue(Ping, { n: 2 }),
      await enqueue(Ping, { n: 3 }, later),
    ])
    .finally(vi.useRealTimers)

  expect(answers.map(({ duplicate }) => duplicate)).toEqual([false, false, false])
  expect(await Promise.all(['tandem.outbox', 'tandem.held'].map(t.count))).toEqual([2, 1])
})
