import type pg from 'pg'
import { Connection } from './connection.ts'
import { ConnectionFault, markAsFault } from './faults.ts'
import { createSendAhead } from './send-ahead.ts'

/** What pg 8 keeps on a client and leaves out of its types. 8.17 gave the queue and the active query their underscore. */
interface PgInternals {
  processID: number
  readyForQuery: boolean
  pipeline?: boolean
  connectionParameters: { query_timeout?: unknown }
  _queryQueue?: Statement[]
  queryQueue: Statement[]
  _activeQuery?: Statement | null
  activeQuery?: Statement | null
}

interface Statement {
  text?: string
  submit: unknown
  /** pg fails the statement with this, in place of giving its result. */
  _canceledDueToError?: unknown
}

/** Takes the arguments of a client's `query`. */
export type Send = (...args: unknown[]) => unknown

const PLAIN_BEGIN = /^(begin|start transaction);?$/i
const PLAIN_COMMIT = /^commit;?$/i

const known = new WeakMap<pg.Connection, PgConnection>()

/** Listens to the messages of pg's protocol code. */
export class PgConnection extends Connection {
  #queuedAtError = 0
  #statementListeners: Set<() => void> | undefined
  #interceptor: Send | undefined
  #send: Send | undefined
  /** An ORM has begun the open transaction with a plain BEGIN, and so will end it with a plain COMMIT. */
  #begunPlainly = false
  #awaitCommit: Send | undefined
  #sendAhead: ReturnType<typeof createSendAhead> | undefined

  /** Undefined for anything but a client of pg's own protocol code, which rules out pg-native. */
  static of(client: pg.ClientBase): PgConnection | undefined {
    const { connection } = client as Partial<pg.Client>
    if (!connection?.stream) return undefined
    if (!known.has(connection)) known.set(connection, new PgConnection(client as pg.Client))
    return known.get(connection)
  }

  private constructor(readonly client: pg.Client) {
    super()
    this.status = client.getTransactionStatus?.() ?? undefined
    // Unheard, this event would end the process whenever a borrowed connection breaks.
    client.on('error', (error) => {
      if (!this.lost) markAsFault(error)
      this.lost ??= error
    })
    client.connection.prependListener('commandComplete', ({ text }) =>
      this.completed(text, this.active?.text),
    )
    client.connection.prependListener('errorMessage', (error: pg.DatabaseError) => {
      this.#queuedAtError = this.queue.length
      this.refused(error, this.active?.text)
    })
    client.connection.prependListener('readyForQuery', ({ status }) => {
      if (status === 'I') this.#forgetTransaction()
      this.ready(status)
    })
  }

  get statementListeners(): Set<() => void> {
    this.#wrapQuery()
    this.#statementListeners ??= new Set()
    return this.#statementListeners
  }

  /** Gives the client's statements to `interceptor`, or to pg again. It returns the way past the interceptor. */
  intercept(interceptor: Send | undefined): Send {
    this.#interceptor = interceptor
    return this.#wrapQuery()
  }

  get pid(): number {
    return this.#internals.processID
  }

  get busy(): boolean {
    return !this.#internals.readyForQuery
  }

  /** The statement that is with the server, unless that has refused it. */
  get active(): Statement | null | undefined {
    const internals = this.#internals
    return '_activeQuery' in internals ? internals._activeQuery : internals.activeQuery
  }

  /** The statements that pg has yet to send. */
  get queue(): readonly Statement[] {
    return this.#internals._queryQueue ?? this.#internals.queryQueue
  }

  /**
   * pg reports an error before the server is ready again, so what comes in between, such as a ROLLBACK or the next
   * borrower's BEGIN, does not count.
   */
  get followed(): boolean {
    return (this.active ? this.queue.length : this.#queuedAtError) > 0
  }

  get pipelined(): boolean {
    return this.#internals.pipeline === true
  }

  override get timesOut(): boolean {
    return Boolean(this.#internals.connectionParameters.query_timeout)
  }

  get mayDropNext(): boolean {
    return this.busy && !this.abortedBy && this.timesOut
  }

  override beginAhead(statements: string[]): boolean {
    if ((this.status !== 'I' && this.status !== 'T') || this.busy || this.lost || this.pipelined) return false
    this.#sendAhead ??= createSendAhead(this)
    this.#sendAhead(statements)
    this.ready('T')
    return true
  }

  /** An ORM is about to begin a transaction of Tandem's. Its BEGIN is answered at once, and travels with what follows. */
  expectBegin(): void {
    if (!this.session) return
    const send = this.intercept((...args) => {
      this.intercept(undefined)
      const text = textOf(args)
      this.#begunPlainly = PLAIN_BEGIN.test(text) && this.beginAhead([text])
      return this.#begunPlainly ? answer(args, 'BEGIN', Promise.resolve()) : send(...args)
    })
  }

  /** The ORM still decides. If it rolls back they are never sent, and a COMMIT that got past would meet the guard. */
  override finishWithCommit(finish: () => Promise<unknown>): boolean {
    if (!this.#begunPlainly || this.status !== 'T' || this.busy || this.timesOut) return false
    this.#awaitCommit = (...args) => {
      if (!PLAIN_COMMIT.test(textOf(args))) return send(...args)
      this.intercept(undefined)
      // An ORM takes it that a failed COMMIT has ended the transaction.
      const rollBack = (error: unknown) =>
        new Promise((_resolve, reject) => send('rollback', () => reject(error)))
      return answer(args, 'COMMIT', finish().catch(rollBack))
    }
    const send = this.intercept(this.#awaitCommit)
    return true
  }

  hangUp(why: Error = new ConnectionFault('The connection was given up')): void {
    this.lost ??= why
    this.client.connection.stream.destroy(why)
    void this.client.end()
  }

  get #internals(): PgInternals {
    return this.client as unknown as PgInternals
  }

  #forgetTransaction(): void {
    this.#statementListeners?.clear()
    // After an error, the next borrower may have the connection already, and an interceptor of its own.
    if (this.#interceptor === this.#awaitCommit) this.#interceptor = undefined
    this.#awaitCommit = undefined
    this.#begunPlainly = false
  }

  /** On the client itself, and not on a stand-in, because ORMs know their connections by identity. */
  #wrapQuery(): Send {
    if (this.#send) return this.#send
    const send = this.client.query.bind(this.client) as Send
    const query: Send = (...args) => {
      for (const listener of this.#statementListeners ?? []) listener()
      return (this.#interceptor ?? send)(...args)
    }
    Object.assign(this.client, { query })
    this.#send = send
    return send
  }
}

const textOf = ([statement]: unknown[]): string => Object(statement).text ?? statement

/** Answers a call of `query` as pg would, once `done`. */
function answer(args: unknown[], command: string, done: Promise<unknown>): unknown {
  const result = done.then(() => ({ command, rowCount: null, rows: [], fields: [] }))
  const callback = args.at(-1)
  if (typeof callback !== 'function') return result
  return void result.then((given) => callback(null, given), callback as Send)
}
