import type { Overview, SagaDetail, SagaRow, SagaStepState } from '@tandem/outbox/admin'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { formatDuration, plural, visible, words } from '../format.ts'
import { withQuery } from '../urls.ts'
import { Badge, type Tone } from './badge.tsx'
import { Notice } from './states.tsx'
import { ActedLine, Time } from './text.tsx'

const statusTones = { running: 'info', undoing: 'info', completed: 'good', undone: 'warn' } as const
const toneOf = ({ stuck, status }: SagaRow): Tone => (stuck ? 'bad' : statusTones[status])

const stepTones: Record<SagaStepState['state'], Tone> = {
  not_reached: 'plain',
  waiting: 'info',
  done: 'good',
  failed: 'bad',
  given_up: 'warn',
  undoing: 'info',
  undone: 'warn',
  undo_skipped: 'bad',
  undo_sent: 'plain',
  undo_failing: 'bad',
  undo_failed: 'bad',
}

const reasons = { failed: 'failed', timeout: 'timed out', operator: 'was given up by an operator' }

export const whyOf = ({ stuck, cause }: SagaRow) =>
  visible(stuck ?? (cause ? `step ${cause.step} ${reasons[cause.reason]}` : ''))

export const SagaBadge = ({ saga }: { saga: SagaRow }) => (
  <Badge tone={toneOf(saga)}>{saga.stuck ? 'stuck' : saga.status}</Badge>
)

export function SagaNotice({ saga, children }: { saga: SagaDetail; children?: ReactNode }) {
  const { name, status, step, stuck, steps, log, requested } = saga
  const left = steps.filter(({ state }) => ['undo_skipped', 'undo_failing', 'undo_failed'].includes(state))
  const turnedBy = log.find(({ kind }) => kind === 'operator')?.by
  const why = whyOf(saga)
  return (
    <Notice
      tone={left.length > 0 ? 'bad' : toneOf(saga)}
      title={`Saga ${name} is ${stuck ? 'stuck' : status}${step ? ` at step ${step}` : left.length > 0 ? ' only in part' : ''}`}
      aside={<div className="row">{children}</div>}
    >
      {why && <p>Because {why}.</p>}
      {turnedBy && <ActedLine what="Turned back" by={turnedBy} />}
      {left.map((step) => (
        <p key={step.name}>
          Step {visible(step.name)} is not undone: {words(step.state)}.
        </p>
      ))}
      {requested && (
        <ActedLine
          what={`Its service has yet to carry out the ${requested.action} that was asked for`}
          by={requested}
        />
      )}
    </Notice>
  )
}

export function StuckSagas({ overview: { database, sagas } }: { overview: Overview }) {
  return sagas
    .filter(({ stuck }) => stuck > 0)
    .map(({ name, stuck }) => (
      <Notice
        key={name}
        tone="bad"
        title={`${plural(stuck, 'saga')} of ${name} in ${database} ${stuck === 1 ? 'is' : 'are'} stuck`}
        aside={<Link href={withQuery('/sagas', { database, name, status: 'stuck' })}>See which</Link>}
      />
    ))
}

const span = (from: string, to: string) => formatDuration(Date.parse(to) - Date.parse(from))

export function Steps({ steps }: { steps: SagaStepState[] }) {
  return (
    <ol className="steps">
      {steps.map(({ name, state, sentAt, endedAt, undoSentAt, undoEndedAt }) => (
        <li key={name} data-tone={stepTones[state]}>
          <div className="row spread">
            <strong>{visible(name)}</strong>
            <Badge tone={stepTones[state]}>{words(state)}</Badge>
          </div>
          {sentAt && (
            <p className="muted">
              Sent <Time at={sentAt} />
              {endedAt && `, and ended ${span(sentAt, endedAt)} later`}
            </p>
          )}
          {undoSentAt && (
            <p className="muted">
              Undo sent <Time at={undoSentAt} />
              {undoEndedAt && `, and ended ${span(undoSentAt, undoEndedAt)} later`}
            </p>
          )}
        </li>
      ))}
    </ol>
  )
}
