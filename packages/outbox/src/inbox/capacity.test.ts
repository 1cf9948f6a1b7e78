import { expect, test } from 'vitest'
import { createFixture, latch, Ping, Pong, range, recordEffect, until } from '../../test/fixture.ts'

const arrive = (f, subscription, type, keys, each = 1) =>
  f.rows(
    `select tandem.append_inbox($1, true, jsonb_agg(jsonb_build_object('source', 's', 'message_id', gen_random_uuid(),
       'type', $2::text, 'key', $2 || n % $3, 'data', jsonb_build_object('key', $2 || n % $3, 'n', n), 'size_bytes', 20) order by n))
     from generate_series(1, $3::integer * $4) n`,
    subscription,
    type,
    keys,
    each,
  )
const done = (f, where) => f.count(`tandem.inbox where status = 'done' and ${where}`)

test('handlers that hang in several subscriptions leave connections to the application and to another subscription', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const mayFinish = latch()
  let hanging = 0
  const handle = () => {
    hanging++
    return mayFinish
  }
  for (const name of ['one', 'two']) {
    tandem.subscription(name).on(Ping, { handle })
    await arrive(f, name, 'ping', 20)
  }
  tandem.subscription('quick').on(Ping, { handle: recordEffect })
  await tandem.start()
  await until(() => hanging === 7)

  await arrive(f, 'quick', 'ping', 20)
  await until(async () => (await done(f, `subscription = 'quick'`)) === 20)
  const own = await Promise.all(range(2).map(() => f.pool.connect()))
  for (const client of own) client.release()
  expect(hanging).toBe(7)
  mayFinish.open()
  await until(async () => (await done(f, 'true')) === 60)
})

test('when quick handlers begin to hang, what was claimed ahead goes back for another process', async () => {
  const f = await createFixture()
  await arrive(f, 'main', 'ping', 400)
  const mayFinish = latch()
  let runs = 0
  const first = f.tandem()
  first.subscription('main', { concurrency: 2 }).on(Ping, { handle: () => ++runs > 100 && mayFinish })
  await first.start()
  await until(() => runs === 102)

  const second = f.tandem()
  second.subscription('main').on(Ping, { handle() {} })
  await second.start()
  await until(async () => (await done(f, 'true')) === 398)
  mayFinish.open()
})

test.each([
  ['of another type', Pong, 1000, 3],
  ['with a key of its own', Ping, 20, 150],
])('a message %s does not wait for a backlog', async (_, event, keys, each) => {
  const f = await createFixture()
  await arrive(f, 'main', 'ping', keys, each)
  let runs = 0
  const fresh = latch()
  async function handle({ key }) {
    if (key === 'fresh') fresh.open(runs)
    if (++runs !== 100) return
    const arrival = {
      source: 's',
      message_id: 'fresh',
      type: event.type,
      key: 'fresh',
      data: { n: 0 },
      size_bytes: 7,
    }
    await tandem.outside(() =>
      f.rows(`select tandem.append_inbox('main', true, $1)`, JSON.stringify([arrival])),
    )
  }
  const tandem = f.tandem()
  tandem.subscription('main', { concurrency: 1 }).on(Ping, { handle }).on(Pong, { handle })
  await tandem.start()
  expect(await fresh).toBeLessThan(800)
})

test("a release that shortens a rate limit's window runs the backlog at its own rate", async () => {
  const f = await createFixture()
  await arrive(f, 'main', 'ping', 6)
  async function release(perMs) {
    const tandem = f.tandem()
    tandem.subscription('main', { rateLimit: { max: 2, perMs } }).on(Ping, { handle: recordEffect })
    await tandem.start()
    return tandem
  }
  const slow = await release(3_600_000)
  await until(async () => (await done(f, 'true')) === 2)
  await slow.stop()
  expect(await done(f, 'true')).toBe(2)
  await release(100)
  await until(async () => (await done(f, 'true')) === 6)
})
