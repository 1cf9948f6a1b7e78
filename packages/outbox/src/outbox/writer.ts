import type { Sql } from '../database/database.ts'
import { TandemError } from '../errors.ts'
import { appendHeld } from './append-held.ts'
import type { Draft } from './draft.ts'

export interface Enqueued {
  id: string
  /** True when this id was already there, and nothing was written. */
  duplicate: boolean
}

/** Writes one transaction's messages. Those drafted in the same tick share a statement. */
export class Writer {
  #drafts: Draft[] = []
  #written = Promise.resolve(new Set<string>())
  #count = 0
  #closed = false

  constructor(private readonly sql: Sql) {}

  write(draft: Draft): Promise<Enqueued> {
    this.requireOpen()
    this.#count++
    if (this.#drafts.push(draft) === 1) {
      this.#written = this.#written.then(() => this.#flush())
    }
    const result = this.#written.then((fresh) => ({ id: draft.id, duplicate: !fresh.delete(draft.id) }))
    // A caller that does not await this still learns of a failure, from `close`.
    result.catch(() => {})
    return result
  }

  requireOpen(): void {
    if (!this.#closed) return
    throw new TandemError(
      'transaction_ended',
      'This transaction has ended, so no message was written. Is an await missing?',
    )
  }

  /** Waits for every write, and says how many there were. */
  async close(): Promise<number> {
    this.#closed = true
    await this.#written
    return this.#count
  }

  async #flush(): Promise<Set<string>> {
    const drafts = this.#drafts.splice(0)
    const fresh = new Set<string>()
    for (const [held, append] of [
      [true, appendHeld],
      [false, appendOutbox],
    ] as const) {
      const rows = drafts.filter((draft) => draft.held === held).map((draft) => draft.json)
      if (rows.length === 0) continue
      for (const { id } of await append(this.sql, `[${rows.join()}]`)) fresh.add(id)
    }
    return fresh
  }
}

const appendOutbox = (sql: Sql, messages: string) =>
  sql<{ id: string }>('select id from tandem.append_outbox($1::jsonb) id', messages)
