import { hostname } from 'node:os'
import { hidePasswords } from '@tandem/outbox'
import { type DestinationStream, destination, type Logger, pino } from 'pino'

/** Drivers hang whole clients, options and rows on their errors, so only these fields are logged. */
function serializeError(error: unknown, depth = 0): unknown {
  if (!(error instanceof Error)) return error
  return {
    type: error.name,
    message: error.message,
    code: 'code' in error ? error.code : undefined,
    stack: error.stack,
    cause: depth < 3 ? serializeError(error.cause, depth + 1) : undefined,
  }
}

/**
 * JSON lines on stdout. Passwords are taken out of the finished line, whichever field brought them in.
 * No line is buffered: at exit, pino would try for ever to flush it into a pipe whose reader has gone.
 */
export function createLogger(
  name: string,
  level: string,
  to: DestinationStream = destination({ sync: true }),
): Logger {
  return pino(
    {
      level,
      base: { name, pid: process.pid, hostname: hostname() },
      serializers: { err: (error: unknown) => serializeError(error) },
      hooks: { streamWrite: hidePasswords },
    },
    to,
  )
}
