import { test } from 'vitest'
import { assertClean } from '../support/checker.ts'
import { USUAL_RETRIES } from '../support/shop-rig.ts'
import { shopForTest } from '../support/shop-suite.ts'
import { releaseInQuietHours } from './quiet-hours.ts'

test('at one order every 15 s, a bug cancels none, and an ordinary error only the first', async () => {
  const shop = await shopForTest({ env: USUAL_RETRIES })
  await releaseInQuietHours(shop, 2)
  assertClean(await shop.finish())
})
