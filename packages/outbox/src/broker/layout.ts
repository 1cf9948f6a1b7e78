import { createHash } from 'node:crypto'
import type { QueueType } from './options.ts'
import { queueName, type Topology } from './topology.ts'

/** What must exist in the broker, durable unless it says otherwise. It is declared, checked and printed from this alone. */
export interface Layout {
  exchanges: { name: string; type: 'topic' | 'direct' | 'fanout' }[]
  queues: QueueLayout[]
}

export interface QueueLayout {
  name: string
  /** Whose messages it holds. */
  subscription: string
  /** It belongs to one connection, and goes with its consumer. */
  exclusive?: boolean
  arguments: Record<string, string | number | boolean>
  bindings: { exchange: string; routingKey: string }[]
}

// Relay and consumer both declare a queue, and must agree, so nothing but the type can be chosen.
const QUEUE_ARGUMENTS = {
  quorum: {
    'x-queue-type': 'quorum',
    'x-single-active-consumer': true,
    // RabbitMQ 4 drops a message after 20 redeliveries, and 3.x reads "unlimited" (-1) as none at all.
    'x-delivery-limit': 2_147_483_647,
  },
  classic: { 'x-queue-type': 'classic', 'x-single-active-consumer': true },
}

export function layoutOf(
  { exchange, subscriptions }: Pick<Topology, 'exchange' | 'subscriptions'>,
  queueType: QueueType,
): Layout {
  return {
    exchanges: [{ name: exchange, type: 'topic' }],
    queues: subscriptions.map(({ name, types }) => ({
      name: queueName(exchange, name),
      subscription: name,
      arguments: { ...QUEUE_ARGUMENTS[queueType] },
      bindings: types.map((routingKey) => ({ exchange, routingKey })),
    })),
  }
}

// Subscriptions and exchanges have no colon in their names, so none can clash with the names below.

/** Takes receipts to the relays, and markers and resends to one subscription, whose name is their routing key. */
export const streamExchange = (exchange: string): string => `${exchange}.streams:direct`
export const RECEIPTS_KEY = ':receipts'

/** What subscribers need beyond `layoutOf`, for a gap to be filled. Without it they work, unprotected. */
export function resendsLayout(
  topology: Pick<Topology, 'exchange' | 'subscriptions'>,
  queueType: QueueType,
): Layout {
  const { exchanges, queues } = layoutOf(topology, queueType)
  const exchange = streamExchange(topology.exchange)
  return {
    exchanges: [...exchanges, { name: exchange, type: 'direct' }],
    queues: queues.map((queue) => ({
      ...queue,
      bindings: [...queue.bindings, { exchange, routingKey: queue.subscription }],
    })),
  }
}

/**
 * Where a relay hears receipts. One that may declare has a queue of its `own`, since the relays of several
 * databases may share a source, and each needs every receipt.
 */
export function receiptsLayout(
  { exchange, source }: Pick<Topology, 'exchange' | 'source'>,
  queueType: QueueType,
  own?: string,
): Layout {
  // A queue's name has at most 255 bytes.
  const owner = own ?? (source.length > 120 ? createHash('sha256').update(source).digest('hex') : source)
  const queue = {
    name: `${exchange}.receipts:${owner}`,
    subscription: RECEIPTS_KEY,
    exclusive: own !== undefined,
    arguments: { 'x-queue-type': own ? 'classic' : queueType, 'x-max-length': 1000 },
    bindings: [...new Set([RECEIPTS_KEY, probeKey(own)])].map((routingKey) => ({
      exchange: streamExchange(exchange),
      routingKey,
    })),
  }
  return { exchanges: [{ name: streamExchange(exchange), type: 'direct' }], queues: [queue] }
}

/** Routes nothing. Its one argument names the database to which a subscription belongs. */
export const ownerExchange = (exchange: string, subscription: string): string =>
  `${queueName(exchange, subscription)}:owner`

/** An exclusive queue, which shows that a relay of this stream is running. */
export const streamLock = (exchange: string, stream: string): string => `${exchange}.receipts:lock-${stream}`

/**
 * Takes a copy of one connection's receipts. While no relay listens they would be unroutable, which the broker counts,
 * and its stock alerts report.
 */
export function sinkLayout(exchange: string, own: string): Layout {
  const { exchanges, queues } = receiptsLayout({ exchange, source: '' }, 'classic', own)
  return {
    exchanges,
    queues: queues.map((queue) => ({
      ...queue,
      bindings: queue.bindings.filter(({ routingKey }) => routingKey !== RECEIPTS_KEY),
    })),
  }
}

/** Where an empty message can be sent, to try the right to write. Relays ignore it. */
export const probeKey = (own: string | undefined): string => (own ? `:${own}` : RECEIPTS_KEY)
