import { createPool, createRelay } from '@tandem/outbox'
import { TransferReturned, TransferSent } from './events.ts'
import { broker, databaseUrls } from './settings.ts'

const subscribers = {
  north: [{ name: 'south', types: [TransferSent.type] }],
  south: [{ name: 'north', types: [TransferReturned.type] }],
}

export const relayOf = (bank: 'north' | 'south') =>
  createRelay({
    pool: createPool(databaseUrls[bank]),
    amqpUrl: broker.amqpUrl,
    topology: { source: bank, exchange: broker.exchange, subscriptions: subscribers[bank] },
  })
