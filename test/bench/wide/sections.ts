// What each section runs, and the Markdown that it gives.
import { fileURLToPath } from 'node:url'
import type { Database } from '../src/trial.ts'
import { CLIENT_NAMES } from './clients.ts'
import { Entry, linesOf, SUBSCRIPTION } from './events.ts'
import type { Cost } from './meter.ts'
import type { Session } from './session.ts'

const CLI = fileURLToPath(new URL('../../../packages/cli/dist/main.js', import.meta.url))
const SIZE = { warmUp: 200, count: 2000 }
/** How far a worker may get before it has stopped. */
const OVERRUN = 200
const PER_APPEND = 10_000

const whole = (value: number) => Math.round(value).toLocaleString('en')
const times = (value: number, base: number) => `${(value / base).toFixed(2)}×`

function table(title: string, head: string[], rows: string[][]): string {
  const lines = [head, head.map((_name, at) => (at === 0 ? '---' : '--:')), ...rows]
  return `### ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |\n`).join('')}`
}

/** Each row's cost, and that as a multiple of the first row's. */
const comparison = (title: string, subject: string, labels: string[], costs: Cost[]) =>
  table(
    title,
    [subject, 'Time µs', '× first', 'CPU µs', '× first', 'Of that, Node'],
    costs.map(({ us, cpuUs, nodeUs }, at) => [
      labels[at],
      ...[whole(us), times(us, costs[0].us), whole(cpuUs), times(cpuUs, costs[0].cpuUs), whole(nodeUs)],
    ]),
  )

/** Enough for this many jobs in each round, and for every key to have a message. */
const backlogFor =
  (session: Session, jobs: number, keys: number) =>
  async ({ client }: Database) => {
    const { warmUp, count } = SIZE
    const messages = Math.max(keys, jobs * (session.runs + 1) * (warmUp + count + OVERRUN))
    await client.query(
      'insert into tandem.subscriptions (name, types, compensated_types, ordered) values ($1, $2, $3, true)',
      [SUBSCRIPTION, [Entry.type], []],
    )
    for (let first = 0; first < messages; first += PER_APPEND) {
      await client.query(
        `select tandem.append_inbox($1, true, jsonb_agg(jsonb_build_object(
         'source', 'bench', 'message_id', lpad(n::text, 36, '0'), 'type', $2::text, 'key', key, 'size_bytes', 500,
         'data', jsonb_build_object('key', key, 'lines', $3::jsonb)) order by n))
       from generate_series(${first}, ${Math.min(first + PER_APPEND, messages) - 1}) n, concat('k', n % ${keys}) key`,
        [SUBSCRIPTION, Entry.type, JSON.stringify(linesOf(300))],
      )
    }
    await client.query(
      `insert into tandem.key_locks (key) select 'k' || n from generate_series(0, ${keys - 1}) n`,
    )
  }

async function clients(session: Session) {
  const keys = 1000
  const where = await session.createDatabase(backlogFor(session, CLIENT_NAMES.length, keys))
  const names = ['alone', 'send', 'handle']
  const costs = await session.alternate(
    CLIENT_NAMES.flatMap((client) => names.map((name) => ({ ...where, ...SIZE, name, client, keys }))),
  )
  const cells = (row: number, job: number, figure: keyof Cost) => {
    const [alone, beside] = [costs[row * names.length][figure], costs[row * names.length + job][figure]]
    return [whole(alone), whole(beside - alone), times(beside - alone, costs[job][figure] - costs[0][figure])]
  }
  const overheads = (title: string, job: number) =>
    table(
      title,
      ['Client', 'Alone µs', 'Overhead µs', '× pg’s', 'CPU alone µs', 'CPU overhead µs', '× pg’s'],
      CLIENT_NAMES.map((client, row) => [client, ...cells(row, job, 'us'), ...cells(row, job, 'cpuUs')]),
    )
  return [overheads('Sending', 1), overheads('Handling', 2)]
}

/** Runs each case on a database of its own. */
async function alternateCases(session: Session, cases: Record<string, object>, shared: object) {
  const jobs = []
  for (const own of Object.values(cases))
    jobs.push({ ...shared, ...own, ...(await session.createDatabase()) })
  return [Object.keys(cases), await session.alternate(jobs)] as const
}

const WHOLE_WAY = { name: 'wholeWay', warmUp: 100, count: 500 }

async function kinds(session: Session) {
  const cases = {
    Plain: {},
    Scheduled: { kind: 'scheduled' },
    'Scheduled, then replaced': { kind: 'replaced' },
    'Prepared, then committed': { kind: 'prepared' },
    'A call, with no transaction': { kind: 'call' },
    'Rejected, then refunded by a second message': { kind: 'refund' },
  }
  return [comparison('Kinds of message', 'Message', ...(await alternateCases(session, cases, WHOLE_WAY)))]
}

async function waits(session: Session) {
  const { url } = await session.createDatabase()
  const command = (...args: string[]) => ({ name: 'command', args, warmUp: 0, count: 1 })
  const cases = {
    'A request, until its reply’s handler has written': { name: 'roundTrip', warmUp: 10, count: 30 },
    'A request, until `waitFor` gives its reply': { name: 'roundTrip', warmUp: 10, count: 30, waitFor: true },
    'The test kit’s `deliver`': { name: 'kit', call: 'deliver', warmUp: 3, count: 10 },
    'The test kit’s `reset`': { name: 'kit', call: 'reset', warmUp: 3, count: 10 },
    'Node with nothing to do': command('--eval', ''),
    '`tandem --version`': command(CLI, '--version'),
    '`tandem inbox list`': command(CLI, 'inbox', 'list', '--database-url', url),
  }
  const [labels, costs] = await alternateCases(session, cases, {})
  const rows = costs.map(({ us }, at) => [labels[at], (us / 1000).toFixed(1)])
  return [table('One at a time', ['Work', 'Time ms'], rows)]
}

async function payloads(session: Session) {
  const cases = {
    '100 bytes': { bytes: 100 },
    '5 KB': { bytes: 5000, warmUp: 50, count: 300 },
    '50 KB': { bytes: 50_000, warmUp: 16, count: 80 },
    '500 KB': { bytes: 500_000, warmUp: 4, count: 16 },
  }
  return [comparison('Size of the payload', 'Payload', ...(await alternateCases(session, cases, WHOLE_WAY)))]
}

async function keys(session: Session) {
  const sizes = [1, 100, 10_000, 1_000_000]
  const jobs = []
  for (const keys of sizes) {
    const where = await session.createDatabase(backlogFor(session, 1, keys))
    for (const name of ['send', 'handle']) jobs.push({ ...where, ...SIZE, name, client: 'pg', keys })
  }
  const costs = await session.alternate(jobs)
  return ['Sending', 'Handling'].map((work, job) =>
    comparison(
      `${work}, by the number of keys`,
      'Keys',
      sizes.map(whole),
      costs.filter((_cost, at) => at % 2 === job),
    ),
  )
}

async function subscriptions(session: Session) {
  const cases = {
    '1': {},
    '10, which all take each message': { subscriptions: 10, warmUp: 16, count: 100 },
    '100, which all take each message': { subscriptions: 100, warmUp: 2, count: 20 },
    '100, of which 99 are idle': { idle: 99 },
  }
  const measured = await alternateCases(session, cases, WHOLE_WAY)
  return [comparison('Subscriptions, for each delivery', 'Subscriptions', ...measured)]
}

export const SECTIONS = { clients, kinds, waits, payloads, keys, subscriptions }
