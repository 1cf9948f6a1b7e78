// The relay publishes one database's outbox. Any number may run: one holds the lease and is active, and the others
// stand by. A row is marked as published only after the broker's confirm, so a crash may repeat a message, but cannot
// lose one.
//
// Read on in run.ts (its duties), publish-loop.ts (first publishes) and resender.ts (what a subscriber lacks).

import type pg from 'pg'
import { Broker } from '../broker/broker.ts'
import { BROKER_OPTIONS, type BrokerOptions } from '../broker/options.ts'
import { defineTopology, type TopologyInput } from '../broker/topology.ts'
import { requirePool } from '../database/database.ts'
import { OwnPool } from '../database/own-pool.ts'
import type { Pool } from '../database/pool.ts'
import { requireSwitch, TandemError } from '../errors.ts'
import { assertSchema, repairSchema } from '../migrations/schema.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { adaptLogger, type LineLogger, type Logger } from '../runtime/logger.ts'
import { adaptObserver, type Observer } from '../runtime/observer.ts'
import { requireRetention } from '../runtime/retention.ts'
import { createRun } from './run.ts'
import { claimSource } from './source.ts'

export interface RelayOptions<P extends pg.Pool = Pool> extends BrokerOptions {
  /** Any pool on the outbox's database. The relay opens a few connections of its own with its settings. */
  pool: P
  /** One URL, or several separated by commas. */
  amqpUrl: string
  topology: TopologyInput
  /** How long published and decided messages are kept. Default 7, or what is stored if that is more; Infinity keeps them. */
  retentionDays?: number | undefined
  /** Sends a key's next message before the last is confirmed. Only if every consumer is Tandem's. */
  pipelineKeys?: boolean | undefined
  logger?: Logger | LineLogger | undefined
  observer?: Observer | undefined
}

const OPTIONS: OptionNames<RelayOptions> = {
  ...BROKER_OPTIONS,
  pool: true,
  topology: true,
  retentionDays: true,
  pipelineKeys: true,
  logger: true,
  observer: true,
}

export interface Relay {
  /**
   * Checks the schema, claims the outbox for this source, and starts. It does not wait for the broker. It
   * resolves only with the relay running: after `stop()` it resumes, and overtaken by `stop()` it rejects.
   */
  start(): Promise<void>
  /** Stops within 5 s, and leaves the pool open. */
  stop(): Promise<void>
  /**
   * `broker`: connected, and held back neither by an alarm nor as a copy. `brokerError`: why not, or why a queue
   * cannot be used. `refusedQueues`: the names of all such queues. `streamError`: why it cannot hear receipts,
   * and so resends nothing. `active`: it holds the lease.
   */
  health(): {
    broker: boolean
    brokerError?: string | undefined
    refusedQueues: string[]
    streamError?: string | undefined
    active: boolean
    lastPassAt: Date | null
  }
}

const wakers = new WeakMap<Relay, () => boolean>()

/** Has a relay of this process read the outbox now. False if it is not the active one. */
export const wakeIfActive = (relay: Relay | undefined): boolean => Boolean(relay && wakers.get(relay)?.())

/** Publishes one database's outbox. Run as many as you like: one works, and the others stand by. */
export function createRelay(options: RelayOptions<pg.Pool>): Relay {
  requireKnownOptions('createRelay', options, OPTIONS)
  const { pipelineKeys = false } = options
  const logger = adaptLogger(options.logger)
  const observer = adaptObserver(options.observer, logger)
  requireSwitch('pipelineKeys', pipelineKeys)
  const retentionDays = requireRetention(options.retentionDays)
  const pool = new OwnPool(requirePool(options.pool))
  const topology = defineTopology(options.topology)
  const broker = new Broker(options, `tandem relay of ${topology.source}`)
  // Nobody can say what it has, so retention has nobody to wait for.
  if (!broker.usesReceipts)
    topology.subscriptions = topology.subscriptions.map((one) => ({ ...one, foreign: true }))
  const newRun = () =>
    createRun({
      pool,
      broker,
      amqpUrl: options.amqpUrl,
      topology,
      retentionDays,
      pipelineKeys,
      logger,
      observer,
    })
  let run = newRun()
  let started: Promise<void> | undefined
  let stopped: Promise<unknown> | undefined

  async function start(own: typeof run) {
    await stopped
    await assertSchema(pool)
    await repairSchema(pool)
    await claimSource(pool, topology.source)
    if (own !== run) throw new TandemError('invalid_option', 'The relay was stopped before it had started')
    own.start()
  }

  const relay: Relay = {
    health: () => run.health(),
    start() {
      const own = run
      started ??= start(own).catch(async (error) => {
        if (own === run) started = undefined
        await pool.closeIdle()
        throw error
      })
      return started
    },
    async stop() {
      // A stopped loop stays stopped, so the next start gets new ones.
      if (started) stopped = Promise.all([stopped, run.stop()])
      run = newRun()
      started = undefined
      await stopped
      await pool.closeIdle()
    },
  }
  wakers.set(relay, () => run.wake())
  return relay
}
