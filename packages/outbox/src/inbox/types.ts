import type { Envelope } from '../message/envelope.ts'
import type { Received } from '../message/read-event.ts'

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
  | 'leaked'
  | 'keeps_failing'
  | 'compensation_failed'
  | 'given_up'

/** A delivery that has been read and checked. */
export interface Arrival extends Pick<Received, 'source' | 'message_id' | 'type' | 'key'> {
  /** Set when no handler may see it. */
  parked: { reason: ParkedReason; error: string } | undefined
  /** The whole row, as `tandem.append_inbox` takes it. Parsed, a payload may take 20 times the memory. */
  json: string
}

/** What has happened to a message before this run. inbox_troubles and inbox_lanes describe the fields. */
export interface Past {
  revision: number
  attempts: number
  runs: number
  outages: number
  outageMs: number
  deaths: number
  compensationReason: string | null
  /** It waits at a fuse, so this run is a probe. */
  waiting: boolean
  hasWaited: boolean
  /** An operator has brought this run forward. */
  replayed: boolean
  split: boolean
  suspect: boolean
  /** Only for a read model: how many rebuilds had been requested when it was claimed. */
  generation: number | undefined
  /** It has been applied before, and a rebuild has it run again. */
  rebuilding: boolean
}

/** A claimed message. Its payload and headers stay text, so that each run gets a copy which no other has changed. */
export interface Claimed extends Omit<Envelope, 'headers'> {
  position: string
  /** Of the inbox, when it was claimed. Its position means nothing in another: see `tandem.require_instance`. */
  instance: number
  source: string
  size_bytes: number
  data: string
  headers: string | null
  sent_at_ms: number
  /** See expiry.ts. */
  expiresAt?: number | undefined
  past: Past
}

export type Some<Item> = [Item, ...Item[]]
