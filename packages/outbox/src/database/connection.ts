import type pg from 'pg'

export const IN_ABORTED_TRANSACTION = '25P02'
export const READ_ONLY = '25006'

/** What a guard must know of the session under a transaction. */
export interface SessionState {
  role: string
  isolation: string
  pid: number
  /** When this was asked, as the server's seconds. It tells the backend from a later one with its pid. */
  askedAt: string
}

/** How the server names the statements that change a session's settings, and those that only write rows. */
const SETS = /^(SET|RESET|DISCARD ALL)$/
const WRITES_ROWS = /^(INSERT|UPDATE|DELETE|MERGE)\b/

/**
 * What the server has said on one connection. Whatever runs on top, a driver or an ORM, may swallow an error or end a
 * transaction unseen, and this still knows. Each driver has a subclass, which tells it.
 */
export abstract class Connection {
  /** Idle, in a transaction, or in one that an error aborted. Unknown until the server next says. */
  status: string | undefined
  /** The error that aborted the open transaction, or the one that last ended. */
  abortedBy: pg.DatabaseError | undefined
  /** The statement that met that error. */
  abortedAt: string | undefined
  /** How the server named the last statement that it completed. */
  lastCommand = ''
  lost: Error | undefined
  /** What a guard has learnt of the session. It is forgotten when a statement may have changed it. */
  session: SessionState | undefined
  /** Until a statement does anything but write rows. Whoever wants to know sets it. */
  onlyWrote = false
  /** Until a savepoint is made, after which an error need not end the transaction. Whoever wants to know sets it. */
  isFlat = false
  /** The server refused a write, as it does when a failover has made it a standby. */
  readOnly = false
  /** Called for each statement that completes, with the server's name for it. */
  onComplete: ((command: string, statement: string | undefined) => void) | undefined
  /** Called once, when the open transaction ends, before anything more is sent. */
  onEnd: (() => void) | undefined

  /** Each is called as a statement is given, in its author's async context, until the transaction ends. */
  abstract readonly statementListeners: Set<() => void>
  /** The backend that the server named at login. A pooler invents one. */
  abstract readonly pid: number | undefined
  /** A statement is with the server. */
  abstract readonly busy: boolean
  /** A statement was given before the last one was answered, and the driver will send it. */
  abstract readonly followed: boolean
  /** The driver sends each statement as it is given, without waiting for the answer to the one before. */
  abstract readonly pipelined: boolean
  /** A statement is still running, and the driver gives up on one that waits too long behind it. */
  abstract readonly mayDropNext: boolean

  /** Rolls back whatever is open. Nothing more is sent, waiting statements fail with `why`, and no pool keeps it. */
  abstract hangUp(why?: Error): void

  /** The driver gives up on a statement that takes too long, and the server is not told. */
  get timesOut(): boolean {
    return false
  }

  /** Has a transaction's first statements travel with the next one, and says so. False if they must be sent as usual. */
  beginAhead(_statements: string[]): boolean {
    return false
  }

  /**
   * Has a transaction's last statements travel with its client's COMMIT, and says so. `finish` is called in place of
   * that, and sends them all. False if they must be sent as usual.
   */
  finishWithCommit(_finish: () => Promise<unknown>): boolean {
    return false
  }

  protected completed(command: string, statement: string | undefined): void {
    this.lastCommand = command
    this.onlyWrote &&= WRITES_ROWS.test(command)
    this.isFlat &&= command !== 'SAVEPOINT'
    if (SETS.test(command)) this.session = undefined
    this.onComplete?.(command, statement)
  }

  protected refused(error: pg.DatabaseError, statement: string | undefined): void {
    if (error.code === READ_ONLY) this.readOnly = true
    if (error.severity === 'FATAL') this.lost ??= error
    if (error.code === IN_ABORTED_TRANSACTION) return
    this.abortedBy = error
    this.abortedAt = statement
  }

  protected ready(status: string): void {
    this.status = status
    if (status === 'T') this.abortedBy = undefined
    if (status !== 'I') return
    const { onEnd } = this
    this.onEnd = undefined
    onEnd?.()
  }
}
