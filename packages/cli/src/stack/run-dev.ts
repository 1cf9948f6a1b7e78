import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { constants } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { migrate } from '@tandem/outbox'
import { ensureDatabase, findFreePorts, runCommand, startPostgres, startRabbitmq } from '@tandem/servers'
import { readSettings, setting } from '@tandem/service/settings'
import { errorLine } from '../error-line.ts'
import { DATABASE_PREFIX } from '../name-databases.ts'
import { findLockHolder } from './lock-home.ts'
import { firstPortSetting, PORT_OFFSETS, PORTS_PER_STACK } from './ports.ts'
import { runStack, type Stack } from './run-stack.ts'
import { findStackFile, type StackFile, stackHome } from './stack-file.ts'
import { createStackLog } from './stack-log.ts'
import { listenForStop } from './stop-signal.ts'

const CLI = fileURLToPath(new URL('../main.js', import.meta.url))

type PartName = 'console' | 'postgres' | 'rabbitmq'
const STOP_ORDER: PartName[][] = [['console'], ['postgres', 'rabbitmq']]

type Addresses = Required<Omit<StackFile, 'pids'>>

/** `tandem dev`. Resolves with the status to exit with. Its own words go to stderr, since stdout is the command's. */
export async function runDev(command: string[], databaseNames?: string[]): Promise<number> {
  const stop = listenForStop()
  const running = command.length > 0 ? await waitForRunningStack(stop) : undefined
  if (running?.databases) {
    return runWith({ ...running, databases: pickDatabases(running.databases, databaseNames) }, command, stop)
  }

  const portFile = join(stackHome(), 'first-port')
  const firstPort = await chooseFirstPort(portFile)
  const portOf = (part: PartName | 'lock') => firstPort + PORT_OFFSETS[part]
  const log = createStackLog('dev', console.error)
  let status = command.length === 0 ? 0 : undefined

  async function use(stack: Stack<PartName>) {
    writeFileSync(portFile, `${firstPort}`)
    const addresses = await startParts(stack, databaseNames ?? ['app'], portOf('console'))
    const supervision = stack.supervise(addresses)
    log.info(`Tandem is ready. The console is at ${addresses.console}`)
    if (command.length > 0) {
      status = await runWith(addresses, command, stop)
    } else {
      for (const [name, url] of Object.entries(variablesOf(addresses))) console.log(`${name}=${url}`)
      await supervision
    }
  }
  if (!stop.aborted) await runStack({ stopOrder: STOP_ORDER, portOf, log, stop }, use)
  // A command that a signal kept from starting has not succeeded.
  return status ?? 128 + constants.signals[stop.reason as NodeJS.Signals]
}

/** The home's stack, once it is ready. One that is starting or stopping holds the lock and has no stack.json. */
async function waitForRunningStack(stop: AbortSignal): Promise<StackFile | undefined> {
  while (!stop.aborted && (await findLockHolder(stackHome()))) {
    const stack = findStackFile()
    if (stack) return stack
    await sleep(100)
  }
  return undefined
}

function pickDatabases(running: Record<string, string>, names = Object.keys(running)) {
  const picked = names.map((name) => {
    if (Object.hasOwn(running, name)) return [name, running[name]]
    throw new Error(`The running "tandem dev" has no database ${name}. Restart it with --database ${name}.`)
  })
  return Object.fromEntries(picked)
}

/** Free ports, so that the user's application and other projects keep theirs. They are kept, and so are the URLs. */
async function chooseFirstPort(portFile: string): Promise<number> {
  const { TANDEM_PORT } = readSettings({ TANDEM_PORT: setting.optional(firstPortSetting) }, process.env)
  const kept = existsSync(portFile) && Number(readFileSync(portFile, 'utf8'))
  return TANDEM_PORT || kept || findFreePorts(PORTS_PER_STACK)
}

async function startParts(stack: Stack<PartName>, names: string[], consolePort: number): Promise<Addresses> {
  const url = `http://127.0.0.1:${consolePort}`
  const databases: Record<string, string> = {}

  async function startDatabasesAndConsole() {
    const postgres = await stack.startServer('postgres', startPostgres)
    // The console gets nothing of this environment, where PORT and the like are meant for the user's command.
    const env: NodeJS.ProcessEnv = { PORT: `${consolePort}`, LOG_LEVEL: 'warn' }
    for (const name of names) {
      databases[name] = await ensureDatabase(postgres, name)
      await migrate(databases[name]).catch((cause: unknown) => {
        throw new Error(`The ${name} database could not be migrated: ${errorLine(cause)}`, { cause })
      })
      env[DATABASE_PREFIX + name] = databases[name]
    }
    await stack.startService({ name: 'console', url, args: [CLI, 'serve', 'console'], env })
  }

  const [broker] = await stack.together([
    stack.startServer('rabbitmq', startRabbitmq),
    startDatabasesAndConsole(),
  ])
  return { console: url, databases, amqpUrl: broker.url }
}

/** They replace any that are set, so that a command never runs half on the private servers and half on real ones. */
function variablesOf({ databases, amqpUrl }: Addresses): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { DATABASE_URL: Object.values(databases)[0], AMQP_URL: amqpUrl }
  for (const variable of Object.keys(process.env))
    if (variable.startsWith(DATABASE_PREFIX)) env[variable] = undefined
  for (const [name, url] of Object.entries(databases)) {
    env[`${name.toUpperCase()}_DATABASE_URL`] = url
    env[DATABASE_PREFIX + name.toUpperCase()] = url
  }
  return env
}

async function runWith(addresses: Addresses, [program = '', ...args]: string[], signal: AbortSignal) {
  try {
    return await runCommand(program, args, { ...process.env, ...variablesOf(addresses) }, signal)
  } catch (error) {
    // As a shell would.
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    console.error(
      `error: ${errorLine(`Cannot run ${program}: ${missing ? 'no such command' : errorLine(error)}`)}`,
    )
    return missing ? 127 : 126
  }
}
