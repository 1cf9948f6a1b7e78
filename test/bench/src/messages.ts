import type { Topology } from '@tandem/outbox'
import type { ConfirmChannel } from 'amqplib'

export const EXCHANGE = 'tandem'
export const TYPE = 'bench.entry'
export const RARE_TYPE = 'bench.rare'
export const REFUSED_TYPE = 'bench.refused'
export const STUCK_KEY = 'stuck'

export const topology: Topology = {
  source: 'bench',
  exchange: EXCHANGE,
  subscriptions: [{ name: 'ledger', types: [TYPE] }],
  unsubscribedTypes: [],
}

/** Each key's messages count up from 1, so one pass finds a loss, a repeat or a swap. */
export interface Entry {
  seq: number
  pad: string
}

/** Brings an entry's JSON to 300 bytes, give or take the digits of `seq`. */
export const PAD = 'x'.repeat(281)

export interface Envelope<Data = unknown> {
  id: string
  type: string
  partitionkey: string
  data: Data
}

/** Publishes what Tandem's relay would, and as safely: a persistent, mandatory CloudEvent, confirmed. */
export function publish(channel: ConfirmChannel, source: string, message: Envelope): Promise<void> {
  const time = new Date().toISOString()
  const event = { specversion: '1.0', source, time, datacontenttype: 'application/json', ...message }
  const properties = {
    messageId: message.id,
    contentType: 'application/cloudevents+json',
    persistent: true,
    mandatory: true,
  }
  return new Promise((resolve, reject) => {
    channel.publish(EXCHANGE, message.type, Buffer.from(JSON.stringify(event)), properties, (error) =>
      error ? reject(error) : resolve(),
    )
  })
}
