import type { Change } from '../edit/types.ts'
import type { ActionOf, StatusOf, Table } from '../tables.ts'
import type { Counted } from './recount.ts'

/** Conditions that must all hold. */
export interface Filter {
  ids?: string[]
  positions?: string[]
  /** Positions to leave out. */
  except?: string[]
  /** A whole message id, key or correlation id. */
  search?: string
  status?: string
  type?: string
  key?: string
  /** Created, or in an inbox received, at or after this ISO 8601 time. */
  since?: string
  /** And before this one. */
  until?: string
  /** Part of the latest error, in any case. */
  error?: string
  /** Parked, failing, or first of its key and overdue by a minute: the messages that others may wait behind. */
  stuck?: true
  /** Inbox only. */
  subscription?: string
  /** Inbox only: why it is parked. */
  reason?: string
  /** The `cause` of a `ParkedGroup`. */
  cause?: string
  /** Inbox only: the id of a fuse. The messages that wait for it, and those behind them. */
  fuse?: string
}

export interface ListQuery extends Filter {
  /** 50 unless given; at most 500. */
  limit?: number
  cursor?: string
}

/**
 * Newest first. A filter that no index serves reads a bounded stretch of the table for each page, so a
 * page may be short, or empty, and still have a `nextCursor`. Only a null cursor means the end.
 */
export interface Page<Item> {
  items: Item[]
  nextCursor: string | null
}

/** A count reads a bounded stretch of the table too. When that is not enough, there are at least this many. */
export interface Count {
  count: number
  exact: boolean
}

interface Row<T extends Table> {
  position: string
  messageId: string
  type: string
  /** Of the payload as it is stored. */
  version: number
  key: string | null
  subject: string | null
  correlationId: string | null
  causationId: string | null
  status: StatusOf<T>
  lastError: string | null
  /** When it entered this table. */
  createdAt: string
  /** When it lost its payload, headers and errors. */
  erasedAt: string | null
  /** The actions that its state allows. */
  allowed: ActionOf<T>[]
}

export interface OutboxRow extends Row<'outbox'> {
  attempts: number
  /** The broker refused this message, or an earlier one with its key. */
  waiting: boolean
  nextAttemptAt: string | null
  publishedAt: string | null
}

export interface InboxRow extends Row<'inbox'> {
  subscription: string
  source: string
  attempts: number
  nextAttemptAt: string | null
  /** A worker holds a claim on it. */
  running: boolean
  /** Its subscription is paused. */
  paused: boolean
  parkedReason: string | null
  compensationReason: string | null
  finishedAt: string | null
  /** Set while no live process knows its type and version. `nextAttemptAt` is then when it will be parked. */
  unknownSince: string | null
  /** The fuse that it waits for. One that is no longer blown is about to let it go. */
  fuse: { id: string; cause: string; blown: boolean } | null
}

export interface HeldRow extends Row<'held'> {
  checks: number
  deliverAt: string | null
  replaceKey: string | null
  nextCheckAt: string | null
  /** An operator's decision. With no `nextCheckAt`, the service has failed to carry it out, for `lastError`. */
  requested: 'commit' | 'rollback' | null
  decidedBy: string | null
  decidedAt: string | null
}

export interface RowOf {
  outbox: OutboxRow
  inbox: InboxRow
  held: HeldRow
}

interface Detail {
  /** The payload as indented JSON text, which keeps large numbers exact. Null when it was unreadable, or is erased. */
  payload: string | null
  /** The paths of its sensitive fields, which are shown as `[hidden]`. */
  hidden: string[]
  traceparent: string | null
  headers: Record<string, string>
  actions: RecordedAction[]
}

interface Edits {
  editable: boolean
  /** How often it has been edited. */
  revision: number
  /** The payload as it was sent, if it has been edited. */
  original: string | null
}

interface RawDelivery {
  /** The delivery, kept when it was parked on arrival. */
  raw: string | null
  /** If false, each stray byte of `raw` is spelt `\xff`, and each backslash is doubled. */
  rawIsUtf8?: boolean
}

export interface DetailOf {
  outbox: OutboxRow & Detail
  /** Failures: the latest 200, oldest first. */
  inbox: InboxRow & Detail & Edits & RawDelivery & { failures: Failure[] }
  held: HeldRow & Detail
}

export interface Failure {
  attempt: number
  kind: string
  error: string
  stack: string | null
  /** How many runs in a row it stands for. The error and the time are the latest's. */
  repeats: number
  failedAt: string
}

export interface RecordedAction {
  id: string
  actor: string
  /** The table and the verb, as in `inbox.replay`. */
  action: string
  messageId: string | null
  subscription: string | null
  note: string | null
  actedAt: string
  /** What an edit changed. Null for other actions. */
  changes: Change[] | null
  /** When and why the message had been parked, if this action ended that. */
  parkedAt: string | null
  parkedReason: string | null
}

export interface ParkedGroup {
  table: 'inbox' | 'held'
  subscription: string | null
  type: string
  /** An inbox's `parked_reason`, or for held messages `checks_exhausted` or `request_failed`. */
  reason: string
  /** The start of the error, with ids and times blanked so that like errors fall together. */
  cause: string
  count: number
  oldestAt: string
  /** Set when there are too many parked messages to count at once. */
  counted?: Counted
  /** The oldest message of the group. */
  example: { messageId: string; error: string | null }
  /** Selects the group, for `list` and `act`. */
  filter: Filter
}
