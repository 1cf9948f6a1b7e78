import type { Actor } from '../act/types.ts'
import type { Table } from '../tables.ts'

export type EraseTarget = { key: string } | { correlationId: string }

export interface EraseOptions extends Actor {
  /** Count, and change nothing. */
  dryRun?: boolean | undefined
}

/** The rows of one database that were erased, or in a dry run would be. Those that had been already are not counted. */
export interface Erased extends Record<Table | 'sagas', number> {
  database: string
}

/** A message or a saga that stands in the way. */
export interface Unfinished {
  database: string
  table: Table | 'sagas'
  /** Of the message, or of the saga. */
  id: string
  /** The event's type, or the saga's name. */
  type: string
  /** Completes "It is …". */
  state: string
}

export interface EraseResult {
  dryRun: boolean
  databases: Erased[]
  /** Only a dry run has any, since they make an erasure throw. Up to 100 for each database. */
  unfinished: Unfinished[]
  /** Nothing is known to have been erased in these. Repeat the erasure when they are back. */
  unreachable: { database: string; error: string }[]
}
