import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { call, newUser, orderOf } from '../support/shop.ts'
import { shopForFile } from '../support/shop-suite.ts'
import { until } from '../support/until.ts'

const RETRY_DELAY_MS = 100
const TEN_RETRY_BUDGETS_MS = 10 * RETRY_DELAY_MS

// The checker runs after each test.
const shop = shopForFile({ env: { RETRY_MAX: '1', RETRY_DELAY_MS: `${RETRY_DELAY_MS}` } })

const probe = (path) =>
  Promise.all(shop.members.map(async ({ url }) => (await call('GET', url + path)).status))
/** In the order orders, points, and their relays. */
const readinessBecomes = (statuses) =>
  until(async () => `${await probe('/readyz')}` === `${statuses}`, { everyMs: 100 })

test('while the broker is out of reach only orders is ready, and it takes orders', async () => {
  await shop.underTraffic(async () => {
    for (const { broker } of shop.members) broker.refuse()
    await readinessBecomes([200, 503, 503, 503])
    expect((await shop.customers.place(newUser())).tries).toBe(1)
    await sleep(TEN_RETRY_BUDGETS_MS)
    expect(await probe('/healthz')).toEqual([200, 200, 200, 200])
    for (const { broker } of shop.members) broker.heal()
  })
  await readinessBecomes([200, 200, 200, 200])
})

test('while the database is out of reach nothing is ready, orders get a 503, and none is compensated', async () => {
  await shop.underTraffic(async () => {
    for (const { database } of shop.members) database.refuse()
    await readinessBecomes([503, 503, 503, 503])
    const refused = await call('POST', `${shop.first('orders').url}/orders`, orderOf(newUser(), 100))
    expect([refused.status, refused.headers.has('retry-after')]).toEqual([503, true])
    await sleep(TEN_RETRY_BUDGETS_MS)
    expect(await probe('/healthz')).toEqual([200, 200, 200, 200])
    for (const { database } of shop.members) database.heal()
  })
  await readinessBecomes([200, 200, 200, 200])
})

test.each(['Asia/Shanghai', 'America/New_York'])(
  'times are right, and retries on time, in %s',
  async (zone) => {
    for (const db of [shop.ordersDb, shop.pointsDb]) {
      const { name } = (await db.query('select current_database() as name')).rows[0]
      await db.query(`alter database ${name} set timezone = '${zone}'`)
    }
    for (const { database } of shop.members) database.cut()
    const from = Date.now()
    const [userId, frozenId] = [newUser(), newUser()]
    await shop.customers.setStatus(frozenId, 'frozen')
    const retried = await shop.customers.place(frozenId, { fate: 'compensated' })
    const order = await shop.customers.place(userId, { payment: 'pending' })
    shop.payments.states.set(order.id, 'paid')
    await shop.verify()

    // Read with plain pg: a round trip through Prisma would hide a shifted time.
    const timesIn = async (db, sql, { id }) => (await db.query(sql, [id])).rows.flatMap(Object.values)
    const failures = await timesIn(
      shop.pointsDb,
      `select f.failed_at from tandem.inbox_failures f join tandem.inbox using (position)
     where message_id = $1 and kind = 'error' order by f.id`,
      retried,
    )
    const { body } = await call('GET', `${shop.first('orders').url}/orders/${order.id}`)
    const { items } = (await call('GET', `${shop.first('points').url}/users/${userId}/ledger`)).body
    const times = [
      ...(await timesIn(
        shop.ordersDb,
        'select created_at, paid_at, updated_at from orders where id = $1',
        order,
      )),
      ...(await timesIn(shop.pointsDb, 'select created_at from ledger where order_id = $1', order)),
      ...(await timesIn(
        shop.pointsDb,
        'select sent_at, finished_at from tandem.inbox where message_id = $1',
        order,
      )),
      ...[body.createdAt, body.updatedAt, items[0].createdAt].map((text) => new Date(text)),
      ...failures,
    ]
    expect(times).toHaveLength(11)
    expect(times.filter((time) => !(time >= from - 1000 && time <= Date.now() + 1000))).toEqual([])
    expect(failures[1] - failures[0]).toBeGreaterThanOrEqual(RETRY_DELAY_MS)
  },
)

test('positions and ids above 2^53 stay exact', async () => {
  for (const db of [shop.ordersDb, shop.pointsDb]) {
    await db.query(`select setval(oid, 9007199254740992) from pg_class where relkind = 'S'`)
  }
  const userId = newUser()
  const ids = []
  await shop.underTraffic(async () => {
    while (ids.length < 5) ids.unshift((await shop.customers.place(userId)).id)
  })
  await shop.verify()

  const paged = []
  for (let cursor = ''; cursor !== null; ) {
    const query = new URLSearchParams({ limit: '1', ...(cursor && { cursor }) })
    const { body } = await call('GET', `${shop.first('points').url}/users/${userId}/ledger?${query}`)
    paged.push(...body.items.map(({ orderId }) => orderId))
    cursor = body.nextCursor
  }
  expect(paged).toEqual(ids)
})
