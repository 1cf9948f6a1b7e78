import pg from 'pg'
import { ConnectionFault } from '../database/faults.ts'
import { connectionOptions } from '../database/url.ts'
import { TandemError } from '../errors.ts'
import { describeError } from '../runtime/describe-error.ts'

/** A database: its URL, pg's options for it, or a pool whose options to use. */
export type DatabaseAccess = string | pg.ClientConfig | pg.Pool

const isPool = (access: DatabaseAccess): access is pg.Pool => 'totalCount' in Object(access)

function optionsOf(access: DatabaseAccess): pg.ClientConfig {
  // A pool hides its password from a spread.
  if (isPool(access)) return { ...access.options, password: access.options.password }
  if (typeof access === 'string' && /^postgres(ql)?:\/\//.test(access)) return connectionOptions(access)
  if (typeof access === 'object' && access && !('query' in access) && !('href' in access))
    return connectionOptions(access)
  throw new TandemError('invalid_option', "The database must be a postgres:// URL, a pg.Pool or pg's options")
}

/** The schema that the URL names in Prisma's way, as `?schema=`. */
export const schemaOf = (access: DatabaseAccess): string | undefined =>
  Reflect.get(optionsOf(access), 'schema') || undefined

/** A connection of its own, because a migration may take long and may leave settings behind. */
export async function withConnection<T>(
  access: DatabaseAccess,
  work: (client: pg.Client) => Promise<T>,
): Promise<T> {
  const options = optionsOf(access)
  const { Client = pg.Client } = options as { Client?: typeof pg.Client }
  const client = new Client({
    application_name: 'tandem',
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    ...options,
    connectionTimeoutMillis: options.connectionTimeoutMillis || 5000,
    query_timeout: undefined,
  })
  // The next query reports a lost connection. Unheard, the event would end the process.
  client.on('error', () => {})
  try {
    await client.connect().catch((cause: unknown) => {
      throw new ConnectionFault(`Cannot reach the database: ${describeError(cause).error}`, { cause })
    })
    return await work(client)
  } finally {
    await client.end()
  }
}

/** For short reads, which may borrow from a pool. */
export const withReader = <T>(
  access: DatabaseAccess,
  work: (db: Pick<pg.Pool, 'query'>) => Promise<T>,
): Promise<T> => (isPool(access) ? work(access) : withConnection(access, work))
