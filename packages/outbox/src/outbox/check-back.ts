import { requireInteger } from '../errors.ts'
import type { Decider, Decision } from '../held/transitions.ts'
import type { EventType } from '../message/define-event.ts'
import type { Message } from '../message/envelope.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import type { Cancel, Enqueue } from './types.ts'

/** How the owner of a type of prepared message finds out what became of one, and follows the decision. */
export interface CheckBack<Tx, Data = unknown> {
  /** Runs with no transaction open. A throw or a timeout counts as `unknown`. */
  check(
    message: Message<Data>,
    context: { signal: AbortSignal; checks: number },
  ): Promise<Decision | 'unknown'> | Decision | 'unknown'
  /** Runs in the transaction of the one decision that wins, whoever made it. A throw undoes the decision. */
  onDecision?(
    message: Message<Data>,
    context: { tx: Tx; decision: Decision; by: Decider; enqueue: Enqueue; cancel: Cancel },
  ): unknown
  /** The wait before the first check. Default 6 s. */
  afterMs?: number
  /** The wait between checks. Default 30 s. */
  everyMs?: number
  /** The message is parked after this many. Default 15; may be Infinity. */
  maxChecks?: number
  /** The limit for one check. Default 10 s. */
  timeoutMs?: number
}

const OPTIONS: OptionNames<CheckBack<unknown>> = {
  check: true,
  onDecision: true,
  afterMs: true,
  everyMs: true,
  maxChecks: true,
  timeoutMs: true,
}

export function withDefaults<Tx>(event: EventType, checkBack: CheckBack<Tx>) {
  requireKnownOptions('checkBack', checkBack, OPTIONS)
  const { afterMs = 6000, everyMs = 30_000, maxChecks = 15, timeoutMs = 10_000 } = checkBack
  return {
    event,
    hooks: checkBack,
    afterMs: requireInteger('afterMs', afterMs, 0, 10 ** 12),
    everyMs: requireInteger('everyMs', everyMs, 0, 10 ** 12),
    maxChecks: maxChecks === Infinity ? maxChecks : requireInteger('maxChecks', maxChecks, 1),
    timeoutMs: requireInteger('timeoutMs', timeoutMs, 1),
  }
}

export type RegisteredCheckBack<Tx> = ReturnType<typeof withDefaults<Tx>>
