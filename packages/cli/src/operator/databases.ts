// What the operator's commands share. This file chooses and opens their databases. The `*-command.ts` files make the
// subcommands that the outbox, the inbox and held messages have in common, or that only one of them has.

import { userInfo } from 'node:os'
import { assertSchema, createPool } from '@tandem/outbox'
import { type Actor, type Admin, AdminError, createAdmin, type NamedDatabase } from '@tandem/outbox/admin'
import { databaseTls } from '@tandem/service/connections'
import { Command, InvalidArgumentError, Option } from 'commander'
import { errorLine } from '../error-line.ts'
import { type NamingOptions, nameDatabases, repeated, withDatabaseOption } from '../name-databases.ts'
import { UsageError } from '../usage-error.ts'
import { printNotice } from './terminal.ts'

export interface DatabaseOptions extends NamingOptions {
  service?: string
  json?: boolean
}

export type OpenedDatabase = NamedDatabase & { admin: Admin }

/**
 * A command with the options that say where to look and how to answer. With `picksByUrl`, `--service` may pick
 * one of several `--database-url`, so that a command which `status` prints runs however the databases were named.
 */
export function operatorCommand(
  name: string,
  description: string,
  { readsAll = false, picksByUrl = false } = {},
): Command {
  const help = readsAll ? 'has no effect: all databases are read' : 'only the database of this name'
  return withDatabaseOption(new Command(name))
    .description(description)
    .option('--database-url <url>', 'the same, named as in its URL; may be repeated', repeated)
    .addOption(new Option('--service <name>', help).conflicts(picksByUrl ? [] : 'databaseUrl'))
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

/** Opens the chosen databases for the time of `work`, which also gets their broker if that is known. */
export async function withDatabases(
  options: DatabaseOptions,
  work: (databases: OpenedDatabase[], amqpUrl?: string) => Promise<void>,
  { readsAll = false } = {},
) {
  const { service, extension } = options
  const { urls, amqpUrl } = nameDatabases(options)
  const unknown = `--service must be one of ${[...urls.keys()].join(', ')}`
  if (service !== undefined && !urls.has(service)) {
    if (!Object.hasOwn(extension.databaseSettings ?? {}, service)) throw new UsageError(unknown)
    if (!readsAll) throw new Error(`${extension.databaseSettings?.[service]} is not set, so ${unknown}`)
  }
  const chosen = [...urls].filter(([name]) => readsAll || name === (service ?? name))
  const ssl = databaseTls()
  const databases = chosen.map(([name, url]) => {
    // A bulk filter may have to read a whole table.
    const pool = createPool(url, { ssl, max: 3, applicationName: 'tandem-cli', statementTimeoutMs: 60_000 })
    return { name, pool, admin: createAdmin({ name, pool }) }
  })
  try {
    await work(databases, amqpUrl)
  } catch (error) {
    throw error instanceof AdminError && error.code === 'invalid_input'
      ? new UsageError(error.message)
      : error
  } finally {
    await Promise.all(databases.map(({ pool }) => pool.end()))
  }
}

/** For a command that follows messages from one database to another, and so cannot keep to one. */
export const withAllDatabases: typeof withDatabases = (options, work) =>
  withDatabases(options, work, { readsAll: true })

/** Asks each database. One that fails is reported, sets the exit status, and does not hide the others. */
export async function askEach<Answer>(
  databases: OpenedDatabase[],
  ask: (database: OpenedDatabase) => Promise<Answer>,
) {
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

/** Before an action on one of them. A database that cannot be reached may be the one that was meant. */
export async function askAll<Answer>(
  databases: OpenedDatabase[],
  ask: (database: OpenedDatabase) => Promise<Answer>,
) {
  const { answers, unreachable } = await askEach(databases, ask)
  if (unreachable.length === 0) return answers
  const hint = answers.length > 0 ? ' To act on one database alone, give --service NAME.' : ''
  throw new Error(`Nothing was changed.${hint}`)
}

export function reportUnreachable(unreachable: { database: string; error: string }[]): void {
  for (const { database, error } of unreachable) {
    printNotice(`error: ${database}: ${errorLine(error)}`)
    process.exitCode = 1
  }
}
