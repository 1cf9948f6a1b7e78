import { recogniseAcrossCopies } from './across-copies.ts'

export type TandemErrorCode =
  | 'invalid_option'
  | 'invalid_message'
  | 'id_conflict'
  | 'invalid_topology'
  | 'source_conflict'
  | 'not_in_transaction'
  | 'transaction_ended'
  | 'transaction_timeout'
  | 'transaction_managed'
  | 'write_outside_transaction'
  | 'schema_outdated'
  | 'schema_too_new'
  | 'unsupported_database'
  | 'migration_changed'
  | 'migration_failed'
  | 'no_check_back'
  | 'wait_timeout'
  | 'overloaded'

/** An error of the library's own. Its `code` is stable; its message is for people. */
export class TandemError extends Error {
  static {
    recogniseAcrossCopies(TandemError, 'TandemError')
  }

  override readonly name = 'TandemError'

  constructor(
    readonly code: TandemErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }
}

/** Thrown by a handler when no retry can help. The compensation runs at once, and is given `reason`. */
export class Rejection extends Error {
  static {
    recogniseAcrossCopies(Rejection, 'Rejection')
  }

  override readonly name = 'Rejection'

  constructor(
    readonly reason: string,
    message = reason,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }
}

/**
 * Thrown by a handler for a failure that is the business's own and may pass, such as a frozen account. It is retried
 * like any error, but no fuse takes it for a bug, however many messages meet it.
 */
export class Setback extends Error {
  static {
    recogniseAcrossCopies(Setback, 'Setback')
  }

  override readonly name = 'Setback'
}

export interface UnavailableOptions extends ErrorOptions {
  /** How long the message waits, in place of the usual backoff. What is no such time, like NaN, is ignored. */
  retryAfterMs?: number | undefined
}

/** Thrown by a handler when something it depends on is down. The message is retried and spends no attempt. */
export class Unavailable extends Error {
  static {
    recogniseAcrossCopies(Unavailable, 'Unavailable')
  }

  override readonly name = 'Unavailable'
  readonly retryAfterMs: number | undefined

  constructor(message?: string, options?: UnavailableOptions) {
    super(message, options)
    this.retryAfterMs = options?.retryAfterMs
  }
}

export function requireInteger(name: string, value: number, min: number, max = 2 ** 31 - 1): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value
  throw new TandemError(
    'invalid_option',
    `${name} must be a whole number from ${min} to ${max}, not ${value}`,
  )
}

export function requireSwitch(name: string, on: boolean): boolean {
  if (typeof on === 'boolean') return on
  throw new TandemError('invalid_option', `${name} must be true or false`)
}
