import { expect, test } from 'vitest'
import { createFixture, Ping, Pong, recordEffect, until } from '../../test/fixture.ts'
import { createStreamRig } from '../../test/stream-rig.ts'
import { createTestKit } from './index.ts'

function kitOf(t) {
  const tandem = t.tandem()
  tandem.subscription('late', { startAt: 'earliest' }).on(Ping, { handle: recordEffect })
  return createTestKit(tandem)
}

test("the kit delivers at once to a subscription that starts at the earliest, and leaves it its senders' past", async () => {
  const t = await createStreamRig()
  await t.relay()
  await t.publish(0, 3)
  expect(await kitOf(t).deliver('late', Ping, { key: 'kit', n: 9 })).toMatchObject({ status: 'done' })
  expect([await t.effects('kit'), await t.effects('a')]).toEqual([[9], []])

  const consumer = await t.consume({ name: 'late', startAt: 'earliest' })
  await until(async () => (await t.effects('a')).join() === '0,1,2')
  await consumer.stop()
  await (await t.channel()).deleteQueue(`${t.exchange}.late`)
})

test.each(['truncate', 'delete from'])(
  'the kit works after a test has emptied the tables with %s',
  async (verb) => {
    const t = await createStreamRig()
    const kit = kitOf(t)
    await kit.deliver('late', Ping, { key: 'a', n: 1 }, { id: 'one' })
    await t.rows(`select tandem.enqueue('ping', 'a', '{"n": 1}')`)
    const tables = await t.rows(
      `select tablename from pg_tables where schemaname = 'tandem' and tablename !~ 'migrations'`,
    )
    for (const { tablename } of tables)
      await t.rows(`${verb} tandem.${tablename} ${verb === 'truncate' ? 'cascade' : ''}`)

    await kit.deliver('late', Ping, { key: 'a', n: 2 }, { id: 'one' })
    expect([await t.effects('a'), await kit.enqueued(Ping)]).toEqual([[1, 2], []])
  },
)

test('a message that an earlier test has blocked is an error, until the kit is reset', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  tandem.subscription('main').on(Ping, {
    async handle({ data }, { enqueue }) {
      if (data.n === 0) throw new Error('boom')
      for (const days of [2, 1])
        await enqueue(Pong, { n: days }, { deliverAt: new Date(Date.now() + days * 86_400_000) })
    },
  })
  const kit = createTestKit(tandem)
  await kit.deliver('main', Ping, { key: 'a', n: 0 }, { id: 'left' })
  await expect(kit.deliver('main', Ping, { key: 'a', n: 1 })).rejects.toThrow(
    'behind left (ping), which is pending: boom',
  )

  await kit.reset()
  expect(await kit.deliver('main', Ping, { key: 'a', n: 1 }, { id: 'left' })).toMatchObject({
    status: 'done',
  })
  expect([await kit.scheduled(Pong), await kit.enqueued(Pong)]).toEqual([[{ n: 1 }, { n: 2 }], []])
  await kit.reset()
  expect(await kit.scheduled(Pong)).toEqual([])
})
