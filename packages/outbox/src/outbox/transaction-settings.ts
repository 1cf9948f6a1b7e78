import type pg from 'pg'
import type { Settings } from '../database/guard.ts'
import { IDLE_IN_TRANSACTION_MS, type Pool } from '../database/pool.ts'
import { requireInteger, TandemError } from '../errors.ts'
import { ISOLATION_LEVELS, type TransactionOptions } from './types.ts'

export const DEFAULT_TIMEOUT_MS = 15_000
export const MAX_TIMEOUT_MS = 86_400_000

/**
 * Checks a transaction's options, and gives the settings that carry them out. Beyond what the options ask,
 * only the timeouts of `createPool` are touched: another pool's are the application's own.
 */
export function readOptions(pool: pg.Pool, options: TransactionOptions & { muted?: boolean }) {
  const { lockTimeoutMs, isolationLevel } = options
  const timeoutMs = requireInteger('timeoutMs', options.timeoutMs ?? DEFAULT_TIMEOUT_MS, 1, MAX_TIMEOUT_MS)
  if (lockTimeoutMs !== undefined) requireInteger('lockTimeoutMs', lockTimeoutMs, 1)
  if (isolationLevel !== undefined && !ISOLATION_LEVELS.includes(isolationLevel)) {
    throw new TandemError('invalid_option', `isolationLevel must be one of: ${ISOLATION_LEVELS.join(', ')}`)
  }

  function settings(): Settings {
    const { settings: ofSession, behindPooler } = pool as Partial<Pool>
    const local = behindPooler ? { ...ofSession } : {}
    if (ofSession && timeoutMs > DEFAULT_TIMEOUT_MS) {
      local.idle_in_transaction_session_timeout = timeoutMs + IDLE_IN_TRANSACTION_MS - DEFAULT_TIMEOUT_MS
    }
    if (lockTimeoutMs !== undefined) local.lock_timeout = lockTimeoutMs
    // For the SQL functions that send, which a trigger may call.
    if (options.muted) local['tandem.muted'] = 'on'
    return { isolationLevel, local }
  }
  return { timeoutMs, settings }
}
