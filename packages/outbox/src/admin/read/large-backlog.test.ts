import { expect, test } from 'vitest'
import { storeInInbox } from '../../../../../test/support/stored-inbox.ts'
import { createFixture, until } from '../../../test/fixture.ts'
import { createAdmin } from '../index.ts'
import { STRETCH_ROWS } from './list.ts'

test('a large backlog is first given as a lower bound, then exactly, and both are labelled', async () => {
  const f = await createFixture()
  await f.rows(`
    insert into tandem.held (message_id, type, data, size_bytes, status, last_error)
    select n, 't', '1', 1, 'parked', case when n = 1 then 'rare' else 'common' end from generate_series(1, 21000) n`)
  const admin = createAdmin({ name: 'db', pool: f.pool })
  const atOnce = { maxAgeMs: 60_000, wait: false }

  expect(await admin.overview(atOnce)).toMatchObject({
    counted: { at: null },
    backlog: { held: { parked: 20_000 } },
  })
  expect(await admin.parked(atOnce)).toMatchObject([{ counted: { at: null }, count: 2000 }])
  await until(
    async () => (await admin.overview(atOnce)).counted.at && (await admin.parked(atOnce))[0].counted.at,
  )
  expect((await admin.overview(atOnce)).backlog.held.parked).toBe(21_000)
  const [common, rare] = await admin.parked(atOnce)
  expect([common.count, rare.count]).toEqual([20_999, 1])
  expect(await admin.count('held', common.filter)).toEqual({ count: 4000, exact: false })
  expect(await admin.overview()).not.toHaveProperty('counted')

  await f.rows('delete from tandem.held where position > 5')
  expect(await admin.overview(atOnce)).not.toHaveProperty('counted')
  expect((await admin.parked(atOnce))[0]).toMatchObject({ count: 4 })
})

test('pending messages are all found under more parked ones than a page reads, and their total is a lower bound', async () => {
  const f = await createFixture()
  await f.rows(`
    ${storeInInbox(
      'subscription, source, message_id, type, key, ordered, data, size_bytes, status, parked_reason',
      `select 's', 'a', n, 't', 'k' || n, true, '1', 1, case when n <= 3 then 'pending' else 'parked' end,
           case when n > 3 then 'rejected' end
    from generate_series(1, ${STRETCH_ROWS + 10}) n`,
    )}`)
  const admin = createAdmin({ name: 'db', pool: f.pool })

  const first = await admin.list('inbox', { status: 'pending' })
  const second = await admin.list('inbox', { status: 'pending', cursor: first.nextCursor })
  expect([first.items, second.items.map((row) => row.messageId), second.nextCursor]).toEqual([
    [],
    ['3', '2', '1'],
    null,
  ])
  expect(await admin.count('inbox', { status: 'pending' })).toMatchObject({ exact: false })
})

test('no page reads all that was discarded behind a parked message, and the exact count leaves it out', async () => {
  const f = await createFixture()
  await f.rows(
    storeInInbox(
      'subscription, source, message_id, type, key, ordered, data, size_bytes, status, finished_at',
      `select 's', 'a', n, 't', 'k', true, '1', 1, case n when 1 then 'parked' when 21000 then 'pending' else 'discarded' end,
           case when n not in (1, 21000) then now() end
       from generate_series(1, 21000) n`,
    ),
  )
  const admin = createAdmin({ name: 'db', pool: f.pool })

  expect(await admin.count('inbox', { status: 'pending' })).toEqual({ count: 0, exact: false })
  expect(await admin.list('inbox', { status: 'pending' })).toMatchObject({ items: [{ messageId: '21000' }] })
  expect((await admin.overview()).backlog.inbox).toMatchObject([{ pending: 1, parked: 1 }])
  expect(await admin.overview({ maxAgeMs: 60_000, wait: false })).toMatchObject({
    counted: { at: null },
    backlog: { inbox: [{ pending: 0, parked: 1 }] },
  })
  await until(async () => (await admin.overview({ maxAgeMs: 60_000, wait: false })).counted.at)
})

test('stuck messages are found without reading the finished ones', async () => {
  const f = await createFixture()
  // A search by cause reads 4,000 rows at most.
  await f.rows(
    storeInInbox(
      'subscription, source, message_id, type, key, ordered, data, size_bytes, status, parked_reason, finished_at',
      `select 's', 'a', n, 't', 'k' || n, true, '1', 1, case when n = 1 then 'parked' else 'done' end,
           case when n = 1 then 'rejected' end, case when n > 1 then now() end
       from generate_series(1, 4010) n`,
    ),
  )
  const admin = createAdmin({ name: 'db', pool: f.pool })
  const filter = { stuck: true, cause: 'no error' }

  expect(await admin.count('inbox', filter)).toEqual({ count: 1, exact: true })
  expect(await admin.list('inbox', filter)).toMatchObject({ items: [{ messageId: '1' }], nextCursor: null })
})
