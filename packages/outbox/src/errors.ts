export type TandemErrorCode =
  | 'invalid_option'
  | 'invalid_message'
  | 'invalid_topology'
  | 'not_in_transaction'
  | 'transaction_ended'
  | 'transaction_timeout'
  | 'transaction_managed'
  | 'schema_outdated'
  | 'unsupported_database'
  | 'migration_changed'
  | 'migration_failed'
  | 'no_check_back'
  | 'claim_lost'

/** An error of the library's own. Its `code` is stable; its message is for people. */
export class TandemError extends Error {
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
  override readonly name = 'Rejection'

  constructor(
    readonly reason: string,
    message = reason,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }
}

/** Thrown by a handler when something it depends on is down. The message is retried and spends no attempt. */
export class Unavailable extends Error {
  override readonly name = 'Unavailable'
}

export function requireInteger(name: string, value: number, min: number, max = 2 ** 31 - 1): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value
  throw new TandemError(
    'invalid_option',
    `${name} must be a whole number from ${min} to ${max}, not ${value}`,
  )
}
