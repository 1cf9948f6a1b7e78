import { assertSchema, createPool, hidePasswords, type PoolOptions } from '@tandem/outbox'
import { type Admin, AdminError, createAdmin, type NamedDatabase } from '@tandem/outbox/admin'
import { Problem } from '@tandem/service'

export interface ConsoleDatabase extends NamedDatabase {
  /** Runs an operation, and turns its failure into a `Problem`. */
  ask<Answer>(operation: (admin: Admin) => Promise<Answer>): Promise<Answer>
  /** The same for an action, which is refused at once where it could not be recorded. */
  change<Answer>(operation: (admin: Admin) => Promise<Answer>): Promise<Answer>
}

/** Nothing connects before it is asked. */
export function openDatabase(name: string, url: string, options: PoolOptions): ConsoleDatabase {
  const pool = createPool(url, { ...options, applicationName: 'console', connectTimeoutMs: 2000 })
  const admin = createAdmin({ name, pool })
  let schemaChecked = false
  const ask: ConsoleDatabase['ask'] = async (operation) => {
    try {
      if (!schemaChecked) await assertSchema(pool)
      schemaChecked = true
      return await operation(admin)
    } catch (error) {
      throw toProblem(error as Error)
    }
  }
  return {
    name,
    pool,
    ask,
    async change(operation) {
      if (await ask(() => admin.mayAct())) return ask(operation)
      throw new Problem(403, 'read_only', `The console may read the ${name} database, but not change it`)
    },
  }
}

const INSUFFICIENT_PRIVILEGE = '42501'

/** The reader is an operator, who needs the database's own words: a wrong password is not an outage. */
export function toProblem(error: NodeJS.ErrnoException): Problem {
  if (error.code === INSUFFICIENT_PRIVILEGE) return new Problem(403, 'forbidden', error.message)
  if (!(error instanceof AdminError)) {
    return new Problem(503, 'database_unavailable', hidePasswords(error.message || String(error.code)))
  }
  if (error.code === 'conflict') return new Problem(409, 'conflict', error.message)
  return error.code === 'not_found'
    ? new Problem(404, 'not_found', error.message)
    : new Problem(400, 'invalid_request', error.message)
}
