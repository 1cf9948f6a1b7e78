import type { ActResult } from '../act/types.ts'

/** A fuse that is blown. */
export interface Fuse {
  id: string
  subscription: string
  type: string
  /** The error for which a message last had to wait, without that message's key and values. */
  cause: string
  lastError: string
  blownAt: string
  /** Messages that wait for it. */
  waiting: number
  /** Later messages with their keys, which wait behind them. Counted up to 20,000. */
  behind: number
}

/** Messages of one type and version that no live process knows. */
export interface UnknownMessages {
  subscription: string
  type: string
  version: number
  waiting: number
  /** Since the first of them was received. */
  oldestAgeMs: number
  /** When the first of them will be parked. */
  parksAt: string | null
}

export interface GiveUpResult extends Pick<ActResult, 'preview' | 'sample'> {
  dryRun: boolean
  /** Messages handed to their compensation, or in a dry run, that would be. */
  compensated: number
  parked: number
}
