// What people do with one client or another, beyond the contract that all of them keep.

import { AsyncResource } from 'node:async_hooks'
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { PrismaPg } from '@prisma/adapter-pg'
import { fromPg, fromPrisma, sqlState } from '@tandem/outbox'
import { fromDrizzle } from '@tandem/outbox/drizzle'
import { fromKysely } from '@tandem/outbox/kysely'
import { fromPostgres } from '@tandem/outbox/postgres'
import { fromTypeOrm } from '@tandem/outbox/typeorm'
import { sql } from 'drizzle-orm'
import { drizzle } from 'drizzle-orm/node-postgres'
import { pgTable, text, withReplicas } from 'drizzle-orm/pg-core'
import { Kysely, PostgresDialect } from 'kysely'
import pg from 'pg'
import postgres from 'postgres'
import { DataSource, EntitySchema } from 'typeorm'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { PrismaClient } from '../../examples/transfer/src/generated/client.ts'
import { clients, POOL_SIZE, WITH_PRISMA } from './clients.ts'
import { caught, Note, SILENT, swallow, useRig } from './rig.ts'

const no = () => Promise.reject(new Error('no'))
const REFUSED = { code: 'write_outside_transaction' }

/** Runs `work` in one transaction that commits and in one that does not. */
async function keptAndUndone(tandem, work) {
  await tandem.transaction(() => work('kept'))
  await expect(tandem.transaction(() => Promise.resolve(work('undone')).then(no))).rejects.toThrow(/^no$/)
}

describe('pg', () => {
  const rig = useRig(clients.pg)

  test('a borrowed connection cannot write after its own COMMIT, or in BEGIN READ WRITE', async () => {
    await rig.tandem.transaction(async () => {
      const client = await rig.outside.connect()
      for (const before of ['select', 'begin; commit', 'begin read write', 'rollback']) {
        await client.query(before)
        await expect(rig.write(client, before)).rejects.toMatchObject(REFUSED)
      }
      await client.query('begin isolation level repeatable read')
      await client.query('select from effects')
      client.release()
    })
    await Promise.all(Array.from({ length: POOL_SIZE }, () => rig.write(rig.outside, 'free')))
    expect(await rig.effects()).toEqual(Array(POOL_SIZE).fill('free'))
  })

  test('a borrowed connection whose read outlasts query_timeout is not lent again in its transaction', async () => {
    const pool = new pg.Pool({ connectionString: rig.url, max: 2, query_timeout: 500 })
    onTestFinished(() => pool.end())
    await rig.rows('select pg_advisory_lock(1)')
    await rig.createTandem({ db: fromPg(pool) }).transaction(async () => {
      const client = await pool.connect()
      await expect(client.query('select pg_advisory_xact_lock(1)')).rejects.toThrow('timeout')
      client.release()
    })
    await rig.rows('select pg_advisory_unlock(1)')
    await Promise.all(['a', 'b'].map((text) => rig.write(pool, text)))
    expect((await rig.effects()).sort()).toEqual(['a', 'b'])
  })

  test('what is left of a failed nested transaction may only read, also after the outer one has committed', async () => {
    const { tandem } = rig
    let end
    const ended = new Promise((resolve) => (end = resolve))
    let late
    await tandem.transaction(async () => {
      const half = () => (late = ended.then(() => rig.write(tandem.db, 'half')))
      await swallow(tandem.transaction(() => Promise.all([half(), no()])))
      await rig.write(tandem.db, 'kept')
    })
    end()
    await expect(late).rejects.toMatchObject(REFUSED)
    expect(await rig.effects()).toEqual(['kept'])
  })

  test('the scope lasts through callbacks', async () => {
    const { db } = rig.tandem
    await keptAndUndone(
      rig.tandem,
      (text) =>
        new Promise((done) =>
          db.query('select', () => db.query('insert into effects (text) values ($1)', [text], done)),
        ),
    )
    expect(await rig.effects()).toEqual(['kept'])
  })

  test('a handler without a transaction enqueues with its outcome, and its writes commit by themselves', async () => {
    const { tandem } = rig
    const handle = async ({ data }, { attempt }) => {
      await rig.write(tandem.db, `${data} ${attempt}`)
      await tandem.enqueue(Note, `reply ${attempt}`)
      if (attempt === 1) await no()
    }
    await rig.handle(undefined, { transaction: false, handle })
    expect([await rig.effects(), await rig.sent()]).toEqual([['key/1 1', 'key/1 2'], ['reply 2']])
  })

  test('a nested transaction cannot be stricter than the one around it', async () => {
    const nested = () => rig.tandem.transaction(async () => 7, { isolationLevel: 'repeatable read' })
    await expect(rig.tandem.transaction(nested)).rejects.toThrow('is a savepoint in one at read committed')
    expect(await rig.tandem.transaction(nested, { isolationLevel: 'serializable' })).toBe(7)
  })

  test("it works under OpenTelemetry's SQL commenter", async () => {
    const program = `
      const { PgInstrumentation } = require('@opentelemetry/instrumentation-pg')
      new (require('@opentelemetry/sdk-trace-node').NodeTracerProvider)().register()
      new PgInstrumentation({ addSqlCommenterCommentToQueries: true })
      const { createPool, createTandem, defineEvent, fromPg } = require('@tandem/outbox')
      const pool = createPool(process.argv[1])
      const tandem = createTandem({ db: fromPg(pool), source: 'test' })
      const Note = defineEvent('note', {})
      tandem.transaction(async () => {
        await Promise.all([tandem.enqueue(Note, 'a'), tandem.enqueue(Note, 'b')])
        console.log((await tandem.db.query('select current_query()')).rows[0].current_query)
      }).then(() => pool.end())`
    const { stdout } = await promisify(execFile)(process.execPath, ['-e', program, rig.url], {
      cwd: import.meta.dirname,
    })
    expect([stdout, await rig.sent()]).toEqual([expect.stringContaining('traceparent'), ['a', 'b']])
  })
})

describe.runIf(WITH_PRISMA)('Prisma', () => {
  const prepare = 'create table accounts (id text primary key, cents integer)'
  const rig = useRig(clients['Prisma on createPool'], { prepare })
  const accounts = () => rig.column('delete from accounts returning id')
  const account = (id) => ({ data: { id, cents: 0 } })
  /** The usual recipe for row-level security. */
  const forTenant = (prisma) =>
    prisma.$extends({
      query: {
        async $allOperations({ args, query }) {
          const tenant = prisma.$executeRaw`select set_config('app.tenant', 'north', true)`
          return (await prisma.$transaction([tenant, query(args)]))[1]
        },
      },
    })

  test('a model that was kept joins, in a list of operations too, and reads what it has written', async () => {
    const { account: model } = rig.tandem.db
    await keptAndUndone(rig.tandem, async (id) => {
      await rig.tandem.db.$transaction([model.create(account(id)), model.create(account(`${id} too`))])
      expect(await model.findUnique({ where: { id } })).toMatchObject({ id })
      await expect(rig.outside.account.create(account('escaped'))).rejects.toMatchObject(REFUSED)
    })
    expect(await accounts()).toEqual(['kept', 'kept too'])
  })

  test('a read from another request is never merged into a transaction', async () => {
    const find = () => rig.tandem.db.account.findUnique({ where: { id: 'new' } })
    const found = await rig.tandem.transaction(async () => {
      await rig.tandem.db.account.create(account('new'))
      return Promise.all([find(), rig.tandem.outside(find)])
    })
    expect([found.map(Boolean), await accounts()]).toEqual([[true, false], ['new']])
  })

  test.each(['inside', 'outside'])(
    'lists of operations in one tick each keep their own scope, when the one %s comes first',
    async (first) => {
      const { tandem, outside: prisma } = rig
      const list = (id) => prisma.$transaction([prisma.account.create(account(id))])
      const inside = async () => await list('inside')
      const outside = () => tandem.outside(() => list('outside'))
      const order = first === 'inside' ? [inside, outside] : [outside, inside]
      await tandem.transaction(() => Promise.allSettled(order.map((write) => write())))
      expect(await accounts()).toEqual(['outside'])
    },
  )

  test("a write in one tick with a savepoint's is not undone with it in silence", async () => {
    const { tandem } = rig
    const create = async (id) => await tandem.db.account.create(account(id))
    const failing = tandem.transaction(async () => {
      const beside = AsyncResource.bind(create)
      await swallow(tandem.transaction(() => Promise.all([create('undone'), beside('beside')]).then(no)))
    })
    await expect(failing).rejects.toMatchObject({ code: 'transaction_managed' })
  })

  test('an extension for row-level security takes no message out of its transaction', async () => {
    const extended = forTenant(rig.outside)
    const tandem = rig.createTandem({ db: fromPrisma(extended, rig.db.pool) })
    await keptAndUndone(tandem, (text) => tandem.enqueue(Note, text))
    await swallow(extended.$transaction((tx) => tandem.enqueue(tx, Note, 'undone').then(no)))
    await expect(tandem.transaction((tx) => tx.account.create(account('a')))).rejects.toMatchObject(REFUSED)
    expect([await rig.sent(), await accounts()]).toEqual([['kept'], []])
  })

  test('that extension joins when it is made of tandem.db', async () => {
    const extended = forTenant(rig.tandem.db)
    await keptAndUndone(rig.tandem, async (id) => {
      await extended.account.create(account(id))
      expect(await extended.$queryRaw`select current_setting('app.tenant') as tenant`).toEqual([
        { tenant: 'north' },
      ])
    })
    expect(await accounts()).toEqual(['kept'])
  })

  test('the client itself joins once NestJS has asked for that', async () => {
    const { account: model } = rig.outside
    rig.db.joinInPlace()
    await keptAndUndone(rig.tandem, async (id) => {
      await model.create(account(id))
      await rig.outside.$transaction((tx) => tx.account.create(account(`${id} too`)))
    })
    expect(await accounts()).toEqual(['kept', 'kept too'])
  })

  test('a client that has already connected on a pool of its own is refused', async () => {
    const prisma = new PrismaClient({ adapter: new PrismaPg({ connectionString: rig.url }) })
    onTestFinished(() => prisma.$disconnect())
    await prisma.account.count()
    const tandem = rig.createTandem({ db: fromPrisma(prisma, rig.db.pool) })
    await expect(tandem.transaction(no)).rejects.toThrow('new PrismaPg(pool)')
  })
})

describe('Drizzle', () => {
  const rig = useRig(clients.Drizzle)
  const effects = pgTable('effects', { text: text('text') })

  test('a statement that was prepared at start-up joins, and so does a kept query builder', async () => {
    const tandem = rig.createTandem({
      db: fromDrizzle(drizzle(rig.db.pool, { schema: { effects } }), rig.db.pool),
    })
    const insert = tandem.db
      .insert(effects)
      .values({ text: sql.placeholder('text') })
      .prepare('insert')
    const builder = tandem.db.query.effects
    await keptAndUndone(tandem, async (text) => {
      await insert.execute({ text })
      expect(await builder.findMany()).toContainEqual({ text })
    })
    expect(await rig.effects()).toEqual(['kept'])
  })

  test('withReplicas takes one connection for a transaction, and reads from the replica only outside one', async () => {
    const replica = new pg.Pool({ connectionString: rig.url, application_name: 'replica' })
    onTestFinished(() => replica.end())
    const db = withReplicas(rig.outside, [drizzle(replica)])
    const tandem = rig.createTandem({ db: fromDrizzle(db, rig.db.pool) })
    const readsFrom = async () =>
      (await tandem.db.select({ name: sql`current_setting('application_name')` }).from(sql`(select) one`))[0]
        .name
    const request = () =>
      tandem.transaction(() => tandem.db.insert(effects).values({ text: 'a' }).then(readsFrom))

    expect(await Promise.all(Array.from({ length: 3 * POOL_SIZE }, request))).not.toContain('replica')
    expect([await readsFrom(), (await rig.effects()).length]).toEqual(['replica', 3 * POOL_SIZE])
  })
})

describe('Kysely', () => {
  const rig = useRig(clients.Kysely)

  test('what withSchema gave at start-up joins', async () => {
    const inserting = rig.tandem.db.withSchema('public').insertInto('effects')
    await keptAndUndone(rig.tandem, (text) => inserting.values({ text }).execute())
    expect(await rig.effects()).toEqual(['kept'])
  })

  test('a Kysely on another pool is refused', async () => {
    const pool = new pg.Pool({ connectionString: rig.url })
    const kysely = new Kysely({ dialect: new PostgresDialect({ pool }) })
    onTestFinished(() => kysely.destroy())
    const tandem = rig.createTandem({ db: fromKysely(kysely, rig.db.pool) })
    await expect(tandem.transaction(no)).rejects.toThrow('pool of your PostgresDialect')
  })
})

describe('Knex', () => {
  const rig = useRig(clients.Knex)

  test('a transaction that is ended by hand is a savepoint', async () => {
    await keptAndUndone(rig.tandem, async (text) => {
      for (const end of ['commit', 'rollback']) {
        const tx = await rig.tandem.db.transaction()
        await tx('effects').insert({ text: `${text} ${end}` })
        await tx[end]()
      }
    })
    expect(await rig.effects()).toEqual(['kept commit'])
  })
})

describe('postgres.js', () => {
  const rig = useRig(clients['postgres.js'])

  test('tagged queries, fragments, cursors and savepoints join, and no cursor or reserved connection escapes', async () => {
    const { db } = rig.tandem
    const pages = async (query) => {
      const texts = []
      for await (const [row] of query.cursor()) texts.push(row.text)
      return texts
    }
    await rig.rows(`insert into effects (text) values ('before')`)
    await keptAndUndone(rig.tandem, async (text) => {
      await db.begin((tx) => tx.savepoint((inner) => [inner`insert into effects ${db({ text })}`]))
      expect(await pages(db`select text from effects ${db`order by id`}`)).toContain(text)
      expect(await pages(rig.outside`select text from effects`)).not.toContain(text)
      await expect(pages(rig.outside`delete from effects returning text`)).rejects.toMatchObject(REFUSED)
      await expect(rig.outside.reserve()).rejects.toMatchObject(REFUSED)
    })
    expect(await rig.effects()).toEqual(['before', 'kept'])
  })

  test.each([true, false])('an enqueue is prepared as its pool says: %s', async (prepare) => {
    const sql = postgres(rig.url, { max: 1, prepare })
    onTestFinished(() => sql.end())
    const tandem = rig.createTandem({ db: fromPostgres(sql, rig.db.pool) })
    for (const text of ['a/1', 'a/2']) await tandem.transaction((_tx, { enqueue }) => enqueue(Note, text))

    const kept = await sql.unsafe(
      `select from pg_prepared_statements where statement like 'select id from tandem%'`,
    )
    expect([kept.length, await rig.sent()]).toEqual([Number(prepare), ['a/1', 'a/2']])
  })
})

describe('TypeORM', () => {
  const rig = useRig(clients.TypeORM)
  const columns = { id: { type: Number, primary: true, generated: true }, text: { type: String } }
  const Effect = new EntitySchema({ name: 'effects', columns })

  async function connect(options = {}) {
    const source = await new DataSource({ type: 'postgres', url: rig.url, entities: [Effect] }).initialize()
    onTestFinished(() => source.destroy())
    return { source, tandem: rig.createTandem({ db: fromTypeOrm(source), ...options }) }
  }

  test('a kept repository joins, and a transaction on a query runner is a savepoint', async () => {
    const { tandem } = await connect()
    const effects = tandem.db.getRepository(Effect)
    await keptAndUndone(tandem, async (text) => {
      await effects.save({ text })
      expect(await effects.countBy({ text })).toBe(1)
      for (const end of ['commit', 'rollback']) {
        const runner = tandem.db.createQueryRunner()
        await runner.startTransaction()
        await runner.manager.save(Effect, { text: `${text} ${end}` })
        await runner[`${end}Transaction`]()
        await runner.release()
      }
    })
    expect(await rig.effects()).toEqual(['kept', 'kept commit'])
  })

  test("a transaction that is left open on tx's own runner fails the work, and harms no later borrower", async () => {
    const leaveOpen = (end) =>
      rig.tandem.transaction(async (tx) => {
        await rig.write(tx, 'undone')
        await tx.queryRunner.startTransaction()
        return end()
      })
    const [returned, thrown] = [() => {}, no].map((end) =>
      Promise.all(Array.from({ length: POOL_SIZE }, () => caught(leaveOpen(end)))),
    )
    await rig.write(rig.outside, 'kept')

    for (const error of await returned) expect(error.code).toBe('transaction_managed')
    for (const error of await thrown) expect(error.message).toBe('no')
    const open = `select pid from pg_stat_activity where datname = current_database() and state like 'idle in%'`
    expect([await rig.rows(open), await rig.effects()]).toEqual([[], ['kept']])
  })

  test('subscribers enqueue before the commit, and one that throws after it fails nothing', async () => {
    const logged = []
    const { source, tandem } = await connect({
      logger: { ...SILENT, error: ({ error }) => logged.push(error) },
    })
    source.subscribers.push({
      afterInsert: ({ manager, entity }) => tandem.enqueue(manager, Note, entity.text),
      beforeTransactionCommit: ({ manager }) =>
        Promise.all([tandem.enqueue(manager, Note, 'by tx'), tandem.enqueue(Note, 'in scope')]),
      afterTransactionCommit: no,
    })
    expect(await tandem.transaction(() => tandem.db.manager.save(Effect, { text: 'a' }))).toMatchObject({
      text: 'a',
    })
    expect([await rig.sent(), logged]).toEqual([['a', 'by tx', 'in scope'], ['no']])

    source.subscribers.push({ beforeTransactionCommit: no })
    expect(
      await caught(tandem.transaction(() => tandem.db.manager.save(Effect, { text: 'b' }))),
    ).toMatchObject({ message: 'no' })
    expect(await rig.effects()).toEqual(['a'])
  })
})

describe.each(Object.entries(clients).filter(([name]) => !name.includes('postgres.js')))(
  '%s',
  (_name, connect) => {
    const rig = useRig(connect)

    test('BEGIN, the guard and its end take no round trip of their own, and still undo a failed transaction', async () => {
      const write = (text) => rig.tandem.transaction((tx) => rig.write(tx, text))
      await write('first')
      const sentAlone = vi.spyOn(pg.Connection.prototype, 'query')
      onTestFinished(() => sentAlone.mockRestore())
      await write('second')
      const texts = sentAlone.mock.calls.join('\n')
      await caught(rig.tandem.transaction((tx) => rig.write(tx, 'undone').then(no)))

      expect(texts).toMatch(/close tandem_guard; commit$/)
      expect(texts).not.toMatch(/begin|start transaction|declare/i)
      expect(await rig.effects()).toEqual(['first', 'second'])
    })

    test('a COMMIT that fails gives the same kind of error as in a transaction of the client', async () => {
      const work = (tx) => rig.run(tx, 'insert into once values (1), (1)')
      const usual = await caught(rig.ownTransaction(work))
      for (let round = 0; round < 2 * POOL_SIZE; round++) {
        await rig.tandem.transaction(async () => {})
        const error = await caught(rig.tandem.transaction(work))
        expect([error.constructor, error.code]).toEqual([usual.constructor, usual.code])
      }
    })

    test('a statement that the work has begun and not awaited commits with it', async () => {
      const texts = ['first', 'on a known connection', 'again']
      for (const text of texts) await rig.tandem.transaction(async (tx) => void swallow(rig.write(tx, text)))
      expect(await rig.effects()).toEqual(texts)
    })

    test("a failure of Tandem's last statement is told as it is, and leaves no transaction open", async () => {
      await rig.rows(`alter table tandem.outbox add check (key <> 'refused')`)
      const work = (tx, { enqueue }) => rig.write(tx, 'undone').then(() => enqueue(Note, 'refused/1'))
      await rig.tandem.transaction(async () => {})

      expect(await caught(rig.tandem.transaction(work))).toMatchObject({
        code: '23514',
        message: expect.stringMatching(/^new row for relation/),
      })
      const open = `select pid from pg_stat_activity where datname = current_database() and state like 'idle in%'`
      expect([await rig.rows(open), await rig.effects()]).toEqual([[], []])
    })
  },
)

describe.each(Object.entries(clients))('%s, with an enqueue as the only statement', (_name, connect) => {
  const rig = useRig(connect, {
    prepare: `alter table tandem.outbox add check (key <> 'refused')`,
  })

  test('the message commits or fails with its transaction, and the connection stays fit', async () => {
    const send = (text, options) => rig.tandem.transaction((_tx, { enqueue }) => enqueue(Note, text), options)
    await send('a/1')
    await send('a/2')
    const refusal = await caught(send('refused/1'))
    await send('a/3')
    await caught(rig.tandem.transaction((_tx, { enqueue }) => enqueue(Note, 'a/undone').then(no)))
    await send('a/4', { isolationLevel: 'serializable' })
    await send('a/5')

    expect(sqlState(refusal)).toBe('23514')
    expect(await rig.sent()).toEqual(['a/1', 'a/2', 'a/3', 'a/4', 'a/5'])
  })
})
