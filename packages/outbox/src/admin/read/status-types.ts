import type { ActedBy } from '../act/types.ts'
import type { Fuse, UnknownMessages } from '../fuse/types.ts'
import type { ReadModel } from '../rebuild/read-models.ts'
import type { SagaCounts } from '../saga/types.ts'
import type { Stream, StreamCursor } from '../stream/types.ts'
import type { Counted } from './recount.ts'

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
  readModels: ReadModel[]
  /** Those that are blown, oldest first. */
  fuses: Fuse[]
  unknown: UnknownMessages[]
  sagas: SagaCounts[]
  /** What this database sends, and how far each subscriber has got. */
  stream: Stream
  /** How far this database's subscriptions have read each sender. */
  cursors: StreamCursor[]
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
  /** Why it is not, or why a queue cannot be used. */
  brokerError: string | null
  /** Why it cannot send or hear receipts. Messages then flow, but what the broker loses is not sent again. */
  streamError: string | null
  /** False where it has been told that the broker forbids receipts. */
  receipts: boolean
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
  /** Why the relay cannot use it. Its messages wait in the outbox, and the counts are unknown. */
  error?: string
}

export interface Subscription {
  name: string
  types: string[]
  compensatedTypes: string[]
  ordered: boolean
  paused: boolean
  pausedBy: ActedBy | null
  rateLimit: { max: number; perMs: number } | null
}

export interface Overview extends Status {
  /** Set when the backlog is too large to count at once. */
  counted?: Counted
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
