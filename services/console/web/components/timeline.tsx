import type { TraceEvent } from '@tandem/outbox/admin'
import { Link } from 'wouter'
import { capitalize, plural, visible } from '../format.ts'
import { messageUrl } from '../urls.ts'
import { Badge, type Tone } from './badge.tsx'
import { Card } from './layout.tsx'
import { Time } from './text.tsx'

const tones: Partial<Record<TraceEvent['kind'], Tone>> = {
  committed: 'good',
  done: 'good',
  failed: 'warn',
  compensated: 'warn',
  expired: 'warn',
  parked: 'bad',
  lost: 'bad',
  action: 'info',
}

const clock = new Intl.DateTimeFormat('en-GB', {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
})
const dayOf = (at: string) => new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' })

/** Folds each run of one message's failures, or of its check-backs, into its latest. */
function foldFailures(events: TraceEvent[]) {
  const steps: { event: TraceEvent; index: number; earlier: { text: string; index: number }[] }[] = []
  for (const [index, event] of events.entries()) {
    const last = steps.at(-1)
    if (
      (event.kind === 'failed' || event.kind === 'checked') &&
      last?.event.kind === event.kind &&
      last.event.messageId === event.messageId
    ) {
      last.earlier.push({ text: last.event.text, index })
      last.event = event
    } else {
      steps.push({ event, index, earlier: [] })
    }
  }
  return steps
}

export function Timeline({ events }: { events: TraceEvent[] }) {
  const start = events[0]?.at
  if (!start) return null
  return (
    <Card
      title="What happened"
      aside={
        <span className="muted">
          from <Time at={start} />
        </span>
      }
    >
      <ol className="timeline">
        {foldFailures(events).map(({ event, index, earlier }) => (
          <li key={index} data-tone={tones[event.kind] ?? 'plain'}>
            <time className="muted" dateTime={event.at} title={event.at}>
              {dayOf(event.at) !== dayOf(start) && `${dayOf(event.at)} `}
              {clock.format(new Date(event.at))}
            </time>
            <span className="marker" />
            <Link data-row href={messageUrl(event)}>
              {visible(event.type) || 'unreadable'}
            </Link>
            <div>
              <p className="error-text">{visible(capitalize(event.text))}</p>
              {earlier.length > 0 && (
                <details>
                  <summary>
                    {plural(
                      earlier.length,
                      event.kind === 'failed' ? 'earlier failure' : 'earlier check-back',
                    )}
                  </summary>
                  {earlier.map((failure) => (
                    <p key={failure.index} className="error-text muted">
                      {visible(capitalize(failure.text))}
                    </p>
                  ))}
                </details>
              )}
            </div>
            <Badge>
              {event.database} {event.table}
            </Badge>
          </li>
        ))}
      </ol>
    </Card>
  )
}
