import { randomUUID } from 'node:crypto'
import { hostname } from 'node:os'
import type pg from 'pg'
import type { Logger } from './logger.ts'
import { Loop } from './loop.ts'

/** Keeps this process listed in `tandem.processes`, for operators, until it stops. */
export function createHeartbeat(
  pool: pg.Pool,
  logger: Logger,
  self: { role: 'relay' | 'worker'; source: string; details: () => object },
) {
  const id = randomUUID()
  const loop = new Loop({
    duty: 'heartbeat',
    logger,
    everyMs: 2000,
    pass: () =>
      pool.query(
        `insert into tandem.processes (id, role, source, host, pid, details) values ($1, $2, $3, $4, $5, $6)
         on conflict (id) do update set details = excluded.details, seen_at = now()`,
        [id, self.role, self.source, hostname(), process.pid, JSON.stringify(self.details())],
      ),
  })
  return {
    start: () => loop.start(),
    wake: loop.wake,
    async stop() {
      await loop.stop()
      await pool.query('delete from tandem.processes where id = $1', [id])
    },
  }
}
