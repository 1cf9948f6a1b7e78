import type { Trace } from '@tandem/outbox/admin'
import { Link } from 'wouter'
import type { AdvisedEnding } from '../../src/advice.ts'
import { visible, words } from '../format.ts'
import { traceUrl } from '../urls.ts'
import { Notice } from './states.tsx'
import { ErrorText } from './text.tsx'

export type AdvisedTrace = Omit<Trace, 'endings'> & { endings: AdvisedEnding[] }

const SEND_AGAIN = 'To have the work done after all, its sender must send a new message.'

/** What has become of it, and what can be done now unless the application knows better. */
function explain({ status, final }: AdvisedEnding): [fate: string, now: string] {
  switch (status) {
    case 'compensated':
    case 'expired':
      return ['This is final: it can never be replayed.', SEND_AGAIN]
    case 'rolled_back':
      return [
        'This is final: it will never be published.',
        'To have it sent after all, its service must prepare a new message.',
      ]
    case 'lost':
      return ['It will not be sent again by itself.', SEND_AGAIN]
    case 'diverted':
      return ['Whoever waits for that answer here will not get it.', 'Check both conversations by hand.']
    case 'discarded':
      return final
        ? ['It was neither applied nor compensated, and nothing can bring it back.', SEND_AGAIN]
        : [
            'It was neither applied nor compensated.',
            'Its page can bring it back, behind any later message of its key that has gone on.',
          ]
  }
}

/** A message that ended without being applied: why, and what can be done now. */
export function EndingNotice({ ending }: { ending: AdvisedEnding }) {
  const { type, status, why, lastError, advice, elsewhere } = ending
  const [fate, now] = explain(ending)
  return (
    <Notice
      tone={status === 'lost' ? 'bad' : 'warn'}
      title={`${type || 'An unreadable message'} was ${words(status)}, because ${why}`}
      aside={elsewhere && <Link href={traceUrl(elsewhere)}>Follow its answer</Link>}
    >
      {lastError && <ErrorText>{lastError}</ErrorText>}
      <p>
        {fate} {visible(advice ?? now)}
      </p>
    </Notice>
  )
}
