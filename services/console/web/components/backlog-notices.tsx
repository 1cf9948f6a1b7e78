import type { Overview } from '@tandem/outbox/admin'
import { Link } from 'wouter'
import { capitalize, formatDuration, formatNumber, plural, sum, visible } from '../format.ts'
import { countParked, type JudgedOverview } from '../overviews.ts'
import { tableUrl } from '../urls.ts'
import { CountedNotice } from './counted.tsx'
import { Notice } from './states.tsx'
import { ActedLine } from './text.tsx'

export function ParkedNotice({ overviews }: { overviews: Overview[] }) {
  const parked = sum(overviews.map(countParked))
  const parts = overviews
    .flatMap(({ database, backlog: { inbox, held } }) => [
      ...inbox.map(({ subscription, parked }) => ({
        parked,
        where: `in subscription ${subscription} of ${database}`,
      })),
      { parked: held.parked, where: `held in ${database}` },
    ])
    .filter((part) => part.parked > 0)
  return (
    parked > 0 && (
      <Notice
        tone="bad"
        title={`${plural(parked, 'parked message')} ${parked === 1 ? 'needs' : 'need'} an operator`}
        aside={<Link href="/parked">See why</Link>}
      >
        <p>{capitalize(parts.map((part) => `${formatNumber(part.parked)} ${part.where}`).join(', '))}.</p>
      </Notice>
    )
  )
}

/** A relay, a worker or a subscriber's consumer that has stopped. Nothing fails then, so no other notice would say it. */
export function ProcessNotices({ overview: { database, problems } }: { overview: JudgedOverview }) {
  const stopped = problems.filter(({ kind }) => kind === 'no_process').map(({ text }) => visible(text))
  return (
    stopped.length > 0 && (
      <Notice tone="bad" title={`A process that ${database} needs is not running`}>
        <p>{capitalize(stopped.join('; '))}. Messages wait safely until it starts.</p>
      </Notice>
    )
  )
}

/** What keeps one database's messages waiting, though nothing has failed. */
export function WaitingNotices({
  overview: { database, backlog, subscriptions, counted },
}: {
  overview: Overview
}) {
  const { overdueMs } = backlog.held
  const waitingIn = (name: string) =>
    backlog.inbox.find(({ subscription }) => subscription === name)?.pending ?? 0
  return (
    <>
      <CountedNotice database={database} counted={counted} />
      {subscriptions.map(
        ({ name, paused, pausedBy }) =>
          paused && (
            <Notice
              key={name}
              tone="warn"
              title={`Subscription ${name} of ${database} is paused, with ${plural(waitingIn(name), 'message')} waiting in its inbox`}
            >
              {pausedBy && <ActedLine what="Paused" by={pausedBy} />}
            </Notice>
          ),
      )}
      {overdueMs !== null && overdueMs > 10_000 && (
        <Notice
          tone="warn"
          title={`A held message in ${database} is ${formatDuration(overdueMs)} overdue`}
          aside={<Link href={tableUrl(database, 'held')}>See which</Link>}
        />
      )}
    </>
  )
}
