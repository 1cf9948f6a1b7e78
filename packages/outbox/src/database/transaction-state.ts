import type { Connection } from './connection.ts'

/** How the server names the statements that only read or write rows. */
export const ROWS_ONLY = /^(SELECT|INSERT|UPDATE|DELETE|MERGE)\b/

/** What lasts, although the server names its statement a SELECT. */
const LASTING = /set_config|pg_settings|pg_temp|\btemp(orary)?\b/i

export interface StateWatch {
  /** Whether the transaction is as the next piece of work would expect a new one to be, its rows apart. */
  isClean(): boolean
  stop(): void
}

/** For a transaction that must not be shared. */
export const NEVER_CLEAN: StateWatch = { isClean: () => false, stop() {} }

/**
 * Notices what lasts until a transaction ends: a setting, a role, a savepoint, a cursor, a temporary table.
 * `lasting` matches the names of the application's functions that leave such things.
 */
export function watchTransactionState(connection: Connection, lasting?: RegExp): StateWatch {
  let changed = false
  const listener: Connection['onComplete'] = (command, statement) => {
    changed ||=
      !ROWS_ONLY.test(command) || !statement || LASTING.test(statement) || Boolean(lasting?.test(statement))
  }
  connection.onComplete = listener
  return {
    isClean: () => !changed && !connection.busy && connection.status === 'T',
    stop() {
      if (connection.onComplete === listener) connection.onComplete = undefined
    },
  }
}
