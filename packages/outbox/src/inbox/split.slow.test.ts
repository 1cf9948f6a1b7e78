import { expect, test } from 'vitest'
import { createFixture, Ping, Pong, recordEffect, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'

test('the steps of the manual move a type to a new subscription, which alone gets it from then on', async () => {
  const f = await createFixture()
  const sender = f.tandem()
  async function deploy(layout) {
    const subscriptions = Object.entries(layout).map(([name, events]) => ({
      name,
      types: events.map(({ type }) => type),
    }))
    const relay = await f.relay({ subscriptions })
    const tandem = f.tandem()
    for (const [name, events] of Object.entries(layout)) {
      const subscription = tandem.subscription(name)
      for (const event of events) subscription.on(event, { handle: recordEffect })
    }
    await tandem.start()
    return () => Promise.all([relay.stop(), tandem.stop()])
  }
  async function sendBoth(n) {
    for (const event of [Pong, Ping])
      await sender.transaction((_tx, { enqueue }) => enqueue(event, { key: 'a', n }))
    await until(async () => (await f.count(`effects where n = ${n}`)) === 2)
  }

  const stopOld = await deploy({ main: [Ping, Pong] })
  await sendBoth(0)
  await until(async () => (await f.count(`tandem.subscribers where 'pong' = any (handled)`)) === 1)
  await deploy({ main: [Ping], second: [Pong] })
  await stopOld()
  await until(() => createAdmin({ name: 'test', pool: f.pool }).unbind('main', 'pong', { actor: 'test' }))
  await until(async () => (await f.count('tandem.subscribers where needs_cleanup')) === 0)
  await sendBoth(1)

  expect(
    await f.rows(`select subscription, type from tandem.inbox where data ->> 'n' = '1' order by 1`),
  ).toEqual([
    { subscription: 'main', type: 'ping' },
    { subscription: 'second', type: 'pong' },
  ])
})
