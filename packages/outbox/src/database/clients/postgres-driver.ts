// Tandem's transactions and scope on postgres.js, alone or under Drizzle. It imports nothing of that package.

import { readFileSync } from 'node:fs'
import { explainRefusal, serve, writeOutside } from '../escapes.ts'
import { type ConnectedLink, transactionEnded } from '../link.ts'
import { nest } from '../savepoint.ts'
import { type Borrower, borrowerFrom, joinable, outside } from '../scope.ts'
import {
  type Postgres,
  PostgresConnection,
  postgresLink,
  type Query,
  type QueryHandler,
  rememberColumnNames,
} from './postgres-connection.ts'

type Work<T = unknown> = (tx: Postgres) => T

interface PostgresPool extends Postgres {
  options: { max: number; transform: { column: Parameters<typeof rememberColumnNames>[0] } }
  begin(mode: string, work: Work): Promise<unknown>
  reserve(): Promise<unknown>
}

export const isPostgres = (client: unknown): client is PostgresPool =>
  typeof client === 'function' && 'unsafe' in client && 'reserve' in client

/** `txOf` finds the transaction of postgres.js in a `tx` of the database with this key. */
export function postgresDriver(sql: PostgresPool, key: object, txOf: (tx: unknown) => unknown) {
  serve(sql, key, (findBorrower) => takeOver(sql, findBorrower))
  const { transaction, send } = pools.get(sql) as TakenOver

  /** Like `begin` and `savepoint`, it takes a mode or a name before the work. */
  function inSavepoint(...args: unknown[]) {
    const scope = joinable(key)
    if (!scope) return Promise.reject(transactionEnded())
    const [level] = /serializable|repeatable read/i.exec(args.length > 1 ? `${args[0]}` : '') ?? []
    return nest(scope, () => allOf((args.at(-1) as Work)(txOf(scope.tx) as Postgres)), level)
  }

  const follow: QueryHandler = (query) =>
    ((joinable(key)?.link.connection as PostgresConnection | undefined)?.run ?? send)(query)
  const begin = (...args: unknown[]) =>
    joinable(key) ? inSavepoint(...args) : Reflect.apply(sql.begin, sql, args)

  return {
    joined: rerouted(sql, follow, { begin }),
    linkTo: (tx: object) =>
      'savepoint' in tx && !endedTransactions.has(tx) ? postgresLink(tx as unknown as Postgres) : undefined,
    transaction: <T>(work: (tx: Postgres, link: ConnectedLink) => Promise<T>) =>
      transaction(Boolean(borrowerFrom(new Set([key]))?.holding), (native, connection) => {
        const tx = rerouted(native, connection.run, { savepoint: inSavepoint, begin: inSavepoint })
        return work(tx, Object.assign(postgresLink(tx), { connection }))
      }),
  }
}

/** The work of a transaction may return a list of queries. */
const allOf = (result: unknown) => (Array.isArray(result) ? Promise.all(result) : result)

/** A copy of `sql` whose queries go to `handler` when they are awaited. */
function rerouted<S extends Postgres>(sql: S, handler: QueryHandler, replaced: object): S {
  const route = Object.assign((query: Query) => handler(query), sql.unsafe('').handler)
  const reroute = (made: unknown) =>
    made instanceof Promise && 'handler' in made ? Object.assign(made, { handler: route }) : made
  const unsafe = (...args: unknown[]) => reroute(Reflect.apply(sql.unsafe, sql, args)) as Query
  const members: Record<string | symbol, unknown> = {
    unsafe,
    file: fileThrough(unsafe),
    notify: async (channel: string, payload: unknown) =>
      unsafe('select pg_notify($1, $2)', [channel, `${payload}`]),
    ...('batch' in sql && { batch: (queries: unknown) => reroute(Object(sql).batch(queries)) }),
    ...replaced,
  }
  return new Proxy(sql, {
    apply: (_sql, _this, args) => reroute(sql(...args)),
    get: (_sql, name) => (Object.hasOwn(members, name) ? members[name] : Reflect.get(sql, name)),
  })
}

/** The `file` of postgres.js would pass by the query's handler. */
const fileThrough =
  (unsafe: (...args: never[]) => Query) =>
  (path: string, ...args: unknown[]) =>
    Reflect.apply(unsafe, undefined, [readFileSync(path, 'utf8'), ...args])

type Inside<T> = (tx: Postgres, connection: PostgresConnection) => Promise<T>

interface TakenOver {
  /** Sends a query to the pool, where it may only read if it escapes a scope. */
  send: QueryHandler
  transaction<T>(awaitedByAnother: boolean, work: Inside<T>): Promise<T>
}

const pools = new WeakMap<object, TakenOver>()
/** Version 3 would let their statements commit by themselves. */
const endedTransactions = new WeakSet<object>()
/** What stands in for the handler of a pool. */
const standIns = new WeakMap<QueryHandler, QueryHandler>()
const wrappedClasses = new WeakSet<object>()
let onAwaited: ((query: Query) => void) | undefined

/** A pool is a closure, whose queries can be caught only as they are awaited. Other pools' are left alone. */
function catchQueries(sample: Query, standIn: QueryHandler): void {
  standIns.set(sample.handler, Object.assign(standIn, sample.handler))
  const prototype: Query = Object.getPrototypeOf(sample)
  if (wrappedClasses.has(prototype)) return
  wrappedClasses.add(prototype)
  const { handle } = prototype
  prototype.handle = function () {
    onAwaited?.(this)
    if (!this.executed) this.handler = standIns.get(this.handler) ?? this.handler
    return handle.call(this)
  }
}

function takeOver(sql: PostgresPool, findBorrower: () => Borrower | undefined): void {
  const { begin, reserve } = sql
  const sample = sql.unsafe('')
  const { handler } = sample
  const send: QueryHandler = (query) => {
    if (!findBorrower()?.escaping) return handler(query)
    const alone: Inside<void> = async (_tx, connection) => {
      connection.escaping = true
      connection.run(query)
    }
    outside(() => inTransaction(begin, 'read only', alone)).catch((error) => query.reject(error))
  }
  catchQueries(sample, send)
  rememberColumnNames(sql.options.transform.column)

  Object.assign(sql, {
    file: fileThrough(sql.unsafe),
    reserve: () =>
      findBorrower()?.escaping
        ? Promise.reject(writeOutside('A reserved connection could write outside the open transaction'))
        : reserve(),
    begin(...args: unknown[]) {
      const mode = args.length > 1 ? `${args[0]}` : ''
      const work: Work = async (tx) => {
        try {
          return await allOf((args.at(-1) as Work)(tx))
        } finally {
          endedTransactions.add(tx)
        }
      }
      if (!findBorrower()?.escaping) return begin(mode, work)
      return outside(() => begin(`${mode} read only`, work)).catch((error) =>
        Promise.reject(explainRefusal(error)),
      )
    },
  })

  // Transactions that held every connection, and each waited for one more, would wait for ever. So they leave one.
  let free = Math.max(1, sql.options.max - 1)
  const waiting: (() => void)[] = []
  async function transaction<T>(awaitedByAnother: boolean, work: Inside<T>): Promise<T> {
    if (awaitedByAnother) return inTransaction(begin, '', work)
    if (free-- <= 0) await new Promise<void>((resolve) => waiting.push(resolve))
    return inTransaction(begin, '', work).finally(() => {
      free++
      waiting.shift()?.()
    })
  }
  pools.set(sql, { send, transaction })
}

async function inTransaction<T>(begin: PostgresPool['begin'], mode: string, work: Inside<T>): Promise<T> {
  let connection: PostgresConnection | undefined
  let working: Promise<T> | undefined
  // Version 3 takes its connection back as soon as a transaction ends, even by a ROLLBACK of the application's.
  let keep = (_kept: boolean) => {}
  onAwaited = ({ options }) => {
    const { onexecute } = options
    if (!onexecute) return
    options.onexecute = (lent) => {
      keep = (release) => void Object.assign(lent.reserved ?? {}, { release })
      return onexecute(lent)
    }
  }
  const begun = new Promise((resolve, reject) => {
    begin(mode, async (tx) => {
      const opened = new PostgresConnection(tx)
      connection = opened
      keep(true)
      working = work(tx, opened)
      await working.catch(() => {})
      await opened.close()
      // `begin` would go on to send its COMMIT or ROLLBACK, so it is left waiting.
      if (opened.broken) await new Promise(() => reject(opened.lost))
      keep(false)
      await working
    }).then(resolve, reject)
  })
  onAwaited = undefined

  try {
    await begun
  } catch (error) {
    if ('errno' in Object(error) || Object(error).severity === 'FATAL') connection?.break(error as Error)
    await working
    throw error
  }
  connection?.ended(connection.status === 'T' ? 'COMMIT' : 'ROLLBACK')
  return working as Promise<T>
}
