import { afterAll, afterEach, beforeAll, inject, onTestFinished } from 'vitest'
import { assertClean } from './checker.ts'
import { type ShopOptions, startShop } from './shop-rig.ts'

const onTestServers = (options: Partial<ShopOptions>) =>
  startShop({ databaseUrl: inject('databaseUrl'), amqpUrl: inject('amqpUrl'), ...options })

/** One shop for all the tests of a file, filled in before the first. The checker judges it after each. */
export function shopForFile(options: Partial<ShopOptions> = {}) {
  const shop = {} as Awaited<ReturnType<typeof startShop>>
  beforeAll(async () => void Object.assign(shop, await onTestServers(options)))
  afterEach(async () => {
    for (const proxy of shop.proxies) proxy.heal()
    await shop.verify()
  })
  afterAll(async () => {
    const violations = await shop.finish(5000).finally(() => shop.close())
    assertClean(violations)
  })
  return shop
}

/** A shop for the running test, which ends by calling `assertClean(await shop.finish())`. */
export async function shopForTest(options: Partial<ShopOptions> = {}) {
  const shop = await onTestServers(options)
  onTestFinished(() => shop.close(), 60_000)
  return shop
}

/** Removes a server of `own-servers.ts` after the running test, once what was started later has gone. */
export async function forTest(starting) {
  const server = await starting
  onTestFinished(() => server.remove(), 60_000)
  return server
}
