import { expect, test } from 'vitest'
import { z } from 'zod'
import { createFixture, until } from '../../test/fixture.ts'
import { createReleaseRig } from '../../test/release-rig.ts'
import { createAdmin } from '../admin/index.ts'
import { defineEvent, queueName } from '../index.ts'
import { createTestKit } from '../testing/index.ts'
import { readEvent } from './read-event.ts'

const V1 = defineEvent('renamed', z.object({ name: z.string() }))
const V2 = defineEvent('renamed', z.object({ fullName: z.string() }), {
  version: 2,
  upcast: { 1: (old) => ({ fullName: old.name }) },
})
const V3 = defineEvent('renamed', z.object({ names: z.array(z.string()) }), {
  version: 3,
  key: ({ names }) => names[0],
  upcast: {
    ...V2.upcast,
    // It changes its argument, which must not show in a later reading.
    2: (old) => {
      const names = old.fullName.split(' ')
      delete old.fullName
      return { names }
    },
  },
})

test('messages of every version reach a handler as the newest: enqueued, from SQL, scheduled or sent again', async () => {
  const t = await createReleaseRig(['renamed'])
  await t.send([{ name: 'A 1' }], V1)
  await t.send([{ fullName: 'B 2' }], V2)
  await t.send([{ names: ['C', '3'] }], V3)
  await t.rows(`select tandem.enqueue('renamed', null, '{"name": "D 1"}')`)
  await t.rows(
    `select tandem.enqueue('renamed', null, '{"fullName": "E 2"}', gen_random_uuid(), version => 2)`,
  )
  await t.sender.transaction((_tx, { enqueue }) =>
    enqueue(V2, { fullName: 'F 2' }, { deliverAt: new Date() }),
  )
  await until(async () => (await t.count(`tandem.outbox where status = 'published'`)) === 6)

  const channel = await t.channel()
  const bodies = []
  await channel.consume(queueName(t.exchange, 'main'), ({ content }) => bodies.push(JSON.parse(content)), {
    noAck: true,
  })
  await until(() => bodies.length === 6)
  await channel.close()
  expect(bodies[0]).not.toHaveProperty('tandemdataversion')
  expect(bodies.map((body) => body.tandemdataversion)).toEqual([undefined, 2, 3, undefined, 2, 2])

  const seen = []
  const handleBatch = (messages) => seen.push(...messages.map(({ data }) => data.names.join()))
  await t.replica((subscription) => subscription.on(V3, { handleBatch }), { startAt: 'earliest' })
  await t.reach(6, `status = 'done'`)
  expect(seen.sort()).toEqual(['A,1', 'B,2', 'C,3', 'D,1', 'E,2', 'F,2'])
})

test('a check-back reads an older prepared message as the newest, and leaves a newer one alone', async () => {
  const f = await createFixture()
  const seen = []
  const owner = (event) => {
    const tandem = f.tandem()
    tandem.checkBack(event, {
      check: ({ data }) => seen.push(data) && 'commit',
      onDecision: ({ data }) => seen.push(data),
    })
    return tandem
  }
  await owner(V1).transaction((_tx, { prepare }) => prepare(V1, { name: 'A' }))
  await owner(V3).transaction((_tx, { prepare }) => prepare(V3, { names: ['B'] }, { id: 'newer' }))

  const middle = owner(V2)
  await createTestKit(middle).checkNow()
  expect(seen).toEqual([{ fullName: 'A' }, { fullName: 'A' }])
  await expect(middle.transaction((_tx, { commit }) => commit('newer'))).rejects.toThrow('of version 3')
  expect(await f.rows('select version, status, checks from tandem.held order by position')).toEqual([
    { version: 1, status: 'committed', checks: 1 },
    { version: 3, status: 'prepared', checks: 0 },
  ])
  expect(await createTestKit(middle).enqueued(V3)).toEqual([{ names: ['A'] }])
})

test('the test kit delivers any version, and a message that a wrong step has parked runs after its fix', async () => {
  const f = await createFixture()
  const seen = []
  const kitOf = (event) => {
    const tandem = f.tandem()
    tandem.subscription('main').on(event, { handle: ({ key, data }) => seen.push([key, data]) })
    return createTestKit(tandem)
  }
  const deliver = (data, version, event = V3) => kitOf(event).deliver('main', event, data, { version })
  const withStep = (step) => defineEvent('renamed', V2.schema, { version: 2, upcast: { 1: step } })

  expect(await deliver({ name: 'A B' }, 1)).toMatchObject({ status: 'done' })
  expect(await deliver({}, 4)).toMatchObject({
    status: 'parked',
    lastError: expect.stringContaining('version 4'),
  })
  const parked = [
    await deliver(
      { name: 'C' },
      1,
      withStep((old) => ({ fullName: old.nam })),
    ),
    await deliver(
      { name: 'C' },
      1,
      withStep((old) => old.a.b),
    ),
    await deliver(
      { name: 'C' },
      1,
      withStep(async (old) => old),
    ),
  ]
  expect(parked.map(({ lastError }) => lastError)).toEqual([
    expect.stringMatching(/^after the upcast from version 1, data.fullName/),
    expect.stringMatching(/^the upcast from version 1 threw: Cannot read/),
    expect.stringMatching(/^after the upcast from version 1, data is of type Promise/),
  ])

  await createAdmin({ name: 'test', pool: f.pool }).act(
    'inbox',
    'replay',
    { ids: [parked[0].id] },
    { actor: 'test' },
  )
  expect(await kitOf(V3).retryNow('main', parked[0].id)).toMatchObject({ status: 'done' })
  expect(seen).toEqual([
    ['A', { names: ['A', 'B'] }],
    [null, { names: ['C'] }],
  ])
})

test.each([
  [{ version: 3, upcast: { 2: (old) => old } }, 'lacks a function from version 1'],
  [{ upcast: { 1: (old) => old } }, 'has a step from 1, but the version is 1'],
  [{ version: 0 }, 'must be a whole number'],
  [{ version: '2' }, 'must be a whole number'],
])('%j is refused where it is defined', (options, reason) => {
  expect(() => defineEvent('a', {}, options)).toThrow(reason)
})

test.each([0, 1.5, 2 ** 31, '2', {}])('a delivery of version %j is unreadable', (tandemdataversion) => {
  const event = { specversion: '1.0', id: 'a', source: 's', type: 't', tandemdataversion }
  expect(readEvent({ content: Buffer.from(JSON.stringify(event)), properties: {} }).problem).toContain(
    'tandemdataversion must be',
  )
})

test('SQL refuses a version below 1', async () => {
  const f = await createFixture()
  await expect(f.rows(`select tandem.enqueue('a', null, '{}', version => 0)`)).rejects.toThrow(
    'version must be',
  )
})
