import { assertSchema, createPool } from '@tandem/outbox'
import { type Admin, AdminError, createAdmin, type NamedDatabase } from '@tandem/outbox/admin'
import {
  connectionSettings,
  hidePasswords,
  Problem,
  type SettingsOf,
  StartupError,
  setting,
} from '@tandem/service'

const optionalUrl = setting.optional(setting.databaseUrl)

export const databaseSettings = {
  ORDERS_DATABASE_URL: optionalUrl,
  POINTS_DATABASE_URL: optionalUrl,
  DATABASE_URL: optionalUrl,
  DATABASE_POOL_SIZE: connectionSettings.DATABASE_POOL_SIZE,
}

export interface ConsoleDatabase extends NamedDatabase {
  /** Runs an operation, and turns its failure into a `Problem`. */
  ask<Answer>(operation: (admin: Admin) => Promise<Answer>): Promise<Answer>
}

/** The services' databases, or else the one at DATABASE_URL. Nothing connects before it is asked. */
export function openDatabases(settings: SettingsOf<typeof databaseSettings>): ConsoleDatabase[] {
  const {
    ORDERS_DATABASE_URL: orders,
    POINTS_DATABASE_URL: points,
    DATABASE_URL: url,
    DATABASE_POOL_SIZE: max,
  } = settings
  if (orders || points) {
    return Object.entries({ orders, points }).flatMap(([name, url]) => (url ? [open(name, url, max)] : []))
  }
  if (url) return [open(new URL(url).pathname.slice(1) || 'default', url, max)]
  throw new StartupError('The console needs DATABASE_URL, or ORDERS_DATABASE_URL and POINTS_DATABASE_URL')
}

function open(name: string, url: string, max: number): ConsoleDatabase {
  const pool = createPool(url, { applicationName: 'console', max, connectTimeoutMs: 2000 })
  const admin = createAdmin({ name, pool })
  let schemaChecked = false
  return {
    name,
    pool,
    async ask(operation) {
      try {
        if (!schemaChecked) await assertSchema(pool)
        schemaChecked = true
        return await operation(admin)
      } catch (error) {
        throw toProblem(error as Error)
      }
    },
  }
}

/** The reader is an operator, who needs the database's own words: a wrong password is not an outage. */
export function toProblem(error: NodeJS.ErrnoException): Problem {
  if (!(error instanceof AdminError)) {
    return new Problem(503, 'database_unavailable', hidePasswords(error.message || String(error.code)))
  }
  return error.code === 'not_found'
    ? new Problem(404, 'not_found', error.message)
    : new Problem(400, 'invalid_request', error.message)
}
