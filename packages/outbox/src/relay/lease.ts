import type pg from 'pg'
import type { Topology } from '../broker/topology.ts'

/** Takes or renews the lease, and says whether this relay holds it. */
export async function holdLease(pool: pg.Pool, holder: string, topology: Topology): Promise<boolean> {
  const { rowCount } = await pool.query(
    `update tandem.relay set holder = $1, lease_until = now() + interval '5 seconds', exchange = $2, claimed_source = $3
     where (holder is null or holder = $1 or lease_until < now()) and coalesce(claimed_source, $3) = $3`,
    [holder, topology.exchange, topology.source],
  )
  return rowCount === 1
}

export async function releaseLease(pool: pg.Pool, holder: string): Promise<void> {
  await pool.query('update tandem.relay set holder = null, lease_until = null where holder = $1', [holder])
}

/** Lets operators see the queues through the database alone. */
export async function reportQueues(pool: pg.Pool, queues: object[]): Promise<void> {
  await pool.query('update tandem.relay set queues = $1, queues_seen_at = now()', [JSON.stringify(queues)])
}
