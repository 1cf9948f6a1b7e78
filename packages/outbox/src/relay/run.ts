import { randomUUID } from 'node:crypto'
import type { Broker } from '../broker/broker.ts'
import { Claims, STREAM_CLAIM } from '../broker/claims.ts'
import type { Declarer, QueueReport } from '../broker/declarer.ts'
import { layoutOf } from '../broker/layout.ts'
import type { Session } from '../broker/session.ts'
import type { Topology } from '../broker/topology.ts'
import type { Pool } from '../database/pool.ts'
import { createListener } from '../database/wake-ups.ts'
import { repairSchema } from '../migrations/schema.ts'
import { createHeartbeat } from '../runtime/heartbeat.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import type { Observer } from '../runtime/observer.ts'
import { createOutboxRetention } from '../runtime/retention.ts'
import { atMost, pause } from '../runtime/time.ts'
import { BrokerLimits } from './broker-limits.ts'
import { Epoch } from './epoch.ts'
import type { LaneEvents } from './lanes.ts'
import { holdLease, releaseLease, reportQueues } from './lease.ts'
import { releaseDue } from './outbox-queries.ts'
import { Pipelining } from './pipelining.ts'
import { PublishLoop } from './publish-loop.ts'
import { Publisher } from './publisher.ts'
import { cleanUpBroker, readQueues, type SubscriberQueues } from './queues.ts'
import { ReceiptListener } from './receipt-listener.ts'
import { Resender } from './resender.ts'
import { claimSource } from './source.ts'
import { StreamClaim } from './stream-claim.ts'
import { beginStream } from './subscribers.ts'

interface RunOptions {
  pool: Pool
  broker: Broker
  amqpUrl: string
  topology: Topology
  retentionDays: number | undefined
  pipelineKeys: boolean
  logger: Logger
  observer: Observer
}

/** A relay's duties, from one start to its stop. */
export function createRun({
  pool,
  broker,
  amqpUrl,
  topology,
  retentionDays,
  pipelineKeys,
  logger,
  observer,
}: RunOptions) {
  const holder = randomUUID()
  const limits = new BrokerLimits()
  const pipelining = new Pipelining(pipelineKeys, logger)
  let connected:
    | {
        session: Session
        declarer: Declarer
        locker: Declarer
        publisher: Publisher
        receipts: ReceiptListener
      }
    | undefined
  const { exchange, unsubscribedTypes: unsubscribed } = topology
  let known: SubscriberQueues = { named: topology.subscriptions, learned: [] }
  let refused: QueueReport[] = []
  const claims = new Claims(pool, topology.source, logger, amqpUrl)
  const streamClaim = new StreamClaim(pool, claims, exchange, logger)

  async function ensureQueues(declarer: Declarer, unrouted = new Set<string>()) {
    const layout = (subscriptions: Topology['subscriptions']) =>
      layoutOf({ exchange, subscriptions }, broker.queueType)
    const suspect = (type: string) => unrouted.has(type)
    const queues = await declarer.ensure(layout(known.named), suspect)
    for (const { queue, error } of queues) {
      const before = refused.find((one) => one.queue === queue)?.error
      if (error && error !== before) logger.error({ queue, error }, 'queue refused by the broker')
      if (before && !error) logger.info({ queue }, 'queue accepted by the broker')
    }
    refused = queues.filter(({ error }) => error)
    return [...queues, ...(await declarer.watch(layout(known.learned), suspect))]
  }

  const takes = (subscription: string, type: string) =>
    known.named.some(({ name, types }) => name === subscription && types.includes(type))
  const obstacleTo = (type: string) => refused.find(({ subscription }) => takes(subscription, type))?.error

  const stayConnected = (stopping: AbortSignal) =>
    broker.session(stopping, async (session) => {
      const channel = await session.watch(session.connection.createConfirmChannel())
      const declarer = broker.declarer(session)
      // A relay connects even while its database is away, and then goes by what it knew.
      await readSubscriptions().catch(() => {})
      await ensureQueues(declarer)
      const publisher = new Publisher(session, channel, topology, broker.homeOf(exchange), limits, obstacleTo)
      const receipts = new ReceiptListener({ session, broker, topology, logger, heard: resender.hear })
      connected = { session, declarer, locker: broker.declarer(session), publisher, receipts }
      logger.info({ exchange: topology.exchange }, 'relay connected to the broker')
      lease.wake()
      publishing.wake()
      await session.failed.finally(() => {
        connected = undefined
        publishing.epoch?.end()
      })
    })

  async function readSubscriptions() {
    known = await readQueues(pool, topology)
  }

  async function beginEpoch(events: LaneEvents) {
    if (!connected) return undefined
    const { publisher, receipts } = connected
    await receipts.listen()
    const requests = resender.takeRequests()
    const begun = await beginStream(pool, holder, topology, requests, broker.usesReceipts)
    inspection.wake()
    if (!begun) return undefined
    const linked = () => receipts.allowed
    const epoch = new Epoch({ pool, begun, publisher, events, pipelining, linked, unsubscribed })
    resender.greet(epoch, requests)
    return epoch
  }

  // A relay without a broker lets its lease lapse, in case another can reach one.
  async function renewLease() {
    const active =
      connected !== undefined &&
      (await streamClaim.seek(connected.locker)) &&
      (await holdLease(pool, holder, topology))
    if (active === publishing.active) return
    publishing.active = active
    logger.info({}, active ? 'relay is active' : 'relay stands by')
    heartbeat.wake()
    retention.wake()
    inspection.wake()
  }

  // Declaring again restores a queue or binding that somebody deleted, and reports each queue's depth.
  async function inspectQueues(stopping: AbortSignal) {
    if (!connected || connected.session.blocked) return
    const { session, declarer, locker, publisher, receipts } = connected
    if (claims.isAdmitted(STREAM_CLAIM)) {
      if (claims.areFresh) await streamClaim.keep(locker, holder)
      else await locker.unlock()
    }
    await (publishing.active ? receipts.listen() : receipts.stop())
    if (!publishing.active && refused.length === 0) return
    await readSubscriptions()
    if (publishing.active) await cleanUpBroker(pool, declarer, exchange, logger)
    const queues = await ensureQueues(declarer, publisher.takeUnrouted()).catch(session.fail)
    if (queues && publishing.active) await reportQueues(pool, queues)
    await pause(250, stopping)
  }

  let busyKeys: string[] = []
  async function release() {
    if (!publishing.active) return false
    const due = await releaseDue(pool, busyKeys)
    busyKeys = due.more ? due.busyKeys : []
    if (due.woken + due.released > 0) publishing.wake()
    return due.woken > 0 || due.more
  }

  const isConnected = () => connected !== undefined && !connected.session.blocked
  const health = () => ({
    broker: isConnected() && !streamClaim.error,
    brokerError: connected ? (streamClaim.error ?? refused[0]?.error) : broker.lastError,
    refusedQueues: refused.map(({ queue }) => queue),
    streamError: connected?.receipts.error,
    active: publishing.active,
    lastPassAt: publishing.lastPassAt,
  })
  const connection = new Loop({ duty: 'publish', logger, everyMs: 0, pass: stayConnected })
  const lease = new Loop({ duty: 'relay lease', logger, everyMs: 1000, pass: renewLease })
  const inspection = new Loop({ duty: 'inspect queues', logger, everyMs: 3000, pass: inspectQueues })
  const publishing = new PublishLoop({ pool, logger, observer, beginEpoch, onRefusal: inspection.wake })
  const resender: Resender = new Resender({ pool, logger, observer, epoch: () => publishing.epoch })
  const heartbeat = createHeartbeat(pool, logger, {
    role: 'relay',
    source: topology.source,
    // Status has its own words for a copy, and must not blame the broker.
    details: () => ({ ...health(), broker: isConnected(), receipts: broker.usesReceipts }),
    forgotten: () => repairSchema(pool).then(() => claimSource(pool, topology.source)),
  })
  const retention = createOutboxRetention(pool, logger, retentionDays, () => publishing.active)
  const duties = [
    lease,
    claims,
    inspection,
    heartbeat,
    resender,
    new Loop({ duty: 'release waiting', logger, everyMs: 500, pass: release }),
    createListener(pool, logger, { outbox: publishing.wake }),
    retention,
  ]

  return {
    health,
    wake() {
      if (publishing.active) publishing.wake()
      return publishing.active
    },
    start() {
      for (const duty of [publishing, connection, ...duties]) duty.start()
    },
    async stop() {
      await atMost(3000, Promise.allSettled([publishing.stop(2000), ...duties.map((duty) => duty.stop())]))
      await atMost(1500, Promise.allSettled([connection.stop(), releaseLease(pool, holder)]))
    },
  }
}
