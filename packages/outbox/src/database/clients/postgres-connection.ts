// postgres.js does not show its sockets. So Tandem sends a transaction's statements one at a time, learns what it can
// from each answer, and asks the server whenever a statement may have ended the transaction.

import type pg from 'pg'
import { Connection } from '../connection.ts'
import { explainRefusal } from '../escapes.ts'
import { markAsFault } from '../faults.ts'
import { type Link, transactionEnded } from '../link.ts'
import { isPrepared } from '../own-pool.ts'
import type { Value } from '../sql.ts'
import { types } from '../type-parsers.ts'

/** What Tandem uses of a query of postgres.js 3 and 4. When awaited, it gives itself to its `handler`. */
export interface Query extends Promise<RawResult> {
  handler: QueryHandler
  executed: boolean
  streaming?: boolean
  cursorFn?: unknown
  strings: string[]
  /** Version 3 passes its connection to the `onexecute` of a BEGIN. */
  options: { simple?: boolean; onexecute?(connection: { reserved: { release?: boolean } | null }): unknown }
  handle(): void
  raw(): Query
  resolve(result: unknown): void
  reject(error: unknown): void
}

export type QueryHandler = (query: Query) => void

interface RawResult extends Array<(Buffer | null)[]> {
  command?: string
  columns?: { name: string; type: number }[] | null
}

/** A pool of postgres.js, or one of its transactions. */
export interface Postgres {
  (...args: unknown[]): unknown
  unsafe(text: string, values?: unknown[], options?: object): Query
  typed(value: unknown, oid: number): unknown
}

const ignore = () => {}

/** Lets `onAnswer` see how a query ends before its caller does. It passes that on by calling `deliver`. */
function beforeAnswer(
  query: Query,
  onAnswer: (answer: { result?: unknown; error?: unknown }, deliver: (error?: unknown) => void) => void,
): void {
  let answered = false
  for (const name of ['resolve', 'reject'] as const) {
    let settle = query[name]
    const see = (value: unknown) => {
      if (answered) return
      answered = true
      onAnswer(name === 'resolve' ? { result: value } : { error: value }, (error) =>
        settle.call(query, error ?? value),
      )
    }
    // A cursor puts in new ones for each page. Accessors would slow every other query down.
    if (!query.cursorFn) query[name] = see
    else
      Object.defineProperty(query, name, {
        configurable: true,
        get: () => see,
        set: (given) => (settle = given),
      })
  }
}

/** A string of several statements may have several results. */
const lastOf = (result: unknown): RawResult =>
  ('command' in Object(result) ? result : Object(result).at?.(-1)) ?? []

export class PostgresConnection extends Connection {
  readonly statementListeners = new Set<() => void>()
  readonly pid = undefined
  readonly followed = false
  readonly pipelined = false
  readonly mayDropNext = false
  busy = false
  /** The socket is gone. Version 3 ends the process if it is given another statement then. */
  broken = false
  /** The transaction is read-only because its statement escapes a scope, and not because the server is a standby. */
  escaping = false
  #closed = false
  #closedBy: Error | undefined
  #active: Query | undefined
  readonly #queue: Query[] = []
  readonly #send: QueryHandler
  #onIdle = ignore

  constructor(private readonly tx: Postgres) {
    super()
    this.status = 'T'
    this.#send = tx.unsafe('').handler
  }

  readonly run: QueryHandler = (query) => {
    if (this.#closed) return query.reject(this.#closedBy ?? transactionEnded())
    for (const listener of this.statementListeners) listener()
    // One that is not awaited fails the transaction, and so need not end the process.
    Promise.prototype.then.call(query, undefined, ignore)
    this.#queue.push(query)
    if (!this.busy) this.#next()
  }

  /** It cannot close the socket. postgres.js rolls back once the running statement has ended, which the guard cancels. */
  hangUp(why: Error = transactionEnded()): void {
    this.lost ??= why
    if (!this.#closed) this.#closedBy = why
    this.#closed = true
    for (const query of this.#queue.splice(0)) query.reject(why)
  }

  break(error: Error): void {
    this.broken = true
    if (!this.lost) markAsFault(error)
    this.hangUp(error)
    this.#active?.reject(error)
  }

  /** Takes no more statements, and waits for those that it has. */
  async close(): Promise<void> {
    this.#closed = true
    if (this.busy) await new Promise<void>((resolve) => (this.#onIdle = resolve))
    // A standby looks healthy for ever. A new connection goes to wherever the primary is now.
    if (!this.readOnly || this.escaping || this.broken) return
    await this.#ask('rollback; select pg_terminate_backend(pg_backend_pid())').catch((error) =>
      this.#failed(error),
    )
  }

  /** postgres.js has ended the transaction. */
  ended(command: 'COMMIT' | 'ROLLBACK'): void {
    this.completed(command, undefined)
    this.ready('I')
  }

  #next(): void {
    const query = this.#queue.shift()
    this.#active = query
    this.busy = query !== undefined
    if (!query) {
      this.#onIdle()
      return
    }
    beforeAnswer(query, async ({ result, error }, deliver) => {
      await this.#learn(query, result, error)
      deliver(this.escaping ? explainRefusal(error) : error)
      this.#next()
    })
    this.#dispatch(query)
  }

  /** postgres.js would watch the query, and fail the transaction even for an error that a savepoint has undone. */
  #dispatch(query: Query): void {
    Object.assign(query, { catch: ignore, watch: ignore, executed: true })
    this.#send(query)
    for (const name of ['watch', 'catch']) Reflect.deleteProperty(query, name)
  }

  #ask(text: string): Promise<RawResult> {
    const query = this.tx.unsafe(text)
    this.#dispatch(query)
    return query
  }

  async #learn(query: Query, result: unknown, error: unknown): Promise<void> {
    const text = query.strings.join('?')
    if (error) this.#failed(error as pg.DatabaseError, text)
    if (this.broken || query.streaming) return
    const { command = '' } = lastOf(result)
    const several = query.options.simple && text.includes(';') && !ownQueries.has(query)
    // Of several statements only the last is named, so the others count as something unknown.
    if (several) this.completed('', text)
    if (!error) this.completed(command, text)
    if (!error && !several && !/^(COMMIT|ROLLBACK|PREPARE|$)/.test(command)) return
    // Only in the first statement of a transaction are these two times the same.
    const status = await this.#ask('select where now() = statement_timestamp()').then(
      ({ length }) => (length > 0 ? 'I' : 'T'),
      (refusal) => {
        this.#failed(refusal)
        return 'E'
      },
    )
    this.ready(status)
  }

  #failed(error: pg.DatabaseError, text?: string): void {
    if (error.severity) this.refused(error, text)
    if (error.severity === 'FATAL' || 'errno' in error) this.break(error)
  }
}

/** They end no transaction. */
const ownQueries = new WeakSet<Query>()

/** Leaves the type to the server, and keeps postgres.js from encoding a value again, as it would JSON. */
const UNKNOWN_TYPE = 705

/** By the names that a `transform` has made of them. */
const columnNames = new Map<string, string>()

/** A transform such as `postgres.camel` renames the columns of Tandem's statements too, and has no certain inverse. */
export function rememberColumnNames(column: { from?: ((name: string) => string) | undefined }): void {
  const { from } = column
  if (!from) return
  column.from = (name) => {
    const renamed = from(name)
    if (renamed !== name) columnNames.set(renamed, name)
    return renamed
  }
}

/** It sends at once, where `await` would put the statement off behind the application's next. */
export function postgresLink(tx: Postgres): Link {
  return async <Row>(text: string, ...values: Value[]) => {
    const query = tx
      .unsafe(
        text,
        values.map((value) => tx.typed(value?.toString() ?? null, UNKNOWN_TYPE)),
        // Otherwise it first asks for the types. A pool with `prepare: false` overrules this.
        { prepare: isPrepared(text) },
      )
      .raw()
    ownQueries.add(query)
    query.executed = true
    query.handler(query)
    const result = lastOf(await query)
    const columns = (result.columns ?? []).map(({ name, type }) => ({
      name: text.includes(`"${name}"`) ? name : (columnNames.get(name) ?? name),
      parse: types.getTypeParser(type),
    }))
    return Array.from(result, (row) =>
      Object.fromEntries(columns.map(({ name, parse }, at) => [name, row[at] ? parse(`${row[at]}`) : null])),
    ) as Row[]
  }
}
