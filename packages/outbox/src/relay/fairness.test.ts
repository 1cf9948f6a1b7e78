import { expect, test } from 'vitest'
import { createFixture, Ping, Pong, range, until } from '../../test/fixture.ts'
import { createTestKit } from '../testing/index.ts'

const append = (f, count, keyOfN, type = 'ping') =>
  f.rows(`insert into tandem.outbox (message_id, type, key, data, size_bytes)
          select gen_random_uuid(), '${type}', ${keyOfN}, jsonb_build_object('n', n), 9 from generate_series(1, ${count}) n`)

test.each([1, 8])(
  'other keys, and messages with none, pass the backlog of %i busy keys, in order',
  async (keys) => {
    const f = await createFixture()
    await append(f, 60_000, `'busy' || n % ${keys}`)
    await append(f, 600, `case when n % 201 > 0 then 'fresh' || n % 201 end`)
    await append(f, 30, `'long'`)
    await f.relay()
    const others = `tandem.outbox where (key not like 'busy%') is not false`
    await until(async () => (await f.count(`${others} and status = 'pending'`)) === 0, {
      timeoutMs: 100_000,
      everyMs: 100,
    })

    const logged =
      await f.rows(`select key, position::integer from tandem.stream_log, unnest(positions) with ordinality sent (position, at)
                               join tandem.outbox using (position) order by first_n, at`)
    expect(logged.findLastIndex(({ key }) => !key?.startsWith('busy'))).toBeLessThan(30_000)
    const last = new Map()
    for (const { key, position } of logged.filter(({ key }) => key !== null)) {
      if (position < (last.get(key) ?? 0)) expect.unreachable(`${key} is out of order`)
      last.set(key, position)
    }
  },
)

test('a sweep takes nothing from behind a refused message, and reads little of a busy key', async () => {
  const f = await createFixture()
  await append(f, 20_000, `'busy'`)
  await append(f, 3, `'stuck'`)
  await append(f, 2, `'fresh'`)
  await f.rows('update tandem.outbox set waiting = true where position = 20001')
  const client = await f.pool.connect()
  await client.query('begin')
  const swept = await client.query(
    `select s.position, next_key from tandem.read_outbox(0, 0, 0, 9999, '{}', 500, '{busy}') s`,
  )
  const read = await client.query(
    `select sum(pg_stat_get_xact_tuples_returned(oid))::integer from pg_class where relname like 'outbox%'`,
  )
  client.release(true)
  expect(swept.rows).toEqual(['20004', '20005'].map((position) => ({ position, next_key: null })))
  expect(read.rows[0].sum).toBeLessThan(100)
})

test('a read sets aside more of a stuck key than it meets, and nothing of another', async () => {
  const f = await createFixture()
  await append(f, 100, `'stuck'`)
  await append(f, 5, `'fresh'`)
  await f.rows('update tandem.outbox set waiting = true where position = 1')
  await f.rows(`select from tandem.read_outbox(0, 0, 10, 9999, '{}')`)
  expect(
    await f.rows('select count(*)::integer, max(position)::integer from tandem.outbox where waiting'),
  ).toEqual([{ count: 41, max: 41 }])
})

test('in a subscription, one type does not wait for the flood of another', async () => {
  const f = await createFixture()
  await f.receive(range(300).map((n) => ({ key: `k${n}`, n })))
  const tandem = f.tandem()
  const types = []
  const handler = { handle: ({ type }) => void types.push(type) }
  tandem.subscription('main', { concurrency: 2 }).on(Ping, handler).on(Pong, handler)
  await createTestKit(tandem).deliver('main', Pong, { n: 1 })
  expect(types).toHaveLength(301)
  // The flood has the first claim, and the other type leads the second.
  expect(types.indexOf('pong')).toBeLessThan(16)
})
