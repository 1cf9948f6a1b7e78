import { expect, test } from 'vitest'
import { createFixture, Ping, until } from '../../test/fixture.ts'

const send = (tandem) => tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { n: 1 }))
const published = (f, count) =>
  until(async () => (await f.count(`tandem.outbox where status = 'published'`)) === count)

test('whatever the order of starts and stops, a start that resolves leaves one relay publishing', async () => {
  const f = await createFixture()
  const relay = await f.relay()
  await relay.start()
  await send(f.tandem())
  await published(f, 1)

  await relay.stop()
  const overtaken = expect(relay.start()).rejects.toThrow('stopped before it had started')
  await relay.stop()
  await overtaken
  expect(await f.count('tandem.processes')).toBe(0)

  await relay.start()
  await Promise.all([relay.stop(), relay.start(), relay.start()])
  await send(f.tandem())
  await published(f, 2)
  expect(relay.health()).toMatchObject({ broker: true, active: true })
  expect(await f.count('tandem.processes')).toBe(1)
})

test('of two sources that start at once on a database, one is refused, even after the other has gone', async () => {
  const f = await createFixture()
  const sources = ['billing', 'shipping']
  const results = await Promise.allSettled(sources.map((source) => f.relay({ source })))
  const loser = results.findIndex(({ status }) => status === 'rejected')
  expect(results[loser].reason).toMatchObject({ code: 'source_conflict' })
  await results[1 - loser].value.stop()

  const source = sources[loser]
  const { message } = await f.relay({ source }).catch((error) => error)
  expect(message).toContain(`published as ${sources[1 - loser]}`)
  await f.rows(message.split('run: ')[1])
  const renamed = await f.relay({ source })
  await until(() => renamed.health().active)
})

test("a writer whose source is not the relay's is published all the same, and warned once", async () => {
  const f = await createFixture()
  await f.relay()
  const other = f.tandem({ source: 'other' })
  for (const tandem of [f.tandem(), other, other]) await send(tandem)
  await published(f, 3)
  const warnings = () => f.logs.filter((line) => line.publishedAs)
  await until(() => warnings().length)
  expect(warnings()).toMatchObject([{ level: 'warn', source: 'other', publishedAs: 'test' }])
})
