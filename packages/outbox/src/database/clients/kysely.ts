import {
  CompiledQuery,
  type DatabaseConnection,
  type Kysely,
  PostgresDialect,
  PostgresDriver,
  type Transaction,
  type TransactionSettings,
} from 'kysely'
import type pg from 'pg'
import { type Database, requirePool } from '../database.ts'
import { refuseEscapes } from '../escapes.ts'
import { type Link, transactionEnded } from '../link.ts'
import { Savepoint } from '../savepoint.ts'
import { joinable, noticingLoan } from '../scope.ts'
import { expectBegin, linkToLent } from './pg.ts'

/** For Kysely's PostgresDialect on this same pool. */
export function fromKysely<Tables, P extends pg.Pool = pg.Pool>(
  db: Kysely<Tables>,
  pool: P,
): Database<Transaction<Tables>, P, Kysely<Tables>> {
  // What `withSchema` and `withPlugin` give has the same adapter.
  const key = db.getExecutor().adapter
  return {
    pool: refuseEscapes(requirePool(pool), key),
    key,
    joined: join(db, pool, key),
    linkTo: (tx) =>
      'getExecutor' in tx && Reflect.get(tx, 'isTransaction') ? linkOf(tx as Transaction<Tables>) : undefined,
    transaction(_timeoutMs, work) {
      let client: pg.ClientBase | undefined
      const advice = 'Give fromKysely the pool of your PostgresDialect'
      return noticingLoan(
        (lent) => (client = expectBegin(lent)),
        () => db.transaction().execute((tx) => work(tx, linkToLent(client, advice))),
      )
    },
  }
}

function join<Tables>(db: Kysely<Tables>, pool: pg.Pool, key: object): Kysely<Tables> {
  const executor = db.getExecutor().withConnectionProvider({
    provideConnection(consumer) {
      const scope = joinable<Transaction<Tables>>(key)
      if (!scope) return db.getExecutor().provideConnection(consumer)
      // Only the driver learns whether the consumer is a transaction. If not, the savepoint never begins.
      const savepoint = new Savepoint(scope)
      return savepoint.run(() => consumer(new JoinedConnection(savepoint)))
    },
  })
  const dialect = new PostgresDialect({ pool })
  const parts = { config: { dialect }, dialect, driver: new NestingDriver(db, pool), executor }
  // The class of the application's copy of Kysely, which may be of the other module format.
  const joined = new (db.withoutPlugins().constructor as typeof Kysely)<Tables>(parts)
  // The application's may be of a subclass.
  return Object.setPrototypeOf(joined, Object.getPrototypeOf(db))
}

class JoinedConnection<Tables> implements DatabaseConnection {
  constructor(readonly savepoint: Savepoint<Transaction<Tables>>) {}

  executeQuery<Row>(query: CompiledQuery) {
    return this.#use((connection) => connection.executeQuery<Row>(query))
  }

  async *streamQuery<Row>(query: CompiledQuery, chunkSize: number) {
    yield* await this.#use(async (connection) => connection.streamQuery<Row>(query, chunkSize))
  }

  #use<T>(consumer: (connection: DatabaseConnection) => Promise<T>): Promise<T> {
    const { savepoint } = this
    if (!savepoint.joinable) return Promise.reject(transactionEnded())
    return savepoint.run(() => savepoint.tx.getExecutor().provideConnection(consumer))
  }
}

const savepointOf = (connection: DatabaseConnection) =>
  connection instanceof JoinedConnection ? connection.savepoint : undefined

/** It only begins and ends transactions. Their connections come from the application's own Kysely. */
class NestingDriver extends PostgresDriver {
  constructor(
    private readonly db: { destroy(): Promise<void> },
    pool: pg.Pool,
  ) {
    super({ pool })
  }

  override beginTransaction(connection: DatabaseConnection, settings: TransactionSettings) {
    return (
      savepointOf(connection)?.begin(settings.isolationLevel) ?? super.beginTransaction(connection, settings)
    )
  }

  override commitTransaction(connection: DatabaseConnection) {
    return savepointOf(connection)?.release() ?? super.commitTransaction(connection)
  }

  override rollbackTransaction(connection: DatabaseConnection) {
    return savepointOf(connection)?.rollBack() ?? super.rollbackTransaction(connection as never)
  }

  override destroy() {
    return this.db.destroy()
  }
}

/** A transaction lends its connection to one statement at a time. Borrowing it also passes by the plugins. */
function linkOf<Tables>(tx: Transaction<Tables>): Link {
  const run = async <Row>(text: string, values: unknown[] | Promise<unknown[]>) =>
    tx
      .getExecutor()
      .provideConnection(
        async (lent) => (await lent.executeQuery<Row>(CompiledQuery.raw(text, await values))).rows,
      )
  const link: Link = (text, ...values) => run(text, values)
  link.reserve = (text, values) => ({ rows: run(text, values) })
  return link
}
