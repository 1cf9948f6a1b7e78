// Other releases of the shop's services, made by patching their built code. Neither they nor Tandem know of it.

import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { program } from './checkout.ts'
import type { Fault } from './faults.ts'
import type { Random } from './random.ts'
import { until } from './until.ts'

type Service = 'orders' | 'points'
export type Bug = keyof typeof BUGS

/** The plain error's text begins so. It is the only bug that may spend an attempt. */
export const PLAIN_ERROR = 'A bad release has no'
/** Code for a word that no two errors share, and that no message holds. */
const ANY_WORD = `Math.random().toString(26).slice(2).replace(/[0-9]/g, (digit) => 'qrstuvwxyz'[digit])`
const STRIKE_MS = 60_000

const BUGS = {
  'a TypeError': (name: string) => `undefined.${name}`,
  'a missing column': (name: string) => `await tx.$queryRawUnsafe('select ${name} from tandem.inbox')`,
  'a plain Error': (name: string) => `throw new Error('${PLAIN_ERROR} ${name} for ' + ${ANY_WORD})`,
}

/** Where a bug goes: a file, a function of it, and the ids of the orders that this has in hand. */
const IN_BATCH = 'messages.map(({ data }) => data.orderId)'
const HANDLERS = {
  orders: [
    ['apply-replies', 'completeOrder', '[orderId]'],
    ['complete-orders-batch', 'completeOrdersBatch', IN_BATCH],
  ],
  points: [
    ['apply-order', 'applyOrder', '[order.orderId]'],
    ['apply-orders-batch', 'applyOrdersBatch', IN_BATCH],
  ],
}
/** From here, a batch names the orders that fail, and commits the rest. It has no transaction to query in. */
const RULES = [['rules', 'judgeOrder', '[orderId]']]

const REMOVABLE: [Service, string][] = [
  ['points', 'OrderPlaced'],
  ['points', 'OrderRefunded'],
  ['orders', 'PointsApplied'],
]

export const isInThird = (id: string) => Number.parseInt(id.slice(-6), 16) % 3 === 0

const withPatches = (service: Service, patches: { file: string; find: string; put: string }[]) => ({
  NODE_OPTIONS: `--import=${new URL('patch-hook.js', import.meta.url)}`,
  PATCHES: JSON.stringify(
    patches.map((patch) => ({ ...patch, file: program(`services/${service}/dist/${patch.file}.js`) })),
  ),
})

/** The settings of a release that fails for every order, or for those `isInThird`. Its errors contain `name`. */
export function brokenRelease(service: Service, bug: Bug, share: 'all' | 'a third', name = 'tier') {
  const strikes = share === 'all' ? 'true' : `(${isInThird})(id)`
  const sites = service === 'points' && bug !== 'a missing column' ? RULES : HANDLERS[service]
  return withPatches(
    service,
    sites.map(([file, within, ids]) => ({
      file,
      find: `function ${within}\\(.*\\) \\{\n`,
      put: `$& for (const id of ${ids}) if (${strikes}) ${BUGS[bug](name)};\n`,
    })),
  )
}

/** The settings of a release from before the service handled this event. */
const olderRelease = (service: Service, event: string) =>
  withPatches(service, [{ file: 'serve', find: `\\.on\\(${event}, \\{.*\\}\\)`, put: '' }])

/** Draws bad releases and rolling deploys, and keeps what each was seen to do. */
export function createReleases(random: Random, shop) {
  const drawn: { name: string; struck: number }[] = []
  const bugsLeft: Bug[] = []

  /** Orders until the query finds something, since the run's own customers may be at rest. Gives the most it found. */
  async function watchStrike(service: Service, query: string, thenMs: number): Promise<number> {
    const count = async () => (await shop[`${service}Db`].query(query)).rowCount
    const orderAndCount = async () => {
      await shop.customers.refund(await shop.customers.place(randomUUID()))
      return count()
    }
    const atFirst = await until(orderAndCount, { timeoutMs: STRIKE_MS, everyMs: 100 }).catch(() => 0)
    await sleep(thenMs)
    return Math.max(atFirst, await count().catch(() => 0))
  }

  /** Replaces one replica after the other with these releases, and then rolls back those that differ from today's. */
  function rollOut(
    service: Service,
    what: string,
    releases: (object | undefined)[],
    evidence: string,
  ): Fault {
    const replicas = shop.all(service)
    const ms = random.between(1000, 3000)
    const record = { name: `${service}: ${what}`, struck: 0 }
    drawn.push(record)
    const deploy = (replica, release?: object) => replica.restart(release).then(() => replica.ready())
    async function strike() {
      for (const [at, replica] of replicas.entries()) await deploy(replica, releases[at])
      record.struck = await watchStrike(service, evidence, ms)
      for (const [at, replica] of replicas.entries()) if (releases[at]) await deploy(replica)
    }
    return { target: replicas, name: record.name, strike }
  }

  function drawRollingDeploy(): Fault {
    const [service, event] = random.pick(REMOVABLE)
    const older = olderRelease(service, event)
    const evidence = `select from tandem.inbox where unknown_since is not null and status = 'pending'`
    return rollOut(service, `a release without ${event}`, [older, older], evidence)
  }

  function drawBadRelease(): Fault {
    if (bugsLeft.length === 0) bugsLeft.push(...(Object.keys(BUGS) as Bug[]))
    const [bug] = bugsLeft.splice(random.between(0, bugsLeft.length - 1), 1)
    const service = random.pick(['points', 'points', 'points', 'orders'] as const)
    const share = random.pick(['all', 'a third'] as const)
    const onBoth = random.chance(0.5)
    const name = `tier_${drawn.length}_`
    const broken = brokenRelease(service, bug, share, name)
    return rollOut(
      service,
      `${bug} for ${share}, on ${onBoth ? 'both replicas' : 'one replica'}`,
      // A sound replica is restarted too, which leaves the queue to the broken one.
      [broken, onBoth ? broken : undefined],
      `select distinct position from tandem.inbox_failures where strpos(error, '${name}') > 0`,
    )
  }

  return {
    /** One in three is a rolling deploy, and the bugs take turns. */
    draw: () => (drawn.length % 3 === 1 ? drawRollingDeploy() : drawBadRelease()),
    allStruck: () => drawn.every(({ struck }) => struck > 0),
    describe: () =>
      drawn.map(({ name, struck }) => `  ${name}: ${struck ? `${struck} messages struck` : 'NEVER STRUCK'}`),
  }
}
