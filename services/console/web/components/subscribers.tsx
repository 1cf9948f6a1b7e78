import type { Overview, StatusProblem, StreamSubscriber } from '@tandem/outbox/admin'
import { CureButton, StreamButton } from '../actions/buttons.tsx'
import { capitalize, formatDuration, formatNumber, plural, sum, visible, words } from '../format.ts'
import { type JudgedOverview, useOverviews } from '../overviews.ts'
import { useSetup } from '../setup.ts'
import { Badge, type Tone } from './badge.tsx'
import { Card, DataTable } from './layout.tsx'
import { Notice } from './states.tsx'
import { Id } from './text.tsx'

/** The other problems show in the flow. */
const titles: Partial<Record<StatusProblem['kind'], (database: string) => string>> = {
  gap_unfillable: (database) => `${database} cannot fill a subscriber’s gap`,
  gap_open: (database) => `A gap is not closing in ${database}`,
  subscriber_silent: (database) => `A subscriber of ${database} has stopped acknowledging`,
  subscriber_behind: (database) => `A subscriber of ${database} is behind`,
  sender_restored: (database) => `The ${database} database has been restored`,
  sender_cloned: (database) => `The ${database} database has a live clone`,
  subscription_conflict: (database) => `A subscription of ${database} has another database’s name`,
  no_subscriber: (database) => `Nobody takes a type that ${database} sends`,
  history_incomplete: (database) => `A subscriber lacks earlier messages, in ${database}`,
  publish_refused: (database) => `The broker refuses a message of ${database}`,
  no_receipts: (database) => `Receipts do not work in ${database}`,
}

export function StreamNotices({ overview: { database, problems } }: { overview: JudgedOverview }) {
  const service = useSetup().databases.length > 1 ? ` --service ${database}` : ''
  const { reachable } = useOverviews()
  return problems.map(({ kind, text: told, cure }, at) => {
    // A database that has stored nothing from a sender knows only its stream's id.
    const text = reachable.reduce(
      (text, sender) => text.replaceAll(`stream ${sender.stream.id}`, sender.database),
      visible(told),
    )
    const title = titles[kind]?.(database)
    if (!title) return null
    const split = cure ? text.lastIndexOf('tandem stream ') : text.length
    return (
      <Notice
        // The text changes with every refresh, and a new key would take the focus from the button.
        key={`${kind} ${cure?.subscription ?? at}`}
        tone={cure ? 'bad' : 'warn'}
        title={title}
        aside={cure && <CureButton database={database} {...cure} />}
      >
        <p>
          {capitalize(text.slice(0, split))}
          {!cure && '.'}
        </p>
        {cure && <code>{text.slice(split) + service}</code>}
      </Notice>
    )
  })
}

const tones: Record<StreamSubscriber['state'], Tone> = {
  live: 'good',
  gap: 'warn',
  unheard: 'plain',
  silent: 'warn',
  unfillable: 'bad',
  no_receipts: 'plain',
  retired: 'plain',
}

export function Subscribers({ overviews }: { overviews: Overview[] }) {
  const rows = overviews.flatMap(({ database, stream }) =>
    stream.subscribers.flatMap((one) => (one.bystander ? [] : { database, ...one })),
  )
  const ignored = sum(overviews.map(({ stream }) => stream.badReceipts))
  if (rows.length === 0) return null
  return (
    <Card
      title="Subscribers"
      aside={ignored > 0 && <span className="muted">{plural(ignored, 'receipt')} ignored</span>}
    >
      <DataTable
        headings={[
          'Sender',
          'Subscriber',
          'State',
          'Lag',
          'Gaps',
          'Resent',
          'Heard from',
          'Types',
          'Actions',
        ]}
      >
        {rows.map((row) => (
          <SubscriberRow key={`${row.database} ${row.name}`} {...row} />
        ))}
      </DataTable>
    </Card>
  )
}

function SubscriberRow(subscriber: StreamSubscriber & { database: string }) {
  const {
    database,
    name,
    state,
    lag,
    lagIsExact,
    lagMs,
    gaps,
    resent,
    silentMs,
    types,
    retired,
    cleanupRefused,
  } = subscriber
  const target = { database, subscription: name, quiet: true }
  return (
    <tr>
      <td>{database}</td>
      <td>{name}</td>
      <td>
        <Badge tone={tones[state]}>{state === 'unheard' ? 'no relay listens' : words(state)}</Badge>
      </td>
      <td>
        {lag === null ? '–' : `${lagIsExact ? '' : 'up to '}${formatNumber(lag)}`}
        {lagMs !== null && <span className="muted"> for {formatDuration(lagMs)}</span>}
      </td>
      <td>{formatNumber(gaps)}</td>
      <td>{formatNumber(resent)}</td>
      <td className="muted">{silentMs === null ? 'never' : `${formatDuration(silentMs)} ago`}</td>
      <td className="fill wrap">
        {cleanupRefused && (
          <p className="toned" data-tone="warn">
            {retired ? 'Its queue' : 'A binding'} is left for the broker’s administrator to remove:{' '}
            {visible(cleanupRefused)}
          </p>
        )}
        {!retired && types.length > 0 && (
          <details>
            <summary>{plural(types.length, 'type')}</summary>
            {types.map((type) => (
              <div key={type} className="row">
                <Id>{type}</Id>
                <StreamButton
                  {...target}
                  verb="unbind"
                  route="unbind"
                  type={type}
                  object={`${type} from ${name} in ${database}`}
                />
              </div>
            ))}
          </details>
        )}
      </td>
      <td>
        {!retired && state !== 'unheard' && (
          <StreamButton {...target} verb="retire" route="retire" object={`${name} in ${database}`} />
        )}
      </td>
    </tr>
  )
}
