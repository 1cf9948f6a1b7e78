// No error here repeats a URL, or a name that failed the check: either may hold a password.
import { connectionOptions } from '@tandem/outbox'
import { isUrlList } from '@tandem/service/settings'
import type { Command } from 'commander'
import type { Extension } from './extension.ts'
import { findStackFile } from './stack/stack-file.ts'
import { UsageError } from './usage-error.ts'

interface Flags {
  database?: string[]
  databaseUrl?: string[]
}

export type NamingOptions = Flags & { extension: Extension }

/** URLs, by the databases' names. */
export type DatabaseUrls = Map<string, string>
type Named = [name: string, url: string]

export const DATABASE_PREFIX = 'TANDEM_DATABASE_'
/** Kubernetes gives every pod such variables for a Service whose name begins with `tandem-database`. */
const SERVICE_LINK = /_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT(_\d+_(TCP|UDP|SCTP)(_[A-Z]+)?)?)$/
const NAME_RULE = 'up to 63 letters, digits, "_", "-" or ".", starting with a letter or a digit'

export const repeated = (value: string, values: string[] = []) => [...values, value]

export const withDatabaseOption = (command: Command): Command =>
  command.option(
    '--database <name=url>',
    `a database that uses Tandem; may be repeated (default: each ${DATABASE_PREFIX}<NAME>)`,
    repeated,
  )

/** Flags come before variables, then DATABASE_URL, and a running `tandem dev` last. `amqpUrl` is the stack's broker, if these are its databases. */
export function nameDatabases(
  options: NamingOptions,
  { findStack, databaseSettings = {}, noDatabaseHint = '' } = options.extension,
): { urls: DatabaseUrls; amqpUrl?: string } {
  const flags = fromFlags(options)
  if (flags.length > 0) return { urls: distinct(flags) }

  const variables = fromVariables()
  const stack = variables.length === 0 ? findStack?.() : undefined
  if (stack) return { urls: new Map(Object.entries(stack.databases)), amqpUrl: stack.amqpUrl }

  const settings = Object.entries(databaseSettings).flatMap(([name, setting]): Named[] => {
    const url = readSetting(setting)
    return url ? [[name, url]] : []
  })
  if (settings.length + variables.length > 0) return { urls: distinct([...settings, ...variables]) }

  const url = readSetting('DATABASE_URL')
  if (url) return { urls: new Map([[databaseIn(url) ?? 'default', url]]) }
  const dev = findStackFile()
  if (dev?.databases) return { urls: new Map(Object.entries(dev.databases)), amqpUrl: dev.amqpUrl }
  const needs = `This command needs DATABASE_URL, ${DATABASE_PREFIX}<NAME> or --database NAME=URL.`
  throw new Error(`${noDatabaseHint} ${needs}`)
}

/** Only those that the flags name, or else the variables. There may be none. */
export function explicitDatabases(flags: Flags): DatabaseUrls {
  return distinct(flags.database ? fromFlags(flags) : fromVariables())
}

function fromFlags({ database = [], databaseUrl = [] }: Flags): Named[] {
  const named = database.map((text): Named => {
    const [, name = '', url = ''] = /^([^=]*)=(.*)$/s.exec(text) ?? []
    if (!isName(name)) throw new UsageError(`--database takes NAME=URL, where NAME is ${NAME_RULE}`)
    return [name, checkUrl(url, `The URL of --database ${name}`)]
  })
  const names = databaseUrl.map((url) => databaseIn(checkUrl(url, '--database-url')) ?? 'database')
  const numbered = new Set(names).size < names.length
  return named.concat(databaseUrl.map((url, at) => [`${names[at]}${numbered ? `-${at + 1}` : ''}`, url]))
}

function fromVariables(): Named[] {
  return Object.keys(process.env)
    .filter((variable) => variable.startsWith(DATABASE_PREFIX) && process.env[variable])
    .filter((variable) => !SERVICE_LINK.test(variable) || isDatabaseUrl(process.env[variable] ?? ''))
    .sort()
    .map((variable) => {
      const name = variable.slice(DATABASE_PREFIX.length).toLowerCase()
      if (!isName(name)) throw new UsageError(`The NAME of ${DATABASE_PREFIX}<NAME> must be ${NAME_RULE}`)
      return [name, checkUrl(process.env[variable] ?? '', variable)]
    })
}

/** Like any other bad setting, one that is no URL is a failure and not wrong usage. */
function readSetting(setting: string): string | undefined {
  const url = process.env[setting]
  return url && checkUrl(url, setting, Error)
}

export function checkUrl(url: string, what: string, NoUrl: new (text: string) => Error = UsageError): string {
  if (isUrlList(url)) {
    throw new UsageError(`${what} must be one URL, not a list. Give each its own --database NAME=URL.`)
  }
  if (!isDatabaseUrl(url)) throw new NoUrl(`${what} must start with postgres://`)
  return url
}

const isDatabaseUrl = (text: string) => /^postgres(ql)?:\/\//.test(text)

const isName = (name: string) => /^[a-z\d][\w.-]{0,62}$/i.test(name)

const databaseIn = (url: string) => /^[^/?#@:]+$/.exec(connectionOptions(url).database ?? '')?.[0]

function distinct(named: Named[]): DatabaseUrls {
  const twice = named.find(([name], at) => named.findIndex(([other]) => other === name) < at)
  if (twice) throw new UsageError(`Two databases are named ${twice[0]}.`)
  return new Map(named)
}
