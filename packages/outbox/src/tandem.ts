import { Broker } from './broker/broker.ts'
import { DEFAULT_EXCHANGE, requireName } from './broker/topology.ts'
import { type CallerTransaction, callerSql, type Database } from './database/database.ts'
import { createListener, createRelayWaker } from './database/wake-ups.ts'
import { requireInteger, TandemError } from './errors.ts'
import type { EventType } from './events/define-event.ts'
import { Checker } from './held/checker.ts'
import { Gate } from './inbox/gate.ts'
import { registerSubscription } from './inbox/inbox-queries.ts'
import { Intake } from './inbox/intake.ts'
import { type Subscription, SubscriptionDefinition, type SubscriptionOptions } from './inbox/subscription.ts'
import { Worker } from './inbox/worker.ts'
import { assertSchema } from './migrations/schema.ts'
import { type CheckBack, withDefaults } from './outbox/check-back.ts'
import {
  draftEnqueue,
  type EnqueueOptions,
  type Outbox,
  runTransaction,
  type Sender,
  type TransactionOptions,
} from './outbox/transaction.ts'
import { type Enqueued, Writer } from './outbox/writer.ts'
import { createHeartbeat } from './runtime/heartbeat.ts'
import { consoleLogger, type Logger } from './runtime/logger.ts'
import type { Observer } from './runtime/observer.ts'
import { createRetention, INBOX_RETENTION_DAYS, inboxExpiries } from './runtime/retention.ts'
import { atMost } from './runtime/time.ts'

export interface TandemOptions<Tx> {
  db: Database<Tx>
  /** This service's name, as in its relay's topology. */
  source: string
  /** One URL, or several separated by commas. Only subscriptions need it. */
  amqpUrl?: string | undefined
  /** Default `tandem`. */
  exchange?: string | undefined
  /** Default 1 MiB. */
  maxPayloadBytes?: number | undefined
  /** How long finished inbox messages are remembered. Default 30; Infinity keeps them. */
  retentionDays?: number | undefined
  /** How soon others take over the messages of a process that vanished. Default 10 s. */
  leaseMs?: number | undefined
  logger?: Logger | undefined
  observer?: Observer | undefined
}

export interface Tandem<Tx> {
  /** Commits your writes and their messages together, and wakes the relay. */
  transaction<T>(work: (tx: Tx, outbox: Outbox) => Promise<T>, options?: TransactionOptions): Promise<T>
  /** Enqueues in a transaction that you opened yourself. The relay finds it within a second of the commit. */
  enqueue<Data>(
    tx: CallerTransaction,
    event: EventType<Data>,
    data: NoInfer<Data>,
    options?: EnqueueOptions,
  ): Promise<Enqueued>
  subscription(name: string, options?: SubscriptionOptions): Subscription<Tx>
  /** Makes this service the owner of prepared messages of a type. */
  checkBack<Data>(event: EventType<Data>, checkBack: CheckBack<Tx, NoInfer<Data>>): void
  /** Checks the schema, and starts intake, workers and check-backs. It does not wait for the broker. */
  start(): Promise<void>
  /** Stops for good within 5 s, and leaves the pool open. */
  stop(): Promise<void>
  /** `broker`: every subscription is connected. `unacknowledged`: deliveries not yet in the inbox. */
  health(): { broker: boolean; unacknowledged: number }
}

interface Duty {
  start(): void
  stop(): Promise<void>
}

/** The parts of each Tandem, for `@tandem/outbox/testing` to drive one pass at a time. */
export const partsOf = new WeakMap<
  object,
  { sender: Sender<unknown>; checker: Checker<unknown>; workers: Map<string, Worker<unknown>> }
>()

export function createTandem<Tx>(options: TandemOptions<Tx>): Tandem<Tx> {
  const {
    db,
    source,
    amqpUrl,
    logger = consoleLogger,
    observer = {},
    retentionDays = INBOX_RETENTION_DAYS,
  } = options
  const { pool } = db
  const exchange = requireName('exchange', options.exchange ?? DEFAULT_EXCHANGE)
  const leaseMs = requireInteger('leaseMs', options.leaseMs ?? 10_000, 100)
  const maxPayloadBytes = requireInteger('maxPayloadBytes', options.maxPayloadBytes ?? 2 ** 20, 1, 2 ** 27)
  const sender: Sender<Tx> = {
    db,
    source,
    maxPayloadBytes,
    checkBacks: new Map(),
    wakeRelay: createRelayWaker(pool),
  }
  const checker = new Checker(sender, logger)
  const retention = createRetention(pool, logger, inboxExpiries(retentionDays))
  const gate = new Gate()
  const workers = new Map<string, Worker<Tx>>()
  const intakes: Intake<Tx>[] = []
  let duties: Duty[] | undefined

  function requireNotStarted() {
    if (duties)
      throw new TandemError('invalid_option', 'This Tandem has been started; set it up before start()')
  }

  function createDuties(): Duty[] {
    for (const [name, { subscription, wake }] of workers) {
      if (amqpUrl === undefined) throw new TandemError('invalid_option', `Subscription ${name} needs amqpUrl`)
      const broker = new Broker(amqpUrl, `tandem intake of ${name}`)
      intakes.push(new Intake({ pool, broker, exchange, subscription, retentionDays, logger, stored: wake }))
    }
    const wakeWorkers = () => {
      for (const worker of workers.values()) worker.wake()
    }
    const details = () => ({
      broker: tandem.health().broker,
      subscriptions: [...workers.keys()],
      checkBacks: [...sender.checkBacks.keys()],
    })
    return [
      ...intakes,
      ...workers.values(),
      checker,
      retention,
      createListener(pool, logger, { inbox: wakeWorkers, held: checker.wake }),
      createHeartbeat(pool, logger, { role: 'worker', source, details }),
    ]
  }

  const tandem: Tandem<Tx> = {
    transaction: (work, limits = {}) =>
      runTransaction(sender, limits, (transaction) => work(transaction.tx, transaction.outbox())),

    enqueue: (tx, event, data, message = {}) =>
      new Writer(callerSql(tx)).write(draftEnqueue(event, data, message, maxPayloadBytes)),

    subscription(name, settings = {}) {
      requireNotStarted()
      if (workers.has(name)) throw new TandemError('invalid_option', `Subscription ${name} is defined twice`)
      // Intake and claims need connections too.
      const concurrency = settings.concurrency ?? Math.max(1, Math.min(8, pool.options.max - 2))
      const subscription = new SubscriptionDefinition<Tx>(
        name,
        { ...settings, concurrency },
        requireNotStarted,
      )
      workers.set(name, new Worker(subscription, { sender, gate, logger, observer, leaseMs }))
      return subscription
    },

    checkBack(event, checkBack) {
      if (sender.checkBacks.has(event.type)) {
        throw new TandemError('invalid_option', `${event.type} already has a check-back`)
      }
      sender.checkBacks.set(event.type, withDefaults(checkBack as CheckBack<Tx>))
    },

    async start() {
      await assertSchema(pool)
      for (const { subscription } of workers.values()) await registerSubscription(pool, subscription)
      requireNotStarted()
      duties = createDuties()
      for (const duty of duties) duty.start()
    },

    async stop() {
      duties ??= []
      await atMost(5000, Promise.allSettled(duties.splice(0).map((duty) => duty.stop())))
    },

    health: () => ({
      broker: intakes.length === workers.size && intakes.every((intake) => intake.connected),
      unacknowledged: intakes.reduce((sum, intake) => sum + intake.unacknowledged, 0),
    }),
  }
  partsOf.set(tandem, { sender, checker, workers } as never)
  return tandem
}
