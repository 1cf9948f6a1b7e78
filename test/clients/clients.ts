import { PrismaPg } from '@prisma/adapter-pg'
import { createPool, fromPg, fromPrisma } from '@tandem/outbox'
import { fromDrizzle } from '@tandem/outbox/drizzle'
import { fromKnex } from '@tandem/outbox/knex'
import { fromKysely } from '@tandem/outbox/kysely'
import { fromPostgres } from '@tandem/outbox/postgres'
import { fromTypeOrm } from '@tandem/outbox/typeorm'
import { sql as drizzleSql } from 'drizzle-orm'
import { drizzle } from 'drizzle-orm/node-postgres'
import { drizzle as drizzleOnPostgres } from 'drizzle-orm/postgres-js'
import knex from 'knex'
import { Kysely, sql as kyselySql, PostgresDialect } from 'kysely'
import pg from 'pg'
import postgres from 'postgres'
import { DataSource } from 'typeorm'
import { inject } from 'vitest'
import { PrismaClient } from '../../examples/transfer/src/generated/client.ts'

export const POOL_SIZE = 4

/** Prisma has a newer pg than our oldest. It would take a pool of that copy for settings, and connect to the default host. */
export const WITH_PRISMA = !inject('oldest')

const plainPool = (url) => new pg.Pool({ connectionString: url, max: POOL_SIZE })

/** With a transform that renames columns. It prepares no statements, which PgBouncer would lose. */
const connectPostgres = (url) =>
  postgres(url, {
    max: POOL_SIZE,
    prepare: false,
    transform: postgres.camel,
    backoff: () => 0,
    onnotice() {},
  })

const onPg = (pool) => ({
  db: fromPg(pool),
  outside: pool,
  run: async (tx, text) => (await tx.query(text)).rows,
  async transactionOf(lender, work) {
    const client = await lender.connect()
    try {
      await client.query('begin')
      await work(client)
      await client.query('commit')
    } catch (error) {
      await client.query('rollback')
      throw error
    } finally {
      client.release()
    }
  },
  hasNoNesting: true,
})

function onPrisma(pool, lender = pool) {
  const prisma = new PrismaClient({ adapter: new PrismaPg(lender) })
  return {
    db: fromPrisma(prisma, pool),
    outside: prisma,
    overtakes: true,
    run: (tx, text) => (/^select [^;]*$/.test(text) ? tx.$queryRawUnsafe(text) : tx.$executeRawUnsafe(text)),
    transactionOf: (client, work) => client.$transaction(work),
    close: () => prisma.$disconnect(),
  }
}

const onDrizzle = (db, pool) => ({
  db: fromDrizzle(db, pool),
  outside: db,
  run: (tx, text) => tx.execute(drizzleSql.raw(text)).then((result) => result.rows ?? [...result]),
  transactionOf: (client, work) => client.transaction(work),
})

/**
 * Each client as the contract uses it. `outside` is the application's client, `run` sends SQL through that or through
 * a transaction, and `transactionOf` opens one as an application does. With `overtakes`, its COMMIT passes a
 * statement that was not awaited. With `failsForAnyError`, its own transactions fail even for one that a savepoint undid.
 */
export const clients = {
  pg: (url) => onPg(plainPool(url)),
  'pg from createPool': (url) => onPg(createPool(url, { max: POOL_SIZE })),
  ...(WITH_PRISMA && {
    Prisma: (url) => onPrisma(plainPool(url), { connectionString: url, max: POOL_SIZE }),
    'Prisma on createPool': (url) => onPrisma(createPool(url, { max: POOL_SIZE })),
  }),

  Kysely(url) {
    const pool = plainPool(url)
    const kysely = new Kysely({ dialect: new PostgresDialect({ pool }) })
    return {
      db: fromKysely(kysely, pool),
      outside: kysely,
      run: async (tx, text) => (await kyselySql.raw(text).execute(tx)).rows,
      transactionOf: (client, work) => client.transaction().execute(work),
    }
  },

  Drizzle(url) {
    const pool = plainPool(url)
    return onDrizzle(drizzle(pool), pool)
  },

  'Drizzle on postgres.js'(url) {
    const sql = connectPostgres(url)
    return {
      ...onDrizzle(drizzleOnPostgres(sql), plainPool(url)),
      failsForAnyError: true,
      close: () => sql.end({ timeout: 0 }),
    }
  },

  'postgres.js'(url) {
    const sql = connectPostgres(url)
    return {
      db: fromPostgres(sql, plainPool(url)),
      outside: sql,
      failsForAnyError: true,
      run: (tx, text) => tx.unsafe(text).then((rows) => [...rows]),
      transactionOf: (client, work) => client.begin(work),
      close: () => sql.end({ timeout: 0 }),
    }
  },

  Knex(url) {
    const db = knex({ client: 'pg', connection: url, pool: { min: 0, max: POOL_SIZE }, log: { warn() {} } })
    return {
      db: fromKnex(db, plainPool(url)),
      outside: db,
      run: async (tx, text) => (await tx.raw(text)).rows,
      transactionOf: (client, work) => client.transaction(work),
      close: () => db.destroy(),
    }
  },

  async TypeORM(url) {
    const source = await new DataSource({ type: 'postgres', url, poolSize: POOL_SIZE }).initialize()
    return {
      db: fromTypeOrm(source, plainPool(url)),
      outside: source.manager,
      run: (tx, text) => tx.query(text),
      transactionOf: (client, work) => client.transaction(work),
      close: () => source.destroy(),
    }
  },
}
