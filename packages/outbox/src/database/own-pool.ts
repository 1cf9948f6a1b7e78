import pg from 'pg'
import { sqlState } from './faults.ts'
import { Pool } from './pool.ts'
import { pgSql, type Sql, setLocal } from './sql.ts'
import { types } from './type-parsers.ts'

const MAX_CONNECTIONS = 4
/** A prepared statement fails with this for good once a migration has changed the columns that it returns. */
const RESULT_CHANGED = '0A000'

const names = new Map<unknown, string>()

/**
 * Marks a statement that every message waits for, so that a connection with no pooler in between plans it only once.
 * It should only call functions, whose own plans suit a table of any size.
 */
export function prepared(text: string): string {
  names.set(text, `tandem_${names.size}`)
  return text
}

export const isPrepared = (text: string): boolean => names.has(text)

/**
 * Connections for Tandem's own statements, to wherever the application's pool connects. They are apart from it,
 * so leases are renewed while handlers hold all of its connections, and they have Tandem's timeouts, isolation
 * level and type parsers, whatever the application has chosen for its own.
 */
export class OwnPool extends Pool {
  #readCommitted = false

  constructor(private readonly given: pg.Pool) {
    const { options } = given
    const config = { ...options, password: options.password, types, allowExitOnIdle: true, min: 0 }
    super(Object.assign(config, { query_timeout: 0, pipeline: false }), {
      ...(given as Partial<Pool>).limits,
      max: Math.min(Math.max(options.max, 2), MAX_CONNECTIONS),
    })
    this.settings.default_transaction_isolation = 'read committed'
    // The application may take its role there.
    this.on('connect', (client) => {
      for (const listener of given.listeners('connect')) listener.call(given, client)
    })
  }

  /** This pool is asked all the time, so it learns first. The application's would need a timeout of its own to learn. */
  override retireAll(): void {
    super.retireAll()
    ;(this.given as Partial<Pool>).retireAll?.()
  }

  /** Behind a pooler only a transaction can carry a setting, which is worth it only under a stricter default. */
  override query = (async (statement: string | pg.QueryConfig, values?: unknown[]) => {
    const client = await this.connect()
    let open = false
    let outdated = false
    try {
      if (this.behindPooler && !this.#readCommitted) {
        const { rows } = await client.query('show default_transaction_isolation')
        this.#readCommitted = rows[0].default_transaction_isolation === 'read committed'
        open = !this.#readCommitted
      }
      const name = this.behindPooler ? undefined : names.get(statement)
      if (name) {
        try {
          return await client.query({ name, text: `${statement}` }, values)
        } catch (error) {
          outdated = sqlState(error) === RESULT_CHANGED
          if (!outdated) throw error
        }
      }
      if (!open) return await client.query(statement, values)
      await client.query('begin isolation level read committed')
      const result = await client.query(statement, values)
      await client.query('commit')
      open = false
      return result
    } finally {
      client.release(open || outdated)
    }
  }) as pg.Pool['query']

  /** Closes the connections and stays usable. The application ends its own pool, and knows nothing of this one. */
  async closeIdle(): Promise<void> {
    const lend: () => Promise<pg.PoolClient> = pg.Pool.prototype.connect.bind(this) as never
    await Promise.allSettled(Array.from({ length: this.idleCount }, async () => (await lend()).release(true)))
  }
}

/** A transaction of Tandem's own statements. One that fails is rolled back by hanging up. */
export async function ownTransaction<T>(
  pool: Pool,
  work: (sql: Sql, client: pg.ClientBase) => Promise<T>,
): Promise<T> {
  const client = await pool.connect()
  try {
    const settings = pool.behindPooler ? setLocal(pool.settings) : []
    await client.query(['begin isolation level read committed', ...settings].join('; '))
    const result = await work(pgSql(client), client)
    await client.query('commit')
    return result
  } finally {
    client.release()
  }
}
