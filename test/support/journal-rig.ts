import { createPool, createTandem, fromPg, migrate } from '@tandem/outbox'
import { startChild } from '@tandem/servers'
import pg from 'pg'
import { inject, onTestFinished } from 'vitest'
import { type Accepted, assertClean, findViolations } from './checker.ts'
import { program } from './checkout.ts'
import { createDatabase } from './database.ts'
import {
  JOURNAL_TABLE,
  Noted,
  SOURCE,
  SUBSCRIPTION,
  startJournalRelay,
  startJournalWorker,
} from './journal-app.js'
import { readLeftovers, waitForConsumersToLeave, waitForRest } from './leftovers.ts'
import { startProxy } from './proxy.ts'
import { withChannel } from './queues.ts'

const PROCESS_FILE = program('test/support/journal-process.js')

/** The journal application for one test, on a database and an exchange of its own, with the checker. */
export async function startJournal({
  databaseUrl = inject('databaseUrl'),
  amqpUrl = inject('amqpUrl'),
} = {}) {
  const database = await createDatabase(databaseUrl)
  const exchange = database.name
  const queue = `${exchange}.${SUBSCRIPTION}`
  const db = new pg.Pool({ connectionString: database.url, max: 4 }).on('error', () => {})
  await migrate(database.url)
  await db.query(JOURNAL_TABLE)

  const senderPool = createPool(database.url, { max: 3 })
  const sender = createTandem({ db: fromPg(senderPool), source: SOURCE })
  const places = { databases: [db], amqpUrl, queues: [queue] }
  const defaults = { databaseUrl: database.url, amqpUrl, exchange }
  const accepted: Accepted[] = []
  const foreignParked: string[] = []
  const logs = []
  const log = (fields, text) => logs.push({ ...fields, text })
  const logger = { debug() {}, info: log, warn: log, error: log }
  const parts = []
  const proxies = []
  let clock = 0

  const keep = (list, item) => list[list.push(item) - 1]
  const stopParts = () => Promise.all(parts.map((part) => part.stop()))
  const meantToPark = () => [
    ...accepted.flatMap(({ id, fate }) => (fate === 'parked' ? id : [])),
    ...foreignParked,
  ]

  /** Commits messages in one transaction, which stays open for `beforeCommit`. Send a key's messages in turn. */
  async function sendAll(messages, beforeCommit?: () => Promise<unknown>): Promise<string[]> {
    const stored = await sender.transaction(
      async (_tx, { enqueue }) => {
        const enqueued = messages.map(({ key, note = '', deliverAt }) =>
          enqueue(Noted, { key, note }, { deliverAt }),
        )
        const results = await Promise.all(enqueued)
        if (beforeCommit) await sender.outside(beforeCommit)
        return results
      },
      { timeoutMs: 60_000 },
    )
    for (const [at, { key, fate = 'applied' }] of messages.entries()) {
      accepted.push({ id: stored[at].id, key, fate, sentAt: ++clock, answeredAt: clock })
    }
    return stored.map(({ id }) => id)
  }

  async function spawn(role: 'relay' | 'worker', options = {}) {
    const env = { JOURNAL_OPTIONS: JSON.stringify({ ...defaults, role, ...options }) }
    const run = () => startChild(process.execPath, [PROCESS_FILE], { env, stdio: 'ignore' })
    let child = await run()
    return keep(parts, {
      role,
      get pid() {
        return child.pid
      },
      get running() {
        return child.running
      },
      stop: () => child.stop(),
      kill: () => child.kill(),
      async restart() {
        await child.stop()
        child = await run()
      },
    })
  }

  const linesOf = async (outcome: string): Promise<string[]> =>
    (await db.query('select message_id from journal where outcome = $1 order by line', [outcome])).rows.map(
      ({ message_id }) => message_id,
    )
  const countLines = async (): Promise<number> =>
    (await db.query('select count(*)::int from journal')).rows[0].count

  /** Lets the work end, stops every relay and worker, which returns what they left unacknowledged, and checks. */
  async function finish(timeoutMs?: number) {
    const expectedLines = accepted.filter(({ fate }) => fate !== 'parked').length
    const isDone = async () => (await countLines()) >= expectedLines
    await waitForRest(places, { meantToPark: meantToPark(), isDone, timeoutMs })
    await stopParts()
    await waitForConsumersToLeave(places)
    return findViolations({
      accepted,
      applied: await linesOf('applied'),
      compensated: await linesOf('compensated'),
      contradictions: [],
      ...(await readLeftovers(places, meantToPark())),
    })
  }

  onTestFinished(async ({ task }) => {
    await Promise.all(proxies.map((proxy) => proxy.close()))
    await stopParts()
    await Promise.all([db.end(), senderPool.end()])
    await withChannel(amqpUrl, (channel) =>
      channel.deleteQueue(queue).then(() => channel.deleteExchange(exchange)),
    )
    if (task.result?.state === 'fail') console.error(`The database ${database.name} is kept.`)
    else await database.drop()
  })

  return {
    ...defaults,
    db,
    queue,
    logs,
    sendAll,
    spawn,
    finish,
    countLines,
    send: async (key: string, more = {}) => (await sendAll([{ key, ...more }]))[0],
    /** `count` messages, dealt out over `keys` keys. */
    sendMany: (count: number, keys = count) =>
      sendAll(Array.from({ length: count }, (_, at) => ({ key: `key ${at % keys}` }))),
    /** Tells the checker of a message that no sender was promised, and that is to end up parked. */
    expectParked: (id: string) => foreignParked.push(id),
    startRelay: async (options = {}) =>
      keep(parts, await startJournalRelay({ ...defaults, logger, ...options })),
    startWorker: async (options = {}) =>
      keep(parts, await startJournalWorker({ ...defaults, logger, ...options })),
    proxyTo: async (url: string) => keep(proxies, await startProxy(url)),
    inboxRow: async (id: string) =>
      (await db.query('select * from tandem.inbox where message_id = $1', [id])).rows[0],
    verify: async (timeoutMs?: number) => assertClean(await finish(timeoutMs)),
  }
}
