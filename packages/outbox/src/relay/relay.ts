import { randomUUID } from 'node:crypto'
import type { Channel } from 'amqplib'
import { Broker, type Session } from '../broker/broker.ts'
import { declareTopology, defineTopology, type TopologyInput } from '../broker/topology.ts'
import { requireGuarded } from '../database/database.ts'
import type { Pool } from '../database/pool.ts'
import { createListener } from '../database/wake-ups.ts'
import { assertSchema } from '../migrations/schema.ts'
import { createHeartbeat } from '../runtime/heartbeat.ts'
import { consoleLogger, type Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import type { Observer } from '../runtime/observer.ts'
import { createRetention, OUTBOX_RETENTION_DAYS, outboxExpiries } from '../runtime/retention.ts'
import { atMost, pause } from '../runtime/time.ts'
import { holdLease, releaseLease, reportQueues } from './lease.ts'
import { releaseWaiting } from './outbox-queries.ts'
import { Publisher, SizeLimit } from './publisher.ts'
import { Pump } from './pump.ts'

export interface RelayOptions {
  pool: Pool
  /** One URL, or several separated by commas. */
  amqpUrl: string
  topology: TopologyInput
  /** How long published and decided messages are kept. Default 7; Infinity keeps them. */
  retentionDays?: number | undefined
  logger?: Logger | undefined
  observer?: Observer | undefined
}

export interface Relay {
  /** Checks the schema, and starts. It does not wait for the broker. */
  start(): Promise<void>
  /** Stops within 5 s, and leaves the pool open. */
  stop(): Promise<void>
  /** `broker`: connected, and not held up by an alarm. `active`: it holds the lease. */
  health(): { broker: boolean; active: boolean; lastPassAt: Date | null }
}

/** Publishes one database's outbox. Run as many as you like: one works, and the others stand by. */
export function createRelay(options: RelayOptions): Relay {
  const { logger = consoleLogger, observer = {}, retentionDays = OUTBOX_RETENTION_DAYS } = options
  const pool = requireGuarded(options.pool)
  const topology = defineTopology(options.topology)
  const broker = new Broker(options.amqpUrl, `tandem relay of ${topology.source}`)
  const holder = randomUUID()
  const sizeLimit = new SizeLimit()
  let link: { session: Session; channel: Channel } | undefined

  const stayConnected = (stopping: AbortSignal) =>
    broker.session(stopping, async (session) => {
      const channel = await session.watch(session.connection.createConfirmChannel())
      await session.reply(declareTopology(channel, topology))
      link = { session, channel }
      pump.use(new Publisher(session, channel, topology, sizeLimit))
      logger.info({ exchange: topology.exchange }, 'relay connected to the broker')
      lease.wake()
      await session.failed.finally(() => {
        link = undefined
        pump.use(undefined)
      })
    })

  // A relay without a broker lets its lease lapse, in case another can reach one.
  async function renewLease() {
    const active = link !== undefined && (await holdLease(pool, holder, topology))
    if (active === pump.active) return
    pump.active = active
    logger.info({}, active ? 'relay is active' : 'relay stands by')
    heartbeat.wake()
    inspection.wake()
  }

  // Declaring again restores a queue or binding that somebody deleted, and reports each queue's depth.
  async function inspectQueues(stopping: AbortSignal) {
    if (!link || link.session.blocked || !pump.active) return
    await reportQueues(pool, await link.session.reply(declareTopology(link.channel, topology)))
    await pause(250, stopping)
  }

  async function release() {
    const released = pump.active && (await releaseWaiting(pool)) > 0
    if (released) pump.wake()
    return released
  }

  const health = () => ({
    broker: link !== undefined && !link.session.blocked,
    active: pump.active,
    lastPassAt: pump.lastPassAt,
  })
  const connection = new Loop({ duty: 'publish', logger, everyMs: 0, pass: stayConnected })
  const lease = new Loop({ duty: 'relay lease', logger, everyMs: 1000, pass: renewLease })
  const inspection = new Loop({ duty: 'inspect queues', logger, everyMs: 3000, pass: inspectQueues })
  const pump = new Pump(pool, logger, observer, inspection.wake)
  const heartbeat = createHeartbeat(pool, logger, { role: 'relay', source: topology.source, details: health })
  const duties = [
    lease,
    inspection,
    heartbeat,
    new Loop({ duty: 'release waiting', logger, everyMs: 500, pass: release }),
    createListener(pool, logger, { outbox: pump.wake }),
    createRetention(pool, logger, outboxExpiries(retentionDays)),
  ]

  return {
    health,
    async start() {
      await assertSchema(pool)
      for (const duty of [pump, connection, ...duties]) duty.start()
    },
    async stop() {
      await atMost(3000, Promise.allSettled([pump.stop(2000), ...duties.map((duty) => duty.stop())]))
      await atMost(1500, Promise.allSettled([connection.stop(), releaseLease(pool, holder)]))
    },
  }
}
