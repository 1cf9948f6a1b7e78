import { readFileSync } from 'node:fs'
import { createSecureContext } from 'node:tls'
import type { BrokerOptions } from '@tandem/outbox'
import { readSettings, type Setting, type SettingsOf, StartupError, setting } from './settings.ts'

/** The contents of a file. The cause of a failure would repeat the value, which may be a pasted key. */
function pemFile(holds: string, label: string): Setting<string | undefined> {
  return setting.optional({
    allowed: `the path of a readable file with ${holds} in PEM form`,
    parse(path) {
      try {
        const text = readFileSync(path, 'utf8')
        return text.includes(`${label}-----`) ? text : undefined
      } catch {
        return undefined
      }
    },
  })
}

const certificate = pemFile('a certificate', 'CERTIFICATE')
const privateKey = pemFile('a private key', 'PRIVATE KEY')

export const databaseTlsSettings = {
  DATABASE_CA_FILE: certificate,
  DATABASE_CERT_FILE: certificate,
  DATABASE_KEY_FILE: privateKey,
}

export const brokerSettings = {
  AMQP_CA_FILE: certificate,
  AMQP_CERT_FILE: certificate,
  AMQP_KEY_FILE: privateKey,
  AMQP_DECLARE: setting.withDefault(setting.oneOf('true', 'false'), 'true'),
  AMQP_RECEIPTS: setting.withDefault(setting.oneOf('true', 'false'), 'true'),
  AMQP_QUEUE_TYPE: setting.withDefault(setting.oneOf('quorum', 'classic'), 'quorum'),
}

/** What a process with one database and the broker needs. */
export const connectionSettings = {
  DATABASE_URL: setting.databaseUrl,
  DATABASE_POOL_SIZE: setting.withDefault(setting.integer(1, 1000), 10),
  ...databaseTlsSettings,
  AMQP_URL: setting.amqpUrl,
  ...brokerSettings,
}

export interface Certificates {
  ca?: string
  cert?: string
  key?: string
}

/** Has no field for what is unset, which would hide the same from a URL. */
function certificates(prefix: string, ca?: string, cert?: string, key?: string): Certificates | undefined {
  const pair = `${prefix}_CERT_FILE and ${prefix}_KEY_FILE`
  if (!cert !== !key) throw new StartupError(`Set both ${pair}, or neither`)
  try {
    if (cert) createSecureContext({ cert, key })
  } catch (cause) {
    const why = (cause as Error).message
    throw new StartupError(`${pair} must be a certificate and its key, with no passphrase: ${why}`, { cause })
  }
  return ca || cert ? { ...(ca && { ca }), ...(cert && { cert, key }) } : undefined
}

/** The `ssl` option of every pool and migration. */
export function databaseTls(settings = readSettings(databaseTlsSettings, process.env)) {
  return certificates(
    'DATABASE',
    settings.DATABASE_CA_FILE,
    settings.DATABASE_CERT_FILE,
    settings.DATABASE_KEY_FILE,
  )
}

/** The library's options for the broker. */
export function brokerOptions<Url extends string | undefined>(
  amqpUrl: Url,
  settings: SettingsOf<typeof brokerSettings> = readSettings(brokerSettings, process.env),
): BrokerOptions & { amqpUrl: Url } {
  const amqpTls = certificates('AMQP', settings.AMQP_CA_FILE, settings.AMQP_CERT_FILE, settings.AMQP_KEY_FILE)
  if (amqpTls && /(^|,)\s*amqp:\/\//i.test(amqpUrl ?? ''))
    throw new StartupError(
      'With AMQP_CA_FILE or AMQP_CERT_FILE, AMQP_URL must be amqps://; amqp:// is not encrypted',
    )
  return {
    amqpUrl,
    amqpTls,
    amqpDeclare: settings.AMQP_DECLARE === 'true',
    amqpReceipts: settings.AMQP_RECEIPTS === 'true',
    queueType: settings.AMQP_QUEUE_TYPE,
  }
}
