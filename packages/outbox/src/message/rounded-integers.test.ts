import { expect, test } from 'vitest'
import { z } from 'zod'
import { createDatabase } from '../../../../test/support/database.ts'
import { openFormat } from '../../../../test/support/formats.ts'
import { createFixture, until } from '../../test/fixture.ts'
import { createReleaseRig } from '../../test/release-rig.ts'
import { createAdmin } from '../admin/index.ts'
import { defineEvent, migrate } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

const BIG = '9007199254740993'
const Anything = defineEvent('ping', {})
const by = { actor: 'on-call' }

test('an integer that would be rounded is parked, also after a replay, and runs once it is quoted', async () => {
  const t = await createReleaseRig()
  const admin = createAdmin({ name: 'app', pool: t.pool })
  const seen = []
  await t.replica((subscription) =>
    subscription.on(Anything, { handle: ({ data, headers }) => seen.push([data, headers]) }),
  )
  await t.rows(`select tandem.enqueue('ping', 'a', '{"users": [{"id": ${BIG}}]}', 'm')`)
  const parked = `status = 'parked' and last_error like 'data.users.0.id is an integer that%as a string%'`
  await t.reach(1, parked)

  expect(await admin.act('inbox', 'replay', { ids: ['m'] }, by)).toMatchObject({ changed: 1 })
  await t.reach(1, parked)
  expect(seen).toEqual([])

  await admin.edit({ messageId: 'm' }, `{"users": [{"id": "${BIG}"}]}`, by)
  await t.reach(1, `status = 'done'`)
  expect(seen).toEqual([[{ users: [{ id: BIG }] }, {}]])
})

test('an edit cannot bring such an integer into a message that had none', async () => {
  const f = await createFixture()
  const [tandem, admin] = [f.tandem(), createAdmin({ name: 'app', pool: f.pool })]
  tandem.subscription('main').on(defineEvent('a', z.object({ id: z.number() })), { handle() {} })
  await createTestKit(tandem).deliver('main', defineEvent('a', {}), {}, { id: 'm' })

  await expect(admin.edit({ messageId: 'm' }, `{"id": ${BIG}}`, by)).rejects.toThrow(`round ${BIG}`)
  await admin.edit({ messageId: 'm' }, '{"id": 6.02e23}', by)
})

test('such an integer is also found in what 0.2.0 left unfinished', async () => {
  const f = await createFixture({}, async () => {
    const database = await createDatabase()
    await openFormat('0.2.0').restore('app', database.url)
    return database
  })
  await f.rows(`update tandem.inbox set data = data || case key when 'retry' then '{"ids": [-${BIG}]}'::jsonb
    else '{"exact": [${2 ** 60}, 1e23, 6.02e23, 1e400, 0.12345678901234567890, "${BIG}"]}' end`)
  await migrate(f.url)

  expect(
    await f.rows(`select distinct key, headers ->> 'tandemrounded' as digits from tandem.inbox
                  where headers ? 'tandemrounded'`),
  ).toEqual([{ key: 'retry', digits: BIG }])
})

test('a large number that JavaScript sent arrives equal', async () => {
  const t = await createReleaseRig()
  const numbers = [2 ** 53, 2 ** 60, -(2 ** 70), 6.02e23, 1e23, Number.MAX_VALUE, 0.1 + 0.2]
  let seen
  await t.replica((subscription) => subscription.on(Anything, { handle: ({ data }) => (seen = data) }))
  await t.tandem().transaction((_tx, { enqueue }) => enqueue(Anything, numbers))

  expect(await until(() => seen)).toEqual(numbers)
})

test('a plain message is parked only if the rounded integer would reach its handler', async () => {
  const tandem = (await createFixture()).tandem()
  const seen = []
  const subscribe = (name, schema, read = String) =>
    tandem
      .subscription(name, {
        decode: ({ content }) => ({ id: 1, type: 'a', data: JSON.parse(read(content)) }),
      })
      .on(defineEvent('a', schema), { handle: ({ data }) => seen.push(data) })
  subscribe('open', {})
  subscribe('transformed', z.object({ id: z.number().transform(String) }))
  subscribe('dropped', z.object({ n: z.number() }))
  subscribe('quoted', {}, (content) => `${content}`.replace(/-\d+/, '"$&"'))
  const deliver = (name) => createTestKit(tandem).deliverRaw(name, `{"id": -${BIG}, "n": 1}`)

  for (const name of ['open', 'transformed'])
    expect(await deliver(name)).toMatchObject({
      status: 'parked',
      lastError: expect.stringMatching(/^data.id is an/),
    })
  for (const name of ['dropped', 'quoted']) await deliver(name)
  expect(seen).toEqual([{ n: 1 }, { id: `-${BIG}`, n: 1 }])
})
