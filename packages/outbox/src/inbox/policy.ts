// What a failed run means. `decide` is the one place that says so: the database gives it facts, and stores its verdict.
//
//   The handler throws                    When its retries are spent
//   Rejection (at once), or Setback       the last resort, however many messages meet it
//   a bug                                 it has none: it waits at the fuse at once
//   anything else, and it stands alone    the last resort
//   anything else, and it does not        it waits at the fuse
//
// So one bad message is compensated, and a bug or an outage costs at most the first message that meets it.

import { describeError } from '../runtime/describe-error.ts'
import { backoffMs } from '../runtime/time.ts'
import { type Fault, isUndeclared } from './classify.ts'
import type { RetryPolicy } from './retry.ts'
import type { ParkedReason, Past } from './types.ts'

const MAX_DELAY_MS = 10 ** 12
const MIN_OUTAGE_DELAY_MS = 100
const MAX_OUTAGE_DELAY_MS = 5000

export interface Policy {
  retry: RetryPolicy
  compensate?: unknown
  fuse: boolean
  maxUnavailableMs: number
  transaction: boolean
}

/** What has happened to other messages of this subscription and type. */
export interface Witness {
  /** Another key has failed in an undeclared way since this message began to fail, or waits at the fuse. */
  othersFailed: boolean
  /** Since a message that stood alone was last compensated. True if none ever was. */
  succeededSinceCompensation: boolean
  succeededSinceItFailed: boolean
  /** No live process that knows the type started after this one. */
  newestProcess: boolean
}

type Next =
  | { next: 'retry'; delayMs: number }
  /** Back to the schedule from which an operator brought it forward. */
  | { next: 'resume' }
  /** At the fuse. It is not probed before the delay is over. */
  | { next: 'wait'; delayMs: number }
  | { next: 'compensate'; delayMs: 0; reason: string; stoodAlone: boolean }
  /** It ends unapplied, and its key goes on. */
  | { next: 'expire' }
  /** `problem` is what is wrong beside the handler's error. */
  | { next: 'park'; reason: ParkedReason; problem?: string }

export type Verdict = Next & {
  /** How tandem.inbox_failures names the run. */
  kind:
    | 'error'
    | 'rejection'
    | 'timeout'
    | 'unavailable'
    | 'compensation'
    | 'invalid'
    | 'death'
    | 'fuse'
    | 'replay'
    | 'expired'
  /** The message's counts from now on. */
  attempts: number
  runs: number
}

const park = (reason: ParkedReason, problem?: string): Next => ({ next: 'park', reason, problem })

export function decide(fault: Fault, past: Past, policy: Policy, witness: Witness): Verdict {
  const { attempts, runs } = past
  const free = (kind: Verdict['kind'], next: Next): Verdict => ({ kind, attempts, runs, ...next })
  if (fault.kind === 'unfit') return free(fault.reason === 'deaths' ? 'death' : 'invalid', park(fault.reason))
  if (fault.kind === 'expired') {
    const compensate = { next: 'compensate', delayMs: 0, reason: 'expired', stoodAlone: false } as const
    return free('expired', policy.compensate ? compensate : { next: 'expire' })
  }
  if (fault.kind === 'outage') {
    if (past.outageMs >= policy.maxUnavailableMs) return free('unavailable', park('unavailable'))
    return free('unavailable', { next: 'retry', delayMs: outageDelayMs(fault.askedWaitMs, past.outages) })
  }

  const kind = fault.kind === 'rejection' || fault.kind === 'timeout' ? fault.kind : 'error'
  const spend = (next: Next): Verdict => ({ kind, attempts: attempts + 1, runs: runs + 1, ...next })
  // Another run would repeat what leaked, and a compensation would deny it.
  if (fault.kind === 'leak') return spend(park('leaked'))

  const suspicious = policy.fuse && isUndeclared(fault)
  if (suspicious && (fault.kind === 'bug' || past.hasWaited)) return waitAtFuse(past, policy, witness)
  const alone = !suspicious || (!witness.othersFailed && witness.succeededSinceCompensation)
  if (past.compensationReason !== null) {
    const others = suspicious && witness.othersFailed
    return others ? waitAtFuse(past, policy, witness) : free('compensation', park('compensation_failed'))
  }
  if (past.replayed) return free('replay', { next: 'resume' })

  // A message that has been applied once, and has sent its replies, is compensated only if an operator says so.
  const lastResort = (reason: string, parkedReason: ParkedReason) =>
    spend(
      policy.compensate && !past.rebuilding
        ? { next: 'compensate', delayMs: 0, reason, stoodAlone: suspicious }
        : park(parkedReason),
    )
  if (fault.kind === 'rejection') return lastResort(fault.reason, 'rejected')
  const delayMs = ask(policy.retry, attempts + 1)
  if (typeof delayMs === 'string') return spend(park('retries_exhausted', delayMs))
  if (delayMs !== undefined) return spend({ next: 'retry', delayMs })
  if (!alone) return waitAtFuse(past, policy, witness)
  // A timeout may be an outage that did not say so, which is no ground for a compensation.
  return fault.kind === 'timeout'
    ? spend(park('timeout'))
    : lastResort('retries_exhausted', 'retries_exhausted')
}

/**
 * A message that waits gets its attempts back, and is run again as a probe. But a handler may call out, so one that
 * goes on failing is parked once it has run twice as often as its policy allows. A transaction's effects are rolled
 * back, so its probe counts only if it shows that the message is at fault: others succeed, in the newest release.
 */
function waitAtFuse(past: Past, policy: Policy, witness: Witness): Verdict {
  const counts =
    !past.hasWaited || !policy.transaction || (witness.succeededSinceItFailed && witness.newestProcess)
  const runs = past.runs + Number(counts)
  const attempts = past.compensationReason === null ? 0 : past.attempts
  const delayMs = runs < 2 ? 0 : ask(policy.retry, Math.floor(runs / 2))
  if (counts && past.hasWaited && typeof delayMs !== 'number')
    return { kind: 'fuse', attempts, runs, ...park('keeps_failing') }
  // A call has few probes, so they are as far apart as its retries.
  const spaced = !policy.transaction && typeof delayMs === 'number'
  return { kind: 'fuse', attempts, runs, next: 'wait', delayMs: spaced ? delayMs : 0 }
}

/** The policy's answer, or what is wrong with it. A wait that is no number would never come due. */
function ask(retry: RetryPolicy, attempt: number): number | undefined | string {
  try {
    const delayMs = retry(attempt)
    const sound =
      delayMs === undefined || (Number.isFinite(delayMs) && delayMs >= 0 && delayMs <= MAX_DELAY_MS)
    return sound ? delayMs : `The retry policy gave ${describeError(delayMs).error}, which is not a wait`
  } catch (error) {
    return `The retry policy threw ${describeError(error).error}`
  }
}

/** What is asked is often another system's header, so nonsense is expected, and a wait of 0 must not make a busy loop. */
function outageDelayMs(askedMs: unknown, outages: number): number {
  if (typeof askedMs === 'number' && Number.isFinite(askedMs) && askedMs >= 0)
    return Math.min(Math.max(askedMs, MIN_OUTAGE_DELAY_MS), MAX_DELAY_MS)
  return backoffMs(outages + 1, MIN_OUTAGE_DELAY_MS, MAX_OUTAGE_DELAY_MS)
}
