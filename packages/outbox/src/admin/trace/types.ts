import type { SagaDetail } from '../saga/types.ts'
import type { Table } from '../tables.ts'

export interface Trace {
  id: string
  found: boolean
  /** Every message has been applied by each of its subscribers, and every saga has completed. */
  complete: boolean
  /** The conversation has more rows than were read: 200 from each table. */
  truncated: boolean
  /** The keys of its messages. */
  keys: string[]
  /** The messages that ended without being applied, or whose answer left the conversation. */
  endings: Ending[]
  /** The sagas of this conversation. What happened to them is among the events. */
  sagas: (SagaDetail & { database: string })[]
  /** Oldest first. */
  events: TraceEvent[]
  /** Empty when every message is finished. */
  waitingFor: Wait[]
  /** What no named database can tell. */
  unseen: Unseen[]
  unreachable: { database: string; error: string }[]
}

/** Where to find a message. */
export interface Place {
  database: string
  table: Table
  messageId: string
  type: string
  subscription: string | null
}

export interface Ending extends Place {
  /** `lost`: it will never reach `subscription`. `diverted`: it was edited, and its answer went `elsewhere`. */
  status: 'compensated' | 'discarded' | 'expired' | 'rolled_back' | 'lost' | 'diverted'
  /** The id of that answer. */
  elsewhere?: string
  /** Who or what ended it, in one phrase. */
  why: string
  /** No action can bring it back. */
  final: boolean
  key: string | null
  correlationId: string | null
  lastError: string | null
}

/** In an outbox, a message whose `subscription` is out of view. In an inbox, one whose sender is, with its other subscribers. */
export interface Unseen extends Place {
  /** One plain phrase. */
  text: string
}

export interface TraceEvent extends Place {
  at: string
  kind:
    | 'prepared'
    | 'scheduled'
    | 'checked'
    | 'committed'
    | 'rolled_back'
    | 'enqueued'
    | 'published'
    | 'received'
    | 'failed'
    | 'parked'
    | 'done'
    | 'compensated'
    | 'discarded'
    | 'expired'
    | 'lost'
    | 'erased'
    | 'action'
    | 'saga'
  /** One plain phrase, which includes the error or the actor and note. */
  text: string
}

export interface Wait extends Place {
  kind:
    | 'decision'
    | 'schedule'
    | 'relay'
    | 'broker'
    | 'subscriber'
    | 'resend'
    | 'worker'
    | 'retry'
    | 'fuse'
    | 'unknown_type'
    | 'earlier_message'
    | 'paused'
    | 'operator'
  /** Completes "Waiting for …". */
  text: string
  /** When the next attempt, check or release is due. */
  until: string | null
  /** The message in the way, in the same table and database. */
  blockedBy: { messageId: string; type: string; status: string; lastError: string | null } | null
}
