import type { LogEntry, SagaStatus } from '../../saga/store.ts'
import type { UndoReason } from '../../saga/types.ts'
import type { ActedBy } from '../act/types.ts'

/** One saga definition's sagas. Those that are stuck are not counted as running or undoing. */
export interface SagaCounts {
  name: string
  running: number
  undoing: number
  stuck: number
  /** In the last minute, like `undone`. */
  completed: number
  undone: number
}

export interface SagaRow {
  position: string
  name: string
  id: string
  correlationId: string
  status: SagaStatus
  /** Null once it has ended. */
  step: string | null
  /** Why it needs a person, if it does. */
  stuck: string | null
  /** Where and why it turned back. */
  cause: { step: string; reason: UndoReason } | null
  startedAt: string
  finishedAt: string | null
}

export interface SagaQuery {
  name?: string | undefined
  id?: string | undefined
  /** A status, or `stuck`. */
  status?: string | undefined
  limit?: number | undefined
  cursor?: string | undefined
}

export interface SagaLogEntry extends LogEntry {
  at: string
  /** The operator who asked for it, if one did. */
  by: ActedBy | null
  /** One plain phrase. */
  text: string
}

export interface SagaStepState {
  name: string
  /**
   * `given_up`: it timed out, or an operator turned back from it, and no undo has been sent. To a saga, an undo that
   * needs no confirmation is `undone` once it is sent. `trace` and `followSaga` ask the participant, and may say
   * instead that it is still `undoing`, `undo_failing`, ended unapplied (`undo_failed`) or out of view (`undo_sent`).
   */
  state:
    | 'not_reached'
    | 'waiting'
    | 'done'
    | 'failed'
    | 'given_up'
    | 'undoing'
    | 'undone'
    | 'undo_skipped'
    | 'undo_sent'
    | 'undo_failing'
    | 'undo_failed'
  sentAt: string | null
  /** When its reply came, or the saga stopped waiting for one. */
  endedAt: string | null
  undoSentAt: string | null
  /** When its undo was confirmed or skipped. */
  undoEndedAt: string | null
}

export interface SagaDetail extends SagaRow {
  /** Those that it took, in that order, and then the rest. */
  steps: SagaStepState[]
  /** Oldest first, and at most 1,000. */
  log: SagaLogEntry[]
  /** The ids of the messages whose reply it waits for. */
  awaited: string[]
  /** An operator's undo, or skip of one, that its service has yet to carry out. */
  requested: (ActedBy & { action: 'undo' | 'skip' }) | null
  allowed: SagaAction[]
}

export type SagaAction = 'retry' | 'undo'

export interface SagaTarget {
  database: string
  name: string
  id: string
  /** As the operator saw them. If the saga has moved since, nothing is changed. */
  seen?: { status: string; step: string | null } | undefined
}

export interface SteerResult {
  changed: boolean
  /** What was done, or why nothing was. */
  text: string
}
