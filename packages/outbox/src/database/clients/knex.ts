import type { Knex } from 'knex'
import type pg from 'pg'
import { type Database, requirePool } from '../database.ts'
import { lendReadOnly, refuseEscapes, SPARE_POOL, serve } from '../escapes.ts'
import type { Link } from '../link.ts'
import { pgLink } from '../pg-link.ts'
import { nest } from '../savepoint.ts'
import { joinable, noticingLoan, outside } from '../scope.ts'
import { expectBegin } from './pg.ts'

/** Knex's pool, which is tarn's. */
interface Tarn {
  max: number
  acquire(): { promise: Promise<pg.ClientBase> }
  release(client: pg.ClientBase): boolean
  numUsed(): number
  numPendingAcquires(): number
}

/** For Knex with its `pg` client. Knex keeps a pool of its own. */
export function fromKnex<P extends pg.Pool = pg.Pool, Client extends Knex = Knex>(
  db: Client,
  pool: P,
): Database<Knex.Transaction, P, Client> {
  const key: object = db.client
  return {
    pool: refuseEscapes(requirePool(pool), key),
    key,
    joined: join(db, key),
    linkTo(given) {
      const tx = given as Knex.Transaction
      if (!tx.isTransaction || !tx.isCompleted || tx.isCompleted()) return undefined
      const link: Link = async (text, ...values) => (await linkOf(tx))(text, ...values)
      // Knex waits for the connection in the same way before each statement of its own, so none overtakes this.
      link.reserve = (text, values) => ({
        rows: connectionOf(tx).then((client) => pgLink(client).reserve(text, values).rows),
      })
      return link
    },
    transaction(_timeoutMs, work) {
      // Here and not earlier, since `initialize` makes a new pool.
      if (db.client.pool) refuseKnexEscapes(db.client, key)
      return noticingLoan(expectBegin, () => db.transaction(async (tx) => work(tx, await linkOf(tx))))
    },
  }
}

/** A transaction's client always gives the transaction's connection. */
const connectionOf = (tx: Knex.Transaction): Promise<pg.ClientBase> => tx.client.acquireConnection()
const linkOf = (tx: Knex.Transaction) => connectionOf(tx).then(pgLink)

function join<Client extends Knex>(db: Client, key: object): Client {
  const joined = db.withUserParams(db.userParams) as Client
  const { runner, transaction } = db.client
  // A query asks for its runner when it is awaited.
  joined.client.runner = function (builder: unknown) {
    return runner.call(joinable<Knex.Transaction>(key)?.tx.client ?? this, builder)
  }
  joined.client.transaction = function (
    work: (tx: Knex.Transaction) => unknown,
    config: Knex.TransactionConfig,
  ) {
    const scope = joinable<Knex.Transaction>(key)
    if (!scope) return transaction.call(this, work, config)
    // Knex's own savepoint lies inside ours, to give the work a `commit` and a `rollback`.
    return nest(
      scope,
      (savepoint) =>
        scope.tx.transaction(
          (tx) => {
            savepoint.tx = tx
            // After `await knex.transaction()`, the work goes on in its caller's async context.
            const query = tx.client.query.bind(tx.client)
            tx.client.query = (...args: unknown[]) => savepoint.run(() => query(...args))
            return work(tx) as Promise<unknown>
          },
          { doNotRejectOnRollback: config.doNotRejectOnRollback ?? true },
        ),
      config.isolationLevel,
    )
  }
  return joined
}

function refuseKnexEscapes(knexClient: Knex.Client, key: object): void {
  const pool = knexClient.pool as unknown as Tarn
  serve(pool, key, (findBorrower) => {
    const own = { acquire: pool.acquire.bind(pool), release: pool.release.bind(pool) }
    const spares: Tarn[] = []
    const releases = new Map<pg.ClientBase, () => void>()

    function lenderFor(holding: number): Pick<Tarn, 'acquire' | 'release'> {
      if (holding === 0 || pool.numUsed() + pool.numPendingAcquires() < pool.max) return own
      if (!spares[holding]) {
        const spare = Object.create(knexClient, { pool: { value: undefined, writable: true } })
        spare.initializePool({ ...knexClient.config, pool: { ...knexClient.config.pool, ...SPARE_POOL } })
        spares[holding] = spare.pool
      }
      return spares[holding] as Tarn
    }

    pool.acquire = () => {
      const borrower = findBorrower()
      if (!borrower) return own.acquire()
      const lender = lenderFor(borrower.holding)
      const pending = outside(() => lender.acquire())
      const promise = pending.promise.then((client) => {
        borrower.onLend?.(client)
        const release = () => void lender.release(client)
        const giveBack = borrower.escaping && lendReadOnly(client, borrower.escaping)
        releases.set(client, giveBack ? () => giveBack(release) : release)
        return client
      })
      return Object.create(pending, { promise: { value: promise } })
    }
    pool.release = (client) => {
      const release = releases.get(client)
      if (!release) return own.release(client)
      releases.delete(client)
      release()
      return true
    }
  })
}
