import { causesOf } from '../runtime/describe-error.ts'

/** The connection failed. It is shaped like a server's error, so that Prisma passes its code on. */
export class ConnectionFault extends Error {
  override readonly name = 'ConnectionFault'
  readonly code = '08006'
  readonly severity = 'FATAL'
}

// Lost connection, rollback, resources, intervention, system error; lock timeout, read-only, session timeouts.
const SQLSTATE = /^((08|40|53|57|58)[0-9A-Z]{3}|55P03|25006|25P03|25P04)$/
// Prisma's unreachable, timed out, closed, pool timeout, transaction timeout, conflict, too many connections.
const OTHER_CODES = /^(P1001|P1002|P1008|P1017|P2024|P2028|P2034|P2037|transaction_timeout)$/
// A pool that is not Tandem's reports these without a code.
const PG_MESSAGES =
  /^(Connection terminated|timeout exceeded when trying to connect|Client has encountered a connection error)/

/** Whether this error, however wrapped, says something about the database rather than about the work. */
export function isDatabaseFault(thrown: unknown): boolean {
  return causesOf(thrown).some((error) => {
    const { code, originalCode, message } = (error ?? {}) as Record<string, unknown>
    const found = originalCode ?? code
    if (typeof found === 'string') return SQLSTATE.test(found) || OTHER_CODES.test(found)
    return typeof message === 'string' && PG_MESSAGES.test(message)
  })
}

/** The SQLSTATE inside an error of pg or Prisma, however wrapped. */
export function sqlState(thrown: unknown): string | undefined {
  for (const error of causesOf(thrown)) {
    const { code, originalCode, severity } = (error ?? {}) as Record<string, unknown>
    const found = originalCode ?? (severity && code)
    if (typeof found === 'string') return found
  }
  return undefined
}
