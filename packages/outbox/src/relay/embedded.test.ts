import { expect, inject, onTestFinished, test } from 'vitest'
import { createDatabase } from '../../../../test/support/database.ts'
import { createFixture, Ping, Pong, range, until } from '../../test/fixture.ts'
import { createAdmin, findProblems } from '../admin/index.ts'
import { createPool, createTandem, fromPg } from '../index.ts'

test.each(['asker', 'answerer'])(
  'two services of one object each exchange messages in order, when the %s is the first to start',
  async (first) => {
    const f = await createFixture()
    const database = await createDatabase()
    const pool = createPool(database.url)
    const { exchange, logger } = f
    const common = { amqpUrl: inject('amqpUrl'), exchange, logger, migrate: true, relay: true }
    const answerer = createTandem({ db: fromPg(pool), source: 'answerer', ...common })
    onTestFinished(() =>
      answerer
        .stop()
        .then(() => pool.end())
        .then(database.drop),
    )
    answerer.subscription('questions').on(Ping, ({ data }, { enqueue }) => enqueue(Pong, data))
    const asker = f.tandem({ relay: true })
    const answers = []
    asker.subscription('answers').on(Pong, ({ data }) => void answers.push(data.n))
    const ask = (n) => asker.transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n }))

    if (first === 'answerer') await answerer.start()
    await asker.start()
    for (const n of range(10)) await ask(n)
    await until(() => f.count(`tandem.outbox where status = 'published'`))
    if (first === 'asker') await answerer.start()
    for (const n of range(10)) await ask(10 + n)

    await until(() => answers.length >= 20)
    expect(answers).toEqual(range(20))
    expect([asker.health().broker, asker.relay.health().active]).toEqual([true, true])
    await until(
      async () => findProblems(await createAdmin({ name: 'asker', pool: f.pool }).status(), 0).length === 0,
    )
    expect(f.logs.filter(({ level }) => level !== 'info')).toEqual([])
    await asker.stop()
    expect(await f.count('tandem.processes')).toBe(0)
  },
)

test('a commit wakes the relay of its own process with no NOTIFY, and any other with one', async () => {
  const f = await createFixture()
  const withRelay = f.tandem({ relay: true })
  await withRelay.start()
  await until(() => withRelay.relay.health().active)
  const listener = await f.pool.connect()
  onTestFinished(() => listener.release(true))
  const heard = []
  listener.on('notification', ({ payload }) => heard.push(payload))
  await listener.query('listen tandem')

  await withRelay.transaction((_tx, { enqueue }) => enqueue(Ping, { n: 1 }))
  await until(() => f.count(`tandem.outbox where status = 'published'`))
  await listener.query(`notify tandem, 'between'`)
  await f.tandem().transaction((_tx, { enqueue }) => enqueue(Ping, { n: 2 }))

  await until(() => heard.at(-1) === 'outbox' && heard.includes('between'))
  expect(heard).toEqual(['between', 'outbox'])
})

test('a relay or a migration that is asked for in the wrong way is refused at once', async () => {
  const f = await createFixture()
  expect(() => f.tandem({ relay: true, amqpUrl: undefined })).toThrow('The relay needs amqpUrl')
  expect(() => f.tandem({ relay: 'yes' })).toThrow('relay takes its options as an object')
  expect(() => f.tandem({ migrate: 'yes' })).toThrow('migrate must be true or false')
})
