import { createAdmin, findProblems } from '@tandem/outbox/admin'
import pg from 'pg'
import { expect, onTestFinished, test } from 'vitest'
import { assertClean } from '../support/checker.ts'
import { queryOnce } from '../support/database.ts'
import { operatorOf } from '../support/operator.ts'
import { ownPostgres, ownStandby } from '../support/own-servers.ts'
import { startProxy } from '../support/proxy.ts'
import { call } from '../support/shop.ts'
import { forTest, shopForTest } from '../support/shop-suite.ts'
import { until } from '../support/until.ts'

async function proxyForTest(url) {
  const proxy = await startProxy(url)
  onTestFinished(proxy.close)
  return proxy
}

const awaitStandby = (primary, condition) =>
  until(() => queryOnce(primary.url, `select 1 / count(*) from pg_stat_replication where ${condition}`))

const problemsOf = async (pool) =>
  findProblems(await createAdmin({ name: 'orders', pool }).status()).map(({ kind }) => kind)

test('a failover to a synchronous standby, under traffic, loses nothing and is no restore', async () => {
  const primary = await forTest(ownPostgres())
  const standby = await forTest(ownStandby(primary))
  await queryOnce(primary.url, `alter system set synchronous_standby_names = '*'`)
  await queryOnce(primary.url, 'select pg_reload_conf()')
  await awaitStandby(primary, `sync_state = 'sync'`)
  const address = await proxyForTest(primary.url)
  const shop = await shopForTest({ databaseUrl: address.url })

  await shop.underTraffic(async () => {
    await until(() => shop.customers.orders.length >= 200, { timeoutMs: 120_000 })
    await primary.kill()
    // The address moves first, so that every process meets a server which is still read-only.
    address.switchTo(standby.url)
    for (const { url } of shop.members)
      await until(async () => (await call('GET', `${url}/readyz`)).status === 503)
    await queryOnce(standby.url, 'select pg_promote()')
    await shop.roundTrip(60_000)
  })
  await shop.verify()
  expect(await problemsOf(shop.ordersDb)).not.toContain('sender_restored')
  assertClean(await shop.finish())
})

test('a sender that fails over to an asynchronous standby reports what it has forgotten, and goes on', async () => {
  const primary = await forTest(ownPostgres())
  const replication = await proxyForTest(primary.url)
  const standby = await forTest(ownStandby(primary, replication.url))
  const shop = await shopForTest({ databaseUrl: primary.url })
  await shop.roundTrip()
  const { rows } = await shop.ordersDb.query('select pg_current_wal_lsn() as lsn')
  await awaitStandby(primary, `replay_lsn >= '${rows[0].lsn}'`)

  replication.refuse()
  await shop.roundTrip()
  const [kept, lost] = shop.customers.orders
  // Points stays where it was, as it would on a server of its own.
  await queryOnce(standby.url, 'select pg_promote()')
  for (const role of ['orders', 'orders-relay']) shop.first(role).database.switchTo(standby.url)
  const url = Object.assign(new URL(shop.services.ordersDatabaseUrl), { port: standby.port }).href
  const ordersDb = new pg.Pool({ connectionString: url })
  onTestFinished(() => ordersDb.end())
  await until(async () => (await problemsOf(ordersDb)).includes('sender_restored'), {
    timeoutMs: 60_000,
    everyMs: 200,
  })

  const next = await shop.customers.place('after')
  const completed = async () =>
    (await ordersDb.query(`select id from orders where status = 'completed' order by id`)).rows
  await until(async () => (await completed()).length === 2, { timeoutMs: 60_000 })
  expect(await completed()).toEqual([{ id: kept.id }, { id: next.id }])
  const { json } = await operatorOf({ ...shop.services, ordersDatabaseUrl: url })('reconcile', '--json')
  expect(json.findings).toContainEqual(
    expect.objectContaining({ kind: 'unknown_message', messageId: lost.id }),
  )
})
