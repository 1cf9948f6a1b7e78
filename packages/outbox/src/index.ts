// The library. A message is written to the outbox in its sender's transaction, a relay publishes it, an intake copies
// it into the subscriber's inbox, and a worker runs its handler in the transaction that records the outcome. So it is
// sent only if the sender commits, its effects commit once, and one key's messages keep their order.
//
// tandem.ts puts the parts together. A folder imports only from those before it: runtime, message, database,
// migrations, broker, stream, held, outbox, inbox, contracts, intake, relay. saga, admin, nestjs, prometheus and
// testing are built on those, and are entries of their own.

export { checkBrokerOptions } from './broker/broker.ts'
export { brokerDefinitions, type DefinitionsOptions } from './broker/definitions.ts'
export type { BrokerOptions, QueueType } from './broker/options.ts'
export {
  defineTopology,
  parseTopology,
  queueName,
  type Topology,
  type TopologyInput,
  TopologySchema,
} from './broker/topology.ts'
export { fromPg } from './database/clients/pg.ts'
export { fromPrisma } from './database/clients/prisma.ts'
export type { Database } from './database/database.ts'
export { isDatabaseFault, sqlState } from './database/faults.ts'
export type { Link } from './database/link.ts'
export { createPool, type Pool, type PoolOptions } from './database/pool.ts'
export type { Sql } from './database/sql.ts'
export { connectionOptions } from './database/url.ts'
export { createWriteProbe } from './database/write-probe.ts'
export {
  Rejection,
  Setback,
  TandemError,
  type TandemErrorCode,
  Unavailable,
  type UnavailableOptions,
} from './errors.ts'
export type { Decider, Decision, DecisionResult } from './held/transitions.ts'
export type {
  BatchContext,
  CallContext,
  CallOptions,
  CompensationContext,
  HandlerContext,
  HandlerOptions,
  ResetContext,
} from './inbox/handler.ts'
export type { Middleware, MiddlewareContext } from './inbox/middleware.ts'
export { delays, exponential, fixed, type RetryPolicy, rocketMqLadder } from './inbox/retry.ts'
export type { Binding, RateLimit, Subscription, SubscriptionOptions } from './inbox/subscription.ts'
export type { MessageOf, WaitOptions } from './inbox/waiters.ts'
export {
  type DataOf,
  defineEvent,
  type EventOptions,
  type EventType,
  type InputOf,
  jsonSchemaOf,
  type Payload,
  readData,
} from './message/define-event.ts'
export type { EnqueueHook, EnqueueOptions, MessageOptions } from './message/draft.ts'
export type { Message } from './message/envelope.ts'
export type { StandardSchema } from './message/standard-schema.ts'
export type { Decode, Decoded, Delivery } from './message/unwrap.ts'
export type { Versioned, VersionOptions } from './message/versions.ts'
export type { DatabaseAccess } from './migrations/connect.ts'
export { applyMigrations, pendingMigrations } from './migrations/runner.ts'
export { assertSchema, migrate, migrationSql } from './migrations/schema.ts'
export type { CallerTransaction } from './outbox/caller-transaction.ts'
export type { CheckBack } from './outbox/check-back.ts'
export type { SharedCommit, SharedCommitOptions, Sharing } from './outbox/shared-commit.ts'
export type {
  Cancel,
  Cancelled,
  Enqueue,
  Enqueued,
  IsolationLevel,
  Outbox,
  TransactionOptions,
} from './outbox/types.ts'
export type { EmbeddedRelayOptions } from './relay/embedded.ts'
export { createRelay, type Relay, type RelayOptions } from './relay/relay.ts'
export { describeError } from './runtime/describe-error.ts'
export { hidePasswords } from './runtime/hide-secrets.ts'
export type { Logger } from './runtime/logger.ts'
export type { Observer } from './runtime/observer.ts'
export { createTandem, type Tandem, type TandemOptions } from './tandem.ts'
