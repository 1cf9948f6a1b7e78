// What is kept of a saga, and its statements. They run in the handler's transaction, through any client.

import type { Message, Payload, Sql } from '../index.ts'
import type { Doubts } from './doubts.ts'
import type { UndoReason } from './types.ts'

export type SagaStatus = 'running' | 'undoing' | 'completed' | 'undone'

/** A message, as it was sent. */
export interface Kept extends Payload {
  id: string
  type: string
  causationId: string | null
  /** When its sender wrote it. Release 0.2.0 did not store this. */
  timeMs?: number
  /** These two are kept only of the start. */
  key?: string | null
  headers?: Message['headers']
}

/** The messages whose reply a saga waits for, and the types that the release which sent them expected. */
export interface ReplyWait {
  step: string
  ids: string[]
  done: string
  failed?: string | undefined
  /** The saga's age at which the step times out. */
  timeoutAgeMs?: number | undefined
  /** How long its timeout last put itself off, and to which age. */
  putOffMs?: number
  putOffToAgeMs?: number
}

/** Steps appear here by name alone, so that another release can carry on from it. */
export interface Progress {
  /** The steps of the release that last moved it forward. */
  steps: string[]
  /** Those that have or may have happened and are not undone, oldest first. */
  taken: string[]
  replies: [step: string, reply: Kept][]
  awaited: ReplyWait | null
  /** The age for which a timeout is scheduled. */
  timerAgeMs: number | null
  cause: { step: string; reason: UndoReason } | null
  /** Steps that may have happened, and for which no undo has been sent. A reply that says so gets them one. */
  unsure?: string[]
  /** A reply has come before its command was sent, which only a restore brings about. */
  repeating?: true
  /** It has ended once, so its `undone` function has run. */
  reopened?: true
}

export interface StoredSaga {
  position: string
  id: string
  correlationId: string
  start: Kept
  startedAtMs: number
  /** By the database's clock, as it was locked. */
  ageMs: number
  status: SagaStatus
  progress: Progress
  /** If it was found by one of its commands, the step of that. */
  askedBy?: string | null
}

export interface LogEntry {
  kind:
    | 'started'
    | 'sent'
    | 'maybe_sent'
    | 'done'
    | 'failed'
    | 'timeout'
    | 'operator'
    | 'undo_sent'
    | 'undo_confirmed'
    | 'undo_skipped'
    | 'retried'
    | 'stuck'
    | 'ignored'
    | 'completed'
    | 'undone'
  step: string | null
  /** The message that was sent, or else the one that led to this. */
  messageId: string
  type: string
  detail: string | null
}

/** What only the saga itself reads in an entry. */
export interface Entry extends LogEntry {
  key?: string | null | undefined
  answers?: string | null | undefined
}

/** A message that a step has sent, or may have. */
export interface Command {
  id: string
  step: string
  type: string
  key: string | null
  /** Whether it has had a reply, has been called off, waits for its time, or is on its way. */
  state: 'answered' | 'rolled_back' | 'scheduled' | 'open'
}

/** Where a saga has come to rest. */
export interface Rest {
  /** Without it, the saga stands where it stood. */
  step?: string | null
  /** Without these, it counts as stuck from the same time as before. */
  stuckInMs?: number
  stuckReason?: string
}

type JsonRow = { json: string | null }
const parse = <Value>([row]: JsonRow[]): Value | undefined => (row?.json ? JSON.parse(row.json) : undefined)

export class Store {
  constructor(
    private readonly sql: Sql,
    private readonly name: string,
  ) {}

  /** Undefined if a saga has this id already, or had. */
  async begin(id: string, correlationId: string, start: Kept): Promise<StoredSaga | undefined> {
    const text = 'select tandem.begin_saga($1, $2, $3, $4::text::jsonb) as json'
    const begun = parse<Pick<StoredSaga, 'position' | 'startedAtMs'>>(
      await this.sql(text, this.name, id, correlationId, JSON.stringify(start)),
    )
    const progress = { steps: [], taken: [], replies: [], awaited: null, timerAgeMs: null, cause: null }
    return begun && { ...begun, id, correlationId, start, ageMs: 0, status: 'running', progress }
  }

  async lock({
    id = null,
    sentId = null,
  }: {
    id?: string | null
    sentId?: string | null
  }): Promise<StoredSaga | undefined> {
    return parse(
      await this.sql('select tandem.lock_saga($1::text, $2::text, $3::text) as json', this.name, id, sentId),
    )
  }

  /** With no `rest`, only the log grows. Gives the replies that came before what they answer was sent. */
  async save(
    { position, status, progress }: StoredSaga,
    rest: Rest | undefined,
    log: Entry[],
  ): Promise<Kept[]> {
    const change = rest ? JSON.stringify({ ...rest, status, progress }) : null
    const text = 'select tandem.save_saga($1::text::bigint, $2, $3::text::jsonb, $4::text::jsonb) as json'
    return parse(await this.sql(text, position, this.name, change, JSON.stringify(log))) ?? []
  }

  async keepStray(reply: Kept): Promise<void> {
    await this.sql(
      `insert into tandem.saga_strays (name, message_id, causation_id, reply)
       values ($1, $2, $3::text, $4::text::jsonb) returning message_id`,
      this.name,
      reply.id,
      reply.causationId,
      JSON.stringify(reply),
    )
  }

  async readDoubts({ position, progress }: StoredSaga): Promise<Doubts> {
    const text = 'select tandem.saga_doubts($1::text::bigint, $2::text::jsonb) as json'
    const doubts = parse(
      await this.sql(text, position, JSON.stringify(progress.awaited?.ids ?? [])),
    ) as Doubts
    // The database shows no sign of a restore to a saga that was started again some time after it.
    return progress.repeating ? { ...doubts, restored: true } : doubts
  }

  /** Oldest first, as far as they have been saved. */
  async readCommands({ position }: StoredSaga): Promise<Command[]> {
    const text = 'select tandem.saga_commands($1::text::bigint) as json'
    return parse(await this.sql(text, position)) ?? []
  }
}
