import type pg from 'pg'
import { PgConnection } from './pg-connection.ts'

const watched = new WeakSet<pg.Pool>()

/** Listens to each connection that the pool lends, and keeps those from coming back that would do harm. */
export function watchPool<P extends pg.Pool>(pool: P): P {
  if (watched.has(pool)) return pool
  watched.add(pool)
  // pg has already dropped the idle connection that failed. Unheard, the event would end the process.
  pool.on('error', () => {})
  pool.on('acquire', PgConnection.of)
  pool.on('release', (_error, client) => {
    const connection = PgConnection.of(client)
    // A standby looks healthy for ever. A new connection goes to wherever the primary is now.
    if (connection?.readOnly) void connection.client.end()
  })
  return pool
}
