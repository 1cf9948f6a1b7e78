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
