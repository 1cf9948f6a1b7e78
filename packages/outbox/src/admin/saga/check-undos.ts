import type { Trace, Wait } from '../trace/types.ts'
import type { SagaDetail, SagaStepState } from './types.ts'

type Seen = Pick<Trace, 'events' | 'endings' | 'waitingFor'>

const isFailing = ({ kind, blockedBy }: Wait) =>
  ['operator', 'retry', 'fuse'].includes(kind) || Boolean(blockedBy?.lastError)

/** A saga knows that it has sent an undo. Whether that was applied, only the undo's own messages tell. */
export function checkUndos(
  { steps, log }: SagaDetail,
  { events, endings, waitingFor }: Seen,
): SagaStepState[] {
  function stateOf({ name, state, undoSentAt, undoEndedAt }: SagaStepState): SagaStepState['state'] {
    if (!undoSentAt || undoEndedAt) return state
    const ids = log.flatMap(({ kind, step, messageId }) =>
      kind === 'undo_sent' && step === name ? messageId : [],
    )
    const isUndo = ({ messageId }: { messageId: string }) => ids.includes(messageId)
    const waits = waitingFor.filter(isUndo)
    if (endings.some(isUndo)) return 'undo_failed'
    if (waits.some(isFailing)) return 'undo_failing'
    if (waits.length > 0 || state === 'undoing') return 'undoing'
    const applied = (id: string) => events.some(({ kind, messageId }) => kind === 'done' && messageId === id)
    return ids.every(applied) ? 'undone' : 'undo_sent'
  }
  return steps.map((step) => ({ ...step, state: stateOf(step) }))
}
