import { AsyncResource } from 'node:async_hooks'
import type pg from 'pg'
import { TandemError } from '../../errors.ts'
import { type Database, requirePool } from '../database.ts'
import { refuseEscapes } from '../escapes.ts'
import { type Link, transactionEnded } from '../link.ts'
import { PgConnection } from '../pg-connection.ts'
import { pgLink } from '../pg-link.ts'
import { joinable } from '../scope.ts'

/** For plain pg. `tx` is a client of this pool, and `tandem.db` is the pool with a `query` that joins. */
export function fromPg<P extends pg.Pool>(pool: P): Database<pg.PoolClient, P, P> {
  return {
    pool: refuseEscapes(requirePool(pool), pool),
    key: pool,
    joined: joinPool(pool, () => joinable<pg.PoolClient>(pool)?.tx),
    linkTo: linkToPg,
    bare: true,
    transaction: (_timeoutMs, work) =>
      borrow(pool, (client, lent) =>
        work(lent, pgLink(client)).catch(async (error) => {
          await client.query('rollback').catch(() => {})
          throw error
        }),
      ),
  }
}

export function joinPool<P extends pg.Pool>(pool: P, inScope: () => pg.ClientBase | undefined): P {
  const query = (...args: unknown[]) => {
    const target = inScope() ?? pool
    return Reflect.apply(target.query, target, args)
  }
  return new Proxy(pool, {
    get(_pool, name) {
      const value = name === 'query' ? query : Reflect.get(pool, name)
      return typeof value === 'function' && name !== 'constructor' ? value.bind(pool) : value
    },
  })
}

export function linkToPg(tx: object): Link | undefined {
  const connection = PgConnection.of(tx as pg.ClientBase)
  const outside = connection?.status === 'I' && !connection.busy
  return connection && !outside ? pgLink(connection.client) : undefined
}

/**
 * Borrows a connection for one transaction. The application gets `lent`, which is dead afterwards: a statement
 * that came late would otherwise commit by itself, or land in the next borrower's transaction.
 */
export async function borrow<T>(
  pool: pg.Pool,
  work: (client: pg.PoolClient, lent: pg.PoolClient) => Promise<T>,
): Promise<T> {
  const client = await pool.connect()
  const connection = PgConnection.of(client)
  let ended = false
  const query = (...args: unknown[]) => {
    const last = args.at(-1)
    // pg calls back in the async context of its socket, where the scope would be lost.
    const callback = typeof last === 'function' && AsyncResource.bind(last as (error: Error) => void)
    if (!ended) return Reflect.apply(client.query, client, callback ? args.with(-1, callback) : args)
    if (callback) return process.nextTick(callback, transactionEnded())
    if ('submit' in Object(args[0])) throw transactionEnded()
    return Promise.reject(transactionEnded())
  }
  const lent = new Proxy(client, {
    get(target, name) {
      if (name === 'query') return query
      if (name === 'release') return refuseRelease
      return name === 'connection' && ended ? undefined : Reflect.get(target, name)
    },
  })
  try {
    return await work(client, lent)
  } finally {
    ended = true
    client.release(connection !== undefined && (connection.status !== 'I' || connection.busy))
  }
}

function refuseRelease(): never {
  throw new TandemError('transaction_managed', 'Tandem releases this client when the transaction ends')
}

/** To be called when an ORM has taken the connection for a transaction of Tandem's. */
export function expectBegin(client: pg.ClientBase): pg.ClientBase {
  PgConnection.of(client)?.expectBegin()
  return client
}

/** For an ORM that should have taken its connection from a pool that Tandem watches. */
export function linkToLent(client: pg.ClientBase | undefined, advice: string) {
  if (client) return pgLink(client)
  throw new TandemError('invalid_option', `Tandem cannot see the connection of this transaction. ${advice}`)
}
