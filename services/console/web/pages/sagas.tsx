import type { Page, SagaRow } from '@tandem/outbox/admin'
import { Waypoints } from 'lucide-react'
import { Link, Redirect } from 'wouter'
import { databasePath } from '../api.ts'
import { DataTable, PageHeader, Tabs } from '../components/layout.tsx'
import { Paged } from '../components/pager.tsx'
import { SagaBadge, whyOf } from '../components/sagas.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { Clipped, RelativeTime } from '../components/text.tsx'
import { capitalize, formatDuration, plural, visible } from '../format.ts'
import { useOverviews } from '../overviews.ts'
import { usePage } from '../paging.ts'
import { sagaUrl, useUrlQuery, withQuery } from '../urls.ts'

const STATUSES = [undefined, 'running', 'undoing', 'stuck', 'completed', 'undone']

export function SagasPage() {
  const query = useUrlQuery()
  const { database, name } = query
  const { all, reachable } = useOverviews()
  const known = reachable.flatMap(({ database, sagas }) => sagas.map(({ name }) => ({ database, name })))
  const others = all.filter((one) => one.database !== database)
  const heardAll = all.every(({ answer }) => answer?.ok)
  // The URL takes the choice, so that an outage cannot move the page to another database.
  if (!database && known[0] && all.every(({ answer }) => answer))
    return <Redirect to={withQuery('/sagas', { ...known[0], status: query.status })} replace />
  return (
    <>
      <PageHeader
        title="Sagas"
        about="Each goes through its steps, or back. To find one by its id, search above."
      >
        {known.some((one) => one.database !== database || one.name !== name) && (
          <Tabs
            label="Saga"
            tabs={known.map((one) => ({
              text: `${one.name} in ${one.database}`,
              href: withQuery('/sagas', { ...one, status: query.status }),
              current: one.database === database && one.name === name,
            }))}
          />
        )}
      </PageHeader>
      {others.map(
        ({ database: other, answer }) =>
          (answer || !database) && (
            <Loaded key={other} answer={answer} what={`the ${other} database, which may have sagas`}>
              {() => null}
            </Loaded>
          ),
      )}
      {database ? (
        <SagaList database={database} />
      ) : (
        heardAll && <Empty icon={Waypoints} title="No database has a saga" />
      )}
    </>
  )
}

function SagaList({ database }: { database: string }) {
  const { name, status: chosen } = useUrlQuery()
  const { answer, turning } = usePage<Page<SagaRow>>(databasePath(database, 'sagas'), {
    name,
    status: chosen,
  })
  return (
    <>
      <div className="row">
        <Tabs
          label="Status"
          tabs={STATUSES.map((status) => ({
            text: capitalize(status ?? 'all'),
            href: withQuery('/sagas', { database, name, status }),
            current: status === chosen,
          }))}
        />
      </div>
      <Loaded answer={answer} what={`the sagas of ${database}`}>
        {({ items, nextCursor }) => (
          <Paged
            label="Sagas"
            {...{ nextCursor, turning }}
            toolbar={<span className="muted">{plural(items.length, 'saga')} on this page, newest first</span>}
          >
            {items.length > 0 ? (
              <DataTable headings={['Id', 'Saga', 'Status', 'Step', 'Started', 'Took', 'Why']}>
                {items.map((saga) => (
                  <tr key={saga.position}>
                    <td>
                      <Link data-row href={sagaUrl({ database, ...saga })}>
                        <Clipped id>{saga.id}</Clipped>
                      </Link>
                    </td>
                    <td>{saga.name}</td>
                    <td>
                      <SagaBadge saga={saga} />
                    </td>
                    <td>{visible(saga.step ?? '')}</td>
                    <td className="muted">
                      <RelativeTime at={saga.startedAt} />
                    </td>
                    <td>
                      {saga.finishedAt &&
                        formatDuration(Date.parse(saga.finishedAt) - Date.parse(saga.startedAt))}
                    </td>
                    <td className="fill wrap">{capitalize(whyOf(saga))}</td>
                  </tr>
                ))}
              </DataTable>
            ) : (
              <Empty icon={Waypoints} title="No saga matches" />
            )}
          </Paged>
        )}
      </Loaded>
    </>
  )
}
