type Log = (fields: object, text: string) => void

/** The part of pino that the library uses. */
export interface Logger {
  debug: Log
  info: Log
  warn: Log
  error: Log
}

/** Without a logger, trouble still has to show somewhere. */
export const consoleLogger: Logger = {
  debug() {},
  info() {},
  warn: (fields, text) => console.warn(`tandem: ${text}`, fields),
  error: (fields, text) => console.error(`tandem: ${text}`, fields),
}
