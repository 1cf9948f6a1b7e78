import assert from 'node:assert/strict'
import { migrate as migrateOrders } from '@tandem/orders'
import { migrate as migratePoints } from '@tandem/points'
import { withQueues } from '@tandem/shop/events'
import { installPeer } from '../peer/install.ts'
import type { PeerSettings } from '../peer/settings.ts'
import type { Database, Trial } from '../trial.ts'
import { connectCustomers } from './customers.ts'
import { createQueues } from './queues.ts'

export const ROLES = ['orders', 'points', 'orders-relay', 'points-relay']

export type Stack = Awaited<ReturnType<typeof startStack>>

/** Tandem's services as shipped; or the cut-down ones of shop-statements.ts, on Tandem's library or on the peer. */
export type Side = 'services' | 'library' | PeerSettings

/** Orders, points and their two relays, as four processes. */
export async function startStack(trial: Trial, side: Side = 'services') {
  const peer = typeof side === 'object' ? side : undefined
  const create = (name: string, migrate: typeof migrateOrders) =>
    trial.createDatabase(name, async (empty) => {
      await migrate(empty.url)
      if (peer) for (const box of ['outbox', 'inbox'] as const) await installPeer(empty, box, peer)
    })
  const orders = await create('orders', migrateOrders)
  const points = await create('points', migratePoints)
  await createQueues(trial, withQueues.orders, withQueues.points)
  const start = side === 'services' ? startServices : startLibrary
  const port = await (peer ? startPeer(trial, orders, points, peer) : start(trial, orders, points))
  const customers = await connectCustomers(trial, port)

  // Keeps the count of open orders on the status index, however the table has grown.
  await orders.client.query('set enable_seqscan = off; set enable_bitmapscan = off; set jit = off')
  const backlog = () => orders.number(`select count(*) from orders where status = 'placed'`)
  const drain = () => trial.waitFor('all orders to complete', async () => (await backlog()) === 0)

  /** Waits for the last order, then fails unless each one accepted was completed and earned once, in turn. */
  async function check() {
    await drain()
    const counts = [
      await orders.number('select count(*) from orders'),
      await orders.number(
        `select count(*) from orders where status = 'completed' and points_earned * 100 = total`,
      ),
      await points.number('select count(*) from ledger'),
      await points.number(`
        select count(*) from (select *, row_number() over (partition by user_id order by id) as turn from ledger) entry
        where points = turn and balance_after = turn * (turn + 1) / 2`),
    ]
    const accepted = customers.accepted()
    const complaint = `Of ${accepted} orders, those stored, completed, in the ledger and in turn are ${counts.join(', ')}`
    assert.ok(
      counts.every((count) => count === accepted),
      complaint,
    )
  }

  await customers.order()
  await drain()
  return { orders, points, customers, backlog, drain, check }
}

/** Makes a database role for one process, by which its statements can be counted. */
export async function urlFor({ lab }: Trial, role: string, { url }: Database): Promise<string> {
  const own = Object.assign(new URL(url), { username: role })
  await lab.admin.query(
    `drop role if exists "${role}"; create role "${role}" superuser login password '${own.password}'`,
  )
  return own.href
}

async function startServices(trial: Trial, orders: Database, points: Database): Promise<number> {
  const start = async (role: string, service: string, database: Database, topology?: object) =>
    trial.startService(role, service, await urlFor(trial, role, database), topology)
  const ports = [
    await start('orders', 'orders', orders),
    await start('points', 'points', points),
    await start('orders-relay', 'relay', orders, withQueues.orders),
    await start('points-relay', 'relay', points, withQueues.points),
  ] as const
  for (const port of ports) await trial.waitUntilReady(port)
  return ports[0]
}

async function startLibrary(trial: Trial, orders: Database, points: Database): Promise<number> {
  const port = trial.takePort()
  for (const [topology, { url }] of [
    [withQueues.orders, orders],
    [withQueues.points, points],
  ] as const) {
    const { source } = topology
    const input = { databaseUrl: url, amqpUrl: trial.lab.rabbitmq.url, port }
    await trial.startProgram(source, `tandem-${source}`, input)
    await trial.waitUntilReady(await trial.startService(`${source}-relay`, 'relay', url, topology))
  }
  await trial.waitUntilReady(port)
  return port
}

async function startPeer(
  trial: Trial,
  orders: Database,
  points: Database,
  peer: PeerSettings,
): Promise<number> {
  const port = trial.takePort()
  for (const [source, { url }] of Object.entries({ orders, points })) {
    const input = { databaseUrl: url, amqpUrl: trial.lab.rabbitmq.url, peer, source, port }
    await trial.startProgram(source, `peer-${source}`, input)
    await trial.startProgram(`${source}-relay`, 'peer-relay', input)
  }
  await trial.waitUntilReady(port)
  return port
}
