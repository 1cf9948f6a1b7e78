import type { ParkedGroup } from '@tandem/outbox/admin'
import { Link } from 'wouter'
import { ActionButtons } from '../actions/buttons.tsx'
import { databasePath } from '../api.ts'
import { Badge } from '../components/badge.tsx'
import { CountedNotice } from '../components/counted.tsx'
import { Card, PageHeader } from '../components/layout.tsx'
import { Paused } from '../components/paused.tsx'
import { Loaded, Notice } from '../components/states.tsx'
import { RelativeTime } from '../components/text.tsx'
import { formatNumber, plural, visible, words } from '../format.ts'
import { useHoldStill, useStillApi } from '../hold-still.ts'
import { useSubscription } from '../overviews.ts'
import { useSetup } from '../setup.ts'
import { messageUrl, tableUrl } from '../urls.ts'

export function ParkedPage() {
  const { still, watch } = useHoldStill()
  return (
    <>
      <PageHeader
        title="Parked"
        about="Messages that wait for an operator, grouped by cause. One in an inbox holds up the later ones with its key."
      />
      <div className="stack" {...watch}>
        {useSetup().databases.map((database) => (
          <Groups key={database} database={database} still={still} />
        ))}
      </div>
    </>
  )
}

/** Oldest first, so that a group keeps its place as it grows, and a new one comes last. */
const byAge = (a: ParkedGroup, b: ParkedGroup) =>
  a.oldestAt.localeCompare(b.oldestAt) || a.cause.localeCompare(b.cause)

function Groups({ database, still }: { database: string; still: boolean }) {
  const answer = useStillApi<ParkedGroup[]>(databasePath(database, 'parked?wait=false'), still)
  return (
    <Loaded answer={answer} what={`the ${database} database`}>
      {(groups) =>
        groups.length === 0 ? (
          <Notice tone="good" title={`Nothing is parked in ${database}`} />
        ) : (
          <Card
            title={`The ${database} database`}
            aside={
              <span className="muted">
                {groups.length === 100 && 'the largest '}
                {plural(groups.length, 'cause')}
              </span>
            }
          >
            <CountedNotice database={database} counted={groups[0]?.counted} />
            <ul className="entries">
              {groups.toSorted(byAge).map((group) => (
                <Group key={JSON.stringify([group.table, group.filter])} database={database} group={group} />
              ))}
            </ul>
          </Card>
        )
      }
    </Loaded>
  )
}

function Group({ database, group }: { database: string; group: ParkedGroup }) {
  const { table, filter, example } = group
  const { ids, positions, except, stuck, ...urlFilter } = filter
  const subscription = useSubscription(database, group.subscription)
  const actions = useSetup().actions[table].filter(
    (action) => action !== 'compensate' || subscription?.compensatedTypes.includes(group.type),
  )
  return (
    <li>
      <div className="row spread">
        <h3 className="row">
          <span className="figure toned" data-tone="bad">
            {formatNumber(group.count)}
          </span>
          {visible(group.type) || 'unreadable'}
          <Badge tone="bad">{words(group.reason)}</Badge>
        </h3>
        <div className="row">
          <ActionButtons database={database} table={table} filter={filter} actions={actions} />
        </div>
      </div>
      {example.error && <code className="text-block error-text">{visible(example.error)}</code>}
      {subscription?.paused && (
        <p>
          <Paused database={database} subscription={subscription.name} />
        </p>
      )}
      <p className="muted">
        <Link data-row href={tableUrl(database, table, urlFilter)}>
          List {plural(group.count, 'message')}
        </Link>
        {' · '}
        <Link href={messageUrl({ database, table, messageId: example.messageId })}>Open the oldest</Link>,
        from <RelativeTime at={group.oldestAt} />
        {' · '}
        {group.subscription ? `subscription ${group.subscription}` : 'held'}
      </p>
    </li>
  )
}
