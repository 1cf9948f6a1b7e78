import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { brokenRelease, isInThird } from '../support/bad-releases.ts'
import { assertClean } from '../support/checker.ts'
import { USUAL_RETRIES } from '../support/shop-rig.ts'
import { shopForTest } from '../support/shop-suite.ts'
import { until } from '../support/until.ts'

const PAST_THE_BUDGET = `blown_at < now() - interval '12 seconds'`
const PROBES_UNTIL_FULL_BACKOFF = 4

test('a broken points service cancels no order, and its fix needs no operator', async () => {
  const shop = await shopForTest({ env: USUAL_RETRIES })
  const { customers, ordersDb, pointsDb } = shop
  const points = shop.first('points')
  const deploy = (release) => points.restart(release).then(() => points.ready())
  const find = async (rows) => (await pointsDb.query(`select * from ${rows}`)).rows
  const countOf = async (status, orders) =>
    (
      await ordersDb.query('select from orders where status = $1 and id = any ($2)', [
        status,
        orders.map(({ id }) => id),
      ])
    ).rowCount
  const untilAll = (status, orders) => until(async () => (await countOf(status, orders)) === orders.length)

  /** Twenty users order in turn, until a fuse is in this state. */
  async function orderUntilFuse(users, state) {
    const orders = []
    while ((await find(`tandem.fuses where ${state}`)).length === 0) {
      orders.push(await customers.place(`${users} ${orders.length % 20}`))
      expect(await countOf('cancelled', orders)).toBe(0)
      await sleep(100)
    }
    return orders
  }

  async function afterFix(what, orders) {
    const fixedAt = performance.now()
    await untilAll('completed', orders)
    console.log(
      `${what}: ${orders.length} orders complete ${Math.round(performance.now() - fixedAt)} ms after the fix`,
    )
  }

  await deploy(brokenRelease('points', 'a plain Error', 'all'))
  const all = await orderUntilFuse('all', `blown_at < now() - interval '2 seconds'`)
  expect(await countOf('placed', all)).toBe(all.length)
  await Promise.all([deploy(), afterFix('A plain Error for all', all)])

  await deploy(brokenRelease('points', 'a TypeError', 'a third'))
  const frozen = await Promise.all(
    Array.from({ length: 20 }, async (_, n) => {
      await customers.setStatus(`frozen ${n}`, 'frozen')
      return customers.place(`frozen ${n}`, { fate: 'compensated' })
    }),
  )
  const some = await orderUntilFuse('some', PAST_THE_BUDGET)
  const isHeldUp = ({ userId }, at) =>
    some.slice(0, at + 1).some((one) => one.userId === userId && isInThird(one.id))
  const healthy = some.filter((order, at) => !isHeldUp(order, at))
  await untilAll('completed', healthy)
  await untilAll(
    'cancelled',
    frozen.filter(({ id }) => !isInThird(id)),
  )
  expect(await countOf('completed', some)).toBe(healthy.length)
  await Promise.all([deploy(), afterFix('A TypeError for a third', some)])
  await untilAll('cancelled', frozen)
  expect(await find(`tandem.inbox where status = 'compensated' and attempts = 11`)).toHaveLength(
    frozen.length,
  )

  // The worst case: no process starts, and the fix comes just after a probe has begun the longest wait.
  await pointsDb.query('alter table ledger rename column earned to gained')
  const late = await orderUntilFuse('late', `blown_at is not null and probes >= ${PROBES_UNTIL_FULL_BACKOFF}`)
  await pointsDb.query('alter table ledger rename column gained to earned')
  await afterFix('A column put back', late)

  assertClean(await shop.finish())
})
