import { brokerDefinitions, type Topology } from '@tandem/outbox'
import type { Channel } from 'amqplib'
import { EXCHANGE } from '../messages.ts'
import type { Trial } from '../trial.ts'

/** Gives every side the queues that Tandem declares, new for this run. */
export async function createQueues(trial: Trial, ...topologies: Topology[]): Promise<Channel> {
  const channel = await trial.lab.broker.createChannel()
  trial.onClose(() => channel.close())
  const { exchanges, queues, bindings } = brokerDefinitions(topologies)
  for (const { name, type } of exchanges) await channel.assertExchange(name, type, { durable: true })
  for (const queue of queues) {
    await channel.assertQueue(queue.name, { durable: true, arguments: queue.arguments })
    trial.onClose(() => channel.deleteQueue(queue.name))
    // The next run may have the subscription in another database.
    trial.onClose(() => channel.deleteExchange(`${queue.name}:owner`))
  }
  for (const { destination, source, routing_key } of bindings)
    await channel.bindQueue(destination, source, routing_key)
  return channel
}

/** Has the broker refuse every message of a type, as it does when a capped queue is full. */
export async function refuseType(trial: Trial, type: string): Promise<void> {
  const channel = await trial.lab.broker.createChannel()
  trial.onClose(() => channel.deleteQueue(type).then(() => channel.close()))
  await channel.assertQueue(type, { arguments: { 'x-max-length': 0, 'x-overflow': 'reject-publish' } })
  await channel.bindQueue(type, EXCHANGE, type)
}
