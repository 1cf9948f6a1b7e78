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
  inbox: ['pending', 'done', 'compensated', 'parked', 'discarded'],
  held: ['prepared', 'scheduled', 'parked', 'committed', 'rolled_back'],
} as const
export type StatusOf<T extends Table> = (typeof statuses)[T][number]

export const actions = {
  outbox: ['retry', 'republish', 'discard'],
  inbox: ['replay', 'compensate', 'discard'],
  held: ['commit', 'rollback'],
} as const
export type ActionOf<T extends Table> = (typeof actions)[T][number]

/** The operations on one database. Bad input throws `AdminError`; anything else thrown is the database's. */
export interface Admin {
  /** What results call this database. */
  readonly name: string
  status(): Promise<Status>
  /** The status, and the last 15 minutes in steps of 10 seconds. */
  overview(): Promise<Overview>
  list<T extends Table>(table: T, query?: ListQuery): Promise<Page<RowOf[T]>>
  /** Empty for an unknown id. An inbox has one row for each subscription that received the message. */
  show<T extends Table>(table: T, messageId: string): Promise<DetailOf[T][]>
  /** The largest 100 groups of parked messages, largest first. */
  parked(): Promise<ParkedGroup[]>
  /** Acts on every row that matches and allows the action. One row is `{ positions: [row.position] }`. */
  act<T extends Table>(table: T, action: ActionOf<T>, filter: Filter, options: ActOptions): Promise<ActResult>
  pause(subscription: string, by: Actor): Promise<{ changed: boolean }>
  resume(subscription: string, by: Actor): Promise<{ changed: boolean }>
  /** Manual actions, newest first. */
  history(query?: Pick<ListQuery, 'limit' | 'cursor'>): Promise<Page<RecordedAction>>
}

export interface Backlog {
  /** `refused` of the pending messages were turned down by the broker, and wait for a retry. */
  outbox: { pending: number; refused: number; oldestAgeMs: number | null }
  /** One entry for each subscription, idle ones too. The age is that of the oldest pending message. */
  inbox: { subscription: string; pending: number; parked: number; oldestAgeMs: number | null }[]
  /** `overdueMs` is the longest that a due release or check-back has waited. */
  held: { prepared: number; scheduled: number; parked: number; overdueMs: number | null }
}

export interface Status {
  database: string
  /** The database's clock. */
  now: string
  backlog: Backlog
  /** Those heard from in the last 10 seconds. */
  processes: Process[]
  /** The queues that this database's relay publishes to, as it last saw them. */
  queues: Queue[]
  queuesSeenAt: string | null
  subscriptions: Subscription[]
}

export interface Process {
  id: string
  role: 'relay' | 'worker'
  source: string
  host: string
  pid: number
  startedAt: string
  seenAt: string
  /** Connected to RabbitMQ. */
  broker: boolean
  /** A relay that holds the lease. The others stand by. */
  active: boolean
  subscriptions: string[]
  checkBacks: string[]
}

export interface Queue {
  subscription: string
  queue: string
  depth: number
  consumers: number
}

export interface Subscription {
  name: string
  types: string[]
  compensatedTypes: string[]
  ordered: boolean
  paused: boolean
}

export interface Overview extends Status {
  stepMs: number
  /** Oldest first, without gaps. The step under way is left out. */
  series: Step[]
}

/** Counts within one step. `failed` counts handler runs, the others messages. */
export interface Step {
  at: string
  published: number
  applied: number
  compensated: number
  failed: number
}

/** Conditions that must all hold. */
export interface Filter {
  ids?: string[]
  positions?: string[]
  /** A whole message id, key or correlation id. */
  search?: string
  status?: string
  type?: string
  key?: string
  /** Created, or in an inbox received, at or after this ISO 8601 time. */
  since?: string
  /** Part of the latest error, in any case. */
  error?: string
  /** Inbox only. */
  subscription?: string
  /** Inbox only: why it is parked. */
  reason?: string
  /** The `cause` of a `ParkedGroup`. */
  cause?: string
  /** The highest position. Pass a dry run's `through`, so that rows written since are left alone. */
  through?: string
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

interface Row<T extends Table> {
  position: string
  messageId: string
  type: string
  key: string | null
  subject: string | null
  correlationId: string | null
  causationId: string | null
  status: StatusOf<T>
  lastError: string | null
  /** When it entered this table. */
  createdAt: string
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
  parkedReason: string | null
  compensationReason: string | null
  finishedAt: string | null
}

export interface HeldRow extends Row<'held'> {
  checks: number
  deliverAt: string | null
  nextCheckAt: string | null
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
  /** The payload as indented JSON text, which keeps large numbers exact. Null when it was unreadable. */
  payload: string | null
  traceparent: string | null
  actions: RecordedAction[]
}

export interface DetailOf {
  outbox: OutboxRow & Detail
  /** `raw` is the delivery as UTF-8, kept when it was parked on arrival. Failures: the latest 200, oldest first. */
  inbox: InboxRow & Detail & { raw: string | null; failures: Failure[] }
  held: HeldRow & Detail
}

export interface Failure {
  attempt: number
  kind: string
  error: string
  stack: string | null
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
}

export interface ParkedGroup {
  table: 'inbox' | 'held'
  subscription: string | null
  type: string
  /** An inbox's `parked_reason`, or `checks_exhausted`. */
  reason: string
  /** The start of the error, with ids and numbers blanked so that like errors fall together. */
  cause: string
  count: number
  oldestAt: string
  /** The oldest message of the group. */
  example: { messageId: string; error: string | null }
  /** Selects the group, for `list` and `act`. */
  filter: Filter
}

export interface Actor {
  actor: string
  note?: string
}

export interface ActOptions extends Actor {
  /** Count, and change nothing. */
  dryRun?: boolean
}

export interface ActResult {
  dryRun: boolean
  matched: number
  /** Rows changed, or in a dry run, rows that would be. */
  changed: number
  /** The rest, by reason, each with up to 10 of its message ids. */
  refused: { reason: string; count: number; messageIds: string[] }[]
  /** The highest position that matched. */
  through: string | null
}

export interface Trace {
  id: string
  found: boolean
  /** The conversation has more rows than were read: 200 from each table. */
  truncated: boolean
  /** Oldest first. */
  events: TraceEvent[]
  /** Empty when all is finished. */
  waitingFor: Wait[]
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

export interface TraceEvent extends Place {
  at: string
  kind:
    | 'prepared'
    | 'scheduled'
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
    | 'action'
  /** One plain phrase, which includes the error or the actor and note. */
  text: string
}

export interface Wait extends Place {
  kind:
    | 'decision'
    | 'schedule'
    | 'relay'
    | 'broker'
    | 'worker'
    | 'retry'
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
