import { defineTopology } from '@tandem/outbox'
import { OrderCancelled, OrderPlaced, OrderRefunded, PointsApplied, PointsFailed } from './events.ts'

/** Nobody in the shop takes a cancellation, so the outbox need not keep them for a first subscriber. */
export const ordersTopology = defineTopology({ source: 'orders', unsubscribedTypes: [OrderCancelled.type] })
export const pointsTopology = defineTopology({ source: 'points' })

/**
 * The same with the queues that each feeds. No relay needs these, since subscriptions declare themselves. They are for
 * the administrator of a broker in which Tandem may declare nothing.
 */
export const withQueues = {
  orders: {
    ...ordersTopology,
    subscriptions: [{ name: 'points', types: [OrderPlaced.type, OrderRefunded.type] }],
  },
  points: {
    ...pointsTopology,
    subscriptions: [{ name: 'orders', types: [PointsApplied.type, PointsFailed.type] }],
  },
}
