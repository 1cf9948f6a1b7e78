// A message may carry a time after which no run of its handler begins. A claim measures that against the database's
// clock, and the worker counts down from there on its monotonic one, so the process's own time of day plays no part.

import { EXPIRES_HEADER } from '../message/envelope.ts'
import type { Claimed } from './types.ts'

export class Expired extends Error {
  override readonly name = 'Expired'
}

/** By `performance.now`. Undefined if it cannot expire: it has no such time, has gone to its last resort, or was applied before a rebuild. */
export function expiryOf({ headers, past }: Pick<Claimed, 'headers' | 'past'>, databaseNowMs: number) {
  if (!headers?.includes(EXPIRES_HEADER) || past.compensationReason !== null || past.rebuilding)
    return undefined
  const time: string | undefined = JSON.parse(headers)[EXPIRES_HEADER]
  return time === undefined ? undefined : performance.now() + Date.parse(time) - databaseNowMs
}

export const msUntilExpiry = ({ expiresAt }: Claimed): number =>
  expiresAt === undefined ? Infinity : Math.max(0, Math.ceil(expiresAt - performance.now()))

export const hasExpired = (message: Claimed): boolean => msUntilExpiry(message) === 0
