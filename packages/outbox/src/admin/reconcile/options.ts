import { BROKER_OPTIONS, type BrokerOptions } from '../../broker/options.ts'
import type { OptionNames } from '../../options.ts'
import type { Actor } from '../act/types.ts'

/** Without `amqpUrl`, a message that has not arrived cannot be told from one that is still queued. */
export interface ReconcileOptions extends BrokerOptions {
  /** Republishes what the broker lost, in this actor's name, where that repeats and reorders nothing. */
  repair?: Actor
  /** 30 seconds unless given. */
  markerTimeoutMs?: number
  /** How long the inboxes remember a message: 30 days unless given. Older messages are not checked. */
  inboxRetentionMs?: number
}

export const RECONCILE_OPTIONS: OptionNames<ReconcileOptions> = {
  ...BROKER_OPTIONS,
  repair: true,
  markerTimeoutMs: true,
  inboxRetentionMs: true,
}

export const CHUNK_ROWS = 2_000
