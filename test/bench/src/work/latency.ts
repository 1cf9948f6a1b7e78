import { setTimeout as sleep } from 'node:timers/promises'
import { median, quantile } from '../statistics.ts'
import type { Database, Figures, Trial } from '../trial.ts'
import { ROLES, type Side, type Stack, startStack, urlFor } from './stack.ts'

const PER_SECOND = 50
const TIMED_ORDERS = 500
const WARM_UP_ORDERS = 500
const LONE_ORDERS = 25
const QUIET_MS = 100
const IDLE_MS = 4000

/** When each row was last committed, by PostgreSQL's own record. Nothing polls, so nothing disturbs. */
async function commitTimes({ client }: Database, table: string, id: string): Promise<Map<string, number>> {
  const text = `select ${id}::text, date_part('epoch', pg_xact_commit_timestamp(xmin)) * 1000 from ${table}`
  return new Map((await client.query<[string, number]>({ text, rowMode: 'array' })).rows)
}

const elapsed = (from: Map<string, number>, to: Map<string, number>) =>
  [...from].map(([id, startMs]) => (to.get(id) ?? Number.NaN) - startMs)

async function warmUp(trial: Trial, { customers, drain }: Stack): Promise<void> {
  for (let sent = 0; sent < trial.scaled(WARM_UP_ORDERS); sent++) await customers.order()
  await drain()
}

/** From the commit of an order to the commit of its ledger entry. Open loop: no order waits for another. */
export async function measureLatency(trial: Trial, side: Side): Promise<Figures> {
  const stack = await startStack(trial, side)
  await warmUp(trial, stack)
  // Completing an order rewrites its row, so a row that stays keeps the time of the first commit.
  await stack.orders.client.query(`
    create table placed (id uuid);
    create function note_placed() returns trigger language plpgsql as 'begin insert into placed values (new.id); return null; end';
    create trigger note_placed after insert on orders for each row execute function note_placed()`)

  const count = trial.scaled(TIMED_ORDERS)
  const readMeter = await trial.startMeter()
  await Promise.all(
    Array.from({ length: count }, (_, n) => sleep((n * 1000) / PER_SECOND).then(stack.customers.order)),
  )
  await stack.drain()
  const usage = await readMeter(count)
  await stack.check()
  const times = elapsed(
    await commitTimes(stack.orders, 'placed', 'id'),
    await commitTimes(stack.points, 'ledger', 'order_id'),
  )
  return { p50Ms: median(times), p99Ms: quantile(times, 0.99), ...usage }
}

/** Lone orders through a quiet stack, and then through the orders service with nothing else running. */
export async function measureOneOrder(trial: Trial): Promise<Figures> {
  const stack = await startStack(trial)
  await warmUp(trial, stack)

  async function orderAlone(afterEach?: () => Promise<void>) {
    const sentAt = new Map<string, number>()
    const answerMs: number[] = []
    for (let n = 0; n < trial.scaled(LONE_ORDERS); n++) {
      const startMs = performance.now()
      // Date.now() rounds down, which errs against Tandem.
      const wallMs = Date.now()
      sentAt.set(await stack.customers.order(), wallMs)
      answerMs.push(performance.now() - startMs)
      await sleep(QUIET_MS)
      await afterEach?.()
    }
    return { sentAt, answerMs }
  }

  const readMeter = await trial.startMeter()
  const { sentAt } = await orderAlone(stack.drain)
  const usage = await readMeter(sentAt.size)
  await stack.check()
  const completedMs = median(elapsed(sentAt, await commitTimes(stack.orders, 'orders', 'idempotency_key')))
  await trial.stop(ROLES.filter((role) => role !== 'orders'))
  return { completedMs, postMs: median((await orderAlone()).answerMs), ...usage }
}

/** Statements a second from each process, as the server counts them, BEGIN and COMMIT included. */
export async function countIdleQueries(trial: Trial): Promise<Figures> {
  const { admin, profile } = trial.lab
  if (!profile) {
    // The roles do not exist yet, and a setting for all of them outlasts their creation.
    await admin.query(`alter role all set pg_stat_statements.track = 'top'`)
    trial.onClose(() => admin.query('alter role all reset pg_stat_statements.track'))
  }
  const stack = await startStack(trial)
  const consoleUrl = await urlFor(trial, 'console', stack.orders)
  await trial.waitUntilReady(await trial.startService('console', 'console', consoleUrl))
  await stack.check()
  await sleep(1000)
  const readMeter = await trial.startMeter()
  await admin.query('select pg_stat_statements_reset()')
  await sleep(IDLE_MS)
  const { rows } = await admin.query<[string, number]>({
    text: `select rolname, sum(calls)::float8 * 1000 / $2 from pg_stat_statements join pg_roles on oid = userid
           where toplevel and rolname = any ($1) group by rolname`,
    values: [[...ROLES, 'console'], IDLE_MS],
    rowMode: 'array',
  })
  // The console asks nothing while no page is open.
  if (ROLES.some((role) => !rows.some(([name]) => name === role)))
    throw new Error('The statements of some process were not counted')
  const { memoryMiB = Number.NaN } = await readMeter(1)
  return { queries: Math.max(...rows.map(([, rate]) => rate)), ...Object.fromEntries(rows), memoryMiB }
}
