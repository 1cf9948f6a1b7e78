// Times the operator's queries against 1,000,000 rows in each of the outbox, the inbox and the held table.
// It uses TANDEM_TEST_DATABASE_URL (a superuser's) if set, and otherwise starts a PostgreSQL of its own.
import { mkdtemp, rm } from 'node:fs/promises'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { createPool, migrate } from '@tandem/outbox'
import { createAdmin, readBacklog, trace } from '@tandem/outbox/admin'
import { findFreePorts, startPostgres } from '@tandem/servers'

const ROWS = 1_000_000
const RUNS = 7
const LIMIT_MS = 200

// One message every 10 ms until now, over 10,000 keys. The unfinished rows lie where they cost most:
// the stuck ones at the old end of the table, the backlog at the new end.
const messages = `(
  select n, md5(n::text)::uuid::text as id, 'user-' || n % 10000 as key,
         case when n % 100000 = 1 then 'order.refunded' else 'order.placed' end as type,
         jsonb_build_object('orderId', md5(n::text)::uuid, 'userId', 'user-' || n % 10000, 'currency', 'USD',
                            'amountDue', n, 'redeemPoints', 0) as data,
         now() - (${ROWS} - n) * interval '10 milliseconds' as at,
         n <= 50000 and n % 10 = 0 as stuck, n > ${ROWS} - 50000 as backlog
  from generate_series(1, ${ROWS}) n) m`

const load = [
  `insert into tandem.subscriptions values ('points', '{order.placed,order.refunded}', '{order.placed}', true)`,
  `insert into tandem.outbox (message_id, correlation_id, type, key, data, size_bytes, created_at, status, waiting,
                              next_attempt_at, last_error, published_at)
   select id, id, type, key, data, 130, at, case when stuck or backlog then 'pending' else 'published' end, stuck,
          case when stuck then now() end, case when stuck then 'No queue is bound' end,
          case when not (stuck or backlog) then at + interval '500 seconds' end
   from ${messages}`,
  `insert into tandem.inbox (subscription, source, message_id, correlation_id, type, key, ordered, data, size_bytes,
                             received_at, status, parked_reason, last_error, next_attempt_at, finished_at)
   select 'points', 'orders', id, id, type, key, true, data, 400, at,
          case when stuck then 'parked' when backlog then 'pending' when n % 200 = 7 then 'compensated' else 'done' end,
          case when stuck then 'retries_exhausted' end, case when stuck then 'Order ' || id || ' failed' end,
          case when backlog then at end, case when not (stuck or backlog) then at + interval '500 seconds' end
   from ${messages}`,
  `insert into tandem.inbox_failures (position, attempt, kind, error, failed_at)
   select position, attempt, 'error', 'It failed', received_at from tandem.inbox, generate_series(1, 11) attempt
   where status in ('parked', 'compensated')`,
  `insert into tandem.held (message_id, correlation_id, type, key, data, size_bytes, created_at, status, decided_at)
   select id, id, type, key, data, 130, at, case when stuck then 'parked' when backlog then 'prepared' else 'committed' end,
          case when not (stuck or backlog) then at end
   from ${messages}`,
  'vacuum analyze',
]

async function measure(pool) {
  const database = { name: 'bench', pool }
  const admin = createAdmin(database)
  const { id } = (await pool.query(`select md5('10010')::uuid as id`)).rows[0]
  const statuses = {
    outbox: ['pending', 'published'],
    inbox: ['pending', 'parked', 'done'],
    held: ['prepared', 'parked'],
  }
  const lists = Object.keys(statuses).flatMap((table) =>
    [
      ['newest', {}],
      ['deep page', { cursor: '100000' }],
      ...statuses[table].map((status) => [`status ${status}`, { status }]),
      ['search by key', { search: 'user-77' }],
      ['search by id', { search: id }],
      ['rare type, one page', { type: 'order.refunded' }],
      ['error text, one page', { error: 'failed', cursor: '60000' }],
    ].map(([name, query]) => [`${table} list: ${name}`, () => admin.list(table, query)]),
  )
  const queries = [
    ['overview, first call', () => createAdmin(database).overview()],
    ['overview, later calls', () => admin.overview()],
    ['backlog (a metrics scrape)', () => readBacklog(pool)],
    ['parked by cause', () => admin.parked()],
    [
      'trace',
      () => trace([database], id).then(({ found }) => found || Promise.reject(new Error('No trace'))),
    ],
    ['show', () => admin.show('inbox', id)],
    ...lists,
  ]

  console.log('| Query | Median ms | Slowest ms |\n|---|--:|--:|')
  for (const [name, query] of queries) {
    const times = []
    while (times.length < RUNS) {
      const start = performance.now()
      await query()
      times.push(performance.now() - start)
    }
    times.sort((a, b) => a - b)
    const median = times[RUNS >> 1]
    if (median > LIMIT_MS) process.exitCode = 1
    console.log(`| ${name} | ${median.toFixed(0)} | ${times.at(-1).toFixed(0)} |`)
  }
}

const folder = await mkdtemp(join(tmpdir(), 'tandem-bench-'))
const given = process.env.TANDEM_TEST_DATABASE_URL
const server = given ? undefined : await startPostgres({ folder, port: await findFreePorts(1) })
const name = `operator_bench_${process.pid}`
const superuser = createPool(given ?? server.url, { statementTimeoutMs: 600_000, lockTimeoutMs: 600_000 })
const url = Object.assign(new URL(given ?? server.url), { pathname: `/${name}` }).href
const pool = createPool(url, { statementTimeoutMs: 1_800_000, lockTimeoutMs: 600_000 })
try {
  await superuser.query(`create database ${name}`)
  await migrate(url)
  console.error('Loading 3,000,000 rows…')
  for (const statement of load) await pool.query(statement)
  const { server_version } = (await pool.query('show server_version')).rows[0]
  console.log(
    `PostgreSQL ${server_version}, Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`,
  )
  await measure(pool)
} finally {
  await pool.end()
  await superuser.query(`drop database if exists ${name} with (force)`)
  await superuser.end()
  await server?.stop()
  await rm(folder, { recursive: true })
}
