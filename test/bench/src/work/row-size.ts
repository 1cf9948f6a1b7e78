import type { Database, Figures, Trial } from '../trial.ts'
import { startStack } from './stack.ts'

const WAVES = 10
const ORDERS_PER_WAVE = 2000

async function bytesPerRow({ number }: Database, table: string) {
  return number(`
    select sum(pg_total_relation_size(oid)) / (select count(*) from tandem.${table}) from pg_class
    where relnamespace = 'tandem'::regnamespace and relkind = 'r' and starts_with(relname, '${table}')`)
}

/** What a finished `order.placed` takes on disk, with its indexes and the free space around it. */
export async function measureRows(trial: Trial): Promise<Figures> {
  const { orders, points, customers, drain, check } = await startStack(trial)
  for (let wave = 0; wave < WAVES; wave++) {
    let left = trial.scaled(ORDERS_PER_WAVE)
    await customers.flood(() => left-- > 0)
    await drain()
    // As autovacuum would, in a run that took hours.
    await orders.client.query('vacuum tandem.outbox')
    await points.client.query('vacuum tandem.inbox_messages, tandem.inbox_outcomes, tandem.inbox_lanes')
  }
  await check()
  return {
    payloadBytes: await orders.number('select avg(size_bytes) from tandem.outbox'),
    outboxBytes: await bytesPerRow(orders, 'outbox'),
    inboxBytes: await bytesPerRow(points, 'inbox'),
  }
}
