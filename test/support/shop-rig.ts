import { setTimeout as sleep } from 'node:timers/promises'
import { assertClean, findViolations } from './checker.ts'
import { createCustomers } from './customers.ts'
import { readLeftovers, waitForConsumersToLeave, waitForRest } from './leftovers.ts'
import { startProxy } from './proxy.ts'
import { ROLES, type Role, startServices } from './services.ts'
import { readShopHistory } from './shop-history.ts'
import { runTraffic, startPaymentSystem } from './traffic.ts'
import { until } from './until.ts'

export const TWO_OF_EACH = [...ROLES, ...ROLES]

export interface ShopOptions {
  databaseUrl: string
  amqpUrl: string
  roles?: readonly Role[]
  env?: Record<string, string>
  /** A process's settings, given its database's URL, in place of the way through its two proxies. */
  route?(databaseUrl: string): Record<string, string>
}

/** The shop's own policy, of 10 retries a second apart. */
export const USUAL_RETRIES = { RETRY_MAX: undefined, RETRY_DELAY_MS: undefined }

/** The real services, each process behind proxies of its own, with customers and the checker. */
export async function startShop({ databaseUrl, amqpUrl, roles = ROLES, env, route }: ShopOptions) {
  const payments = await startPaymentSystem()
  const services = await startServices({
    databaseUrl,
    amqpUrl,
    roles: [],
    env: {
      // With no retry to spare, any fault that is taken for the message's own ends in a compensation.
      RETRY_MAX: '0',
      RETRY_DELAY_MS: '100',
      // The default, so that faults bring the 503s that customers must repeat.
      REQUEST_TIMEOUT_MS: undefined,
      PAYMENT_CHECK_URL: payments.url,
      PAYMENT_CHECK_AFTER_MS: '20',
      PAYMENT_CHECK_EVERY_MS: '500',
      PAYMENT_CHECK_MAX: '1000',
      ...env,
    },
  })
  const { ordersDb, pointsDb, exchange } = services
  const members = []
  for (const role of roles) {
    const url = role.startsWith('orders') ? services.ordersDatabaseUrl : services.pointsDatabaseUrl
    const database = await startProxy(url)
    const broker = await startProxy(amqpUrl.split(',')[0])
    const settings = route?.(url) ?? { DATABASE_URL: database.url, AMQP_URL: broker.url }
    members.push(Object.assign(await services.spawn(role, settings), { database, broker }))
  }
  await Promise.all(members.map((member) => member.ready()))

  const all = (role: Role) => members.filter((member) => member.role === role)
  const proxies = members.flatMap(({ database, broker }) => [database, broker])
  const customers = createCustomers((role) => all(role).map(({ url }) => url))
  const places = {
    databases: [ordersDb, pointsDb],
    amqpUrl,
    queues: [`${exchange}.points`, `${exchange}.orders`],
  }
  const statusOf = async ({ id }) =>
    (await ordersDb.query('select status from orders where id = $1', [id])).rows[0].status
  const countOpenOrders = async () =>
    (await ordersDb.query(`select count(*)::int from orders where status in ('placed', 'awaiting_payment')`))
      .rows[0].count

  async function settle(timeoutMs?: number) {
    // A refund changes no status when it arrives, so only its ledger entry shows that it did.
    const isDone = async () => {
      const refunds = await pointsDb.query(`select count(*)::int from ledger where kind = 'refund'`)
      const told = customers.orders.filter(({ refund }) => refund)
      return refunds.rows[0].count >= told.length && (await countOpenOrders()) === 0
    }
    await waitForRest(places, { isDone, timeoutMs })
  }

  const check = async () =>
    findViolations({
      ...(await readShopHistory(customers, ordersDb, pointsDb)),
      ...(await readLeftovers(places)),
    })

  /** Lets the work end, stops every process, which returns what they left unacknowledged, and checks. */
  async function finish(timeoutMs?: number) {
    for (const proxy of proxies) proxy.heal()
    await settle(timeoutMs)
    await Promise.all(members.map((member) => member.stop()))
    await waitForConsumersToLeave(places)
    return check()
  }

  return {
    services,
    ordersDb,
    pointsDb,
    members,
    proxies,
    customers,
    payments,
    all,
    first: (role: Role) => all(role)[0],
    statusOf,
    countOpenOrders,
    settle,
    finish,

    /** Places an order for a new user, and waits until its reply has come back. */
    async roundTrip(timeoutMs?: number) {
      const order = await customers.place(`user-${customers.orders.length}-${performance.now()}`)
      await until(async () => (await statusOf(order)) === 'completed', { timeoutMs, everyMs: 50 })
    },

    /** Runs `work` amid steady traffic. */
    async underTraffic<T>(work: () => Promise<T>): Promise<T> {
      let running = true
      const before = customers.orders.length
      const traffic = runTraffic(customers, payments, { mayOrder: () => sleep(100).then(() => running) })
      try {
        await Promise.race([traffic, until(() => customers.orders.length >= before + 20)])
        return await work()
      } finally {
        running = false
        await traffic
      }
    },

    /** Throws unless every guarantee has held so far. The processes go on. */
    async verify(timeoutMs?: number) {
      await settle(timeoutMs)
      assertClean(await check())
    },

    async close({ keepData = false } = {}) {
      await Promise.all(members.map((member) => member.kill()))
      await Promise.all(proxies.map((proxy) => proxy.close()))
      customers.close()
      payments.close()
      await services.stop({ keepData })
    },
  }
}
