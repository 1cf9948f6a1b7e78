import { setTimeout as sleep } from 'node:timers/promises'
import {
  createReplicationSegmentMutexConcurrencyController,
  createReplicationSemaphoreConcurrencyController,
  type GeneralMessageHandler,
  getDefaultLogger,
  initializePollingMessageListener,
  initializeReplicationMessageListener,
  type OutboxOrInbox,
  type ReplicationConcurrencyController,
} from 'pg-transactional-outbox'
import { slotName } from './install.ts'
import { PatientClient } from './patient-client.ts'
import type { PeerSettings } from './settings.ts'

export interface PeerInput {
  databaseUrl: string
  amqpUrl: string
  peer: PeerSettings
}

export const logger = getDefaultLogger('peer')

export function boxConfig(box: OutboxOrInbox, peer: PeerSettings) {
  // By default only its inbox counts attempts. Tuned, it gives that up too, which saves a commit per message.
  const protect = box === 'inbox' && peer.pool === undefined
  return {
    outboxOrInbox: box,
    settings: {
      dbSchema: 'public',
      dbTable: box,
      enableMaxAttemptsProtection: protect,
      enablePoisonousMessageProtection: protect,
    },
  }
}

export function listen(
  box: OutboxOrInbox,
  { databaseUrl, peer }: PeerInput,
  handle: GeneralMessageHandler['handle'],
): void {
  const { outboxOrInbox, settings } = boxConfig(box, peer)
  const config = {
    outboxOrInbox,
    dbListenerConfig: { connectionString: databaseUrl },
    dbHandlerConfig: { connectionString: databaseUrl, max: peer.pool, Client: PatientClient },
  }
  if (peer.listener === 'replication') {
    initializeReplicationMessageListener(
      {
        ...config,
        settings: { ...settings, dbPublication: box, dbReplicationSlot: slotName(databaseUrl, box) },
      },
      { handle },
      logger,
      peer.segments ? { concurrencyStrategy: perSegment(peer.limit) } : {},
    )
    return
  }
  const { batch, intervalMs } = peer
  const tuned = batch && {
    nextMessagesBatchSize: batch,
    nextMessagesPollingIntervalInMs: intervalMs,
    ...(peer.whole && { nextMessagesLockInMs: 30_000 }),
  }
  initializePollingMessageListener(
    { ...config, settings: { ...settings, nextMessagesFunctionName: `next_${box}_messages`, ...tuned } },
    { handle },
    logger,
    batch ? { batchSizeStrategy: batchSize(batch, peer.whole) } : {},
  )
}

/**
 * The peer's own strategy takes one message at a time for the first `batch` polls. It also polls again as
 * soon as one message is done, though each poll reads the whole backlog; `whole` lets the batch finish first.
 */
function batchSize(batch: number, whole = false) {
  return async (running: number) => (whole && running > 0 ? sleep(1, 0) : batch)
}

/**
 * The peer sorts all running messages whenever one finishes, and its segment mutex alone lets one run for
 * every key. Its semaphore, taken second, keeps that list short and each key in order.
 */
function perSegment(limit: number | undefined): ReplicationConcurrencyController {
  const segments = createReplicationSegmentMutexConcurrencyController()
  if (!limit) return segments
  const slots = createReplicationSemaphoreConcurrencyController(limit)
  return {
    async acquire(message) {
      const releaseSegment = await segments.acquire(message)
      const releaseSlot = await slots.acquire(message)
      return () => {
        releaseSlot()
        releaseSegment()
      }
    },
    cancel() {
      segments.cancel()
      slots.cancel()
    },
  }
}
