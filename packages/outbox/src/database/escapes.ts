// A connection that is taken from the pool while a transaction is in scope may read, but not write: that write would
// stay when the transaction is undone, and happen again when it is retried. No SQL is read to tell the two apart. Each
// statement runs in a read-only transaction, and PostgreSQL is the judge.

import pg from 'pg'
import { TandemError } from '../errors.ts'
import { causesOf } from '../runtime/describe-error.ts'
import { READ_ONLY } from './connection.ts'
import { sqlState } from './faults.ts'
import { PgConnection, type Send } from './pg-connection.ts'
import { Pool } from './pool.ts'
import { type Borrower, borrowerFrom, outside, type Scope } from './scope.ts'
import { ROWS_ONLY } from './transaction-state.ts'
import { watchPool } from './watch-pool.ts'

/**
 * When open transactions hold a whole pool and each waits for one more connection, none would ever come. They get
 * spare ones, which close again as soon as they are idle.
 */
export const SPARE_POOL = { min: 0, max: 2, idleTimeoutMillis: 1000 }

/** It has no cause, since PostgreSQL's own error would be taken for a failover. */
export const writeOutside = (what = 'This write would commit outside the open transaction') =>
  new TandemError(
    'write_outside_transaction',
    `${what}. Make it through tandem.db or tx, so that it joins, or inside tandem.outside() if it should commit by itself`,
  )

export const explainRefusal = (error: unknown) => (sqlState(error) === READ_ONLY ? writeOutside() : error)

/** The refusal, out of whatever a client has wrapped it in. Prisma keeps only its code and its text. */
export function refusalIn(thrown: unknown): unknown {
  const found = causesOf(thrown).findLast((error) => Object(error).code === 'write_outside_transaction')
  return !found || found instanceof TandemError ? found : Object.assign(writeOutside(), { cause: found })
}

const keysByLender = new WeakMap<object, Set<object>>()

/** Notes that a pool of any kind serves the database with this key. Only the first time, it calls `wrap`. */
export function serve(
  lender: object,
  key: object,
  wrap: (borrower: () => Borrower | undefined) => void,
): void {
  if (keysByLender.get(lender)?.add(key)) return
  const keys = new Set([key])
  keysByLender.set(lender, keys)
  wrap(() => borrowerFrom(keys))
}

export function refuseEscapes<P extends pg.Pool>(pool: P, key: object): P {
  serve(watchPool(pool), key, (findBorrower) => {
    const connect = pool.connect.bind(pool) as pg.Pool['connect']
    // One for each depth, since what holds a spare connection may itself wait for another.
    const spares: pg.Pool[] = []

    function take(holding: number): Promise<pg.PoolClient> {
      const isFull = pool.totalCount - pool.idleCount + pool.waitingCount >= pool.options.max
      if (holding === 0 || !isFull || pool.ending) return connect()
      spares[holding] ??= spareOf(pool)
      return spares[holding].connect()
    }

    async function lend({ escaping, holding, onLend }: Borrower): Promise<pg.PoolClient> {
      // A socket keeps the async context in which it was made, and would pass that on to others' callbacks.
      const client = await outside(() => take(holding))
      onLend?.(client)
      if (!escaping) return client
      const { release } = client
      const giveBack = lendReadOnly(client, escaping)
      client.release = (error) => giveBack(() => release(error))
      return client
    }

    pool.connect = ((callback?: Parameters<pg.Pool['connect']>[0]) => {
      const borrower = findBorrower()
      if (!borrower) return callback ? connect(callback) : connect()
      if (!callback) return lend(borrower)
      return void lend(borrower).then(
        (client) => callback(undefined, client, client.release),
        (error) => callback(error, undefined, () => {}),
      )
    }) as pg.Pool['connect']
  })
  return pool
}

function spareOf(pool: pg.Pool): pg.Pool {
  const options = { ...pool.options, password: pool.options.password, Client: Reflect.get(pool, 'Client') }
  const { limits } = pool as Partial<Pool>
  const spare = limits ? new Pool(options, limits) : watchPool(new pg.Pool(options))
  Object.assign(spare.options, SPARE_POOL, { allowExitOnIdle: true })
  return spare.on('connect', (client) => {
    for (const listener of pool.listeners('connect')) listener.call(pool, client)
  })
}

/** Keeps a client from writing while `scope` holds. The result ends that, and then calls what releases the client. */
export function lendReadOnly(client: pg.ClientBase, scope: Scope): (release: () => void) => void {
  const connection = PgConnection.of(client) as PgConnection
  let last: Promise<unknown> = Promise.resolve()
  let unanswered = 0
  /** The first statement was asked for in the scope, even if that has ended while it waited for the connection. */
  let first = true
  /** The borrower has begun a transaction of its own, which is then ours. */
  let begun = false
  const attempt = (text: string) => (send(text) as Promise<unknown>).catch(() => {})

  async function run(args: unknown[]): Promise<unknown> {
    if (!first && !begun && !scope.holds) return send(...args)
    first = false
    if (!begun) await send('begin read only')
    connection.onComplete = (command) => {
      begun ||= command === 'BEGIN' || command === 'START TRANSACTION'
    }
    try {
      return await send(...args)
    } catch (error) {
      await attempt('') // pg reports an error before the server has said whether the transaction goes on.
      throw explainRefusal(error)
    } finally {
      connection.onComplete = undefined
      begun &&= connection.status !== 'I'
      // COMMIT keeps what a read may leave on a session, such as a setting. And a BEGIN may have said READ WRITE.
      if (!begun && connection.status !== 'I') await attempt('commit')
      else if (begun && !ROWS_ONLY.test(connection.lastCommand)) await attempt('set transaction read only')
      connection.readOnly = false
    }
  }

  const send: Send = connection.intercept((...args) => {
    const callback = typeof args.at(-1) === 'function' ? (args.pop() as Send) : undefined
    const next = () => run(args).finally(() => unanswered--)
    const result = last.then(next, next)
    last = result
    unanswered++
    const custom = Object(args[0])
    if (!custom.submit)
      return callback ? void result.then((answer) => callback(null, answer), callback) : result
    // A cursor or a stream reports its own errors.
    const fail = custom.handleError.bind(custom)
    custom.handleError = (error: unknown, wire: unknown) => fail(explainRefusal(error), wire)
    custom.callback ??= callback
    result.catch((error) => fail(error, connection.client.connection))
    return custom
  })

  return (release) => {
    function end() {
      connection.intercept(undefined)
      // The next borrower would find it read-only. pg's `query_timeout` drops a COMMIT that has to wait.
      if (begun || connection.status === 'T' || connection.mayDropNext) connection.hangUp()
      outside(release)
    }
    if (unanswered === 0) end()
    else last.then(end, end)
  }
}
