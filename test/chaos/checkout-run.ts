import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { ensureDatabase, startChild } from '@tandem/servers'
import pg from 'pg'
import { install } from '../../examples/checkout/src/service.ts'
import { formatViolations, isClean } from '../support/checker.ts'
import { drawFault } from '../support/faults.ts'
import { readLeftovers, waitForRest } from '../support/leftovers.ts'
import { createLosses } from '../support/losses.ts'
import { ownPostgres, ownRabbitmq } from '../support/own-servers.ts'
import { startProxy } from '../support/proxy.ts'
import { seededRandom } from '../support/random.ts'
import { until } from '../support/until.ts'
import { judgeCheckouts, STEPS } from './checkout-books.ts'
import { elapsed, inRounds, type RunOptions } from './rounds.ts'

const SERVICE = fileURLToPath(new URL('../../examples/checkout/test/service.js', import.meta.url))
const TIMEOUT_MS = 15_000
const MAX_OPEN = 500
const BALANCES = 500
const PLENTY = 1_000_000_000
const COMMANDS = { stock: 'stock.reserve', payment: 'payment.charge', shipping: 'shipping.book' }

// Balances are ample or absent, so an order's fate does not hang on the order in which a restored service replays.
const SET_UP = `
  insert into balances select n, ${PLENTY} from generate_series(1, ${BALANCES}) n;
  create table endings (id text, outcome text);
  create function note_ending() returns trigger language plpgsql as 'begin insert into endings select new.*; return new; end';
  create trigger note_ending after update on orders for each row execute function note_ending();
  create table bug (until timestamptz);
  create function meet_bug() returns trigger language plpgsql
    as 'begin if exists (select from bug where until > now()) then raise ''a bad release''; end if; return new; end';
  create trigger meet_bug before insert on moves for each row execute function meet_bug();
  create trigger meet_bug before update on orders for each row execute function meet_bug()`

// An order that is placed again after a restore has the same message id, so its saga sends the same commands.
const PLACE = `
  with placed as (insert into orders (id) values ($1) on conflict do nothing returning id)
  select tandem.enqueue('order.placed', $1, $2, $1 || '-' || copy) from placed, generate_series(1, $3) copy`

/** Checkouts against two of each service, under random faults. Prints the counts; true when all are 0 and every ending was met. */
export async function checkoutRun(options: RunOptions): Promise<boolean> {
  const servers = {
    postgres: await ownPostgres({ settings: { max_connections: 300 } }),
    rabbitmq: await ownRabbitmq(),
  }
  const urls = {}
  const pools = {}
  const members = []
  for (const step of STEPS) {
    urls[step] = await ensureDatabase(servers.postgres, step)
    await install(urls[step])
    pools[step] = new pg.Pool({ connectionString: urls[step], max: 4 }).on('error', () => {})
    await pools[step].query(SET_UP)
    for (const _ of [1, 2]) members.push(await startMember(step, urls[step], servers.rabbitmq.url))
  }
  const rows = async (step, text, ...values) =>
    (await until(() => pools[step].query(text, values), { timeoutMs: 120_000, everyMs: 200 })).rows
  const countOpen = async () =>
    (await rows('stock', 'select count(*)::integer from orders where outcome is null'))[0].count
  const queues = [...STEPS, 'checkout'].map((name) => `checkout.${name}`)
  const places = { databases: Object.values(pools), amqpUrl: servers.rabbitmq.url, queues }

  let clean = false
  try {
    await Promise.all(members.map((member) => member.ready()))
    const random = seededRandom(`faults of ${options.seed}`)
    const all = (role) => members.filter((member) => member.role === role)
    const subscriptions = [
      ...STEPS.map((name) => ({ name, role: name, type: COMMANDS[name] })),
      { name: 'checkout', role: 'stock', type: 'payment.charged' },
    ]
    const orders = []
    const place = (order) => rows('stock', PLACE, order.id, order, order.copies)
    let restores = 0
    async function placeLostOrders() {
      restores++
      const kept = new Set((await rows('stock', 'select id from orders')).map(({ id }) => id))
      for (const order of orders.filter(({ id }) => !kept.has(id))) await place(order)
    }
    const ofSaga = { url: urls.stock, roles: ['stock'], redo: placeLostOrders }
    const restorables = [{ url: urls.payment, roles: ['payment'] }, ofSaga, ofSaga, ofSaga]
    const draw = {
      O: () => drawFault(random, members, servers),
      L: createLosses(random, { exchange: 'checkout', all, subscriptions, restorables }, servers),
      R() {
        const [step, ms] = [random.pick(STEPS), random.between(1000, 4000)]
        const strike = () =>
          rows(step, `insert into bug values (now() + $1 * interval '1 millisecond')`, ms).then(() =>
            sleep(ms),
          )
        return { target: all(step), name: `${step}: its handlers fail for ${ms} ms`, strike }
      },
    }

    const customers = seededRandom(`customers of ${options.seed}`)
    await inRounds({ ...options, random, draw, countOpen }, async (mayOrder) => {
      while (await mayOrder()) {
        // More would only time out in a backlog, on a machine that is too slow for them.
        while (orders.length % 50 === 0 && (await countOpen()) > MAX_OPEN) await sleep(200)
        const order = drawOrder(customers, `order-${orders.length}`)
        orders.push(order)
        await place(order)
      }
    })
    for (const { database, broker } of members) for (const proxy of [database, broker]) proxy.heal()
    await waitForRest(places, { isDone: async () => (await countOpen()) === 0, timeoutMs: 300_000 })

    const books = { orders, endings: await rows('stock', 'select * from endings'), moves: {}, spent: {} }
    for (const step of STEPS) {
      books.moves[step] = await rows(step, 'select * from moves order by id')
      books.spent[step] = Number((await rows(step, `select sum(${PLENTY} - amount) from balances`))[0].sum)
    }
    const violations = {
      ...judgeCheckouts(books),
      'left unfinished': (await readLeftovers(places)).unfinished,
    }
    const kinds = await rows(
      'stock',
      `select split_part(outcome, ' as ', 1) as kind, count(*) from endings group by 1 order by 1`,
    )
    console.log(
      `Seed ${options.seed}: ${orders.length} checkouts and ${options.faults} faults in ${elapsed()}, with ${restores} restores of the saga's database`,
    )
    console.log(
      [...kinds.map(({ kind, count }) => `  ${kind}: ${count}`), formatViolations(violations)].join('\n'),
    )
    const allMet = kinds.length === 1 + 2 * STEPS.length
    if (!allMet) console.log('Not every ending was met, so the run proves too little.')
    clean = isClean(violations) && allMet
    return clean
  } finally {
    await Promise.all(members.map((member) => member.close()))
    await Promise.all(Object.values(pools).map((pool) => pool.end()))
    await Promise.all(Object.values(servers).map((server) => (clean ? server.remove() : server.stop())))
    if (!clean) console.error(`The data is kept in ${servers.postgres.folder} and ${servers.rabbitmq.folder}`)
  }
}

/** Some are refused at a step. Some meet a participant that answers around the timeout, or well after it. */
function drawOrder(random, id) {
  const failsAt = random.chance(0.15) ? random.pick(STEPS) : undefined
  const [sku, customer, address] = STEPS.map((step) =>
    step === failsAt ? 'none' : `${random.between(1, BALANCES)}`,
  )
  const late = random.chance(0.06)
    ? { type: COMMANDS[random.pick(STEPS)], ms: TIMEOUT_MS + random.between(-2000, 8000) }
    : undefined
  return {
    id,
    sku,
    quantity: random.between(1, 5),
    customer,
    cents: random.between(1, 9999),
    address,
    late,
    failsAt,
    copies: random.chance(0.03) ? 2 : 1,
  }
}

/** A service that cannot reach its database at the start ends, and is started again, as a supervisor would. */
async function startMember(role, databaseUrl, amqpUrl) {
  const [database, broker] = [await startProxy(databaseUrl), await startProxy(amqpUrl)]
  let child
  let started
  async function run() {
    started = false
    const env = { STEP_TIMEOUT_MS: `${TIMEOUT_MS}` }
    child = await startChild(process.execPath, [SERVICE, role, database.url, broker.url], {
      env,
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    child.process.stdout.on('data', (chunk) => {
      started ||= /^started$/m.test(chunk)
    })
  }
  await run()
  return {
    role,
    database,
    broker,
    get pid() {
      return child.pid
    },
    kill: () => child.kill(),
    restart: () => child.stop().then(run),
    ready: () => until(() => (child.running ? started : run()), { timeoutMs: 120_000 }),
    close: () => Promise.all([child.kill(), database.close(), broker.close()]),
  }
}
