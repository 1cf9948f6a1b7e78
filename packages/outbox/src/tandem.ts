// A Tandem is one service's sender and subscribers, and perhaps its relay. It is new, started, or stopped for good.
// Subscriptions and check-backs are added while it is new, and no loop runs before `start`.

import type pg from 'pg'
import { sharedKey } from './across-copies.ts'
import { Claims } from './broker/claims.ts'
import { BROKER_OPTIONS, type BrokerOptions } from './broker/options.ts'
import { SharedBroker } from './broker/shared-broker.ts'
import { DEFAULT_EXCHANGE, requireName } from './broker/topology.ts'
import { createHandledRecorder, createSentRecorder } from './contracts/record-events.ts'
import { type Database, requirePool } from './database/database.ts'
import { sqlState } from './database/faults.ts'
import { OwnPool } from './database/own-pool.ts'
import type { Pool } from './database/pool.ts'
import { joinable, outside } from './database/scope.ts'
import { pgSql } from './database/sql.ts'
import { createListener, createRelayWaker } from './database/wake-ups.ts'
import { requireInteger, requireSwitch, TandemError } from './errors.ts'
import { cancellationOf, scheduleOf } from './held/schedule.ts'
import { Inbox } from './inbox/inbox.ts'
import { type Middleware, requireMiddleware } from './inbox/middleware.ts'
import { registerSubscription } from './inbox/register-subscription.ts'
import type { Subscription, SubscriptionOptions } from './inbox/subscription.ts'
import { type MessageOf, Waiters, type WaitOptions } from './inbox/waiters.ts'
import { Intake } from './intake/intake.ts'
import { ReceiptSchedule } from './intake/receipt-schedule.ts'
import { type EventType, isEventType } from './message/define-event.ts'
import { draftMessage, type EnqueueHook, type EnqueueOptions } from './message/draft.ts'
import { assertSchema, migrate, repairSchema } from './migrations/schema.ts'
import { type OptionNames, requireKnownOptions } from './options.ts'
import { type CallerTransaction, writerFor } from './outbox/caller-transaction.ts'
import { type CheckBack, withDefaults } from './outbox/check-back.ts'
import { Checker } from './outbox/checker.ts'
import { inScope, nestInScope } from './outbox/in-scope.ts'
import { KeyLockWaiters } from './outbox/key-lock-waiters.ts'
import {
  createSharedCommit,
  type SharedCommit,
  type SharedCommitOptions,
  type Sharing,
} from './outbox/shared-commit.ts'
import { runTransaction, type Sender } from './outbox/transaction.ts'
import {
  type Cancelled,
  type Enqueued,
  type Outbox,
  TRANSACTION_OPTIONS,
  type TransactionOptions,
} from './outbox/types.ts'
import { createEmbeddedRelay, type EmbeddedRelayOptions } from './relay/embedded.ts'
import { type Relay, wakeIfActive } from './relay/relay.ts'
import { createSourceCheck } from './relay/source.ts'
import { describeError } from './runtime/describe-error.ts'
import { createHeartbeat } from './runtime/heartbeat.ts'
import { adaptLogger, type LineLogger, type Logger } from './runtime/logger.ts'
import type { Loop } from './runtime/loop.ts'
import { adaptObserver, type Observer } from './runtime/observer.ts'
import { createInboxRetention, requireRetention, storeInboxRetention } from './runtime/retention.ts'
import { atMost } from './runtime/time.ts'

/** Only subscriptions and the relay need the broker. */
export interface TandemOptions<Tx, P extends pg.Pool = Pool, Client = unknown> extends BrokerOptions {
  db: Database<Tx, P, Client>
  /** This service's name. Its messages go out under it. */
  source: string
  /** Installs or upgrades the `tandem` schema at the start. Default false. */
  migrate?: boolean | undefined
  /** Runs the relay in this process, so that no other is needed to publish. Default false. */
  relay?: boolean | EmbeddedRelayOptions | undefined
  /** Default `tandem`. */
  exchange?: string | undefined
  /** Default 1 MiB. */
  maxPayloadBytes?: number | undefined
  /** How long its subscriptions remember a message. Default 30, or what is stored if that is more; Infinity is for ever. */
  retentionDays?: number | undefined
  /** How soon others take over the messages of a process that vanished. Default 10 s. */
  leaseMs?: number | undefined
  /** Runs around every handler and compensation, inside its transaction. The first of a list is outermost. */
  middleware?: Middleware<NoInfer<Tx>> | Middleware<NoInfer<Tx>>[] | undefined
  /** Sees each message that this Tandem enqueues or prepares, and may add headers. */
  onEnqueue?: EnqueueHook | undefined
  logger?: Logger | LineLogger | undefined
  observer?: Observer | undefined
}

export const TANDEM_OPTIONS: OptionNames<TandemOptions<unknown>> = {
  ...BROKER_OPTIONS,
  db: true,
  source: true,
  migrate: true,
  relay: true,
  exchange: true,
  maxPayloadBytes: true,
  retentionDays: true,
  leaseMs: true,
  middleware: true,
  onEnqueue: true,
  logger: true,
  observer: true,
}

export interface Tandem<Tx, Client = unknown> {
  /** Your database client, which joins Tandem's transaction wherever one is open. A repository may keep it. */
  readonly db: Client
  /** Lets the writes of `work` commit by themselves, although a transaction of Tandem's is open around it. */
  outside<T>(work: () => T | PromiseLike<T>): Promise<T>
  /** Commits your writes and their messages together, and wakes the relay. Inside another, it is a savepoint. */
  transaction<T>(
    work: (tx: Tx, outbox: Outbox) => Promise<T>,
    options?: TransactionOptions | Sharing<Tx, T>,
  ): Promise<T>
  /** Lets concurrent transactions of one kind share a commit: `transaction(work, shared.with(input))`. */
  sharedCommit<Input, Result>(
    options: SharedCommitOptions<Tx, Input, Result>,
  ): SharedCommit<Tx, Input, Result>
  /** Enqueues in the transaction of Tandem's that is open around the call. */
  enqueue<Data, Input = Data>(
    event: EventType<Data, Input>,
    data: NoInfer<Input>,
    options?: EnqueueOptions,
  ): Promise<Enqueued>
  /** Enqueues in a transaction that you opened yourself. The relay finds it within a second of the commit. */
  enqueue<Data, Input = Data>(
    tx: Tx | CallerTransaction,
    event: EventType<Data, Input>,
    data: NoInfer<Input>,
    options?: EnqueueOptions,
  ): Promise<Enqueued>
  /** Drops the scheduled message with this type and `replaceKey`, in the transaction that is open around the call. */
  cancel(event: EventType, replaceKey: string): Promise<Cancelled>
  /** The same, in a transaction that you opened yourself. */
  cancel(tx: Tx | CallerTransaction, event: EventType, replaceKey: string): Promise<Cancelled>
  /** Gives a conversation's first message of these types that a subscription of this database has applied, in any process. */
  waitFor<Event extends EventType>(
    events: Event | readonly Event[],
    options: WaitOptions,
  ): Promise<MessageOf<Event>>
  subscription(name: string, options?: SubscriptionOptions<Tx>): Subscription<Tx>
  /** Makes this service the owner of prepared messages of a type. */
  checkBack<Data>(event: EventType<Data, unknown>, checkBack: CheckBack<Tx, NoInfer<Data>>): void
  /** The relay in this process, if it was asked for. It starts and stops with the Tandem. */
  readonly relay: Relay | undefined
  /** Checks the schema, and starts the relay, intake, workers and check-backs. It does not wait for the broker. */
  start(): Promise<void>
  /** Stops for good within 5 s, and leaves the pool open. */
  stop(): Promise<void>
  /**
   * `broker`: every subscription and the relay can use it. `streamError`: why receipts cannot, so that nothing lost
   * is sent again. `unacknowledged`: deliveries not yet in the inbox.
   */
  health(): {
    broker: boolean
    unacknowledged: number
    brokerError?: string | undefined
    streamError?: string | undefined
  }
}

interface Duty {
  start(): void
  stop(): Promise<void>
}

/** The parts of a Tandem, for `@tandem/outbox/testing` to drive one pass at a time. */
export interface Parts {
  sender: Sender<unknown>
  checker: Checker<unknown>
  inbox: Inbox<unknown>
}
export const PARTS = sharedKey('parts')

export function createTandem<Tx, Client = unknown>(
  options: TandemOptions<Tx, pg.Pool, Client>,
): Tandem<Tx, Client> {
  requireKnownOptions('createTandem', options, TANDEM_OPTIONS)
  const { db, source, amqpUrl } = options
  const logger = adaptLogger(options.logger)
  const observer = adaptObserver(options.observer, logger)
  const pool = new OwnPool(requirePool(db?.pool))
  const { max: poolSize } = db.pool.options
  const exchange = requireName('exchange', options.exchange ?? DEFAULT_EXCHANGE)
  const leaseMs = requireInteger('leaseMs', options.leaseMs ?? 10_000, 100)
  const maxPayloadBytes = requireInteger('maxPayloadBytes', options.maxPayloadBytes ?? 2 ** 20, 1, 2 ** 27)
  const retentionDays = requireRetention(options.retentionDays)
  const middleware = requireMiddleware<Tx>(options.middleware)
  const { onEnqueue } = options
  if (onEnqueue !== undefined && typeof onEnqueue !== 'function')
    throw new TandemError('invalid_option', 'onEnqueue must be a function')
  const migrates = requireSwitch('migrate', options.migrate ?? false)
  const relay = createEmbeddedRelay(options)
  const checkSource = createSourceCheck(db.pool, source, logger)
  const wakeRelay = createRelayWaker(db.pool, () => wakeIfActive(relay))
  const sender: Sender<Tx> = {
    db,
    own: pool,
    writers: new WeakMap(),
    keyLockWaiters: new KeyLockWaiters(Math.ceil(poolSize / 2)),
    source,
    logger,
    maxPayloadBytes,
    onEnqueue,
    recordSent: createSentRecorder(db.pool, { source, exchange, logger }),
    checkBacks: new Map(),
    wakeRelay(messages, backlog) {
      if (messages === 0) return
      outside(() => {
        checkSource()
        wakeRelay(messages, backlog)
      })
    },
  }
  const checker = new Checker(sender, logger)
  const inbox = new Inbox({ sender, logger, observer, leaseMs, middleware, exchange })
  const { workers } = inbox
  const waiters = new Waiters(pgSql(pool))
  const intakes: Intake<Tx>[] = []
  let duties: Duty[] | undefined

  function requireNotStarted() {
    if (duties)
      throw new TandemError('invalid_option', 'This Tandem has been started; set it up before start()')
  }

  async function register() {
    await repairSchema(pool)
    for (const { subscription } of workers.values()) await registerSubscription(pool, subscription)
    await storeInboxRetention(pool, [...workers.keys()], retentionDays)
  }

  const intakeHealth = () => ({
    broker: intakes.length === workers.size && intakes.every((intake) => intake.connected),
    brokerError: intakes.find((intake) => intake.error)?.error,
    streamError: intakes.find((intake) => intake.streamError)?.streamError,
  })

  function createDuties(): Duty[] {
    const receiptSchedule = new ReceiptSchedule(pool, logger)
    const claims = new Claims(pool, source, logger, amqpUrl)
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
          receiptSchedule,
          claims,
          exchange,
          subscription,
          logger,
          stored: wake,
        }),
      )
    }
    const details = () => ({
      ...intakeHealth(),
      receipts: options.amqpReceipts,
      subscriptions: [...workers.keys()],
      checkBacks: [...sender.checkBacks.keys()],
    })
    const forgotten = () => register().then(handled.wake)
    const heartbeat = createHeartbeat(pool, logger, { role: 'worker', source, details, forgotten })
    const subscriptions = [...workers.values()].map(({ subscription }) => subscription)
    const handled: Loop = createHandledRecorder(
      pool,
      { source, exchange, logger },
      heartbeat.id,
      subscriptions,
    )
    return [
      ...intakes,
      receiptSchedule,
      claims,
      inbox,
      checker,
      createInboxRetention(pool, logger),
      createListener(pool, logger, { inbox: inbox.recall, held: checker.wake }),
      handled,
      heartbeat,
    ]
  }

  const begin = <T>(work: (tx: Tx, outbox: Outbox) => Promise<T>, limits: TransactionOptions) =>
    runTransaction(sender, limits, (transaction) => work(transaction.tx, transaction.outbox()))

  function enqueueWith(tx: unknown, event: EventType, data: unknown, message: EnqueueOptions = {}) {
    const writer = writerFor(sender, tx)
    const draft = draftMessage(event, data, message, sender)
    outside(checkSource)
    const written = writer.write(draft, scheduleOf(event.type, message))
    // The server's refusal undoes the whole transaction. But Prisma's COMMIT overtakes a call that is not awaited.
    written.catch((error: unknown) => {
      if (sqlState(error)) return
      const fields = { messageId: draft.envelope.message_id, type: event.type, ...describeError(error) }
      logger.error(fields, 'message not enqueued')
    })
    return written
  }

  const cancelWith = (tx: unknown, event: EventType, replaceKey: string) =>
    writerFor(sender, tx).cancel(cancellationOf(event, replaceKey))

  const tandem: Tandem<Tx, Client> = {
    db: db.joined,

    // Awaited inside, since an ORM's query runs only then.
    outside: (work) => outside(async () => await work()),

    async transaction(work, limits = {}) {
      if ('join' in limits) return nestInScope(db.key, work, {}) ?? limits.join(work)
      requireKnownOptions('transaction', limits, TRANSACTION_OPTIONS)
      return nestInScope(db.key, work, limits) ?? begin(work, limits)
    },

    sharedCommit: (sharing) => createSharedCommit(begin, sharing),

    enqueue: (...args: unknown[]) =>
      Reflect.apply(isEventType(args[0]) ? inScope(db.key, 'enqueue') : enqueueWith, undefined, args),

    cancel: (...args: unknown[]) =>
      Reflect.apply(args.length < 3 ? inScope(db.key, 'cancel') : cancelWith, undefined, args),

    async waitFor(events, waiting) {
      if (!joinable(db.key)) return waiters.wait(events, waiting) as Promise<never>
      throw new TandemError(
        'invalid_option',
        'waitFor cannot be called in a transaction, since a request goes out only after its commit',
      )
    },

    subscription(name, settings = {}) {
      requireNotStarted()
      return inbox.add(name, settings, requireNotStarted)
    },

    checkBack(event, checkBack) {
      if (sender.checkBacks.has(event.type)) {
        throw new TandemError('invalid_option', `${event.type} already has a check-back`)
      }
      sender.checkBacks.set(event.type, withDefaults(event, checkBack as CheckBack<Tx>))
    },

    async start() {
      try {
        if (migrates) await migrate(db.pool)
        await assertSchema(pool)
        await relay?.start()
        await register()
        requireNotStarted()
      } catch (error) {
        if (!duties?.length) await relay?.stop()
        throw error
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
      waiters.stop()
      await atMost(5000, Promise.allSettled([relay, ...duties.splice(0)].map((duty) => duty?.stop())))
      await pool.closeIdle()
    },

    relay,

    health() {
      const own = intakeHealth()
      const sending = relay?.health()
      return {
        broker: own.broker && (!sending || (sending.broker && sending.refusedQueues.length === 0)),
        brokerError: own.brokerError ?? sending?.brokerError,
        streamError: own.streamError ?? sending?.streamError,
        unacknowledged: intakes.reduce((sum, intake) => sum + intake.unacknowledged, 0),
      }
    },
  }
  return Object.defineProperty(tandem, PARTS, { value: { sender, checker, inbox } })
}
