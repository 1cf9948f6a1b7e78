import type pg from 'pg'
import { sharedKey } from './across-copies.ts'
import type { BrokerOptions } from './broker/options.ts'
import { SharedBroker } from './broker/shared-broker.ts'
import { DEFAULT_EXCHANGE, queueName, requireName } from './broker/topology.ts'
import { type Database, requirePool } from './database/database.ts'
import { sqlState } from './database/faults.ts'
import { OwnPool } from './database/own-pool.ts'
import type { Pool } from './database/pool.ts'
import { createListener, createRelayWaker } from './database/wake-ups.ts'
import { requireInteger, TandemError } from './errors.ts'
import { type CheckBack, withDefaults } from './held/check-back.ts'
import { Checker } from './held/checker.ts'
import { holdUntil } from './held/transitions.ts'
import { Quarantine } from './inbox/gate.ts'
import { type Middleware, requireMiddleware } from './inbox/middleware.ts'
import { createPoll } from './inbox/poll.ts'
import { registerSubscription } from './inbox/register-subscription.ts'
import { Room } from './inbox/room.ts'
import { type Subscription, SubscriptionDefinition, type SubscriptionOptions } from './inbox/subscription.ts'
import { Worker } from './inbox/worker.ts'
import { Intake } from './intake/intake.ts'
import { Rounds } from './intake/rounds.ts'
import type { EventType } from './message/define-event.ts'
import { draftMessage, type EnqueueHook } from './message/draft.ts'
import { assertSchema } from './migrations/schema.ts'
import { type CallerTransaction, writerFor } from './outbox/caller-transaction.ts'
import { Crowds } from './outbox/crowds.ts'
import {
  createSharedCommit,
  type SharedCommit,
  type SharedCommitOptions,
  type Sharing,
} from './outbox/shared-commit.ts'
import { runTransaction, type Sender } from './outbox/transaction.ts'
import type { Enqueued, EnqueueOptions, Outbox, TransactionOptions } from './outbox/types.ts'
import { createSourceCheck } from './relay/source.ts'
import { describeError } from './runtime/describe-error.ts'
import { createHeartbeat } from './runtime/heartbeat.ts'
import { consoleLogger, type Logger } from './runtime/logger.ts'
import type { Observer } from './runtime/observer.ts'
import { createRetention, INBOX_RETENTION_DAYS, inboxExpiries } from './runtime/retention.ts'
import { atMost } from './runtime/time.ts'

/** Only subscriptions need the broker. */
export interface TandemOptions<Tx, P extends pg.Pool = Pool> extends BrokerOptions {
  db: Database<Tx, P>
  /** This service's name, as in its relay's topology. */
  source: string
  /** Default `tandem`. */
  exchange?: string | undefined
  /** Default 1 MiB. */
  maxPayloadBytes?: number | undefined
  /** How long finished inbox messages are remembered. Default 30; Infinity keeps them. */
  retentionDays?: number | undefined
  /** How soon others take over the messages of a process that vanished. Default 10 s. */
  leaseMs?: number | undefined
  /** Runs around every handler and compensation, inside its transaction. The first of a list is outermost. */
  middleware?: Middleware<NoInfer<Tx>> | Middleware<NoInfer<Tx>>[] | undefined
  /** Sees each message that this Tandem enqueues or prepares, and may add headers. */
  onEnqueue?: EnqueueHook | undefined
  logger?: Logger | undefined
  observer?: Observer | undefined
}

export interface Tandem<Tx> {
  /** Commits your writes and their messages together, and wakes the relay. */
  transaction<T>(
    work: (tx: Tx, outbox: Outbox) => Promise<T>,
    options?: TransactionOptions | Sharing<Tx, T>,
  ): Promise<T>
  /** Lets concurrent transactions of one kind share a commit: `transaction(work, shared.with(input))`. */
  sharedCommit<Input, Result>(
    options: SharedCommitOptions<Tx, Input, Result>,
  ): SharedCommit<Tx, Input, Result>
  /** Enqueues in a transaction that you opened yourself. The relay finds it within a second of the commit. */
  enqueue<Data, Input = Data>(
    tx: Tx | CallerTransaction,
    event: EventType<Data, Input>,
    data: NoInfer<Input>,
    options?: EnqueueOptions,
  ): Promise<Enqueued>
  subscription(name: string, options?: SubscriptionOptions): Subscription<Tx>
  /** Makes this service the owner of prepared messages of a type. */
  checkBack<Data>(event: EventType<Data, unknown>, checkBack: CheckBack<Tx, NoInfer<Data>>): void
  /** Checks the schema, and starts intake, workers and check-backs. It does not wait for the broker. */
  start(): Promise<void>
  /** Stops for good within 5 s, and leaves the pool open. */
  stop(): Promise<void>
  /** `broker`: every subscription is connected. `unacknowledged`: deliveries not yet in the inbox. */
  health(): { broker: boolean; unacknowledged: number; brokerError?: string | undefined }
}

interface Duty {
  start(): void
  stop(): Promise<void>
}

/** The parts of a Tandem, for `@tandem/outbox/testing` to drive one pass at a time. */
export interface Parts {
  sender: Sender<unknown>
  checker: Checker<unknown>
  workers: Map<string, Worker<unknown>>
}
export const PARTS = sharedKey('parts')

export function createTandem<Tx>(options: TandemOptions<Tx, pg.Pool>): Tandem<Tx> {
  const {
    db,
    source,
    amqpUrl,
    logger = consoleLogger,
    observer = {},
    retentionDays = INBOX_RETENTION_DAYS,
  } = options
  const pool = new OwnPool(requirePool(db?.pool))
  const { max: poolSize } = db.pool.options
  const exchange = requireName('exchange', options.exchange ?? DEFAULT_EXCHANGE)
  const leaseMs = requireInteger('leaseMs', options.leaseMs ?? 10_000, 100)
  const maxPayloadBytes = requireInteger('maxPayloadBytes', options.maxPayloadBytes ?? 2 ** 20, 1, 2 ** 27)
  const middleware = requireMiddleware<Tx>(options.middleware)
  const { onEnqueue } = options
  if (onEnqueue !== undefined && typeof onEnqueue !== 'function')
    throw new TandemError('invalid_option', 'onEnqueue must be a function')
  const checkSource = createSourceCheck(db.pool, source, logger)
  const wakeRelay = createRelayWaker(db.pool)
  const sender: Sender<Tx> = {
    db,
    own: pool,
    writers: new WeakMap(),
    crowds: new Crowds(Math.ceil(poolSize / 2)),
    source,
    maxPayloadBytes,
    onEnqueue,
    checkBacks: new Map(),
    wakeRelay(messages, backlog) {
      if (messages > 0) checkSource()
      wakeRelay(messages, backlog)
    },
  }
  const checker = new Checker(sender, logger)
  const retention = createRetention(pool, logger, inboxExpiries(retentionDays))
  const quarantine = new Quarantine()
  const room = new Room()
  const workers = new Map<string, Worker<Tx>>()
  const intakes: Intake<Tx>[] = []
  let duties: Duty[] | undefined

  function requireNotStarted() {
    if (duties)
      throw new TandemError('invalid_option', 'This Tandem has been started; set it up before start()')
  }

  function createDuties(): Duty[] {
    const rounds = new Rounds(pool, logger)
    let broker: SharedBroker | undefined
    let receiptsBroker: SharedBroker | undefined
    for (const [name, { subscription, wake }] of workers) {
      if (amqpUrl === undefined) throw new TandemError('invalid_option', `Subscription ${name} needs amqpUrl`)
      broker ??= new SharedBroker(options, `tandem intake of ${source}`)
      receiptsBroker ??= new SharedBroker(options, `tandem receipts of ${source}`)
      intakes.push(
        new Intake({
          pool,
          broker,
          receiptsBroker,
          rounds,
          exchange,
          subscription,
          retentionDays,
          logger,
          stored: wake,
        }),
      )
    }
    const wakeWorkers = () => {
      for (const worker of workers.values()) worker.wake()
    }
    const details = () => ({
      broker: tandem.health().broker,
      brokerError: tandem.health().brokerError,
      streamError: intakes.find((intake) => intake.streamError)?.streamError,
      subscriptions: [...workers.keys()],
      knows: Object.fromEntries([...workers].map(([name, { subscription }]) => [name, subscription.known])),
      checkBacks: [...sender.checkBacks.keys()],
    })
    return [
      ...intakes,
      rounds,
      ...workers.values(),
      createPoll(pool, logger, workers),
      checker,
      retention,
      createListener(pool, logger, { inbox: wakeWorkers, held: checker.wake }),
      createHeartbeat(pool, logger, { role: 'worker', source, details }),
    ]
  }

  const tandem: Tandem<Tx> = {
    transaction: (work, limits = {}) =>
      'join' in limits
        ? limits.join(work)
        : runTransaction(sender, limits, (transaction) => work(transaction.tx, transaction.outbox())),

    sharedCommit: (sharing) => createSharedCommit(tandem.transaction, sharing),

    enqueue(tx, event, data, message = {}) {
      const writer = writerFor(sender, tx)
      const draft = draftMessage(event, data, message, sender)
      checkSource()
      const written = writer.write(draft, holdUntil(message.deliverAt, event.type))
      // The server's refusal undoes the whole transaction. But Prisma's COMMIT overtakes a call that is not awaited.
      written.catch((error: unknown) => {
        if (sqlState(error)) return
        const fields = { messageId: draft.envelope.message_id, type: event.type, ...describeError(error) }
        logger.error(fields, 'message not enqueued')
      })
      return written
    },

    subscription(name, settings = {}) {
      requireNotStarted()
      if (workers.has(name)) throw new TandemError('invalid_option', `Subscription ${name} is defined twice`)
      // The application needs connections too.
      const connections = Math.max(1, Math.min(8, poolSize - 2))
      const subscription = new SubscriptionDefinition<Tx>(name, settings, connections, requireNotStarted)
      const via = { exchange, queue: queueName(exchange, name) }
      workers.set(
        name,
        new Worker(subscription, { sender, quarantine, room, logger, observer, leaseMs, middleware, via }),
      )
      return subscription
    },

    checkBack(event, checkBack) {
      if (sender.checkBacks.has(event.type)) {
        throw new TandemError('invalid_option', `${event.type} already has a check-back`)
      }
      sender.checkBacks.set(event.type, withDefaults(event, checkBack as CheckBack<Tx>))
    },

    async start() {
      try {
        await assertSchema(pool)
        for (const { subscription } of workers.values()) await registerSubscription(pool, subscription)
      } finally {
        // A start that fails is followed by no stop.
        await pool.closeIdle()
      }
      requireNotStarted()
      duties = createDuties()
      for (const duty of duties) duty.start()
    },

    async stop() {
      duties ??= []
      await atMost(5000, Promise.allSettled(duties.splice(0).map((duty) => duty.stop())))
      await pool.closeIdle()
    },

    health: () => ({
      broker: intakes.length === workers.size && intakes.every((intake) => intake.connected),
      brokerError: intakes.find((intake) => intake.error)?.error,
      unacknowledged: intakes.reduce((sum, intake) => sum + intake.unacknowledged, 0),
    }),
  }
  return Object.defineProperty(tandem, PARTS, { value: { sender, checker, workers } })
}
