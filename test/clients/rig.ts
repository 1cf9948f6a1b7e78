import { createTandem, defineEvent, fixed, migrate } from '@tandem/outbox'
import { createTestKit } from '@tandem/outbox/testing'
import pg from 'pg'
import Type from 'typebox'
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest'
import { createDatabase } from '../support/database.ts'

export const Note = defineEvent('note', Type.String(), { key: (text) => text.split('/')[0] })
export const Undone = defineEvent('undone', Type.String())

export const SILENT = { debug() {}, info() {}, warn() {}, error() {} }

export const caught = (promise) =>
  promise.then(
    () => expect.unreachable('It should have failed'),
    (error) => error,
  )
export const swallow = (promise) => promise.then(undefined, () => {})

/** A database for a group of tests, and a fresh client for each. `route` may put a pooler in between. */
export function useRig(connect, { route = (url) => url, prepare = '' } = {}) {
  let database
  let admin
  const rig = {
    rows: async (text) => (await admin.query(text)).rows,
    column: async (text) => (await admin.query({ text, rowMode: 'array' })).rows.flat(),
    effects: () => rig.column('select text from effects order by id'),
    sent: () => rig.column(`select data #>> '{}' from tandem.outbox order by position`),
    write: (tx, text) => rig.run(tx, `insert into effects (text) values ('${text}')`),
    ownTransaction: (work) => rig.transactionOf(rig.outside, work),
    createTandem: (options) => createTandem({ db: rig.db, source: 'test', logger: SILENT, ...options }),

    /** Takes one message to its end, through one retry and a compensation. */
    async handle(handle, options = {}) {
      const tandem = rig.createTandem()
      tandem.subscription('main', { fuse: false }).on(Note, {
        retry: fixed({ retries: 1, delayMs: 1 }),
        handle: (message, context) => handle(context.tx, context, message),
        compensate: (_message, { enqueue, reason }) => enqueue(Undone, reason),
        ...options,
      })
      const kit = createTestKit(tandem)
      const { id } = await kit.deliver('main', Note, 'key/1')
      return kit.retryNow('main', id)
    },
  }

  beforeAll(async () => {
    database = await createDatabase()
    await migrate(database.url)
    admin = new pg.Client(database.url)
    await admin.connect()
    await admin.query(
      `create table effects (id serial, text text);
       create table once (n integer unique deferrable initially deferred);
       ${prepare.replaceAll('$DB', database.name)}`,
    )
    Object.assign(rig, { name: database.name, url: database.url })
  })
  beforeEach(async () => {
    await admin.query(
      'delete from effects; delete from tandem.outbox; delete from tandem.held; delete from tandem.inbox',
    )
    Object.assign(rig, await connect(route(database.url)))
    rig.tandem = rig.createTandem()
  })
  // A connection that was never given back would keep these from ending.
  afterEach(() => Promise.all([rig.close?.(), rig.db.pool.end()]))
  afterAll(async () => {
    await admin.end()
    await database.drop()
  })
  return rig
}
