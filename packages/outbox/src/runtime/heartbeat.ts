import { randomUUID } from 'node:crypto'
import { hostname } from 'node:os'
import type pg from 'pg'
import type { Logger } from './logger.ts'
import { Loop } from './loop.ts'

/** SQL for the processes that count as running: those whose heartbeat is recent. */
export const LIVE_PROCESSES = `(select * from tandem.processes where seen_at > now() - interval '10 seconds')`

interface Self {
  role: 'relay' | 'worker'
  source: string
  details(): object
  /** Writes again what this process wrote at its start. Its row has vanished, so the tables may have been emptied. */
  forgotten(): Promise<void>
}

/** Keeps this process listed in `tandem.processes`, for operators, until it stops. */
export function createHeartbeat(pool: pg.Pool, logger: Logger, self: Self) {
  const id = randomUUID()
  let wasListed = false

  async function beat() {
    const details = JSON.stringify(self.details())
    if (wasListed) {
      const renewed = await pool.query(
        'update tandem.processes set details = $2, seen_at = now() where id = $1',
        [id, details],
      )
      if (renewed.rowCount) return
      await self.forgotten()
    }
    await pool.query(
      `insert into tandem.processes (id, role, source, host, pid, details) values ($1, $2, $3, $4, $5, $6)
       on conflict (id) do nothing`,
      [id, self.role, self.source, hostname(), process.pid, details],
    )
    wasListed = true
  }

  const loop = new Loop({ duty: 'heartbeat', logger, everyMs: 2000, pass: beat })
  return {
    id,
    start: () => loop.start(),
    wake: loop.wake,
    async stop() {
      await loop.stop()
      await pool.query('delete from tandem.processes where id = $1', [id])
    },
  }
}
