import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { newUser } from '../support/shop.ts'
import { shopForFile } from '../support/shop-suite.ts'
import { until } from '../support/until.ts'

const PAST_THE_REQUEST_TIMEOUT_MS = 5000
const PAST_THE_TRANSACTION_TIMEOUT_MS = 16_000

// Every attempt in this shop is the last, and the checker runs after each test.
const shop = shopForFile()

async function whileLocked(db, lock, meanwhile) {
  const client = await db.connect()
  try {
    // Taking several locks under traffic can deadlock, with either side as the loser.
    await until(() => client.query(`rollback; begin; ${lock}`))
    await meanwhile()
  } finally {
    client.release(true)
  }
}

test.each([
  ['orders', 'orders'],
  ['orders', 'tandem.outbox'],
  ['orders', 'tandem.key_locks'],
  ['orders', 'tandem.held'],
  ['orders', 'tandem.inbox'],
  ['points', 'users'],
  ['points', 'ledger'],
  ['points', 'tandem.outbox'],
  ['points', 'tandem.inbox'],
])('in the %s database, a lock on %s only delays', async (service, table) => {
  const lock = `lock table ${table}`
  await shop.underTraffic(() =>
    whileLocked(shop[`${service}Db`], lock, () => sleep(PAST_THE_REQUEST_TIMEOUT_MS)),
  )
})

test('locks on all tables, held past the transaction timeout and the lease, only delay', async () => {
  const own = 'tandem.outbox, tandem.inbox, tandem.held, tandem.key_locks, tandem.relay'
  await shop.underTraffic(() =>
    whileLocked(shop.pointsDb, `lock table users, ledger, ${own}`, () =>
      whileLocked(shop.ordersDb, `lock table orders, ${own}`, () => sleep(PAST_THE_TRANSACTION_TIMEOUT_MS)),
    ),
  )
})

test("a user's row locked for 30 s holds up that user's order alone", async () => {
  const userId = newUser()
  await shop.customers.setStatus(userId, 'active')
  await whileLocked(shop.pointsDb, `select from users where id = '${userId}' for update`, async () => {
    const order = await shop.customers.place(userId)
    for (const end = Date.now() + 30_000; Date.now() < end; await sleep(1000)) await shop.roundTrip()
    expect(await shop.statusOf(order)).toBe('placed')
  })
})
