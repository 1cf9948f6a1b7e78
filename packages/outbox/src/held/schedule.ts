// When a message is due, and which scheduled one it replaces, as the caller says it and as sql/held/append_held.sql takes it.

import { types } from 'node:util'
import { TandemError } from '../errors.ts'
import { type EventType, isEventType } from '../message/define-event.ts'
import type { EnqueueOptions } from '../message/draft.ts'
import { attributeProblem } from '../message/storable.ts'

const MAX_DELAY_MS = 10 ** 12
const MAX_REPLACE_KEY_BYTES = 1024

/** When a held message is next due: for its release, or for its first check-back. */
export type Hold =
  | { deliver_at_ms: number | undefined; delay_ms: number | undefined; replace_key: string | undefined }
  | { check_after_ms: number }

export interface Cancellation {
  type: string
  replace_key: string
}

/** Undefined for a message that is to go now. */
export function scheduleOf(type: string, options: EnqueueOptions | undefined): Hold | undefined {
  const { deliverAt, delayMs, replaceKey } = options ?? {}
  if (deliverAt === undefined && delayMs === undefined && replaceKey === undefined) return undefined
  const problem =
    timeProblem(deliverAt, delayMs) ?? (replaceKey === undefined ? undefined : keyProblem(replaceKey))
  if (problem) throw new TandemError('invalid_message', `Cannot enqueue ${type}: ${problem}`)
  return { deliver_at_ms: deliverAt?.getTime(), delay_ms: delayMs, replace_key: replaceKey }
}

export function cancellationOf(event: EventType, replaceKey: string): Cancellation {
  const problem = isEventType(event) ? keyProblem(replaceKey) : 'it needs the event, as defineEvent gave it'
  if (problem) throw new TandemError('invalid_option', `Cannot cancel: ${problem}`)
  return { type: event.type, replace_key: replaceKey }
}

const keyProblem = (replaceKey: string) => attributeProblem('replaceKey', replaceKey, MAX_REPLACE_KEY_BYTES)

function timeProblem(deliverAt: Date | undefined, delayMs: number | undefined): string | undefined {
  if (delayMs !== undefined) {
    if (deliverAt !== undefined) return 'give deliverAt or delayMs, not both'
    const isSound = Number.isFinite(delayMs) && delayMs >= 0 && delayMs <= MAX_DELAY_MS
    return isSound ? undefined : `delayMs must be a number from 0 to ${MAX_DELAY_MS}`
  }
  if (deliverAt === undefined)
    return 'replaceKey needs deliverAt or delayMs. To send at once, give delayMs: 0'
  // Under fake timers, `Date` is another class than that of a date made before them.
  return types.isDate(deliverAt) && deliverAt.getTime() >= 0
    ? undefined
    : 'deliverAt must be a valid Date, from 1970 on'
}
