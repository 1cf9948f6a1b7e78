// Fills an outbox and a read model's inbox with 1,000,000 messages each. It times their first run, their rebuild, and
// the erasure of single keys. The read model is a process of its own, which is this file with its settings as an argument.
// It needs Linux, and starts its own servers unless TANDEM_TEST_DATABASE_URL (a superuser's) and TANDEM_TEST_AMQP_URL are set.
import { readFile } from 'node:fs/promises'
import { cpus, loadavg } from 'node:os'
import { fileURLToPath } from 'node:url'
import { createPool, createTandem, defineEvent, fromPg, migrate, queueName } from '@tandem/outbox'
import { createAdmin, erase } from '@tandem/outbox/admin'
import { startChild } from '@tandem/servers'
import { connect } from 'amqplib'
import { Type } from 'typebox'
import { createDatabase, uniqueName } from '../support/database.ts'
import { ownPostgres, ownRabbitmq } from '../support/own-servers.ts'
import { storeInInbox } from '../support/stored-inbox.ts'
import { until } from '../support/until.ts'
import { median } from './src/statistics.ts'

const MESSAGES = Number(process.env.MESSAGES ?? 1_000_000)
const KEYS = 10_000
const ERASURES = 7
const LIMIT_MIB = 300
const LIMIT_MS = 1000
const by = { actor: 'bench' }
const patiently = { timeoutMs: 1_800_000, everyMs: 250 }

async function runReadModel({ databaseUrl, amqpUrl, exchange }) {
  const logger = { debug() {}, info() {}, warn: console.error, error: console.error }
  const tandem = createTandem({
    db: fromPg(createPool(databaseUrl)),
    source: 'bench',
    amqpUrl,
    exchange,
    logger,
  })
  const Paid = defineEvent('paid', Type.Object({ n: Type.Integer() }))
  tandem.subscription('totals', { reset: ({ tx }) => tx.query('truncate totals') }).on(Paid, {
    handleBatch: (messages, { tx }) =>
      tx.query(
        `insert into totals select key, sum(n) from unnest($1::text[], $2::bigint[]) m (key, n) group by key order by key
         on conflict (key) do update set total = totals.total + excluded.total`,
        [messages.map(({ key }) => key), messages.map(({ data }) => data.n)],
      ),
  })
  await tandem.start()
}

function check(holds: boolean, line: string) {
  console.log(`${holds ? 'ok    ' : 'FAILED'}  ${line}`)
  if (!holds) process.exitCode = 1
}

async function load(pool) {
  const rows = `select lpad(n::text, 36, '0') as id, 'user-' || n % ${KEYS} as key, 'order-' || n as conversation,
    jsonb_build_object('n', n, 'text', repeat('x', 120)) as data from generate_series(1, ${MESSAGES}) n`
  await pool.query(`
    create table totals (key text primary key, total bigint);
    insert into tandem.outbox (message_id, key, correlation_id, data, type, size_bytes, status, published_at)
    select *, 'paid', 150, 'published', now() from (${rows}) m;
    ${storeInInbox(
      'message_id, key, correlation_id, data, subscription, source, type, ordered, size_bytes, status',
      `select *, 'totals', 'bench', 'paid', true, 150, 'pending' from (${rows}) m`,
    )}`)
  await pool.query('vacuum analyze')
}

/** A new process for each run, so that the peak and the CPU time are that run's own. */
async function timeRun(settings: object, isOver: () => Promise<unknown>) {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), JSON.stringify(settings)]
  const start = performance.now()
  const child = await startChild(process.execPath, args, { stdio: ['ignore', 'inherit', 'inherit'] })
  try {
    await until(isOver, patiently)
    const seconds = (performance.now() - start) / 1000
    const [status, stat] = await Promise.all(
      ['status', 'stat'].map((file) => readFile(`/proc/${child.pid}/${file}`, 'utf8')),
    )
    const peak = Number(/VmHWM:\s+(\d+)/.exec(status)[1]) / 1024
    const [user, system] = stat.split(') ')[1].split(' ').slice(11).map(Number)
    const line =
      `${MESSAGES} messages in ${seconds.toFixed(1)} s, ${Math.round(MESSAGES / seconds)} a second. The process used ` +
      `${((user + system) / 100).toFixed(1)} s of CPU, and peaked at ${peak.toFixed(0)} MiB (load average ${loadavg()[0].toFixed(1)})`
    return { peak, line }
  } finally {
    await child.stop()
  }
}

async function measure(pool, settings) {
  const database = { name: 'bench', pool }
  const admin = createAdmin(database)
  const one = async (text: string) => (await pool.query(text)).rows[0]
  const isDrained = async () => !(await one('select true from tandem.inbox_lanes limit 1'))
  const digest = async () => (await one(`select md5(string_agg(t::text, '' order by key)) from totals t`)).md5

  const first = await timeRun(settings, isDrained)
  check(first.peak < LIMIT_MIB, `First run: ${first.line}`)
  const clean = await digest()

  await pool.query('update totals set total = -1')
  await pool.query('vacuum analyze')
  await admin.rebuild('totals', by)
  const again = await timeRun(
    settings,
    async () => (await admin.readModels())[0].rebuild.state === 'finished',
  )
  check(again.peak < LIMIT_MIB && (await digest()) === clean, `Rebuild, to the same rows: ${again.line}`)
  const { seconds } = await one(
    `select date_part('epoch', reset_at - requested_at) as seconds from tandem.rebuilds`,
  )
  console.log(`        ${seconds.toFixed(1)} s of that came before the reset`)

  const times = []
  let rows = 0
  for (let n = 0; n < ERASURES; n++) {
    const start = performance.now()
    const [{ outbox, inbox }] = (await erase([database], { key: `user-${n}` }, by)).databases
    times.push(performance.now() - start)
    rows = outbox + inbox
  }
  check(
    Math.max(...times) < LIMIT_MS && rows > 0,
    `Erasing a key's ${rows} rows among ${2 * MESSAGES}: ${median(times).toFixed(0)} ms at the median of ${ERASURES}, ` +
      `${Math.max(...times).toFixed(0)} ms at most (load average ${loadavg()[0].toFixed(1)})`,
  )
}

async function main() {
  const cleanUps = []
  async function urlOf(
    given: string | undefined,
    startOwn: () => Promise<{ url: string; remove(): unknown }>,
  ) {
    if (given) return given
    const server = await startOwn()
    cleanUps.unshift(server.remove)
    return server.url
  }
  try {
    console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`)
    const amqpUrl = await urlOf(process.env.TANDEM_TEST_AMQP_URL, ownRabbitmq)
    const database = await createDatabase(await urlOf(process.env.TANDEM_TEST_DATABASE_URL, ownPostgres))
    const pool = createPool(database.url, { statementTimeoutMs: 600_000 })
    const exchange = uniqueName('bench')
    cleanUps.unshift(
      () => pool.end(),
      database.drop,
      async () => {
        const connection = await connect(amqpUrl)
        await (await connection.createChannel()).deleteQueue(queueName(exchange, 'totals'))
        await connection.close()
      },
    )
    await migrate(database.url)
    await load(pool)
    await measure(pool, { databaseUrl: database.url, amqpUrl, exchange })
  } finally {
    for (const cleanUp of cleanUps) await cleanUp()
  }
}

await (process.argv[2] ? runReadModel(JSON.parse(process.argv[2])) : main())
