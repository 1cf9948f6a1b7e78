// The library logs as pino does. A user's logger is adapted once, by `createTandem` or `createRelay`, so the code
// behind them need not ask whose logger it has, or whether a line can fail.

import { TandemError } from '../errors.ts'
import { describeError } from './describe-error.ts'

type Log = (fields: object, text: string) => void

/** The part of pino that the library uses. Bunyan, Winston and the console have these methods too. */
export interface Logger {
  debug: Log
  info: Log
  warn: Log
  error: Log
}

/** Nest's `LoggerService`. */
export type LineLogger = Record<'log' | 'warn' | 'error', (line: string) => unknown>

/** Without a logger, trouble still has to show somewhere. */
const consoleLogger: Logger = {
  debug() {},
  info() {},
  warn: (fields, text) => console.warn(`tandem: ${text}`, fields),
  error: (fields, text) => console.error(`tandem: ${text}`, fields),
}

/** Gives a logger that never throws. */
export function adaptLogger(given: Logger | LineLogger | undefined): Logger {
  const write = writerFor(given ?? consoleLogger)
  const safely = harmless(write, (error) => consoleLogger.error(error, 'the logger failed'))
  return {
    debug: (fields, text) => safely('debug', fields, text),
    info: (fields, text) => safely('info', fields, text),
    warn: (fields, text) => safely('warn', fields, text),
    error: (fields, text) => safely('error', fields, text),
  }
}

function writerFor(
  logger: Logger | LineLogger,
): (level: keyof Logger, fields: object, text: string) => unknown {
  const has = (...methods: string[]) => methods.every((name) => typeof Object(logger)[name] === 'function')
  if (has('debug', 'info', 'warn', 'error')) {
    if (!('transports' in logger)) return (level, fields, text) => (logger as Logger)[level](fields, text)
    // Winston takes the text first.
    const winston = logger as unknown as Record<keyof Logger, (text: string, fields: object) => unknown>
    return (level, fields, text) => winston[level](text, fields)
  }
  if (has('log', 'warn', 'error')) {
    // Nest prints every level unless told otherwise, and `debug` has a line for each message.
    return (level, fields, text) =>
      level === 'debug' ||
      (logger as LineLogger)[level === 'info' ? 'log' : level](`${text} ${JSON.stringify(fields)}`)
  }
  throw new TandemError(
    'invalid_option',
    "logger needs the methods debug, info, warn and error, as pino's and Winston's have, or must be Nest's",
  )
}

/** Keeps a callback's throw or rejection from its caller. Only the first is reported, as it may come for every message. */
export function harmless<Args extends unknown[]>(
  callback: (...args: Args) => unknown,
  report: (error: object) => void,
): (...args: Args) => void {
  let reported = false
  function failed(thrown: unknown) {
    if (reported) return
    reported = true
    try {
      report(describeError(thrown))
    } catch {
      // A test's setup may make even the console throw, and then nobody is left to tell.
    }
  }
  return (...args) => {
    try {
      const result = callback(...args) as Partial<Promise<unknown>> | undefined
      result?.then?.(undefined, failed)
    } catch (thrown) {
      failed(thrown)
    }
  }
}
