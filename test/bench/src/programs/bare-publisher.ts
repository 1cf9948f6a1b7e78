// The broker's limit: the relay's messages with no database and no order to keep.
import { randomUUID } from 'node:crypto'
import { connect } from 'amqplib'
import { PAD, publish, TYPE } from '../messages.ts'
import { readInput } from './input.ts'

const IN_FLIGHT = 1000

const { amqpUrl, count, keys } = readInput<{ amqpUrl: string; count: number; keys: number }>()
const channel = await (await connect(amqpUrl, { noDelay: true })).createConfirmChannel()
let next = 0

async function publishInTurn() {
  for (let n = next++; n < count; n = next++) {
    const data = { seq: Math.floor(n / keys) + 1, pad: PAD }
    await publish(channel, 'bench', { id: randomUUID(), type: TYPE, partitionkey: `k${n % keys}`, data })
  }
}

await Promise.all(Array.from({ length: IN_FLIGHT }, publishInTurn))
