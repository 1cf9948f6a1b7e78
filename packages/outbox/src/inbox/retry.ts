import { requireInteger } from '../errors.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { backoffMs } from '../runtime/time.ts'

/** The wait after failed attempt number `attempt` (from 1), or undefined when the retries are spent. */
export type RetryPolicy = (attempt: number) => number | undefined

export function fixed(options: { retries: number; delayMs: number }): RetryPolicy {
  const names: OptionNames<typeof options> = { retries: true, delayMs: true }
  requireKnownOptions('fixed', options, names)
  const retries = requireInteger('retries', options.retries, 0)
  const delayMs = requireInteger('delayMs', options.delayMs, 0)
  return (attempt) => (attempt <= retries ? delayMs : undefined)
}

/** Doubles from `firstDelayMs` up to `maxDelayMs`. Each wait is between half of that and all of it. */
export function exponential(options: {
  retries: number
  firstDelayMs?: number
  maxDelayMs?: number
}): RetryPolicy {
  const names: OptionNames<typeof options> = { retries: true, firstDelayMs: true, maxDelayMs: true }
  requireKnownOptions('exponential', options, names)
  const retries = requireInteger('retries', options.retries, 0)
  const firstDelayMs = requireInteger('firstDelayMs', options.firstDelayMs ?? 1000, 1)
  const maxDelayMs = requireInteger(
    'maxDelayMs',
    options.maxDelayMs ?? Math.max(300_000, firstDelayMs),
    firstDelayMs,
  )
  return (attempt) => (attempt <= retries ? backoffMs(attempt, firstDelayMs, maxDelayMs) : undefined)
}

/** One retry for each of these waits. */
export function delays(delaysMs: readonly number[]): RetryPolicy {
  const checked = delaysMs.map((ms, at) => requireInteger(`delays[${at}]`, ms, 0))
  return (attempt) => checked[attempt - 1]
}

/** RocketMQ's 16 steps: 10 s, 30 s, 1 to 10 min, 20 min, 30 min, 1 h and 2 h. */
export const rocketMqLadder: RetryPolicy = delays([
  10_000,
  30_000,
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 30, 60, 120].map((minutes) => minutes * 60_000),
])
