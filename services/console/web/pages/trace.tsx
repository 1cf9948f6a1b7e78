import type { DetailOf, Table, TraceEvent } from '@tandem/outbox/admin'
import { Link } from 'wouter'
import { EraseButton } from '../actions/buttons.tsx'
import { messagePath, useApi } from '../api.ts'
import { AppLinks } from '../components/app-links.tsx'
import type { AdvisedTrace } from '../components/ending.tsx'
import { KeyMatches } from '../components/key-matches.tsx'
import { PageHeader } from '../components/layout.tsx'
import { SagaNotice } from '../components/sagas.tsx'
import { Loaded, Notice } from '../components/states.tsx'
import { Id } from '../components/text.tsx'
import { Timeline } from '../components/timeline.tsx'
import { MissingParts, Unapplied } from '../components/unapplied.tsx'
import { formatDuration, visible } from '../format.ts'
import { useSetup } from '../setup.ts'
import { sagaUrl, traceUrl, useUrlQuery, withQuery } from '../urls.ts'

export function TracePage() {
  const { id = '' } = useUrlQuery()
  const answer = useApi<AdvisedTrace>(withQuery('/trace', { id }))
  const first = answer?.ok ? answer.data.events[0] : undefined
  const keys = answer?.ok ? answer.data.keys : []
  const { links } = useSetup()
  return (
    <>
      <PageHeader
        title={answer?.ok && !answer.data.found ? 'Search' : 'Timeline'}
        about={
          <>
            <Id>{id}</Id>
            {keys.slice(0, 5).map((key) => (
              <span key={key}>
                {' · key '}
                <Link href={traceUrl(key)}>
                  <Id>{key}</Id>
                </Link>
              </span>
            ))}
          </>
        }
      >
        {first && links && <FirstLinks {...first} />}
        {answer?.ok && (!answer.data.found || keys.includes(id)) && <EraseButton erasing={id} />}
      </PageHeader>
      <Loaded answer={answer} what="the timeline">
        {({ found, complete, events, endings, sagas, waitingFor, unseen, unreachable, truncated }) => (
          <>
            <MissingParts unreachable={unreachable} />
            {truncated && <Notice tone="warn" title="This conversation is too long to show in full" />}
            {sagas.map((saga) => (
              <SagaNotice key={`${saga.database} ${saga.position}`} saga={saga}>
                <Link href={sagaUrl(saga)}>See its steps</Link>
              </SagaNotice>
            ))}
            <Unapplied {...{ waitingFor, endings }} />
            {complete && <Complete events={events} />}
            {waitingFor.length === 0 && unseen.length > 0 && (
              <Notice tone="plain" title="Nothing is waiting here, but not all is in view">
                {[...new Set(unseen.map(({ text }) => text))].map((text) => (
                  <p key={text}>{visible(text)}.</p>
                ))}
              </Notice>
            )}
            {found ? (
              <Timeline events={events} />
            ) : (
              <KeyMatches search={id} unread={unreachable.map(({ database }) => database)} />
            )}
          </>
        )}
      </Loaded>
    </>
  )
}

/** A conversation has the links of the message that began it. */
function FirstLinks({ database, table, messageId }: TraceEvent) {
  const answer = useApi<DetailOf[Table][]>(messagePath(database, table, messageId))
  return answer?.ok && answer.data[0] && <AppLinks message={answer.data[0]} />
}

function Complete({ events }: { events: TraceEvent[] }) {
  const last = events.findLast(({ kind }) => kind !== 'action')
  const spanMs = Date.parse(last?.at ?? '') - Date.parse(events[0]?.at ?? '')
  return (
    <Notice tone="good" title="Complete: nothing is waiting">
      <p>{formatDuration(spanMs)} from the first step to the last.</p>
    </Notice>
  )
}
