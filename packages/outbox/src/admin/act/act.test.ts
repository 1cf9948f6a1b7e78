import { expect, test } from 'vitest'
import { giveTroubles } from '../../../../../test/support/stored-inbox.ts'
import { createFixture, Ping, range } from '../../../test/fixture.ts'
import { fixed, Rejection } from '../../index.ts'
import { createTestKit } from '../../testing/index.ts'
import { createAdmin, history, trace } from '../index.ts'

const by = { actor: 'ops', note: 'why' }

async function setUp(configure = () => {}) {
  const f = await createFixture()
  const database = { name: 'db', pool: f.pool }
  const tandem = f.tandem()
  configure(tandem)
  const park = (where, error = `'boom'`) =>
    f.rows(
      giveTroubles(
        `parked_reason = 'rejected', last_error = (select ${error} from tandem.inbox_messages m where m.position = inbox_troubles.position)`,
        where,
      ),
    )
  const receive = (count) => f.receive(range(count).map((n) => ({ key: `user-${n}`, n })))
  return { ...f, database, tandem, admin: createAdmin(database), kit: createTestKit(tandem), park, receive }
}

test('a confirmed action changes only the rows of its preview, though older ones have come to match', async () => {
  const t = await setUp()
  await t.receive(6)
  await t.park('position > 3')
  const shown = await t.admin.act('inbox', 'discard', { status: 'parked' }, { ...by, dryRun: true })
  expect(shown).toMatchObject({
    changed: 3,
    types: ['ping'],
    sample: [{ key: 'user-3', lastError: 'boom' }, {}, {}],
  })
  await t.park('position <= 2')
  await t.admin.act('inbox', 'replay', { positions: ['6'] }, by)

  const done = await t.admin.act('inbox', 'discard', { status: 'parked' }, { ...by, preview: shown.preview })
  expect(done).toMatchObject({
    changed: 2,
    refused: [
      { reason: 'it came to match after the preview', count: 2 },
      { reason: 'its state changed meanwhile', count: 1 },
    ],
  })
  expect(
    await t.rows(`select position::integer from tandem.inbox where status = 'discarded' order by 1`),
  ).toEqual([{ position: 4 }, { position: 5 }])
  for (const preview of ['', 'nonsense', 7]) {
    await expect(t.admin.act('inbox', 'discard', { status: 'parked' }, { ...by, preview })).rejects.toThrow(
      'must come from a dry run',
    )
  }
})

test('a confirmation leaves alone a message that has been corrected since, even if it is parked again', async () => {
  const t = await setUp()
  await t.receive(3)
  await t.park('true')
  const all = { type: 'ping' }
  const { preview, sample } = await t.admin.act('inbox', 'discard', all, { ...by, dryRun: true })
  for (const { messageId } of sample.slice(0, 2)) await t.admin.edit({ messageId }, '{"n": 99}', by)
  await t.park('position = 1')

  expect(await t.admin.act('inbox', 'discard', all, { ...by, preview })).toMatchObject({
    changed: 1,
    refused: [{ reason: 'its state changed meanwhile', count: 2 }],
  })
  const statuses = await t.rows('select status from tandem.inbox order by position')
  expect(statuses.map(({ status }) => status)).toEqual(['parked', 'pending', 'discarded'])
})

test('the history finds an action by its id, and by whatever its entry says in any letter case', async () => {
  const t = await setUp()
  await t.receive(3)
  await t.park('true')
  const actionId = crypto.randomUUID()
  const [{ messageId }] = (await t.admin.list('inbox')).items
  await t.admin.edit({ messageId }, '{"key": "user-2", "n": "Mended"}', { actor: 'bob' })
  await t.admin.act(
    'inbox',
    'discard',
    { status: 'parked' },
    { actor: 'Ölaf', note: 'Срочно (50%)', actionId },
  )
  const found = async (query) => (await history([t.database], query)).items.map(({ actor }) => actor).join()

  expect(await found({ actionId })).toBe('Ölaf')
  expect((await t.admin.history({ actionId })).items).toHaveLength(2)
  for (const search of ['öLAF', 'сРОЧНО (50%)', 'Status Parked', '2 messages', 'INBOX.DISCARD'])
    expect(await found({ search }), search).toBe('Ölaf')
  for (const search of ['mended', messageId.slice(-10).toUpperCase()])
    expect(await found({ search }), search).toBe('bob')
  expect([await found({ search: 'DB' }), await found({ search: '.*' })]).toEqual(['Ölaf,bob', ''])
})

test.each([new Error('boom'), new Rejection('no')])(
  'a replay that fails with %o spends no attempt, and keeps the schedule',
  async (error) => {
    let thrown = new Error('boom')
    let runs = 0
    const t = await setUp((tandem) =>
      tandem.subscription('main').on(Ping, {
        retry: fixed({ retries: 1, delayMs: 3_600_000 }),
        handle: () => ++runs && Promise.reject(thrown),
        compensate() {},
      }),
    )
    const run = () => t.kit.deliver('main', Ping, { n: 1 }, { id: 'm' })
    const schedule = () => t.rows('select next_attempt_at, compensation_reason from tandem.inbox')
    await run()
    const before = await schedule()

    thrown = error
    for (const _ of range(3)) {
      await t.admin.act('inbox', 'replay', { ids: ['m'] }, by)
      expect(await run()).toMatchObject({ status: 'pending', attempts: 1 })
    }
    expect([runs, await schedule()]).toEqual([4, before])
    expect(await t.kit.retryNow('main', 'm')).toMatchObject({ status: 'compensated', attempts: 2 })
  },
)

test("an operator's request is the first decision, also while its service fails to carry it out", async () => {
  let broken = true
  const t = await setUp((tandem) =>
    tandem.checkBack(Ping, {
      check: () => 'unknown',
      onDecision: () => broken && Promise.reject(new Error('no table')),
    }),
  )
  const commit = () => t.tandem.transaction((_, outbox) => outbox.commit('m'))
  const rollBack = () => t.admin.act('held', 'rollback', { ids: ['m'] }, by)
  await t.tandem.transaction((_, { prepare }) => prepare(Ping, { key: 'k', n: 1 }, { id: 'm' }))
  await t.kit.checkNow()
  await rollBack()
  expect(await commit()).toEqual({ outcome: 'conflict' })

  await t.kit.checkNow()
  expect(await commit()).toEqual({ outcome: 'conflict' })
  expect(await t.admin.parked()).toMatchObject([{ reason: 'request_failed', cause: 'no table' }])
  expect((await trace([t.database], 'm')).waitingFor).toMatchObject([
    { kind: 'operator', text: expect.stringContaining('failed to carry out the rollback: no table') },
  ])

  expect(await t.admin.act('held', 'commit', { status: 'parked' }, by)).toMatchObject({
    changed: 0,
    refused: [{ reason: 'a rollback was requested, and failed; select it by id' }],
  })

  broken = false
  await rollBack()
  await t.kit.checkNow()
  const { events, keys, endings } = await trace([t.database], 'm')
  expect(events.map(({ kind }) => kind).join(' ')).toBe(
    'prepared checked action failed parked action rolled_back',
  )
  expect([keys, endings]).toMatchObject([['k'], [{ status: 'rolled_back', why: 'ops asked for it (why)' }]])
})

test('causes that differ by a number stay apart, and those that differ by an id fall together', async () => {
  const t = await setUp()
  await t.receive(6)
  await t.park(
    'true',
    `format(E'HTTP %s for %s,\\n request %s at %s', 410 + position % 2 * 93, key, gen_random_uuid(), to_json(clock_timestamp() at time zone 'UTC') #>> '{}')`,
  )
  const groups = await t.admin.parked()
  expect(groups.map(({ cause, count }) => [cause, count])).toEqual([
    ['HTTP 503 for #, request # at #', 3],
    ['HTTP 410 for #, request # at #', 3],
  ])
  expect(await t.admin.count('inbox', groups[0].filter)).toEqual({ count: 3, exact: true })
  expect((await t.admin.list('inbox', { error: 'http 410 FOR user-1, request' })).items).toHaveLength(1)
  expect((await t.admin.list('inbox', { error: 'HTTP 4.0 (' })).items).toEqual([])
})

test('long causes that differ only in the middle or at the end stay apart', async () => {
  const t = await setUp()
  await t.receive(3)
  await t.park(
    'true',
    `repeat('x', 300) || (array['a', 'b', 'a'])[position] || repeat('y', 300) || (array['c', 'c', 'd'])[position]`,
  )
  const groups = await t.admin.parked()
  expect(groups).toHaveLength(3)
  for (const { filter } of groups) expect(await t.admin.count('inbox', filter)).toMatchObject({ count: 1 })
})

test('a replay is refused while the run is due or the compensation is under way', async () => {
  const t = await setUp()
  await t.receive(2)
  await t.rows(giveTroubles('failed_at = now(), attempts = 1'))
  await t.rows(
    giveTroubles(`compensation_reason = 'exhausted', retry_at = now() + interval '1 hour'`, 'position = 2'),
  )
  const { changed, refused } = await t.admin.act('inbox', 'replay', { status: 'pending' }, by)
  expect([changed, refused.map(({ reason }) => reason).sort()]).toEqual([
    0,
    ['its compensation is under way', 'its next run is due, or under way'],
  ])
})

test('the history has one row for each action, in order across databases, and keeps the note of one that changed nothing', async () => {
  const [a, b] = [
    await setUp(),
    await setUp((tandem) => tandem.subscription('main').on(Ping, { handle() {} })),
  ]
  const databases = [
    { ...a.database, name: 'a' },
    { ...b.database, name: 'b' },
  ]
  await a.receive(2100)
  await b.kit.deliver('main', Ping, { n: 1 })
  await b.admin.pause('main', by)
  await a.admin.act('inbox', 'discard', { status: 'pending' }, { actor: 'bulk' })
  await b.admin.pause('main', { actor: 'late', note: 'Again' })
  await b.admin.pause('main', { actor: 'silent' })

  const pages = [await history(databases, { limit: 1 })]
  while (pages.at(-1).nextCursor)
    pages.push(await history(databases, { limit: 1, cursor: pages.at(-1).nextCursor }))
  expect(pages.flatMap(({ items }) => items)).toMatchObject([
    { database: 'b', action: 'inbox.pause', changed: false, note: 'Again' },
    { database: 'a', action: 'inbox.discard', messages: 2100, filter: { status: 'pending' } },
    { database: 'b', action: 'inbox.pause', changed: true, messages: 0 },
  ])
  const actors = async (query) => (await history(databases, query)).items.map(({ actor }) => actor)
  expect(await actors({ search: 'user-77' })).toEqual(['bulk'])
  expect(await actors({ search: 'again' })).toEqual(['late'])
  expect(await actors({ until: pages[1].items[0].actedAt })).toEqual(['ops'])
  expect((await b.admin.history()).items).toHaveLength(1)
  await expect(history(databases, { cursor: '1' })).rejects.toMatchObject({ code: 'invalid_input' })
})
