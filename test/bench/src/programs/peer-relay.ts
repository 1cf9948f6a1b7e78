import { connect } from 'amqplib'
import { publish } from '../messages.ts'
import { listen, type PeerInput } from '../peer/listen.ts'
import { readInput } from './input.ts'

const input = readInput<PeerInput & { source: string }>()
const channel = await (await connect(input.amqpUrl, { noDelay: true })).createConfirmChannel()

listen('outbox', input, ({ id, messageType, aggregateId, payload }) =>
  publish(channel, input.source, { id, type: messageType, partitionkey: aggregateId, data: payload }),
)
