export {
  Amount,
  Identifier,
  MAX_AMOUNT,
  OrderCancelled,
  OrderPlaced,
  OrderRefunded,
  PointsApplied,
  PointsFailed,
} from './events.ts'
export { ordersTopology, pointsTopology, withQueues } from './topologies.ts'
