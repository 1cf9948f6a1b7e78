// Each client with its default options, and the same write in its own idiom: one new account.
import { randomUUID } from 'node:crypto'
import { Inject, Module } from '@nestjs/common'
import { NestFactory } from '@nestjs/core'
import { PrismaPg } from '@prisma/adapter-pg'
import { createTandem, fromPg, fromPrisma } from '@tandem/outbox'
import { fromDrizzle } from '@tandem/outbox/drizzle'
import { fromKnex } from '@tandem/outbox/knex'
import { fromKysely } from '@tandem/outbox/kysely'
import { TandemHandler, TandemModule, TandemService } from '@tandem/outbox/nestjs'
import { fromPostgres } from '@tandem/outbox/postgres'
import { fromTypeOrm } from '@tandem/outbox/typeorm'
import { drizzle } from 'drizzle-orm/node-postgres'
import { integer, pgTable, text } from 'drizzle-orm/pg-core'
import knex from 'knex'
import { Kysely, PostgresDialect } from 'kysely'
import pg from 'pg'
import postgres from 'postgres'
import { DataSource, EntitySchema } from 'typeorm'
import { PrismaClient } from '../../../examples/transfer/src/generated/client.ts'
import { Entry, SUBSCRIPTION } from './events.ts'

const INSERT = 'insert into accounts (id, cents) values ($1, $2)'
const account = () => ({ id: randomUUID(), cents: 100 })
const drizzleAccounts = pgTable('accounts', { id: text().primaryKey(), cents: integer() })
const Account = new EntitySchema({
  name: 'accounts',
  columns: { id: { type: 'text', primary: true }, cents: { type: 'integer' } },
})

/** How most clients use Tandem. `onHandle` is called at the start of each handler. */
const usingTx = (db, write) => (options, onHandle) => {
  const tandem = createTandem({ ...options, db: db() })
  tandem.subscription(SUBSCRIPTION).on(Entry, (_message, { tx }) => {
    onHandle()
    return write(tx)
  })
  const send = (data) =>
    tandem.transaction(async (tx, { enqueue }) => {
      await write(tx)
      await enqueue(Entry, data)
    })
  return { tandem, send }
}

const describe = ({ transaction, write, db, close = () => {} }) => ({
  alone: () => transaction(write),
  withTandem: usingTx(db, write),
  close,
})

export const writeWithPg = (tx) => tx.query(INSERT, Object.values(account()))

async function pgTransaction(pool, work) {
  const client = await pool.connect()
  try {
    await client.query('begin')
    await work(client)
    await client.query('commit')
  } finally {
    client.release()
  }
}

const openTypeOrm = (url) => new DataSource({ type: 'postgres', url, entities: [Account] }).initialize()

/** Each is given a pg.Pool. `alone` is one transaction with no Tandem, and only `withTandem` shows the client to it. */
const CLIENTS = {
  pg: (pool) =>
    describe({
      transaction: (work) => pgTransaction(pool, work),
      write: writeWithPg,
      db: () => fromPg(pool),
    }),

  'postgres.js'(pool, url) {
    const sql = postgres(url)
    return describe({
      transaction: (work) => sql.begin(work),
      write: (tx) => tx`insert into accounts ${tx(account())}`,
      db: () => fromPostgres(sql, pool),
      close: () => sql.end(),
    })
  },

  Prisma(pool) {
    const prisma = new PrismaClient({ adapter: new PrismaPg(pool) })
    return describe({
      transaction: (work) => prisma.$transaction(work),
      write: (tx) => tx.account.create({ data: account() }),
      db: () => fromPrisma(prisma, pool),
      close: () => prisma.$disconnect(),
    })
  },

  Drizzle(pool) {
    const db = drizzle(pool)
    return describe({
      transaction: (work) => db.transaction(work),
      write: (tx) => tx.insert(drizzleAccounts).values(account()),
      db: () => fromDrizzle(db, pool),
    })
  },

  Kysely(pool) {
    const db = new Kysely({ dialect: new PostgresDialect({ pool }) })
    return describe({
      transaction: (work) => db.transaction().execute(work),
      write: (tx) => tx.insertInto('accounts').values(account()).execute(),
      db: () => fromKysely(db, pool),
    })
  },

  Knex(pool, url) {
    const db = knex({ client: 'pg', connection: url })
    return describe({
      transaction: (work) => db.transaction(work),
      write: (tx) => tx('accounts').insert(account()),
      db: () => fromKnex(db, pool),
      close: () => db.destroy(),
    })
  },

  async TypeORM(_pool, url) {
    const source = await openTypeOrm(url)
    return describe({
      transaction: (work) => source.transaction(work),
      write: (tx) => tx.insert(Account, account()),
      db: () => fromTypeOrm(source),
      close: () => source.destroy(),
    })
  },

  /** A provider with a TypeORM repository, which joins the transaction in scope. */
  async NestJS(_pool, url) {
    const source = await openTypeOrm(url)
    const accounts = source.getRepository(Account)
    async function withTandem(options, onHandle) {
      class Accounts {
        constructor(readonly tandem) {}
        handle() {
          onHandle()
          return accounts.insert(account())
        }
        send = (data) =>
          this.tandem.transaction(async () => {
            await accounts.insert(account())
            await this.tandem.enqueue(Entry, data)
          })
      }
      Inject(TandemService)(Accounts, undefined, 0)
      TandemHandler(SUBSCRIPTION, Entry)(Accounts)
      class App {}
      const imports = [TandemModule.forRoot({ ...options, db: fromTypeOrm(source), start: false })]
      Module({ imports, providers: [Accounts] })(App)
      const app = await NestFactory.createApplicationContext(App, { logger: ['error'] })
      return { tandem: app.get(TandemService), send: app.get(Accounts).send }
    }
    const alone = () => source.transaction((tx) => tx.getRepository(Account).insert(account()))
    return { alone, withTandem, close: () => source.destroy() }
  },

  /** On pg, with no `tx` in sight. */
  'tandem.db': (pool) => ({
    ...CLIENTS.pg(pool),
    withTandem(options, onHandle) {
      const tandem = createTandem({ ...options, db: fromPg(pool) })
      tandem.subscription(SUBSCRIPTION).on(Entry, () => {
        onHandle()
        return writeWithPg(tandem.db)
      })
      const send = (data) =>
        tandem.transaction(async () => {
          await writeWithPg(tandem.db)
          await tandem.enqueue(Entry, data)
        })
      return { tandem, send }
    },
  }),

  /** On pg. It sends with the SQL function in a transaction of its own, and handles with the context's `sql`. */
  SQL: (pool) => ({
    ...CLIENTS.pg(pool),
    withTandem(options, onHandle) {
      const tandem = createTandem({ ...options, db: fromPg(pool) })
      tandem.subscription(SUBSCRIPTION).on(Entry, (_message, { sql }) => {
        onHandle()
        return sql(INSERT, ...Object.values(account()))
      })
      const send = (data) =>
        pgTransaction(pool, async (tx) => {
          await writeWithPg(tx)
          await tx.query('select tandem.enqueue($1, $2, $3)', [Entry.type, data.key, data])
        })
      return { tandem, send }
    },
  }),
}

export const CLIENT_NAMES = Object.keys(CLIENTS)

/** Gives `work` a new client, and closes that afterwards. */
export async function withClient(name: string, url: string, work) {
  const pool = new pg.Pool({ connectionString: url })
  const client = await CLIENTS[name](pool, url)
  try {
    return await work(client, pool)
  } finally {
    await client.close()
    await pool.end()
  }
}
