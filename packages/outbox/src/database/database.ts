import type pg from 'pg'
import { TandemError } from '../errors.ts'
import { Pool } from './pool.ts'

/** Runs one statement. Values are scalars only, which pg and Prisma bind alike. */
export type Sql = <Row>(text: string, ...values: (string | number | boolean | null)[]) => Promise<Row[]>

/** How the library opens transactions of the kind that the application's own code works with. */
export interface Database<Tx> {
  readonly pool: Pool
  transaction<T>(timeoutMs: number, work: (tx: Tx, sql: Sql) => Promise<T>): Promise<T>
}

interface PrismaTransaction {
  $queryRawUnsafe(query: string, ...values: unknown[]): PromiseLike<unknown>
}

interface PrismaClient<Tx> {
  $transaction(
    work: (tx: Tx) => Promise<unknown>,
    options?: { maxWait?: number; timeout?: number },
  ): Promise<unknown>
}

/** A transaction that the caller opened: Prisma's `tx`, or a pg client after BEGIN. */
export type CallerTransaction = PrismaTransaction | pg.ClientBase

export function fromPg(pool: Pool): Database<pg.PoolClient> {
  return {
    pool: requireGuarded(pool),
    async transaction(_timeoutMs, work) {
      const client = await pool.connect()
      try {
        await client.query('begin')
        const result = await work(lend(client), pgSql(client))
        await client.query('commit')
        return result
      } catch (error) {
        // If this fails too, `release` destroys the connection, which also rolls back.
        await client.query('rollback').catch(() => {})
        throw error
      } finally {
        client.release()
      }
    },
  }
}

const ENDS_OR_BEGINS = /^\s*(begin|start\s+transaction|commit|end|abort|rollback(?!\s+(\w+\s+)?to\b))\b/i

/** Code that brings its own BEGIN and COMMIT would commit a handler's effect without the message's state. */
function lend(client: pg.PoolClient): pg.PoolClient {
  const refuse = (): never => {
    throw new TandemError(
      'transaction_managed',
      'Tandem begins and ends this transaction, and releases its client. To nest, use a savepoint',
    )
  }
  const query = (statement: string | { text?: string }, ...rest: unknown[]) => {
    if (ENDS_OR_BEGINS.test(typeof statement === 'string' ? statement : (statement.text ?? ''))) refuse()
    return Reflect.apply(client.query, client, [statement, ...rest])
  }
  return new Proxy(client, {
    get: (target, name) =>
      name === 'query' ? query : name === 'release' ? refuse : Reflect.get(target, name),
  })
}

/** `prisma` must run on this same pool, through `new PrismaPg(pool)`: the pool is what guards its transactions. */
export function fromPrisma<Tx extends PrismaTransaction>(prisma: PrismaClient<Tx>, pool: Pool): Database<Tx> {
  return {
    pool: requireGuarded(pool),
    // Prisma's own limits cancel nothing, so they are set beyond those of the pool and the library.
    transaction: <T>(timeoutMs: number, work: (tx: Tx, sql: Sql) => Promise<T>) =>
      prisma.$transaction((tx) => work(tx, prismaSql(tx)), {
        maxWait: 60_000,
        timeout: timeoutMs + 5000,
      }) as Promise<T>,
  }
}

/** Refuses a client that is in no transaction, where the message would commit without the caller's change. */
export function callerSql(tx: CallerTransaction): Sql {
  if ('$queryRawUnsafe' in tx) {
    if (Reflect.get(tx, '$connect') === undefined) return prismaSql(tx)
  } else if (['T', 'E'].includes(tx.getTransactionStatus?.() ?? '')) {
    return pgSql(tx)
  }
  throw new TandemError(
    'not_in_transaction',
    "enqueue needs an open transaction: Prisma's `tx`, or a client of pg 8.23 or later after BEGIN",
  )
}

export function pgSql(client: pg.ClientBase | pg.Pool): Sql {
  return async (text, ...values) => (await client.query(text, values)).rows
}

function prismaSql(tx: PrismaTransaction): Sql {
  return async <Row>(text: string, ...values: unknown[]) =>
    (await tx.$queryRawUnsafe(text, ...values)) as Row[]
}

export function requireGuarded(pool: Pool): Pool {
  if (pool instanceof Pool) return pool
  throw new TandemError('invalid_option', 'pool must come from createPool, which guards its transactions')
}

/** Inbox or outbox positions as one value for a `bigint[]` parameter. They stay text, so none is rounded. */
export const positionsOf = (rows: readonly { position: string }[]): string =>
  `{${rows.map((row) => row.position).join()}}`
