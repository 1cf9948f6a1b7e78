// The way to PostgreSQL, through the application's own client. This folder runs transactions on it (run-guarded.ts),
// keeps their end in Tandem's hands (guard.ts), and lets repositories join them (scope.ts). The invariant: a
// transaction is reported as committed only if all of its work has.

import type pg from 'pg'
import { TandemError } from '../errors.ts'
import type { ConnectedLink, Link } from './link.ts'
import type { Pool } from './pool.ts'

/** All that Tandem needs of a database client. Each file in clients/ makes one. */
export interface Database<Tx, P extends pg.Pool = Pool, Client = unknown> {
  /** Any pool on the same database. Tandem opens a few connections of its own with its settings. */
  readonly pool: P
  /** Names the application's client among the scopes. It is the same for each `Database` that is made of that client. */
  readonly key: object
  /** A copy of the application's client that joins the transaction in scope. */
  readonly joined: Client
  /** Makes the application's client itself join, for a framework that has already handed it out. */
  joinInPlace?(): void
  /** Runs `work` in one of the client's transactions, with no time limit shorter than `timeoutMs`. */
  transaction<T>(timeoutMs: number, work: (tx: Tx, link: ConnectedLink) => Promise<T>): Promise<T>
  /** `transaction` leaves BEGIN and COMMIT to the guard, which saves two round trips. */
  readonly bare?: boolean
  /** Runs the application's hooks that belong to the end of the work, while they may still enqueue. */
  beforeCommit?(tx: Tx): Promise<void>
  /** The way into a transaction that the caller opened with this client. Undefined for anything else. */
  linkTo?(tx: object): Link | undefined
}

/** By shape, since the application's pg may be another copy than ours. */
export function requirePool<P extends pg.Pool>(pool: P): P {
  if (typeof pool?.connect === 'function' && typeof pool.options === 'object' && 'idleCount' in pool)
    return pool
  throw new TandemError('invalid_option', 'pool must be a pg.Pool, such as the result of createPool')
}
