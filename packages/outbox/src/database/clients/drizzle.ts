import type pg from 'pg'
import { TandemError } from '../../errors.ts'
import { type Database, requirePool } from '../database.ts'
import { refuseEscapes } from '../escapes.ts'
import type { ConnectedLink } from '../link.ts'
import { pgLink } from '../pg-link.ts'
import { nest } from '../savepoint.ts'
import { joinable } from '../scope.ts'
import { borrow, expectBegin, joinPool, linkToPg } from './pg.ts'
import { isPostgres, postgresDriver } from './postgres-driver.ts'

interface Drizzle<Tx> {
  transaction(work: (tx: Tx) => Promise<unknown>): Promise<unknown>
}

/** A database, its transactions and its query builders send their statements through `session.client`. */
interface DrizzleSession {
  client: object
  transaction(work: (tx: never) => unknown, config?: { isolationLevel?: string }): Promise<unknown>
}

interface DrizzleInternals {
  session: DrizzleSession
  query: Record<string, object>
  _: object
}

/** What differs between node-postgres and postgres.js. */
interface Driver {
  joined: object
  linkTo: NonNullable<Database<unknown>['linkTo']>
  /** `begin` lets Drizzle open its transaction on a client that the driver has prepared. */
  transaction<T>(begin: (client: object, link: ConnectedLink) => Promise<T>): Promise<T>
}

const clientOf = (db: unknown): object | undefined => Object(db).session?.client

/** What `withReplicas` sends to a replica. */
const READS = ['select', 'selectDistinct', 'selectDistinctOn', '$count', 'with']

/** For `drizzle-orm/node-postgres` and `drizzle-orm/postgres-js`. */
export function fromDrizzle<Tx, P extends pg.Pool = pg.Pool, Client = unknown>(
  db: Client & Drizzle<Tx>,
  pool: P,
): Database<Tx, P, Client> {
  const primary: DrizzleInternals = Object(db).$primary ?? Object(db)
  const key = primary.session
  const driver = driverOf(clientOf(primary), key)
  const joined = Object.create(primary, {
    ...partsWith(primary, joinSession(key, key, driver.joined)),
    $client: { value: driver.joined },
  })
  return {
    pool: refuseEscapes(requirePool(pool), key),
    key,
    joined: primary === (db as object) ? joined : joinReplicas(Object(db), joined, key),
    linkTo: (tx) => driver.linkTo(clientOf(tx) ?? {}),
    transaction: (_timeoutMs, work) =>
      driver.transaction((client, link) => {
        const session: DrizzleSession = Object.create(key, { client: { value: client } })
        return session.transaction((tx) => work(tx, link)) as ReturnType<typeof work>
      }),
  }
}

function driverOf(client: object | undefined, key: object): Driver {
  if (isPostgres(client)) {
    const driver = postgresDriver(client, key, clientOf)
    return {
      ...driver,
      transaction: (begin) =>
        driver.transaction((tx, link) =>
          begin({ begin: (work: (tx: unknown) => unknown) => work(tx) }, link),
        ),
    }
  }
  if (!client || !('idleCount' in client)) {
    throw new TandemError('invalid_option', 'fromDrizzle needs Drizzle on a pg.Pool, or on postgres.js')
  }
  const lender = refuseEscapes(client as pg.Pool, key)
  return {
    joined: joinPool(lender, () => clientOf(joinable(key)?.tx) as pg.ClientBase | undefined),
    linkTo: linkToPg,
    // Drizzle's `tx` would outlive its transaction, and a failed BEGIN would leak the connection. So we lend one.
    transaction: (begin) => borrow(lender, (client, lent) => begin(lent, pgLink(expectBegin(client)))),
  }
}

function joinSession(session: DrizzleSession, key: object, client: object): DrizzleSession {
  const transaction: DrizzleSession['transaction'] = (work, config) => {
    const scope = joinable<never>(key)
    return scope
      ? nest(scope, () => work(scope.tx), config?.isolationLevel)
      : session.transaction(work, config)
  }
  return Object.create(session, { client: { value: client }, transaction: { value: transaction } })
}

/** The properties of a database that hold its session. */
function partsWith(db: DrizzleInternals, session: DrizzleSession): PropertyDescriptorMap {
  const builders = Object.entries(db.query).map(([table, builder]) => [
    table,
    Object.create(builder, { session: { value: session } }),
  ])
  return {
    session: { value: session },
    query: { value: Object.fromEntries(builders) },
    _: { value: { ...db._, session } },
  }
}

/** In a transaction, reads go to it. Elsewhere they go wherever `withReplicas` sends them. */
function joinReplicas(db: DrizzleInternals, joined: DrizzleInternals, key: object) {
  const reader = () => (joinable(key) ? joined : db)
  const forward = (target: () => object, names: string[]) =>
    Object.fromEntries(names.map((name) => [name, (...args: unknown[]) => Object(target())[name](...args)]))
  const tables = Object.keys(joined.query).map((table) => [
    table,
    forward(() => Object(reader().query[table]), ['findMany', 'findFirst']),
  ])
  return Object.create(joined, {
    ...Object.getOwnPropertyDescriptors(forward(reader, READS)),
    query: { value: Object.fromEntries(tables) },
    $primary: { value: joined },
    $replicas: { value: Object(db).$replicas },
  })
}
