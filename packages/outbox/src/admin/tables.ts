// Every result is safe for JSON: times are ISO 8601 in UTC, and positions are decimal strings.
// Payloads, errors, keys and ids are other people's text. Whoever shows them must escape them.

import type { Pool } from 'pg'

export interface NamedDatabase {
  /** What results call it. */
  name: string
  pool: Pool
}

export type Table = 'outbox' | 'inbox' | 'held'

export const statuses = {
  outbox: ['pending', 'published', 'discarded'],
  inbox: ['pending', 'done', 'compensated', 'parked', 'discarded', 'expired'],
  held: ['prepared', 'scheduled', 'parked', 'committed', 'rolled_back'],
} as const
export type StatusOf<T extends Table> = (typeof statuses)[T][number]

export const actions = {
  outbox: ['retry', 'republish', 'discard'],
  inbox: ['replay', 'compensate', 'discard'],
  held: ['commit', 'rollback'],
} as const
export type ActionOf<T extends Table> = (typeof actions)[T][number]
