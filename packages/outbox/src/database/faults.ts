import { sharedKey } from '../across-copies.ts'
import { causesOf } from '../runtime/describe-error.ts'

/** The connection failed. It is shaped like a server's error, so that Prisma passes its code on. */
export class ConnectionFault extends Error {
  override readonly name = 'ConnectionFault'
  readonly code = '08006'
  readonly severity = 'FATAL'
}

const FROM_DATABASE = sharedKey('fromDatabase')

/** An ECONNRESET looks the same from any socket, so the connection that meets one says whose it is. */
export function markAsFault(error: Error): void {
  Reflect.defineProperty(error, FROM_DATABASE, { value: true })
}

// Lost connection, rollback, resources, intervention, system error; lock timeout, read-only, session timeouts.
const SQLSTATE = /^((08|40|53|57|58)[0-9A-Z]{3}|55P03|25006|25P03|25P04)$/
/** From a pooler it ends the connection. As a plain ERROR it is a wrong number of parameters. */
const PROTOCOL_VIOLATION = '08P01'
// Unreachable, timed out, closed, pool timeout, transaction timeout, conflict, too many connections.
const PRISMA_CODES = /^(P1001|P1002|P1008|P1017|P2024|P2028|P2034|P2037)$/
const PRISMA_KINDS = /^(DatabaseNotReachable|ConnectionClosed|SocketTimeout)$/
const POSTGRES_JS_CODES = /^(CONNECTION_(CLOSED|DESTROYED|ENDED)|CONNECT_TIMEOUT)$/
// pg and Knex report these without a code.
const MESSAGES =
  /^(Connection terminated|timeout exceeded when trying to connect|Client has encountered a connection error|Knex: Timeout acquiring a connection)|Query read timeout$/

type Fields = Record<string | symbol, unknown>

/** Other systems have five-character codes too. Only PostgreSQL's come with a severity, or through Prisma. */
function stateOf({ code, originalCode, kind, severity, routine }: Fields): string | undefined {
  const fromServer =
    typeof severity === 'string' && (routine !== undefined || /^(ERROR|FATAL|PANIC)$/.test(severity))
  const found = (kind && originalCode) ?? (fromServer ? code : undefined)
  return typeof found === 'string' ? found : undefined
}

function isFault(error: Fields): boolean {
  const { name, code, kind, message, severity } = error
  if (error[FROM_DATABASE]) return true
  const state = stateOf(error)
  if (state === PROTOCOL_VIOLATION) return severity === 'FATAL'
  if (state) return SQLSTATE.test(state)
  if (name === 'TandemError') return code === 'transaction_timeout'
  if (`${name}`.startsWith('PrismaClient')) return PRISMA_CODES.test(`${code ?? error.errorCode}`)
  if (error.errno === code && POSTGRES_JS_CODES.test(`${code}`)) return true
  return PRISMA_KINDS.test(`${kind}`) || (code === undefined && MESSAGES.test(`${message}`))
}

const errorsIn = (thrown: unknown) => causesOf(thrown).map((error) => (error ?? {}) as Fields)

/** Whether this error, however wrapped, says something about the database rather than about the work. */
export const isDatabaseFault = (thrown: unknown): boolean => errorsIn(thrown).some(isFault)

/** The SQLSTATE inside an error of any client, however wrapped. */
export const sqlState = (thrown: unknown): string | undefined => errorsIn(thrown).map(stateOf).find(Boolean)
