import { setImmediate } from 'node:timers/promises'
import type pg from 'pg'
import { TandemError } from '../errors.ts'
import { type Connection, IN_ABORTED_TRANSACTION, type SessionState } from './connection.ts'
import { ConnectionFault, isDatabaseFault, sqlState } from './faults.ts'
import { type ConnectedLink, transactionEnded } from './link.ts'
import { OwnPool } from './own-pool.ts'
import { setLocal, type Value } from './sql.ts'
import { NEVER_CLEAN, type StateWatch, watchTransactionState } from './transaction-state.ts'

const COMMIT_REFUSED = '2D000'
const NO_SUCH_CURSOR = '34000'
const TOO_LATE_FOR_ISOLATION = '25001'

/** Taken at load, before a test's fake timers can replace it. */
const nextTurn = setImmediate

const DECLARE = 'declare tandem_guard no scroll cursor with hold for select tandem.refuse_commit()'
/** As text, which no type parser touches. */
const ASK_SESSION = `select json_build_object(
  'role', current_setting('role'), 'isolation', current_setting('transaction_isolation'),
  'pid', pg_backend_pid(), 'askedAt', extract(epoch from now())::text)::text as session`

/** For one transaction. They are Tandem's own or checked, and never a user's text. */
export interface Settings {
  isolationLevel: string | undefined
  local: Record<string, string | number>
}

/** The application sent a COMMIT or ROLLBACK of its own. */
export class StrayEnd extends TandemError {
  /** @param leaked Statements that followed it may have committed by themselves. */
  constructor(readonly leaked: boolean) {
    super(
      'transaction_managed',
      `Tandem begins and ends this transaction. To nest, use a savepoint${
        leaked ? '. What was written after it had been ended may have been committed' : ''
      }`,
    )
  }
}

/** Part of the work may have landed. Another run would repeat it, and a compensation would deny it. */
export const hasLeaked = (thrown: unknown): boolean => thrown instanceof StrayEnd && thrown.leaked

/**
 * Keeps the end of one transaction in Tandem's hands. PostgreSQL does the enforcing, through a held cursor that raises
 * at COMMIT. The guard also sees the transaction end, and hangs up before a statement can go out that would commit by itself.
 */
export class Guard {
  /** Set when the application has ended the transaction. */
  stray: StrayEnd | undefined
  /** Set when it ended in a rollback, which is also how PostgreSQL answers the COMMIT of an aborted one. */
  rolledBackBy: unknown
  /** Tandem's last statements have been given. */
  finished = false
  /** The server has confirmed the COMMIT, whatever the client goes on to throw. */
  committed = false
  /** The level that the work asked for with SET TRANSACTION, which PostgreSQL refuses after the cursor. */
  wantedIsolation: string | undefined
  /** Gives `finish` a statement of its own to send first. */
  lastWrite: ((send: (text: string, values: Value[]) => Promise<unknown>) => Promise<unknown>) | undefined
  readonly #connection: Connection
  #state: 'opening' | 'working' | 'ending' | 'ended' = 'opening'
  readonly #unsent = ['close tandem_guard']
  #session: SessionState | undefined
  /** The session as the work left it. Tandem's last statements set only what ends with the transaction. */
  #unchanged: SessionState | undefined
  /** Of the last statements, when they went with the client's COMMIT. It undoes what Knex has added to the text. */
  #lastFailure: (() => Error) | undefined

  constructor(
    readonly link: ConnectedLink,
    private readonly db: { pool: pg.Pool; bare?: boolean },
  ) {
    this.#connection = link.connection
  }

  /** Known once it is open. */
  get isolation(): string {
    return `${this.#session?.isolation}`
  }

  async open({ isolationLevel, local }: Settings): Promise<void> {
    const connection = this.#connection
    const opening = this.db.bare ? ['begin'] : []
    if (isolationLevel) opening.push(`set transaction isolation level ${isolationLevel}`)
    opening.push(...setLocal(local), DECLARE)
    // Asking costs as much as the cursor, so the connection remembers the answer.
    const known = isolationLevel ? undefined : connection.session
    if (!known) opening.push(ASK_SESSION)
    const ahead = known && connection.beginAhead(opening)
    const [answer] = ahead ? [] : await this.link<{ session: string }>(opening.join('; '))
    const session: SessionState = known ?? JSON.parse(`${answer?.session}`)
    this.#session = session
    // Behind a pooler, each transaction may have another session.
    if (!isolationLevel && connection.pid === session.pid) connection.session = session
    if (this.#state !== 'opening') return
    this.#state = 'working'
    connection.onEnd = () => this.#onEnd()
    connection.onlyWrote = true
    connection.isFlat = true
  }

  /** Above READ COMMITTED the snapshot is itself a trace: later work would read the past. */
  watchTransactionState(lasting?: RegExp): StateWatch {
    return this.isolation === 'read committed'
      ? watchTransactionState(this.#connection, lasting)
      : NEVER_CLEAN
  }

  /** Whether a write may wait for `finish`: if it fails there, it undoes just what it would undo now. */
  get takesLastWrite(): boolean {
    const { status, busy, isFlat, timesOut } = this.#connection
    // The COMMIT would still follow a write that the driver has given up on.
    if (timesOut) return false
    return this.#state === 'working' && status === 'T' && isFlat && !busy && this.link.together !== undefined
  }

  /** Takes back the role that the transaction began with. Deferred triggers must first run as the application's. */
  resumeRole(): void {
    if (this.#connection.onlyWrote && !this.#connection.busy) return
    const role = `${this.#session?.role}`.replaceAll('"', '""')
    this.#unsent.push('set constraints all immediate', `set local role "${role}"`)
  }

  /**
   * Closes the cursor and runs a last statement, in the COMMIT's round trip where the client allows. That fails if the
   * application swallowed an error or ended the transaction.
   */
  finish(last?: string): Promise<unknown> {
    if (this.finished) return Promise.resolve()
    if (this.#state !== 'working') return Promise.reject(this.stray ?? transactionEnded())
    this.finished = true
    this.#state = 'ending'
    if (!this.#connection.busy) this.#unchanged = this.#connection.session
    if (last) this.#unsent.push(last)
    if (this.db.bare) return this.#sendLast('commit')
    const withCommit = this.#connection.finishWithCommit(() =>
      this.#sendLast('commit').catch((error: unknown) => {
        const explained = this.explain(error) as Error
        const { message } = explained
        this.#lastFailure = () => Object.assign(explained, { message })
        throw error
      }),
    )
    // An ORM may still hold a statement that the work did not await, and would drop it once it begins to commit.
    return withCommit ? nextTurn() : this.#sendLast()
  }

  #sendLast(...more: string[]): Promise<unknown> {
    const statements = [...this.#unsent, ...more]
    const { together } = this.link
    if (!this.lastWrite || !together) return this.link(statements.join('; '))
    return this.lastWrite((text, values) => together(text, values, statements))
  }

  /** Prepares for the client's ROLLBACK, and gives the error that best says what happened. */
  async fail(thrown: unknown): Promise<unknown> {
    const { abortedBy, abortedAt = '', mayDropNext } = this.#connection
    if (this.#state === 'working' && abortedBy?.code === TOO_LATE_FOR_ISOLATION) {
      const [, level] =
        /set\s+transaction.*?(serializable|repeatable\s+read|read\s+committed)/is.exec(abortedAt) ?? []
      this.wantedIsolation = level
    }
    if (this.#state !== 'ended') this.#state = 'ending'
    const explained = this.explain(thrown)
    // pg's `query_timeout` would drop a ROLLBACK that has to wait, and the pool would lend the open transaction.
    if (mayDropNext) await this.abandon()
    return explained
  }

  explain(thrown: unknown): unknown {
    if (this.stray) return this.stray
    // The transaction outlived the failure, so that was not the COMMIT's, for which the client has its own words.
    if (this.rolledBackBy && this.#lastFailure) return this.#lastFailure()
    const state = sqlState(thrown)
    if (state === COMMIT_REFUSED) return new StrayEnd(false)
    if (this.#state === 'ended') return thrown
    const { lost, abortedBy } = this.#connection
    if (lost && !isDatabaseFault(thrown)) {
      return new ConnectionFault(`Lost the database connection: ${lost.message}`, { cause: lost })
    }
    if (state === NO_SUCH_CURSOR && /tandem_guard/.test(`${abortedBy?.message}`)) return new StrayEnd(true)
    // Whoever swallowed the first error must not hide whether it was an outage or a bug.
    return state === IN_ABORTED_TRANSACTION ? (abortedBy ?? thrown) : thrown
  }

  /** The outage that has aborted the transaction, whatever the application threw for it. */
  get outage(): unknown {
    const abortedBy = this.#state === 'working' && this.#connection.abortedBy
    return abortedBy && isDatabaseFault(abortedBy) ? abortedBy : undefined
  }

  /** Gives up on work that is still running. The server would finish its statement first, and hold its locks. */
  async abandon(): Promise<void> {
    if (this.#state === 'ended') return
    const { busy } = this.#connection
    this.#state = 'ended'
    this.#connection.hangUp(transactionEnded())
    // Once `finish` has begun, the statement may be the COMMIT. Cancelling one that waits for a synchronous
    // standby does not undo it: it becomes visible at once, although a failover would lose it.
    if (!busy || !this.#session || this.finished) return
    const { pid, askedAt } = this.#session
    // A pooler may have lent the backend to another transaction by now.
    const began = pid === this.#connection.pid ? 'backend_start' : 'xact_start'
    // Only the role that logged in may see and cancel its backends, and the application may have set another.
    const cancel = `set local role none;
      select pg_cancel_backend(pid) from pg_stat_activity where pid = ${pid} and extract(epoch from ${began}) <= ${askedAt}`
    const own = new OwnPool(this.db.pool)
    await own.query(cancel).catch(() => {})
    await own.end()
  }

  #onEnd(): void {
    const connection = this.#connection
    const { abortedBy, lastCommand } = connection
    const refused = abortedBy?.code === COMMIT_REFUSED
    const stray = refused || this.#state === 'working'
    this.#state = 'ended'
    connection.session = this.#unchanged
    if (stray) {
      this.stray = new StrayEnd(connection.pipelined || (!refused && lastCommand !== 'ROLLBACK'))
    } else if (lastCommand === 'ROLLBACK') {
      this.rolledBackBy = abortedBy ?? transactionEnded()
    } else {
      this.committed = this.finished && lastCommand === 'COMMIT' && !abortedBy
    }
    if (stray || connection.followed) connection.hangUp(this.stray ?? transactionEnded())
    else if (connection.readOnly) connection.hangUp()
  }
}
