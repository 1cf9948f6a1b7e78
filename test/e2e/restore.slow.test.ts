import { expect, inject, onTestFinished, test } from 'vitest'
import { queryOnce } from '../support/database.ts'
import { operatorOf } from '../support/operator.ts'
import { startServices } from '../support/services.ts'
import { newUser, shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

const count = async (db, rows) => Number((await db.query(`select count(*) from ${rows}`)).rows[0].count)
const reach = (db, rows, wanted) =>
  until(async () => (await count(db, rows)) === wanted, { timeoutMs: 120_000, everyMs: 100 })
const tally = ({ json }) => {
  const kinds = {}
  for (const { kind } of json.findings) kinds[kind] = (kinds[kind] ?? 0) + 1
  return kinds
}

/** A shop whose points database is backed up, applies these orders, and is then put back. */
async function loseOrders(orders) {
  const services = await startServices({
    databaseUrl: inject('databaseUrl'),
    amqpUrl: inject('amqpUrl'),
  })
  const name = `${services.exchange}_points`
  const onServer = (sql) => queryOnce(inject('databaseUrl'), sql)
  onTestFinished(() => services.stop().then(() => onServer(`drop database if exists ${name}_backup`)))
  const points = [services.first('points'), services.first('points-relay')]
  async function whileStopped(...statements) {
    await Promise.all(points.map((one) => one.stop()))
    await onServer(`select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`)
    for (const sql of statements) await onServer(sql)
  }
  const start = () => Promise.all(points.map((one) => one.restart().then(() => one.ready())))

  await whileStopped(`create database ${name}_backup template ${name}`)
  await start()
  const shop = shopAt(services)
  const users = Array.from({ length: 20 }, newUser)
  for (let placed = 0; placed < orders; placed += users.length)
    await Promise.all(users.map((user) => shop.place(user, 1000)))
  await reach(services.ordersDb, `orders where status = 'completed'`, orders)
  await whileStopped(`drop database ${name}`, `alter database ${name}_backup rename to ${name}`)
  return { services, users, start }
}

test('a restored database catches up by itself, and only a second run that ends otherwise is reported', async () => {
  const { services, users, start } = await loseOrders(40)
  await services.pointsDb.query(`insert into users (id, status) values ($1, 'frozen')`, [users[0]])
  await start()
  const tandem = operatorOf(services)

  // At once, while the resend may not have begun.
  expect(tally(await tandem('reconcile', '--repair', '--json')).lost_message).toBeUndefined()
  await reach(services.pointsDb, `tandem.outbox where status = 'published'`, 40)
  const { findings } = (await tandem('reconcile', '--json')).json
  expect(findings.filter(({ kind }) => kind === 'diverged_run')).toMatchObject(
    Array(2).fill({ database: 'orders', sender: 'points', type: 'points.applied', key: users[0] }),
  )
  expect(findings.filter(({ key, userId }) => (key ?? userId) !== users[0])).toEqual([])
})
