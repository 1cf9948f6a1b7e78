// A saga's log, in words and as steps.

import type { LogEntry } from '../../saga/store.ts'
import { whoAndWhy } from '../record.ts'
import type { SagaLogEntry, SagaStepState } from './types.ts'

export function tell({ kind, step, type, detail, by }: Omit<SagaLogEntry, 'text'>): string {
  const operator = by ? `operator ${whoAndWhy(by)}` : 'an operator'
  const phrases: Record<typeof kind, string> = {
    started: 'started',
    sent: `step ${step} sent ${type}`,
    maybe_sent: `step ${step} may have sent ${type} before a restore`,
    done: `step ${step} is done`,
    failed: `step ${step} failed`,
    timeout: `step ${step} timed out`,
    operator: `${operator} turned back at step ${step}`,
    undo_sent: `the undo of step ${step} sent ${type}`,
    undo_confirmed: `the undo of step ${step} is confirmed`,
    undo_skipped: `${operator} skipped the undo of step ${step}`,
    retried: `${operator} had it try step ${step} again`,
    stuck: `stuck: ${detail}`,
    ignored: `ignored ${type}: ${detail}`,
    completed: 'completed',
    // An undo that needs no confirmation may still fail at its participant.
    undone: 'ended, with no undo left to send',
  }
  return phrases[kind]
}

type Time = Exclude<keyof SagaStepState, 'name' | 'state'>

const EFFECTS: Partial<Record<LogEntry['kind'], [SagaStepState['state'], Time]>> = {
  sent: ['waiting', 'sentAt'],
  done: ['done', 'endedAt'],
  failed: ['failed', 'endedAt'],
  timeout: ['given_up', 'endedAt'],
  operator: ['given_up', 'endedAt'],
  undo_sent: ['undoing', 'undoSentAt'],
  undo_confirmed: ['undone', 'undoEndedAt'],
  undo_skipped: ['undo_skipped', 'undoEndedAt'],
}

export function listSteps(
  planned: string[],
  log: (LogEntry & { at: string })[],
  awaited: string | undefined,
): SagaStepState[] {
  const names = new Set([...log.flatMap(({ step }) => step ?? []), ...planned])
  return [...names].map((name) => {
    const step: SagaStepState = {
      name,
      state: 'not_reached',
      sentAt: null,
      endedAt: null,
      undoSentAt: null,
      undoEndedAt: null,
    }
    for (const entry of log) {
      const effect = entry.step === name && EFFECTS[entry.kind]
      if (effect) Object.assign(step, { state: effect[0], [effect[1]]: entry.at })
    }
    // An undo that needs no confirmation is over once it is sent.
    if (step.state === 'undoing' && name !== awaited) step.state = 'undone'
    return step
  })
}
