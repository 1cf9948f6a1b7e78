import { callbackify } from 'node:util'
import pg from 'pg'
import { TandemError } from '../errors.ts'
import { ConnectionFault } from './faults.ts'
import { BEGIN, canCarryBegin, queryWithBegin, type Statement } from './query-with-begin.ts'

export interface CheckoutRules {
  deadlineMs: number
  /** Behind a pooler no setting outlives a transaction, so these statements follow each BEGIN. */
  afterBegin: string | undefined
  /** Called when a statement meets the deadline. */
  onSilence(): void
}

// Prisma may append a comment to a statement.
const BOUNDARY =
  /^\s*(?:(?<begin>begin|start transaction)\b[^;]*|(?<commit>(?<last>select [^;]*;)?\s*commit)|(?<rollback>rollback))[\s;]*(?:\/\*(?:(?!\*\/).)*\*\/\s*)?$/i
const IN_ABORTED_TRANSACTION = '25P02'

/**
 * One borrowing of a connection, closing the gaps through which pg and Prisma lose data:
 * - a statement sent after the transaction ended would commit by itself, so it is refused;
 * - COMMIT of an aborted transaction reports success, so here it throws the error that aborted it;
 * - a connection that went silent, or is still in a transaction, is destroyed and never reused.
 *
 * It also saves a transaction two round trips, whether pg or Prisma runs it. BEGIN waits to travel with the
 * first statement, and after `select …; commit` the driver's own COMMIT has nothing left to send.
 */
class Checkout {
  #state: 'open' | 'transaction_ended' | 'released' = 'open'
  #beginUnsent = false
  /** pg learns of a BEGIN from the server's status, which is sure to have come only once a statement has succeeded. */
  #beginUnconfirmed = false
  #committed = false
  #inFlight = 0
  #lost: Error | undefined
  #abortedBy: unknown

  constructor(
    private readonly client: pg.PoolClient,
    private readonly rules: CheckoutRules,
  ) {
    client.on('error', this.#onLost)
  }

  query = (statement: Statement, ...rest: unknown[]): unknown => {
    if (typeof statement === 'object' && 'submit' in statement) {
      if (this.#state !== 'open') throw ended()
      this.#sendBeginAlone()
      return Reflect.apply(this.client.query, this.client, [statement, ...rest])
    }
    const callback = typeof rest.at(-1) === 'function' ? (rest.pop() as () => void) : undefined
    const run = () => this.#run(statement, rest[0] as unknown[])
    return callback ? callbackify(run)(callback) : run()
  }

  getTransactionStatus = () => {
    const status = this.client.getTransactionStatus()
    return status === 'I' && (this.#beginUnsent || this.#beginUnconfirmed) ? 'T' : status
  }

  release = (destroy?: Error | boolean): void => {
    if (this.#state === 'released') return
    this.#state = 'released'
    this.client.off('error', this.#onLost)
    const unfinished = this.#inFlight > 0 || this.getTransactionStatus() !== 'I'
    this.client.release(Boolean(destroy || this.#lost || unfinished))
  }

  async #run(statement: Statement, values: unknown[] | undefined): Promise<pg.QueryResult> {
    const text = typeof statement === 'string' ? statement : statement.text
    const { begin, commit, last, rollback } = BOUNDARY.exec(text)?.groups ?? {}
    if (commit && !last && this.#committed) return answer('COMMIT')
    if (this.#state === 'released' || (this.#state === 'transaction_ended' && !begin && !rollback))
      throw ended()
    if (begin) return this.#begin(text)
    if (commit || rollback) this.#state = 'transaction_ended'
    // A ROLLBACK would queue behind a statement that hangs. Hanging up rolls back as well.
    if (rollback && this.#inFlight > 0) this.#hangUp('The transaction was abandoned')
    if (rollback && this.#lost) return answer('ROLLBACK')

    // A name fits one command only, and a pooler may pick a server connection that never saw it.
    const unname = (last || this.rules.afterBegin) && typeof statement === 'object'
    const result = await this.#send(unname ? { ...statement, name: '' } : statement, values)
    if (commit && result.command === 'ROLLBACK') throw this.#abortedBy ?? ended()
    if (commit) this.#committed = true
    return last && Array.isArray(result) ? result[0] : result
  }

  async #begin(text: string): Promise<pg.QueryResult> {
    this.#state = 'open'
    this.#abortedBy = undefined
    this.#committed = false
    const plain = /^\s*begin\s*;?\s*$/i.test(text)
    if (plain && !this.rules.afterBegin) {
      this.#beginUnsent = true
      this.#beginUnconfirmed = true
      return answer('BEGIN')
    }
    const results = await this.#send(`${plain ? BEGIN : text};${this.rules.afterBegin ?? ''}`)
    return Array.isArray(results) ? results[0] : results
  }

  #submit(statement: Statement, values: unknown[] | undefined): Promise<pg.QueryResult> {
    if (!this.#beginUnsent || !canCarryBegin(statement, values)) {
      this.#sendBeginAlone()
      return this.client.query(statement, values)
    }
    this.#beginUnsent = false
    return queryWithBegin(this.client, statement, values, this.#onBeginFailed)
  }

  #sendBeginAlone(): void {
    if (!this.#beginUnsent) return
    this.#beginUnsent = false
    this.client.query(BEGIN, (error) => error && this.#onBeginFailed())
  }

  /** The borrower believes that a transaction is open, so no further statement may reach the server. */
  #onBeginFailed = (): void => this.#hangUp('The transaction could not begin')

  async #send(statement: Statement, values?: unknown[]): Promise<pg.QueryResult> {
    const { deadlineMs, onSilence } = this.rules
    const timer = setTimeout(() => {
      onSilence()
      this.#hangUp(`The database did not answer within ${deadlineMs} ms`)
    }, deadlineMs)
    const followsBegin = this.#beginUnconfirmed
    this.#inFlight++
    try {
      const result = await this.#submit(statement, values)
      if (followsBegin) this.#beginUnconfirmed = false
      return result
    } catch (error) {
      throw this.#explain(error)
    } finally {
      this.#inFlight--
      clearTimeout(timer)
    }
  }

  #explain(error: unknown): unknown {
    if (error instanceof pg.DatabaseError) {
      if (error.severity === 'FATAL') this.#lost ??= error
      // Whoever swallowed the first error must not hide whether it was an outage or a bug.
      if (error.code === IN_ABORTED_TRANSACTION) return this.#abortedBy ?? error
      this.#abortedBy = error
      return error
    }
    if (!this.#lost) return error
    return new ConnectionFault(`Lost the database connection: ${this.#lost.message}`, { cause: this.#lost })
  }

  #hangUp(why: string): void {
    this.#lost ??= new Error(why)
    this.client.connection.stream.destroy()
  }

  #onLost = (error: Error): void => {
    this.#lost ??= error
  }
}

const answer = (command: string): pg.QueryResult => ({
  command,
  rowCount: null,
  oid: 0,
  rows: [],
  fields: [],
})

const ended = () =>
  new TandemError(
    'transaction_ended',
    'This transaction has ended, so the statement was not sent. Is an await missing?',
  )

/** The client as its borrower sees it. Once released it is dead, whoever has the connection next. */
export function guardCheckout(client: pg.PoolClient, rules: CheckoutRules): pg.PoolClient {
  const checkout = new Checkout(client, rules)
  return new Proxy(client, {
    get(target, name) {
      if (name === 'query' || name === 'release' || name === 'getTransactionStatus') return checkout[name]
      const value = Reflect.get(target, name)
      return typeof value === 'function' ? value.bind(target) : value
    },
  })
}
