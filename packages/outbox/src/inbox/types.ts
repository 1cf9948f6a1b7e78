import type { Envelope } from '../message/envelope.ts'
import type { Received } from '../message/read-event.ts'
import type { InboxOutcome } from '../runtime/observer.ts'
import type { Cause } from './cause.ts'

export type ParkedReason =
  | 'unreadable'
  | 'invalid'
  | 'unknown_type'
  | 'too_old'
  | 'rejected'
  | 'retries_exhausted'
  | 'timeout'
  | 'unavailable'
  | 'deaths'
  | 'compensation_failed'
  | 'given_up'

/** A delivery that has been read and checked. */
export interface Arrival extends Pick<Received, 'source' | 'message_id' | 'type' | 'key'> {
  /** Set when no handler may see it. */
  parked: { reason: ParkedReason; error: string } | undefined
  /** The whole row, as `tandem.append_inbox` takes it. Parsed, a payload may take 20 times the memory. */
  json: string
}

/** A claimed message. */
export interface InboxRow extends Envelope {
  position: string
  source: string
  data: unknown
  unreadable: boolean
  sent_at_ms: number
  attempts: number
  compensation_reason: string | null
  outages: number
  outage_ms: number
  deaths: number
  quarantined: boolean
  /** It has waited for a blown fuse, which its success closes. */
  probe: boolean
}

export type Next =
  | { outcome: Extract<InboxOutcome, 'retry' | 'unavailable'>; delayMs: number }
  | { outcome: Extract<InboxOutcome, 'rejected' | 'exhausted'>; delayMs: 0; compensationReason: string }
  | { outcome: 'parked'; parkedReason: ParkedReason }

/**
 * A failed run, and what follows from it, unless the fuse of its cause makes it wait. Only an error, a rejection and
 * a timeout spend an attempt.
 */
export type Failure = Next &
  Partial<Cause> & {
    position: string
    attempt: number
    kind:
      | 'error'
      | 'rejection'
      | 'timeout'
      | 'unavailable'
      | 'compensation'
      | 'invalid'
      | 'death'
      | 'fuse'
      | 'replay'
    error: string
    stack?: string
    /** A batch handler named it among others. On its own, it might have succeeded. */
    inBatch?: boolean
    /** The run ended, so this message was only a bystander at the deaths that it has counted. */
    clearsDeaths?: boolean
  }
