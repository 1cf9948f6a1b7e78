import { setTimeout as sleep } from 'node:timers/promises'
import { median, quantile } from '../statistics.ts'
import type { Database, Figures, Trial } from '../trial.ts'
import { ROLES, type Side, type Stack, startStack } from './stack.ts'

const PER_SECOND = 50
const TIMED_ORDERS = 500
const WARM_UP_ORDERS = 500
const LONE_ORDERS = 25
const QUIET_MS = 100

async function timesOf({ client }: Database, table: string, id: string, time: string) {
  const text = `select (${id})::text, date_part('epoch', ${time}) * 1000 from ${table}`
  return new Map((await client.query<[string, number]>({ text, rowMode: 'array' })).rows)
}

/** When each row was last committed, by PostgreSQL's own record. Nothing polls, so nothing disturbs. */
const commitTimes = (database: Database, table: string, id: string) =>
  timesOf(database, table, id, 'pg_xact_commit_timestamp(xmin)')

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
  const placed = await commitTimes(stack.orders, 'placed', 'id')
  const times = elapsed(placed, await commitTimes(stack.points, 'ledger', 'order_id'))
  const figures = { p50Ms: median(times), p99Ms: quantile(times, 0.99), ...usage }
  if (typeof side === 'object') return figures
  const arrived = await timesOf(stack.points, 'tandem.inbox', `data ->> 'orderId'`, 'received_at')
  return { toInboxMs: median(elapsed(placed, arrived)), ...figures }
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
