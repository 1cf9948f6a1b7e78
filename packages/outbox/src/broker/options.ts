import { type ConnectionOptions, createSecureContext } from 'node:tls'
import { requireSwitch, TandemError } from '../errors.ts'
import type { OptionNames } from '../options.ts'
import { describeError } from '../runtime/describe-error.ts'

export type QueueType = 'quorum' | 'classic'

/** How to reach and use RabbitMQ. `createTandem`, `createRelay` and `reconcileMessages` all take these. */
export interface BrokerOptions {
  /** One URL, or several separated by commas. */
  amqpUrl?: string | undefined
  /** For `amqps://`: the contents of a CA's certificate, and of a client's certificate and key. */
  amqpTls?: Pick<ConnectionOptions, 'ca' | 'cert' | 'key' | 'pfx' | 'passphrase' | 'servername'> | undefined
  /** Default true. False declares nothing, and only checks that the exchanges and queues exist. */
  amqpDeclare?: boolean | undefined
  /** Default true. False says that the broker forbids receipts, and that what it loses is not to be sent again. */
  amqpReceipts?: boolean | undefined
  /** Default `quorum`. The broker refuses a relay or consumer that names another type than the queue has. */
  queueType?: QueueType | undefined
}

export const BROKER_OPTIONS: OptionNames<BrokerOptions> = {
  amqpUrl: true,
  amqpTls: true,
  amqpDeclare: true,
  amqpReceipts: true,
  queueType: true,
}

const invalid = (message: string, cause?: unknown) => new TandemError('invalid_option', message, { cause })

export function requireQueueType(type: QueueType = 'quorum'): QueueType {
  if (type === 'quorum' || type === 'classic') return type
  throw invalid(`queueType must be quorum or classic, not ${type}`)
}

export const requireDeclare = (declare = true): boolean => requireSwitch('amqpDeclare', declare)

/** Finds at once what would otherwise fail every connection, or be ignored. */
export function requireTls(tls: BrokerOptions['amqpTls'], urls: string[]): BrokerOptions['amqpTls'] {
  if (!tls) return undefined
  if (urls.some((url) => !url.startsWith('amqps:')))
    throw invalid('Certificates for the broker need amqps:// URLs; amqp:// is not encrypted')
  if ([tls.ca ?? []].flat().some((pem) => !pem.includes('-----BEGIN')))
    throw invalid("amqpTls.ca must be a certificate in PEM form: a file's contents, not its path")
  if (!tls.cert !== !tls.key) throw invalid('amqpTls needs cert and key together')
  try {
    createSecureContext(tls)
  } catch (cause) {
    throw invalid(`amqpTls cannot be used: ${describeError(cause).error}`, cause)
  }
  return tls
}
