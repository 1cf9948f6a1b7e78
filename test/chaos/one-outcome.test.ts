import { expect, test } from 'vitest'
import { putOnQueue } from '../support/queues.ts'
import { ROLES } from '../support/services.ts'
import { call, newUser, orderOf } from '../support/shop.ts'
import { shopForFile } from '../support/shop-suite.ts'
import { until } from '../support/until.ts'

// Every attempt in this shop is the last, and the checker runs after each test.
const shop = shopForFile({ roles: [...ROLES, 'points'] })

const unaffordable = { total: 5000, redeemPoints: 5000, fate: 'compensated' }
const reaches = (order, status) => until(async () => (await shop.statusOf(order)) === status)
const cutPointsCommit = (statement) =>
  Promise.race(shop.all('points').map(({ database }) => database.cutCommitReply(statement)))
const inboxRow = async ({ id }) =>
  (await shop.pointsDb.query('select status, attempts from tandem.inbox where message_id = $1', [id])).rows[0]

async function repeatOnQueue({ id }, copies) {
  const { rows } = await shop.ordersDb.query(
    `select jsonb_build_object('specversion', '1.0', 'id', message_id, 'source', 'orders', 'type', type,
                               'partitionkey', key, 'data', data)::text as event
     from tandem.outbox where message_id = $1`,
    [id],
  )
  const { amqpUrl, exchange } = shop.services
  await putOnQueue(amqpUrl, `${exchange}.points`, Array(copies).fill(rows[0].event))
}

test('when the reply to its COMMIT is lost, a repeated request still makes one order', async () => {
  const cut = shop.first('orders').database.cutCommitReply('insert into orders')
  const order = await shop.customers.place(newUser())
  await cut
  expect(order.tries).toBeGreaterThan(1)
})

test("when the reply to a handler's COMMIT is lost on its last attempt, points are given once and stay", async () => {
  const cut = cutPointsCommit('insert into ledger')
  const order = await shop.customers.place(newUser())
  await cut
  await reaches(order, 'completed')
  expect(await inboxRow(order)).toEqual({ status: 'done', attempts: 1 })
})

test("when the reply to a compensation's COMMIT is lost, it is not made again", async () => {
  const cut = cutPointsCommit('points.failed')
  const order = await shop.customers.place(newUser(), unaffordable)
  await cut
  await reaches(order, 'cancelled')
  expect(await inboxRow(order)).toEqual({ status: 'compensated', attempts: 1 })
})

test('an order whose COMMIT a deferred trigger fails is not answered with 2xx, and leaves no message', async () => {
  await shop.ordersDb.query(`
    create function refuse() returns trigger language plpgsql as $$ begin raise 'refused at commit'; end $$;
    create constraint trigger refuse after insert on orders initially deferred
    for each row when (new.user_id = 'refused') execute function refuse()`)
  const [refused] = await Promise.all([
    call('POST', `${shop.first('orders').url}/orders`, orderOf('refused', 100)),
    ...Array.from({ length: 10 }, () => shop.customers.place(newUser())),
  ])
  expect(refused.status).toBe(500)
  expect((await shop.ordersDb.query(`select from tandem.outbox where key = 'refused'`)).rowCount).toBe(0)
})

test('20 copies of an event, with two consumers, have one effect', async () => {
  const order = await shop.customers.place(newUser())
  await repeatOnQueue(order, 20)
  await shop.roundTrip()
  expect(await inboxRow(order)).toEqual({ status: 'done', attempts: 1 })
})

test('a compensated event that is published again stays compensated, though it could now succeed', async () => {
  const userId = newUser()
  await shop.customers.setStatus(userId, 'frozen')
  const order = await shop.customers.place(userId, { fate: 'compensated' })
  await reaches(order, 'cancelled')
  await shop.customers.setStatus(userId, 'active')
  await repeatOnQueue(order, 3)
  await reaches(await shop.customers.place(userId), 'completed')
  expect(await inboxRow(order)).toEqual({ status: 'compensated', attempts: 1 })
})

test('50 first orders of one user at once each earn once', async () => {
  const userId = newUser()
  await Promise.all(Array.from({ length: 50 }, () => shop.customers.place(userId, { total: 300 })))
  await shop.verify()
  expect((await call('GET', `${shop.first('points').url}/users/${userId}`)).body.balance).toBe(150)
})
