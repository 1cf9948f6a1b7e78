// Times the operator's queries against the rows of operator-rows.ts.
// It uses TANDEM_TEST_DATABASE_URL (a superuser's) if set, and otherwise starts a PostgreSQL of its own.
import { mkdtemp, rm } from 'node:fs/promises'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createPool, migrate } from '@tandem/outbox'
import {
  createAdmin,
  erase,
  history,
  listEvents,
  readBacklog,
  readStreams,
  sagaStatuses,
  trace,
} from '@tandem/outbox/admin'
import { findFreePorts, startPostgres } from '@tandem/servers'
import { createDatabase, queryOnce } from '../support/database.ts'
import { idOf, MANY, STATES, statementsToLoad } from './operator-rows.ts'
import { median } from './src/statistics.ts'

const RUNS = 7
const LIMIT_MS = 200
const PATIENT = { statementTimeoutMs: 600_000, lockTimeoutMs: 600_000 }

/** As the console asks. */
const AT_ONCE = { maxAgeMs: 60_000, wait: false }
const DRY_RUN = { actor: 'bench', dryRun: true }

async function measure(pool) {
  const database = { name: 'bench', pool }
  const admin = createAdmin(database)
  const { id } = (await pool.query(`select ${idOf('10010')} as id`)).rows[0]
  const statuses = {
    outbox: ['pending', 'published'],
    inbox: ['pending', 'parked', 'done'],
    held: ['prepared', 'parked'],
  }
  const pages = Object.keys(statuses).flatMap((table) =>
    [
      ['newest', {}],
      ['deep page', {}, '100000'],
      ...statuses[table].map((status) => [`status ${status}`, { status }]),
      ['search by key', { search: 'user-77' }],
      ['search by id', { search: id }],
      ['rare type', { type: 'order.refunded' }],
      ['error text', { error: 'HTTP 418' }, '60000'],
      ...(table === 'outbox'
        ? []
        : [['a parked cause', { status: 'parked', cause: 'HTTP 410 for order #' }]]),
    ].map(([name, filter, cursor]) => [
      `${table}: ${name}`,
      () => Promise.all([admin.list(table, { ...filter, cursor }), admin.count(table, filter)]),
    ]),
  )
  // Each leaves a count running behind it, which the next call must not compete with.
  const idle = async () => {
    while (pool.idleCount < pool.totalCount) await sleep(50)
  }
  const queries = [
    ['overview, first call', () => createAdmin(database).overview(AT_ONCE), 3],
    ['overview, later calls', () => admin.overview(AT_ONCE)],
    ['parked, first call', () => createAdmin(database).parked(AT_ONCE), 3],
    ['parked, later calls', () => admin.parked(AT_ONCE)],
    ['history', () => history([database])],
    ['history, searched', () => history([database], { search: id })],
    [
      'trace',
      () => trace([database], id).then(({ found }) => found || Promise.reject(new Error('No trace'))),
    ],
    ['show', () => admin.show('inbox', id)],
    ['subscribers', () => readStreams(pool)],
    ['events', () => listEvents([database])],
    ['read models', () => admin.readModels()],
    ['erase a key, dry run', () => erase([database], { key: 'user-77' }, DRY_RUN)],
    ['erase a conversation, dry run', () => erase([database], { correlationId: id }, DRY_RUN)],
    ['sagas: newest', () => admin.sagas()],
    ...sagaStatuses.map((status) => [`sagas: status ${status}`, () => admin.sagas({ status })]),
    ['sagas: one', () => admin.saga('checkout', id)],
    ...pages,
  ]
  const counts = [
    ['exact backlog (no page waits for it)', () => readBacklog(pool), 1],
    ['retire a subscriber, dry run (no page waits for it)', () => admin.retire('billing', DRY_RUN), 1],
    ['exact parked groups (no page waits for it)', () => admin.parked(), 1],
  ]

  const medians = new Map()
  for (const [name, query, runs = RUNS] of [...queries, ...counts]) {
    const times = []
    while (times.length < runs) {
      await idle()
      const start = performance.now()
      await query()
      times.push(performance.now() - start)
    }
    medians.set(name, median(times))
  }
  if (queries.some(([name]) => medians.get(name) > LIMIT_MS)) process.exitCode = 1
  return medians
}

/** Each state has a database of its own, dropped before the next is loaded. */
async function measureState(state) {
  const { url, drop } = await createDatabase(serverUrl)
  const pool = createPool(url, PATIENT)
  try {
    await migrate(url)
    console.error(`Loading ${MANY.toLocaleString('en')} ${state} rows into each table…`)
    for (const statement of statementsToLoad(state)) await pool.query(statement)
    return await measure(pool)
  } finally {
    await pool.end()
    await drop()
  }
}

const folder = await mkdtemp(join(tmpdir(), 'tandem-bench-'))
const given = process.env.TANDEM_TEST_DATABASE_URL
const server = given ? undefined : await startPostgres({ folder, port: await findFreePorts(1) })
const serverUrl = given ?? server.url
try {
  const [{ server_version }] = await queryOnce(serverUrl, 'show server_version')
  const columns = []
  for (const state of STATES) columns.push(await measureState(state))
  console.log(
    `PostgreSQL ${server_version}, Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`,
  )
  console.log(`| Median ms | ${STATES.join(' | ')} |\n|---|${'--:|'.repeat(STATES.length)}`)
  for (const name of columns[0].keys())
    console.log(`| ${name} | ${columns.map((medians) => medians.get(name).toFixed(0)).join(' | ')} |`)
} finally {
  await server?.stop()
  await rm(folder, { recursive: true })
}
