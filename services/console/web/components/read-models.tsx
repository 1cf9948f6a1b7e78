import type { Overview, Rebuild } from '@tandem/outbox/admin'
import { RebuildButton } from '../actions/buttons.tsx'
import { formatNumber, plural, visible } from '../format.ts'
import { Card, DataTable } from './layout.tsx'
import { Notice } from './states.tsx'
import { RelativeTime } from './text.tsx'

const modelsOf = (overviews: Overview[]) =>
  overviews.flatMap(({ database, readModels }) => readModels.map((model) => ({ database, ...model })))

export function RebuildNotices({ overviews }: { overviews: Overview[] }) {
  return modelsOf(overviews).map(
    ({ database, subscription, rebuild }) =>
      rebuild &&
      !rebuild.finishedAt && (
        <Notice
          key={`${database} ${subscription}`}
          tone={rebuild.error ? 'bad' : 'info'}
          title={`Subscription ${subscription} of ${database} is being rebuilt`}
        >
          <Progress {...rebuild} />
        </Notice>
      ),
  )
}

function Progress({ state, messages, done, error }: Rebuild) {
  if (error) {
    return (
      <p>
        It runs nothing until its reset works: <code>{visible(error)}</code>
      </p>
    )
  }
  if (state === 'preparing') return <p>It waits for a worker to prepare its messages and run its reset.</p>
  return (
    <p className="row">
      <progress aria-label="Messages rebuilt" value={done} max={messages} />
      {formatNumber(done)} of {plural(messages, 'message')}
    </p>
  )
}

export function ReadModels({ overviews }: { overviews: Overview[] }) {
  const models = modelsOf(overviews)
  if (models.length === 0) return null
  return (
    <Card title="Read models">
      <DataTable headings={['Database', 'Subscription', 'Last rebuilt', 'Actions']}>
        {models.map(({ database, subscription, rebuild }) => (
          <tr key={`${database} ${subscription}`}>
            <td>{database}</td>
            <td>{subscription}</td>
            <td className="fill muted">
              {rebuild?.finishedAt ? (
                <span>
                  <RelativeTime at={rebuild.finishedAt} />, from {plural(rebuild.messages, 'message')}
                </span>
              ) : rebuild ? (
                'under way'
              ) : (
                'never'
              )}
            </td>
            <td>
              <RebuildButton database={database} subscription={subscription} />
            </td>
          </tr>
        ))}
      </DataTable>
    </Card>
  )
}
