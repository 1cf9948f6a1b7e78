import { createReleases } from '../support/bad-releases.ts'
import { formatViolations, isClean } from '../support/checker.ts'
import { drawFault } from '../support/faults.ts'
import { createLosses } from '../support/losses.ts'
import { ownPostgres, ownRabbitmq } from '../support/own-servers.ts'
import { seededRandom } from '../support/random.ts'
import { startShop, TWO_OF_EACH, USUAL_RETRIES } from '../support/shop-rig.ts'
import { runTraffic } from '../support/traffic.ts'
import { releaseInQuietHours } from './quiet-hours.ts'
import { elapsed, inRounds, type RunOptions } from './rounds.ts'

const SETTLE_MS = 180_000
/** A run of this many has every kind of fault, and ends with bad releases in quiet hours. */
const FAULTS_OF_A_FULL_RUN = 21

/** Traffic against two of every process, under random faults. Prints the checker's counts; true when all are 0 and every release struck. */
export async function randomRun(options: RunOptions): Promise<boolean> {
  const servers = {
    postgres: await ownPostgres({ settings: { max_connections: 200 } }),
    rabbitmq: await ownRabbitmq(),
  }
  const shop = await startShop({
    databaseUrl: servers.postgres.url,
    amqpUrl: servers.rabbitmq.url,
    roles: TWO_OF_EACH,
    env: USUAL_RETRIES,
  })
  let clean = false
  try {
    const releases = createReleases(seededRandom(`releases of ${options.seed}`), shop)
    await orderAmidFaults(shop, servers, releases, options)
    if (options.faults >= FAULTS_OF_A_FULL_RUN) {
      await shop.settle(SETTLE_MS)
      await releaseInQuietHours(shop, 4)
    }
    const violations = await shop.finish(SETTLE_MS)
    const { orders } = shop.customers
    const [toPoints, toOrders] = await Promise.all([shop.ordersDb, shop.pointsDb].map(describeResends))
    const count = (isOfKind) => orders.filter(isOfKind).length
    console.log(
      `Seed ${options.seed}: ${orders.length} orders (${count(({ refund }) => refund)} refunded,`,
      `${count(({ fate }) => fate === 'compensated')} to be compensated, ${count(({ fate }) => fate === 'unpaid')} never paid)`,
      `and ${options.faults} faults in ${elapsed()}`,
    )
    console.log(`Sent again to points: ${toPoints}. To orders: ${toOrders}.`)
    console.log(['Releases:', ...releases.describe(), formatViolations(violations)].join('\n'))
    clean = isClean(violations) && releases.allStruck()
    return clean
  } finally {
    await shop.close({ keepData: true })
    await Promise.all(Object.values(servers).map((server) => (clean ? server.remove() : server.stop())))
    if (!clean) console.error(`The data is kept in ${servers.postgres.folder} and ${servers.rabbitmq.folder}`)
  }
}

/** By the relay's own account, so it judges nothing. It shows that the losses struck. */
async function describeResends(db) {
  const { rows } = await db.query('select sum(resent) as resent, sum(gaps) as gaps from tandem.subscribers')
  return `${rows[0].resent} messages in ${rows[0].gaps} gaps`
}

async function orderAmidFaults(shop, servers, releases, options: RunOptions) {
  const { seed, clients } = options
  const random = seededRandom(`faults of ${seed}`)
  const points = { name: 'points', role: 'points', type: 'order.placed' }
  const exposed = {
    exchange: shop.services.exchange,
    all: shop.all,
    subscriptions: [points, points, { name: 'orders', role: 'orders', type: 'points.applied' }],
    // The orders database is spared: no message holds what it would lose.
    restorables: [{ url: shop.services.pointsDatabaseUrl, roles: ['points', 'points-relay'] }],
  }
  const draw = {
    R: releases.draw,
    O: () => drawFault(random, shop.members, servers),
    L: createLosses(random, exposed, servers),
  }

  // Before any backup, since no message would bring a user's status back.
  const frozenUsers = Array.from({ length: clients }, (_, n) => `frozen-${n}`)
  for (const userId of frozenUsers) await shop.customers.setStatus(userId, 'frozen')

  await inRounds({ ...options, random, draw, countOpen: shop.countOpenOrders }, (mayOrder) =>
    runTraffic(shop.customers, shop.payments, { seed, clients, frozenUsers, mayOrder }),
  )
}
