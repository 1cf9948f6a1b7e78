import type { History } from '@tandem/outbox/admin'
import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useApi } from '../api.ts'
import { Notice } from '../components/states.tsx'
import { formatNumber, plural, visible } from '../format.ts'
import { withQuery } from '../urls.ts'
import type { LostAnswer, Outcome } from './action-dialog.tsx'
import { Refusals } from './messages-dialog.tsx'

/** What came of the last action. */
export function Toast({ outcome, onDismiss }: { outcome: Outcome; onDismiss: () => void }) {
  const aside = (
    <button type="button" className="button quiet" aria-label="Dismiss" onClick={onDismiss}>
      <X size={15} />
    </button>
  )
  return outcome.lost ? (
    <Inquiry key={outcome.lost.actionId} {...{ outcome, aside }} lost={outcome.lost} />
  ) : (
    <Told {...{ outcome, aside }} />
  )
}

function Told({ outcome, aside }: { outcome: Outcome; aside: ReactNode }) {
  return (
    <Notice tone={outcome.tone} title={outcome.text} aside={aside}>
      <Refusals refused={outcome.refused ?? []} />
      {outcome.detail && <p>{visible(outcome.detail)}</p>}
    </Notice>
  )
}

/** An action is recorded in the commit that makes its change. It may still be under way, so this goes on looking. */
function Inquiry({ outcome, lost, aside }: { outcome: Outcome; lost: LostAnswer; aside: ReactNode }) {
  const answer = useApi<History>(withQuery('/history', { database: lost.database, actionId: lost.actionId }))
  const read = answer?.ok && answer.data.unreachable.length === 0 ? answer.data.items : undefined
  const [entry] = read ?? []
  const { label, count } = lost
  if (!entry) {
    const looking = read
      ? 'The history has no record of it, so nothing has changed so far. This notice keeps looking.'
      : 'The history will tell, once it can be read.'
    return <Told outcome={{ ...outcome, detail: `${outcome.detail} ${looking}` }} aside={aside} />
  }
  const whole = entry.changed && entry.messages >= (count ?? 0)
  const text = whole
    ? `${label} was carried out${count ? `, on ${plural(count, 'message')}` : ''}`
    : entry.changed
      ? `${label} has changed ${formatNumber(entry.messages)} of ${plural(count ?? 0, 'message')} so far`
      : `${label} changed nothing`
  const detail = 'Its answer was lost, but the history has it.'
  return <Told outcome={{ tone: whole ? 'good' : 'warn', text, detail }} aside={aside} />
}
