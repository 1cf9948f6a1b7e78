import { hash } from 'node:crypto'
import { PrismaPg } from '@prisma/adapter-pg'
import { fromPrisma } from '@tandem/outbox'
import { describe, expect, test } from 'vitest'
import { PrismaClient } from '../../services/points/dist/generated/client.js'
import { pgDriver } from '../support/journal-app.js'
import { startJournal } from '../support/journal-rig.ts'
import { until } from '../support/until.ts'

const prismaDriver = {
  open: (pool) => fromPrisma(new PrismaClient({ adapter: new PrismaPg(pool) }), pool),
  run: (tx, sql, ...values) => tx.$executeRawUnsafe(sql, ...values),
}

/** Sends one message for each way to fail, among sound ones, to a handler that has two retries. */
async function failIn(journal, ways, options) {
  await journal.startRelay()
  await journal.startWorker({
    retries: 2,
    fuse: false, // They fail together, and so would wait.
    afterWrite: ({ data }, context) => ways[data.note]?.(context),
    ...options,
  })
  const fate = options.fate ?? 'compensated'
  const ids = await journal.sendAll(Object.keys(ways).map((note) => ({ key: note, note, fate })))
  await journal.sendMany(20)
  return ids
}

const attemptsLogged = (journal, id) =>
  journal.logs.filter(({ messageId, error }) => messageId === id && error).map(({ attempt }) => attempt)

describe.each([
  ['pg', pgDriver],
  ['Prisma', prismaDriver],
])('through %s', (_, driver) => {
  test('whatever a handler throws is logged with its id and attempt, and the policy runs', async () => {
    const journal = await startJournal()
    const ways = {
      string: () => Promise.reject('just text'),
      null: () => Promise.reject(null),
      huge: () => Promise.reject(new Error('\0\ud800x'.repeat(70_000))),
    }
    const ids = await failIn(journal, ways, { driver })
    await journal.verify()
    for (const id of ids) {
      expect(attemptsLogged(journal, id)).toEqual([1, 2, 3])
      const row = await journal.inboxRow(id)
      expect(row).toMatchObject({ status: 'compensated', attempts: 3 })
      expect(row.last_error.length).toBeLessThan(10_000)
    }
  })

  test('a handler that never returns is timed out and at last parked, while other keys flow', async () => {
    const journal = await startJournal()
    const ways = { hang: () => new Promise(() => {}) }
    const [id] = await failIn(journal, ways, { driver, fate: 'parked', retries: 1, timeoutMs: 1000 })
    await journal.verify()
    expect(attemptsLogged(journal, id)).toEqual([1, 2])
    expect(await journal.inboxRow(id)).toMatchObject({ status: 'parked', parked_reason: 'timeout' })
  })

  test('a swallowed SQL error, a broken constraint or a failed COMMIT never counts as done', async () => {
    const journal = await startJournal()
    await journal.db.query(`
      create table taken (name text primary key);
      create table checked_late (name text);
      insert into taken values ('x');
      create function refuse() returns trigger language plpgsql as $$ begin raise 'refused at commit'; end $$;
      create constraint trigger refuse after insert on checked_late initially deferred for each row execute function refuse()`)
    const ways = {
      swallowed: ({ run }) => run('select 1 / 0').catch(() => {}),
      unique: ({ run }) => run(`insert into taken values ('x')`),
      deferred: ({ run }) => run(`insert into checked_late values ('x')`),
    }
    const ids = await failIn(journal, ways, { driver })
    await journal.verify()
    expect(await Promise.all(ids.map(journal.inboxRow))).toMatchObject(
      ['division by zero', 'duplicate key', 'refused at commit'].map((error) => ({
        status: 'compensated',
        attempts: 3,
        last_error: expect.stringContaining(error),
      })),
    )
  })
})

test.each([
  ['names its statements', { statementNameGenerator: ({ sql }) => hash('sha1', sql) }, {}],
  ['adds comments', {}, { comments: [() => ({ application: 'journal' })] }],
])('a Prisma client that %s applies each message at the first attempt', async (_, adapter, client) => {
  const journal = await startJournal()
  const open = (pool) =>
    fromPrisma(new PrismaClient({ adapter: new PrismaPg(pool, adapter), ...client }), pool)
  const outcomes = []
  const observer = { settled: ({ outcome }) => outcomes.push(outcome) }
  await journal.startRelay()
  await journal.startWorker({ driver: { ...prismaDriver, open }, observer })
  await journal.sendMany(20)
  await journal.verify()
  expect(outcomes).toEqual(Array(20).fill('done'))
})

test('four workers and a restart give a failing message exactly 11 attempts, none early, and one compensation', async () => {
  const journal = await startJournal()
  const attempts = []
  const afterWrite = (_, { attempt }) => {
    attempts.push(attempt)
    throw new Error('always')
  }
  const startFour = () =>
    Promise.all([1, 2, 3, 4].map(() => journal.startWorker({ retries: 10, delayMs: 100, afterWrite })))
  const workers = await startFour()
  await journal.startRelay()
  await journal.send('key', { fate: 'compensated' })
  await until(() => attempts.length >= 5)
  await Promise.all(workers.map((worker) => worker.stop()))
  await startFour()

  await journal.verify()
  expect(attempts).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11])
  const { rows } = await journal.db.query(
    `select date_part('epoch', failed_at - lag(failed_at) over (order by id)) * 1000 as ms
     from tandem.inbox_failures offset 1`,
  )
  expect(rows).toHaveLength(10)
  expect(Math.min(...rows.map(({ ms }) => ms))).toBeGreaterThanOrEqual(100)
})
