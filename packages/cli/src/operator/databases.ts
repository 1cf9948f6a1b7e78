import { userInfo } from 'node:os'
import type { Actor, Admin, NamedDatabase } from '@tandem/outbox/admin'
import { Command, InvalidArgumentError, Option } from 'commander'
import { errorLine } from '../error-line.ts'
import { findStackFile, stackHome } from '../stack-file.ts'
import { UsageError } from '../usage-error.ts'
import { printNotice } from './terminal.ts'

export interface DatabaseOptions {
  service?: 'orders' | 'points'
  databaseUrl?: string[]
  json?: boolean
}

export type OpenedDatabase = NamedDatabase & { admin: Admin }

/** A command with the options that say where to look and how to answer. */
export function operatorCommand(name: string, description: string, { readsBoth = false } = {}): Command {
  const help = readsBoth
    ? 'has no effect: both services are read'
    : 'a service of the local stack (default: both)'
  const service = new Option('--service <name>', help)
  return new Command(name)
    .description(description)
    .addOption(service.choices(['orders', 'points']).conflicts('databaseUrl'))
    .option(
      '--database-url <url>',
      'any database that uses Tandem; may be repeated',
      (url, urls: string[] = []) => [...urls, url],
    )
    .option('--json', 'print JSON')
}

export function withActorOptions(command: Command): Command {
  return command
    .option('--actor <name>', 'who does this, for the record (default: the OS user)')
    .option('--note <text>', 'why, for the record')
}

export const actorOf = ({ actor, note }: Partial<Actor>): Actor => ({ actor: actor ?? osUser(), note })

function osUser(): string {
  try {
    return userInfo().username
  } catch {
    // A container may run under a user id that has no name.
    return `uid ${process.getuid?.()}`
  }
}

export function parseLimit(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text) || Number(text) > 500) throw new InvalidArgumentError('Give 1 to 500.')
  return Number(text)
}

/** Opens the chosen databases for the time of `work`. */
export async function withDatabases(
  options: DatabaseOptions,
  work: (databases: OpenedDatabase[]) => Promise<void>,
) {
  const urls = options.databaseUrl ? nameUrls(options.databaseUrl) : serviceUrls(options.service)
  const { createPool } = await import('@tandem/outbox')
  const { AdminError, createAdmin } = await import('@tandem/outbox/admin')
  const databases = urls.map(([name, url]) => {
    // A bulk filter may have to read a whole table.
    const pool = createPool(url, { max: 3, applicationName: 'tandem-cli', statementTimeoutMs: 60_000 })
    return { name, pool, admin: createAdmin({ name, pool }) }
  })
  try {
    await work(databases)
  } catch (error) {
    throw error instanceof AdminError && error.code === 'invalid_input'
      ? new UsageError(error.message)
      : error
  } finally {
    await Promise.all(databases.map(({ pool }) => pool.end()))
  }
}

/** Asks each database. One that fails is reported, sets the exit status, and does not hide the others. */
export async function askEach<Answer>(
  databases: OpenedDatabase[],
  ask: (database: OpenedDatabase) => Promise<Answer>,
) {
  const { assertSchema } = await import('@tandem/outbox')
  const { AdminError } = await import('@tandem/outbox/admin')
  const results = await Promise.all(
    databases.map(async (database) => {
      try {
        await assertSchema(database.pool)
        return { database, answer: await ask(database) }
      } catch (error) {
        if (error instanceof AdminError) throw error
        return { database, error: errorLine(error) }
      }
    }),
  )
  const answers: { database: OpenedDatabase; answer: Answer }[] = []
  const unreachable: { database: string; error: string }[] = []
  for (const { database, answer, error } of results) {
    if (error === undefined) answers.push({ database, answer })
    else unreachable.push({ database: database.name, error })
  }
  reportUnreachable(unreachable)
  return { answers, unreachable }
}

export function reportUnreachable(unreachable: { database: string; error: string }[]): void {
  for (const { database, error } of unreachable) {
    printNotice(`error: ${database}: ${errorLine(error)}`)
    process.exitCode = 1
  }
}

function serviceUrls(service?: string): [string, string][] {
  const stack = findStackFile()
  const urls = Object.entries({
    orders: stack?.ordersDatabaseUrl ?? process.env.ORDERS_DATABASE_URL,
    points: stack?.pointsDatabaseUrl ?? process.env.POINTS_DATABASE_URL,
  }).flatMap(([name, url]): [string, string][] => (url && (service ?? name) === name ? [[name, url]] : []))
  if (urls.length > 0) return urls
  throw new Error(
    `No stack is running in ${stackHome()}. Start one with "tandem up", or pass --database-url.`,
  )
}

/** Names each after its database, and never repeats a URL, which may hold a password. */
function nameUrls(urls: string[]): [string, string][] {
  const names = urls.map((url) => {
    if (!/^postgres(ql)?:\/\//.test(url)) throw new UsageError('--database-url must start with postgres://')
    return /^[^/]+\/\/[^/]*\/([\w.-]+)(\?|$)/.exec(url)?.[1] ?? 'database'
  })
  const distinct = new Set(names).size === names.length
  return urls.map((url, index) => [distinct ? `${names[index]}` : `${names[index]}-${index + 1}`, url])
}
