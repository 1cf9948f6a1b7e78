import { setTimeout as sleep } from 'node:timers/promises'
import { test } from 'vitest'
import { TWO_OF_EACH } from '../support/shop-rig.ts'
import { shopForFile } from '../support/shop-suite.ts'
import { whileSuspended } from '../support/signals.ts'
import { until } from '../support/until.ts'

const RECOVERY_MS = 30_000
const PAST_THE_LEASE_MS = 12_000

// The checker runs after each test. A handler that was suspended past its timeout has spent an attempt.
const shop = shopForFile({ roles: TWO_OF_EACH, env: { RETRY_MAX: '1' } })

/** An order placed after the fault completes, and so does every order from before it. */
async function expectRecovery() {
  const struckAt = new Date()
  await shop.roundTrip(RECOVERY_MS)
  const open = `select from orders where status = 'placed' and paid_at < $1`
  await until(async () => (await shop.ordersDb.query(open, [struckAt])).rowCount === 0, { everyMs: 200 })
  const tookMs = Date.now() - struckAt.getTime()
  console.log(`Recovered in ${tookMs} ms`)
  if (tookMs > RECOVERY_MS) throw new Error(`Recovery took ${tookMs} ms`)
}

test.each(['broker', 'database'])(
  'work resumes within 30 s of every %s connection going silent',
  async (way) => {
    await shop.underTraffic(async () => {
      for (const member of shop.members) member[way].blackhole()
      await expectRecovery()
    })
  },
)

test('a suspended relay is replaced within 30 s, and does no harm when it resumes', async () => {
  const active = `select pid from tandem.processes join tandem.relay on lease_until > now()
                  where role = 'relay' and details ->> 'active' = 'true'`
  await shop.underTraffic(async () => {
    const { pid } = await until(async () => {
      const { rows } = await shop.ordersDb.query(active)
      return rows.length === 1 && rows[0]
    })
    await whileSuspended(
      shop.members.find((member) => member.pid === pid),
      expectRecovery,
    )
    await shop.roundTrip()
  })
})

// One of the two is the queue's active consumer, and then the other has become it.
test.each([0, 1])(
  'suspended worker %i is replaced within 30 s, and does no harm when it resumes',
  async (at) => {
    await shop.underTraffic(async () => {
      await whileSuspended(shop.all('points')[at], () =>
        Promise.all([expectRecovery(), sleep(PAST_THE_LEASE_MS)]),
      )
      await shop.all('points')[at].ready()
      await shop.roundTrip()
    })
  },
)
