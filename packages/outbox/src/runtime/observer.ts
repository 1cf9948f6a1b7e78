import type { OptionNames } from '../options.ts'
import { harmless, type Logger } from './logger.ts'

export type InboxOutcome =
  'done' | 'compensated' | 'retry' | 'unavailable' | 'rejected' | 'exhausted' | 'expired' | 'parked'

/** Callbacks for metrics, `settled` and `published` once per message. `latencyMs` counts from the enqueue. */
export interface Observer {
  settled?(event: {
    subscription: string
    type: string
    outcome: InboxOutcome
    latencyMs: number
    rebuilding?: true
  }): void
  published?(event: { type: string; outcome: 'confirmed' | 'refused'; latencyMs: number }): void
  /** In the relay: a subscriber has reported a gap, has caught up, or waits for rows that are gone. */
  gap?(event: { subscription: string; state: 'opened' | 'closed' | 'unfillable' }): void
  /** In the relay: this many messages have been sent again to one subscriber. */
  resent?(event: { subscription: string; messages: number }): void
  /** In the relay: a receipt was malformed or absurd, and has been ignored. */
  badReceipt?(event: { reason: string }): void
}

const CALLBACKS: OptionNames<Observer> = {
  settled: true,
  published: true,
  gap: true,
  resent: true,
  badReceipt: true,
}

/** Gives an observer that never throws. */
export function adaptObserver(given: Observer | undefined, logger: Logger): Observer {
  const observer: Observer = {}
  for (const name of Object.keys(CALLBACKS) as (keyof Observer)[]) {
    if (given?.[name] == null) continue
    observer[name] = harmless(
      (event: unknown) => given[name]?.(event as never),
      (error) => logger.error({ callback: name, ...error }, 'the observer failed'),
    )
  }
  return observer
}
