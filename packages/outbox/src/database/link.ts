import { TandemError } from '../errors.ts'
import type { Connection } from './connection.ts'
import type { Sql, Value } from './sql.ts'

/** Runs SQL inside one of a client's transactions. */
export interface Link extends Sql {
  /** For a client whose own statements would overtake the default of `reserve`. */
  reserve?(text: string, values: Promise<Value[]>): Reserved
}

/**
 * A link straight to the connection, past whatever an ORM would add or change. Given several statements and no
 * values, it returns the last rows.
 */
export interface ConnectedLink extends Link {
  connection: Connection
  /** Sends a statement and those that follow it in one round trip, where the driver can. None runs after one that fails. */
  together?(text: string, values: Value[], following: string[]): Promise<unknown>
}

export interface Reserved {
  rows: Promise<unknown[]>
  /** Whether nothing has been lined up behind it, where that can be told. */
  isLast?(): boolean
}

/** Lines a statement up ahead of whatever the application sends next, and asks for its values after this tick. */
export function reserve(link: Link, text: string, values: () => Value[]): Reserved {
  const tick = Promise.resolve()
  return link.reserve?.(text, tick.then(values)) ?? { rows: tick.then(() => link(text, ...values())) }
}

export const notInTransaction = (call = 'enqueue') =>
  new TandemError(
    'not_in_transaction',
    `${call} needs an open transaction. Call it inside tandem.transaction or a handler, or pass it the \`tx\` of your database client first`,
  )

export const transactionEnded = () =>
  new TandemError(
    'transaction_ended',
    'This transaction has ended, so nothing was sent. Is an await missing?',
  )
