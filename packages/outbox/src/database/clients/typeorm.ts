import type pg from 'pg'
import type { DataSource, EntityManager, QueryRunner } from 'typeorm'
import { TandemError } from '../../errors.ts'
import { type Database, requirePool } from '../database.ts'
import { refuseEscapes } from '../escapes.ts'
import { transactionEnded } from '../link.ts'
import { pgLink } from '../pg-link.ts'
import { nest, Savepoint } from '../savepoint.ts'
import { joinable, noticingLoan, type Scope } from '../scope.ts'
import { expectBegin } from './pg.ts'

const poolOf = (source: DataSource) => Reflect.get(source.driver, 'master')
const runnerOf = (tx: EntityManager) => tx.queryRunner as QueryRunner

/** For TypeORM's `postgres` driver. `tx` is the transaction's EntityManager, and `pool` is by default TypeORM's own. */
export function fromTypeOrm<P extends pg.Pool = pg.Pool>(
  source: DataSource,
  pool: P = poolOf(source) ?? notInitialized(),
): Database<EntityManager, P, DataSource> {
  const key = source.driver
  const copy: DataSource = Object.create(source)
  Object.assign(copy, {
    manager: copy.createEntityManager(),
    initialize: () => source.initialize().then(() => copy),
    destroy: () => source.destroy(),
  })
  return {
    pool: refuseEscapes(requirePool(pool), key),
    key,
    joined: join(copy),
    joinInPlace: () => void join(source),
    linkTo(tx) {
      const runner = ((tx as EntityManager).queryRunner ?? tx) as QueryRunner
      // `connect()` gives the same client, but too late to line up ahead of the application's next statement.
      const client: pg.ClientBase | undefined = Reflect.get(runner, 'databaseConnection')
      return client && runner.isTransactionActive && !runner.isReleased ? pgLink(client) : undefined
    },
    beforeCommit: (tx) => runnerOf(tx).broadcaster.broadcast('BeforeTransactionCommit'),
    transaction(_timeoutMs, work) {
      // Here and not earlier, since `initialize` makes a new pool.
      if (poolOf(source)) refuseEscapes(poolOf(source), key)
      return noticingLoan(expectBegin, () =>
        source.transaction(async (tx) => {
          const runner = runnerOf(tx)
          const value = await keepingDepth(runner, async () => work(tx, pgLink(await runner.connect())))
          // `beforeCommit` has told the subscribers already.
          runner.broadcaster.broadcastBeforeTransactionCommitEvent = () => {}
          return value
        }),
      )
    },
  }
}

/** With a nested transaction left open, TypeORM would end only that, and give the connection back inside the outer one. */
async function keepingDepth<T>(runner: QueryRunner, work: () => Promise<T>): Promise<T> {
  const depth = Reflect.get(runner, 'transactionDepth')
  try {
    const value = await work()
    if (Reflect.get(runner, 'transactionDepth') <= depth) return value
    throw new TandemError(
      'transaction_managed',
      'A transaction that was started on its query runner is still open',
    )
  } finally {
    Reflect.set(runner, 'transactionDepth', depth)
  }
}

function notInitialized(): never {
  throw new TandemError('invalid_option', 'fromTypeOrm needs a pool, or a DataSource that is initialized')
}

/** Repositories, managers and query builders all ask their DataSource for a runner when a statement is due. */
function join(source: DataSource): DataSource {
  const { createQueryRunner, manager } = source
  const { transaction } = manager
  source.createQueryRunner = (mode) => {
    const scope = joinable<EntityManager>(source.driver)
    return scope ? joinedRunner(source, scope) : createQueryRunner.call(source, mode)
  }
  manager.transaction = (...args: unknown[]) => {
    const scope = joinable<EntityManager>(source.driver)
    if (!scope) return Reflect.apply(transaction, manager, args)
    const [level, work] = typeof args[0] === 'string' ? args : [undefined, args[0]]
    return nest(scope, () => (work as (tx: EntityManager) => unknown)(scope.tx), level as string | undefined)
  }
  return source
}

/** The runner of the transaction in scope, which cannot be released, and whose own transactions are savepoints. */
function joinedRunner(source: DataSource, outer: Scope<EntityManager>): QueryRunner {
  const runner = runnerOf(outer.tx)
  const begun: Savepoint<EntityManager>[] = []
  const innermost = () => begun.at(-1) ?? outer
  // Subscribers are given the real runner, and read the `data` of a `save` there.
  const data = { get: () => runner.data, set: (given: object) => Object.assign(runner, { data: given }) }
  const joined = Object.assign(Object.create(runner, { data }), {
    async query(...args: Parameters<QueryRunner['query']>) {
      if (!innermost().joinable) throw transactionEnded()
      return innermost().run(() => runner.query(...args))
    },
    async startTransaction(isolationLevel?: string) {
      const savepoint = new Savepoint(innermost())
      await savepoint.begin(isolationLevel)
      begun.push(savepoint)
    },
    async commitTransaction() {
      await begun.at(-1)?.release()
      begun.pop()
    },
    rollbackTransaction: async () => begun.pop()?.rollBack(),
    release: async () => begun.splice(0)[0]?.rollBack(),
  })
  return Object.assign(joined, { manager: source.createEntityManager(joined) })
}
