import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { assertClean } from '../support/checker.ts'
import { ownPostgres, ownRabbitmq } from '../support/own-servers.ts'
import { call, newUser } from '../support/shop.ts'
import { TWO_OF_EACH } from '../support/shop-rig.ts'
import { forTest, shopForTest } from '../support/shop-suite.ts'
import { terminate } from '../support/signals.ts'
import { until } from '../support/until.ts'

async function expectPromptExit(members) {
  for (const { ended, tookMs } of await Promise.all(members.map(terminate))) {
    expect(ended).toBe('status 0')
    expect(tookMs).toBeLessThan(10_000)
  }
}

const startAgain = (members) =>
  Promise.all(members.map((member) => member.restart().then(() => member.ready())))

test('stopping the broker and then the database, each for ten retry budgets, parks and compensates nothing', async () => {
  const postgres = await forTest(ownPostgres())
  const rabbitmq = await forTest(ownRabbitmq())
  const env = { RETRY_MAX: '2', RETRY_DELAY_MS: '200' }
  const shop = await shopForTest({ databaseUrl: postgres.url, amqpUrl: rabbitmq.url, env })
  await shop.underTraffic(async () => {
    for (const server of [rabbitmq, postgres]) {
      await server.stop()
      await sleep(10 * 2 * 200)
      await server.start()
      await shop.roundTrip()
    }
  })
  assertClean(await shop.finish())
})

test('during a memory alarm orders are accepted and SIGTERM is obeyed within 10 s; afterwards all drains', async () => {
  const rabbitmq = await forTest(ownRabbitmq())
  const shop = await shopForTest({ amqpUrl: rabbitmq.url })
  await shop.underTraffic(async () => {
    await rabbitmq.ctl('set_vm_memory_high_watermark', 'absolute', '1MB')
    await until(async () => (await call('GET', `${shop.first('orders-relay').url}/readyz`)).status === 503)
    const order = await shop.customers.place(newUser())
    expect(order.tries).toBe(1)
    await expectPromptExit(shop.members)
    expect(await shop.statusOf(order)).toBe('placed')
    await Promise.all(shop.members.map((member) => member.restart()))
    await rabbitmq.ctl('set_vm_memory_high_watermark', '0.6')
  })
  assertClean(await shop.finish())
})

test('every process exits within 10 s of SIGTERM while all its connections are silent', async () => {
  const shop = await shopForTest()
  await shop.underTraffic(async () => {
    for (const proxy of shop.proxies) proxy.blackhole()
    await expectPromptExit(shop.members)
    for (const proxy of shop.proxies) proxy.heal()
    await startAgain(shop.members)
  })
  assertClean(await shop.finish())
})

test('each refund follows its order through a rolling restart of every process', async () => {
  const shop = await shopForTest({ roles: TWO_OF_EACH })
  let restarting = true
  const pairs = Array.from({ length: 8 }, async () => {
    const userId = newUser()
    for (; restarting; await sleep(100)) await shop.customers.refund(await shop.customers.place(userId))
  })
  for (const member of shop.members) {
    await expectPromptExit([member])
    await startAgain([member])
  }
  restarting = false
  await Promise.all(pairs)
  assertClean(await shop.finish())
  expect(shop.customers.orders.length).toBeGreaterThan(50)
})
