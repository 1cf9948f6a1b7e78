import { setTimeout as sleep } from 'node:timers/promises'
import { migrate } from '@tandem/outbox'
import { TYPE, topology } from '../messages.ts'
import type { Figures, Trial } from '../trial.ts'
import { createQueues } from './queues.ts'
import { ROLES, startStack, urlFor } from './stack.ts'

const IDLE_MS = 4000
const SUBSCRIPTIONS = 50

/** The roles do not exist yet, and a setting for all of them outlasts their creation. */
async function trackStatements(trial: Trial): Promise<void> {
  const { admin, profile } = trial.lab
  if (profile) return
  await admin.query(`alter role all set pg_stat_statements.track = 'top'`)
  trial.onClose(() => admin.query('alter role all reset pg_stat_statements.track'))
}

/** Statements a second from each of these processes, as the server counts them, BEGIN and COMMIT included. */
async function countStatements(
  { lab: { admin } }: Trial,
  roles: string[],
  mayBeSilent: string[] = [],
): Promise<Figures> {
  await sleep(1000)
  await admin.query('select pg_stat_statements_reset()')
  await sleep(IDLE_MS)
  const { rows } = await admin.query<[string, number]>({
    text: `select rolname, sum(calls)::float8 * 1000 / $2 from pg_stat_statements join pg_roles on oid = userid
           where toplevel and rolname = any ($1) group by rolname`,
    values: [[...roles, ...mayBeSilent], IDLE_MS],
    rowMode: 'array',
  })
  if (roles.some((role) => !rows.some(([name]) => name === role)))
    throw new Error('The statements of some process were not counted')
  return Object.fromEntries(rows)
}

export async function idleShop(trial: Trial): Promise<Figures> {
  await trackStatements(trial)
  const stack = await startStack(trial)
  const consoleUrl = await urlFor(trial, 'console', stack.orders)
  await trial.waitUntilReady(await trial.startService('console', 'console', consoleUrl))
  await stack.check()
  const readMeter = await trial.startMeter()
  // The console asks nothing while no page is open.
  const rates = await countStatements(trial, ROLES, ['console'])
  const { memoryMiB = Number.NaN } = await readMeter(1)
  return { queries: Math.max(...Object.values(rates)), ...rates, memoryMiB }
}

/** One process with many subscriptions, and a relay that answers the receipts of each. */
export async function idleSubscriptions(trial: Trial): Promise<Figures> {
  await trackStatements(trial)
  const sender = await trial.createDatabase('sender', ({ url }) => migrate(url))
  const receiver = await trial.createDatabase('receiver', ({ url }) => migrate(url))
  const idle = SUBSCRIPTIONS - 1
  const names = ['ledger', ...Array.from({ length: idle }, (_, n) => `idle-${n}`)]
  const routes = { ...topology, subscriptions: names.map((name) => ({ name, types: [TYPE] })) }
  await createQueues(trial, routes)
  await trial.startService('relay', 'relay', await urlFor(trial, 'relay', sender), routes)
  const databaseUrl = await urlFor(trial, 'consumer', receiver)
  await trial.startProgram('consumer', 'tandem-ledger', {
    databaseUrl,
    amqpUrl: trial.lab.rabbitmq.url,
    handler: 'single',
    idle,
  })
  const answered = () => receiver.number(`select count(state ->> 'marker') from tandem.cursors`)
  await trial.waitFor('a marker for each', async () => (await answered()) === SUBSCRIPTIONS, 200)
  const rates = await countStatements(trial, ['consumer', 'relay'])
  const connections = await trial.lab.rabbitmq.ctl('list_connections', 'client_properties')
  return { ...rates, connections: connections.match(/tandem \w+ of ledger/g)?.length ?? Number.NaN }
}
