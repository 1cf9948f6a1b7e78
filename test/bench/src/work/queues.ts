import type { Topology } from '@tandem/outbox'
import type { Channel } from 'amqplib'
import { declareTopology } from '../../../../packages/outbox/dist/broker/topology.js'
import type { Trial } from '../trial.ts'

/** Gives every side the queues that Tandem declares, new for this run. */
export async function createQueues(trial: Trial, ...topologies: Topology[]): Promise<Channel> {
  const channel = await trial.lab.broker.createChannel()
  trial.onClose(() => channel.close())
  for (const topology of topologies) {
    for (const { queue } of await declareTopology(channel, topology))
      trial.onClose(() => channel.deleteQueue(queue))
  }
  return channel
}
