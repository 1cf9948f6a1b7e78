import { expect, test } from 'vitest'
import { abandonLanes, giveTroubles } from '../../../../test/support/stored-inbox.ts'
import { createFixture, latch, Ping, range, recordEffect, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import { fixed } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const oneEach = (keys) => range(keys).map((n) => ({ key: `k${n}`, n }))
const reach = (f, count, where) => until(async () => (await f.count(`tandem.inbox where ${where}`)) === count)

async function start(f, handler, options = {}) {
  const tandem = f.tandem()
  tandem.subscription('main', options).on(Ping, handler)
  await tandem.start()
  return tandem
}

test('a first death blames nobody, and the runs that follow it are announced, side by side', async () => {
  const f = await createFixture()
  await f.receive(oneEach(20))
  await f.rows(abandonLanes())
  const mayFinish = latch()
  await start(f, { handle: () => mayFinish })

  await until(async () => (await f.count('tandem.inbox_lanes where begun is not null')) === 8)
  mayFinish.open()
  await reach(f, 20, `status = 'done' and deaths = 0`)
  expect(await f.count('tandem.inbox_failures')).toBe(0)
})

test('a death counts against a run that had begun, and the fifth parks its message', async () => {
  const f = await createFixture()
  await f.receive(oneEach(3))
  await f.rows(giveTroubles('deaths = 4', `key <> 'k0'`))
  await f.rows(abandonLanes(`depth = 1, begun = case when key <> 'k2' then head end`))
  await start(f, { handle: recordEffect })

  await reach(f, 0, `status = 'pending'`)
  expect(
    await f.rows('select status, parked_reason, deaths, attempts from tandem.inbox order by key'),
  ).toEqual([
    { status: 'done', parked_reason: null, deaths: 1, attempts: 1 },
    { status: 'parked', parked_reason: 'deaths', deaths: 5, attempts: 0 },
    { status: 'done', parked_reason: null, deaths: 4, attempts: 1 },
  ])
})

test('from its third death, a message runs alone in its process', async () => {
  const f = await createFixture()
  await f.receive(oneEach(30))
  await f.rows(giveTroubles('deaths = 3', `key in ('k3', 'k17')`))
  const running = new Set()
  const company = new Map()
  await start(f, {
    async handle(message, context) {
      running.add(message.key)
      for (const key of running) company.set(key, Math.max(company.get(key) ?? 0, running.size))
      await recordEffect(message, context)
      running.delete(message.key)
    },
  })
  await reach(f, 30, `status = 'done'`)
  expect([company.get('k3'), company.get('k17')]).toEqual([1, 1])
  expect(Math.max(...company.values())).toBeGreaterThan(1)
})

/** A run that waits, while another process takes its message over and waits too. */
async function overlap(firstEnds) {
  const f = await createFixture()
  await f.receive(oneEach(1))
  const [first, second] = [latch(), latch()]
  let runs = 0
  const handler = (mayEnd, end) => ({
    retry: fixed({ retries: 0, delayMs: 0 }),
    async handle(message, context) {
      runs++
      await recordEffect(message, context)
      await mayEnd
      end()
    },
  })
  await start(f, handler(first, firstEnds), { concurrency: 1 })
  await until(() => runs === 1)
  const rival = f.tandem()
  rival.subscription('main').on(
    Ping,
    handler(second, () => {}),
  )
  const kit = createTestKit(rival)
  // The first process renews its lease, so this lapse is only a moment in which it was busy.
  await f.rows(abandonLanes())
  const delivering = kit.deliver('main', Ping, { key: 'k0', n: 0 }, { id: 'k00' })
  await until(() => runs === 2)
  first.open()
  await reach(f, 0, `status = 'pending'`)
  second.open()
  return { ...f, delivered: await delivering }
}

test('of two runs the first to finish wins, though its claim has been taken over', async () => {
  const f = await overlap(() => {})
  expect(f.delivered).toMatchObject({ status: 'done', attempts: 1, lastError: null })
  expect(await f.effects('k0')).toEqual([0])
})

test('a failure counts too, and a run that began before the message was parked commits nothing', async () => {
  const f = await overlap(() => {
    throw new Error('boom')
  })
  expect(f.delivered).toMatchObject({ status: 'parked', attempts: 1, lastError: 'boom' })
  expect(await f.effects('k0')).toEqual([])
})

test.each(['read committed', 'serializable'])(
  "at %s, an operator's compensate fences a running handler out",
  async (level) => {
    const f = await createFixture()
    await f.receive(oneEach(1))
    const [begun, mayFinish] = [latch(), latch()]
    await start(f, {
      async handle(message, context) {
        await context.tx.query(`set transaction isolation level ${level}`)
        await recordEffect(message, context)
        begun.open()
        await mayFinish
      },
      compensate() {},
    })
    await begun
    const admin = createAdmin({ name: 'db', pool: f.pool })
    expect(await admin.act('inbox', 'compensate', { ids: ['k00'] }, { actor: 'ops' })).toMatchObject({
      changed: 1,
    })
    mayFinish.open()
    await reach(f, 1, `status = 'compensated' and last_error is null`)
    expect(await f.effects('k0')).toEqual([])
  },
)

test('a claim whose answer was lost is made again by its own process, and blames nobody', async () => {
  const f = await createFixture()
  const tandem = await start(f, { handle: recordEffect })
  await until(() => f.count('tandem.inbox_workers'))
  await f.rows('update tandem.subscriptions set paused = true')
  await f.receive(oneEach(3))
  await f.rows(`update tandem.inbox_lanes set worker = (select id from tandem.inbox_workers), claim = 1, depth = 1, begun = head;
                update tandem.subscriptions set paused = false`)
  await reach(f, 3, `status = 'done' and deaths = 0`)
  await tandem.stop()
  expect(await f.count('tandem.inbox_workers')).toBe(0)
})
