import type { Pool } from 'pg'
import type { Queryable } from './select.ts'

export async function inTransaction<Result>(
  pool: Pool,
  isolation: 'read committed' | 'repeatable read',
  work: (tx: Queryable) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect()
  try {
    await client.query(`begin isolation level ${isolation}`)
    // On large tables these queries look costly enough to be compiled, which takes longer than running them.
    await client.query('set local jit = off')
    const result = await work(client)
    await client.query('commit')
    client.release()
    return result
  } catch (error) {
    // Closing the connection rolls back, whatever state it is in.
    client.release(true)
    throw error
  }
}

/** Gives each statement a transaction of its own, since behind a pooler only that can carry a setting. */
export function withoutJit(pool: Pool): Queryable {
  return { query: (sql, values) => inTransaction(pool, 'read committed', (tx) => tx.query(sql, values)) }
}
