import { hostname } from 'node:os'
import { describeError, hidePasswords } from '@tandem/outbox'
import { type DestinationStream, destination, type Logger, pino } from 'pino'

/** In place of pino's, which would log every field that a driver hangs on its errors. */
function serializeError(thrown: unknown): object {
  const { error: message, stack } = describeError(thrown)
  if (!(thrown instanceof Error)) return { message }
  return { type: thrown.name, message, code: 'code' in thrown ? thrown.code : undefined, stack }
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
      serializers: { err: serializeError },
      hooks: { streamWrite: hidePasswords },
    },
    to,
  )
}
