import { randomUUID } from 'node:crypto'
import { IN_ABORTED_TRANSACTION } from '../database/connection.ts'
import { sqlState } from '../database/faults.ts'
import { type Link, reserve, transactionEnded } from '../database/link.ts'
import type { Value } from '../database/sql.ts'
import type { Cancellation, Hold } from '../held/schedule.ts'
import type { Draft } from '../message/draft.ts'
import { explainIdConflict } from './id-conflict.ts'
import type { KeyLockWaiters } from './key-lock-waiters.ts'
import { idWasUsed, type LastWrite } from './last-write.ts'
import { APPEND_MESSAGES } from './transitions.ts'
import type { Cancelled, Enqueued } from './types.ts'

/** A jsonb value holds 256 MB at most, and may take several times the room of its text. */
const MAX_PART_LENGTH = 8 * 2 ** 20

/** The messages of one statement, as JSON. */
interface Part {
  forNow: string[]
  held: string[]
  length: number
  isLast(): boolean
  fresh: Promise<Set<string>>
  /** The id of a message whose caller has been told that it was written. */
  mustBeNew?: string
}

/** The messages drafted in one tick. */
interface DraftGroup {
  parts: Part[]
  keys: Set<string>
  /** Some of them lock a replace key, which must come after every message's key. */
  replaces: boolean
}

/**
 * Writes one transaction's messages. Those drafted in the same tick share a statement. It takes its place among
 * the application's statements at the first call, so a savepoint undoes just the messages that came after it.
 */
export class Writer {
  #group: DraftGroup | undefined
  readonly #writing = new Set<Promise<unknown>>()
  #count = 0
  #closed = false
  #ended = false
  /** The server remembers its own refusals, until a rollback to a savepoint. These never got there. */
  #unsent: { error: unknown } | undefined
  /** What the server last refused. */
  refusal: unknown
  /** Whether any of the messages names no cause. */
  wroteWithoutCause = false

  constructor(
    private readonly link: Link,
    private readonly keyLockWaiters: KeyLockWaiters | undefined,
    /** It writes and cancels nothing. A rebuild's handlers have done all that before. */
    readonly muted = false,
    /** Only a transaction that Tandem ends has one. */
    private last?: LastWrite,
  ) {}

  /** A message whose id `isNew` may be answered before it is written. */
  write(draft: Draft, hold: Hold | undefined, isNew = false): Promise<Enqueued> {
    const { envelope, data, sizeBytes, idGiven } = draft
    if (this.#closed) throw transactionEnded()
    if (this.#ended) return handled(Promise.reject(transactionEnded()))
    const id = envelope.message_id
    if (this.muted) return Promise.resolve({ id, duplicate: false })
    this.#count++
    this.wroteWithoutCause ||= envelope.causation_id === null
    const head = JSON.stringify(hold ? { ...envelope, ...hold } : envelope)
    const json = `${head.slice(0, -1)},"id_given":${idGiven},"size_bytes":${sizeBytes},"data":${data}}`

    this.#sendKept()
    if (isNew && !hold && !this.#group && this.last?.keep({ id, key: envelope.key, json }, this.#sendKept)) {
      this.#beginGroup()
      return Promise.resolve({ id, duplicate: false })
    }
    const group = this.#group ?? this.#beginGroup()
    if (hold) group.replaces ||= 'replace_key' in hold && hold.replace_key !== undefined
    else if (envelope.key !== null) group.keys.add(envelope.key)
    const { fresh } = this.#add(group, hold ? 'held' : 'forNow', json)
    return handled(fresh.then((ids) => ({ id, duplicate: !ids.delete(id) })))
  }

  /** It goes with the held messages, and so takes effect between those that were written before and after it. */
  cancel(cancellation: Cancellation): Promise<Cancelled> {
    if (this.#closed) throw transactionEnded()
    if (this.#ended) return handled(Promise.reject(transactionEnded()))
    if (this.muted) return Promise.resolve({ outcome: 'not_found' })
    const id = randomUUID()
    this.#sendKept()
    const group = this.#group ?? this.#beginGroup()
    group.replaces = true
    const { fresh } = this.#add(
      group,
      'held',
      JSON.stringify({ ...cancellation, message_id: id, cancels: true }),
    )
    return handled(fresh.then((ids) => ({ outcome: ids.has(id) ? 'decided' : 'not_found' })))
  }

  /** For other statements on the link, whose connection may by now be in someone else's hands. */
  requireOpen(): void {
    if (this.#closed || this.#ended) throw transactionEnded()
  }

  /** The transaction has failed, perhaps under work that is still running. Its writes fail from now on. */
  end(): void {
    this.#ended = true
    this.last?.take()
    // It leads to all of the transaction, which V8 would keep for long, since a WeakMap holds this writer.
    this.last = undefined
  }

  /** Waits for the writes that are under way, whose callers may have had their answer already. */
  async settle(): Promise<void> {
    await Promise.all(this.#writing)
  }

  /** Waits for every write, and says how many there were. */
  async close(): Promise<number> {
    this.#closed = true
    this.last?.close(this.keyLockWaiters)
    if (this.#writing.size > 0) await Promise.all(this.#writing)
    if (this.#unsent) throw this.#unsent.error
    return this.#count
  }

  readonly #sendKept = (): void => {
    const kept = this.last?.take()
    if (!kept) return
    // A group's keys are sorted. Once its tick is over it goes alone, as its caller may have an order of its own.
    const group = this.#group ?? emptyGroup()
    if (kept.key !== null) group.keys.add(kept.key)
    this.#add(group, 'forNow', kept.json).mustBeNew = kept.id
  }

  #beginGroup(): DraftGroup {
    this.#group = emptyGroup()
    // Not `queueMicrotask`, which Jest's fake timers hold back. A later message would join a statement that has gone.
    void Promise.resolve().then(() => {
      this.#group = undefined
    })
    return this.#group
  }

  #add(group: DraftGroup, list: 'forNow' | 'held', json: string): Part {
    const last = group.parts.at(-1)
    const part = last?.isLast() && last.length + json.length <= MAX_PART_LENGTH ? last : this.#addPart(group)
    part[list].push(json)
    part.length += json.length
    return part
  }

  #addPart(group: DraftGroup): Part {
    const { parts, keys } = group
    const first = parts.length === 0
    const values = (): Value[] => {
      const waitMs = first ? (this.keyLockWaiters?.join(keys) ?? null) : null
      const locksAhead = parts.length > 1 || waitMs !== null || group.replaces
      const allKeys = first && locksAhead && keys.size > 0 ? JSON.stringify([...keys]) : null
      return [asArray(part.forNow), asArray(part.held), allKeys, waitMs]
    }
    const { rows, isLast = () => true } = reserve(this.link, APPEND_MESSAGES, values)
    const fresh = (rows as Promise<{ id: string }[]>).then(
      (written) => new Set(written.map(({ id }) => id)),
      (error: unknown) => Promise.reject(explainIdConflict(error)),
    )
    const part: Part = { forNow: [], held: [], length: 0, isLast, fresh }
    parts.push(part)

    const settle = (written: boolean) => {
      this.#writing.delete(settled)
      if (first) this.keyLockWaiters?.leave(keys, written)
    }
    const settled: Promise<void> = fresh.then(
      (ids) => {
        if (part.mustBeNew && !ids.has(part.mustBeNew)) this.#unsent ??= { error: idWasUsed() }
        settle(true)
      },
      (error: unknown) => {
        const state = sqlState(error)
        if (!state) this.#unsent ??= { error }
        else if (state !== IN_ABORTED_TRANSACTION) this.refusal = error
        settle(false)
      },
    )
    this.#writing.add(settled)
    return part
  }
}

const emptyGroup = (): DraftGroup => ({ parts: [], keys: new Set(), replaces: false })

const asArray = (items: string[]) => (items.length > 0 ? `[${items.splice(0).join()}]` : null)

/** A caller that does not await a write still cannot commit after it has failed, so that ends no process. */
function handled<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {})
  return promise
}
