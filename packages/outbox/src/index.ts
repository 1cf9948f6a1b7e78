export {
  defineTopology,
  parseTopology,
  queueName,
  type Topology,
  type TopologyInput,
  TopologySchema,
} from './broker/topology.ts'
export { type CallerTransaction, type Database, fromPg, fromPrisma } from './database/database.ts'
export { isDatabaseFault, sqlState } from './database/faults.ts'
export { createPool, type Pool, type PoolOptions } from './database/pool.ts'
export { Rejection, TandemError, type TandemErrorCode, Unavailable } from './errors.ts'
export {
  type DataOf,
  defineEvent,
  type EventOptions,
  type EventType,
  type Message,
} from './events/define-event.ts'
export { delays, exponential, fixed, type RetryPolicy, rocketMqLadder } from './inbox/retry.ts'
export type {
  BatchContext,
  CompensationContext,
  HandlerContext,
  HandlerOptions,
  Subscription,
  SubscriptionOptions,
} from './inbox/subscription.ts'
export { applyMigrations, pendingMigrations } from './migrations/runner.ts'
export { assertSchema, migrate, migrationSql } from './migrations/schema.ts'
export type { CheckBack, Decider, Decision, DecisionResult } from './outbox/check-back.ts'
export type { MessageOptions } from './outbox/draft.ts'
export type { Enqueue, EnqueueOptions, Outbox, TransactionOptions } from './outbox/transaction.ts'
export type { Enqueued } from './outbox/writer.ts'
export { createRelay, type Relay, type RelayOptions } from './relay/relay.ts'
export type { Logger } from './runtime/logger.ts'
export type { Observer } from './runtime/observer.ts'
export { createTandem, type Tandem, type TandemOptions } from './tandem.ts'
