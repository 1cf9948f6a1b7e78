import { connect } from 'amqplib'
import type pg from 'pg'
import { type DatabaseClient, initializeMessageStorage, type OutboxOrInbox } from 'pg-transactional-outbox'
import { type Envelope, EXCHANGE } from '../messages.ts'
import { boxConfig, logger, type PeerInput } from './listen.ts'

export function createStore(box: OutboxOrInbox, { peer }: PeerInput) {
  const store = initializeMessageStorage(boxConfig(box, peer), logger)
  return ({ id, type, partitionkey: key, data }: Envelope, client: DatabaseClient) =>
    store(
      { id, aggregateType: 'user', aggregateId: key, messageType: type, segment: key, payload: data },
      client,
    )
}

/** The peer leaves the broker to its user. This stores keys side by side, each in order, then acknowledges. */
export async function fillInbox(subscription: string, input: PeerInput, pool: pg.Pool): Promise<void> {
  const store = createStore('inbox', input)
  const channel = await (await connect(input.amqpUrl, { noDelay: true })).createChannel()
  const lastOfKey = new Map<string, Promise<void>>()
  await channel.prefetch(1000)
  await channel.consume(`${EXCHANGE}.${subscription}`, (delivery) => {
    if (!delivery) throw new Error('The broker cancelled the consumer')
    const message: Envelope = JSON.parse(delivery.content.toString())
    const before = lastOfKey.get(message.partitionkey) ?? Promise.resolve()
    const stored = before
      .then(() => store(message, pool as unknown as DatabaseClient))
      .then(() => channel.ack(delivery))
    lastOfKey.set(message.partitionkey, stored)
  })
}
