import { expect, test } from 'vitest'
import { createFixture, Ping, Pong, range } from '../../test/fixture.ts'
import { defineEvent, Rejection } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const Answer = defineEvent('answer', Ping.schema, { correlationId: ({ n }) => `request ${n}` })

/** One Tandem applies the answers. Another, which is never started, waits for them. */
async function setUp() {
  const f = await createFixture()
  const applying = f.tandem()
  applying.subscription('main').on(Answer, {
    handle({ data }) {
      if (data.key === 'bad') throw new Rejection('bad')
    },
    compensate() {},
  })
  const kit = createTestKit(applying)
  const tandem = f.tandem()
  return {
    ...f,
    tandem,
    answer: (data) => kit.deliver('main', Answer, data),
    wait: (n, more) => tandem.waitFor([Pong, Answer], { correlationId: `request ${n}`, ...more }),
  }
}

test('an answer is given once it is applied, in any process, before the call or after it', async () => {
  const t = await setUp()
  await t.answer({ n: 1 })
  const later = t.wait(2)
  await t.answer({ n: 2, key: 'bad' })
  expect(await t.wait(1)).toMatchObject({ type: 'answer', correlationId: 'request 1', data: { n: 1 } })
  await t.answer({ n: 2, key: 'good' })
  expect((await later).data).toEqual({ n: 2, key: 'good' })
})

test('1,000 waiters share one connection, and each ends by its answer, its signal or the stop', async () => {
  const t = await setUp()
  const before = await t.count('pg_stat_activity where datname = current_database()')
  const abort = new AbortController()
  const waits = range(1000).map((n) => t.wait(n, n % 2 ? { signal: abort.signal } : {}))
  const ended = Promise.allSettled(waits)
  await expect(t.wait(1000, { timeoutMs: 100 })).rejects.toMatchObject({ code: 'wait_timeout' })
  expect(await t.count('pg_stat_activity where datname = current_database()')).toBeLessThanOrEqual(before + 1)

  await t.answer({ n: 999 })
  await waits[999]
  abort.abort('aborted')
  await t.tandem.stop()
  expect((await ended).map(({ value, reason }) => value?.data.n ?? reason.code ?? reason)).toEqual(
    range(1000).map((n) => (n === 999 ? n : n % 2 ? 'aborted' : 'wait_timeout')),
  )
})

test('a wait that could never end well is refused', async () => {
  const t = await setUp()
  for (const wait of [
    () => t.tandem.waitFor([], { correlationId: 'a' }),
    () => t.tandem.waitFor(Answer, {}),
    () => t.wait(1, { timeoutMs: 0 }),
    () => t.tandem.transaction(() => t.wait(1)),
  ])
    await expect(wait()).rejects.toMatchObject({ code: 'invalid_option' })
})
