import pg from 'pg'
import Type from 'typebox'
import { expect, test } from 'vitest'
import { createFixture, Ping, range, until } from '../../test/fixture.ts'
import { defineEvent, isDatabaseFault, sqlState } from '../index.ts'

test('a change and its message commit together or not at all', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const write = (n, then) =>
    tandem.transaction(async (tx, { enqueue }) => {
      await tx.query('insert into effects (key, n) values ($1, $2)', ['a', n])
      await enqueue(Ping, { key: 'a', n })
      await then?.(tx)
    })

  await write(1)
  await expect(write(2, () => Promise.reject(new Error('no')))).rejects.toThrow('no')
  const swallowed = await write(3, (tx) => tx.query('select 1 / 0').catch(() => {})).catch((error) => error)

  expect(sqlState(swallowed)).toBe('22012')
  expect(await f.effects('a')).toEqual([1])
  expect(await f.rows('select type, key, data, status from tandem.outbox')).toEqual([
    { type: 'ping', key: 'a', data: { key: 'a', n: 1 }, status: 'pending' },
  ])
})

test('nothing gets out of a transaction that has ended', async () => {
  const f = await createFixture()
  let late
  const timedOut = await f
    .tandem()
    .transaction(
      (tx, outbox) => {
        late = { tx, ...outbox }
        return tx.query('select pg_sleep(5)')
      },
      { timeoutMs: 50 },
    )
    .catch((error) => error)

  expect(timedOut.code).toBe('transaction_timeout')
  expect(isDatabaseFault(timedOut)).toBe(true)
  await expect(late.tx.query('insert into effects (n) values (1)')).rejects.toMatchObject({
    code: 'transaction_ended',
  })
  await expect(late.enqueue(Ping, { n: 1 })).rejects.toMatchObject({ code: 'transaction_ended' })
  expect(await f.count('effects')).toBe(0)
  expect(await f.count('tandem.outbox')).toBe(0)
})

test('enqueues that are not awaited commit in call order, and a repeated id says so', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  await tandem.transaction(async (_tx, { enqueue }) => {
    for (const n of range(50)) void enqueue(Ping, { key: `k${n % 3}`, n }, { id: `id${n}` })
  })
  const results = await tandem.transaction((_tx, { enqueue }) =>
    Promise.all(['id7', 'new', 'new'].map((id) => enqueue(Ping, { n: 50 }, { id }))),
  )

  expect(results.map((result) => result.duplicate)).toEqual([true, false, true])
  expect((await f.rows('select data from tandem.outbox order by position')).map((row) => row.data.n)).toEqual(
    range(51),
  )
})

test('a second writer of a key waits, so that position order is commit order', async () => {
  const f = await createFixture({ lockTimeoutMs: 60_000 })
  const first = await f.pool.connect()
  await first.query('begin')
  await first.query(`select tandem.enqueue('ping', 'a', '{"n": 1}')`)
  const second = f.tandem().transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n: 3 }))
  await until(() =>
    f.count(`pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()`),
  )
  await first.query(`select tandem.enqueue('ping', 'a', '{"n": 2}')`)
  await first.query('commit')
  first.release()
  await second

  expect((await f.rows('select data from tandem.outbox order by position')).map((row) => row.data.n)).toEqual(
    [1, 2, 3],
  )
})

test("enqueue joins the caller's own pg transaction, and refuses a client that is in none", async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const client = new pg.Client(f.url)
  await client.connect()
  for (const outside of [client, f.pool])
    expect(() => tandem.enqueue(outside, Ping, { n: 0 })).toThrow('open transaction')
  for (const [n, end] of ['rollback', 'commit'].entries()) {
    await client.query('begin')
    await tandem.enqueue(client, Ping, { n })
    await client.query(end)
  }
  await client.end()

  expect(await f.rows('select data from tandem.outbox')).toEqual([{ data: { n: 1 } }])
})

test('a bad message is refused by the name of its fault, and stores nothing', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const cases = [
    [{ n: 'one' }, {}, 'data.n must be integer'],
    [{ n: 1, key: 'é'.repeat(513) }, {}, 'key is over its limit of 1024 bytes'],
    [{ n: 1, key: '' }, {}, 'key must be a string that is not empty'],
    [{ n: 1, more: 'x'.repeat(2 ** 20) }, {}, 'over the payload limit of 1048576'],
    [{ n: 1, more: ['\0'] }, {}, 'data.more.0 contains NUL'],
    [{ n: 1, more: '\ud800' }, {}, 'data.more contains NUL or a lone surrogate'],
    [{ n: 1, more: 1n }, {}, 'data.more is a BigInt'],
    [{ n: 1, more: Number.NaN }, {}, 'data.more is not a finite number'],
    [{ n: 1 }, { id: 'x'.repeat(256) }, 'id is over its limit'],
    [{ n: 1 }, { deliverAt: new Date('never') }, 'deliverAt must be a valid Date'],
  ]
  for (const [data, options, text] of cases) {
    await expect(
      tandem.transaction(async (_tx, { enqueue }) => void enqueue(Ping, data, options)),
    ).rejects.toThrow(text)
  }
  for (const [args, text] of [
    [`repeat('t', 256), 'k', '{}'`, 'type must be'],
    [`'t', repeat('k', 1025), '{}'`, 'key must be'],
    [`'t', 'k', to_jsonb(repeat('d', 1048576))`, 'over the payload limit'],
    [`'t', 'k', null`, 'data must not be null'],
  ]) {
    await expect(f.rows(`select tandem.enqueue(${args})`)).rejects.toThrow(text)
  }
  expect(() => defineEvent('t'.repeat(256), Type.Null())).toThrow('type must be')
  expect(await f.count('tandem.outbox')).toBe(0)
})

test('the SQL function takes its id as text or uuid, and returns it again for a repeat', async () => {
  const f = await createFixture()
  const id = '00000000-0000-4000-8000-000000000001'
  for (const cast of ['', '::uuid', '::text']) {
    const rows = await f.rows(
      `select tandem.enqueue('t', null, '{}', id => $1${cast}, subject => 's') as id`,
      id,
    )
    expect(rows).toEqual([{ id }])
  }
  expect(await f.rows('select message_id, subject from tandem.outbox')).toEqual([
    { message_id: id, subject: 's' },
  ])
})
