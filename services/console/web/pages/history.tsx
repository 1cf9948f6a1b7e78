import type { History, HistoryEntry } from '@tandem/outbox/admin'
import { ScrollText } from 'lucide-react'
import { Link } from 'wouter'
import { Badge } from '../components/badge.tsx'
import { Changes } from '../components/changes.tsx'
import { FilterForm } from '../components/filter-form.tsx'
import { DataTable, PageHeader, Tabs } from '../components/layout.tsx'
import { Paged } from '../components/pager.tsx'
import { Empty, Loaded, Unreadable } from '../components/states.tsx'
import { Clipped, Time } from '../components/text.tsx'
import { describeFilter, plural, visible } from '../format.ts'
import { usePage } from '../paging.ts'
import { useSetup } from '../setup.ts'
import { actionUrl, pick, type Query, traceUrl, useUrlQuery, withQuery } from '../urls.ts'

export function HistoryPage() {
  const { databases } = useSetup()
  const filter = pick(useUrlQuery(), ['database', 'search', 'since', 'until'])
  const urlWith = (change: Query) => withQuery('/history', { ...filter, ...change })
  const { answer, turning } = usePage<History>('/history', filter)
  const tabs = [undefined, ...databases].map((database) => ({
    text: database ?? 'All',
    href: urlWith({ database }),
    current: database === filter.database,
  }))
  return (
    <>
      <PageHeader title="History" about="Every manual action, from this console or the command line.">
        {databases.length > 1 && <Tabs label="Database" tabs={tabs} />}
      </PageHeader>
      <FilterForm fields={{ search: 'Name, action, note or id' }} filter={filter} urlWith={urlWith}>
        <Loaded answer={answer} what="the history">
          {({ items, nextCursor, unreachable }) => (
            <>
              {unreachable.map(({ database, error }) => (
                <Unreadable
                  key={database}
                  what={`the ${database} database, so its actions are missing`}
                  error={error}
                />
              ))}
              {(items.length > 0 || unreachable.length === 0) && (
                <Paged
                  label="Actions"
                  {...{ nextCursor, turning }}
                  toolbar={
                    <span className="muted">{plural(items.length, 'action')} on this page, newest first</span>
                  }
                >
                  {items.length > 0 ? (
                    <DataTable headings={['When', 'Database', 'Who', 'What', 'On', 'Note']}>
                      {items.map((entry) => (
                        <Entry key={`${entry.database} ${entry.id}`} {...entry} />
                      ))}
                    </DataTable>
                  ) : (
                    <Empty
                      icon={ScrollText}
                      title={Object.keys(filter).length > 0 ? 'No action matches' : 'Nobody has acted yet'}
                    />
                  )}
                </Paged>
              )}
            </>
          )}
        </Loaded>
      </FilterForm>
    </>
  )
}

function Entry(entry: HistoryEntry) {
  const { actedAt, database, actor, action, changed, filter, note, lost, changes } = entry
  const conditions = describeFilter(filter ?? {})
  return (
    <tr>
      <td className="muted">
        <Time at={actedAt} />
      </td>
      <td>{database}</td>
      <td>
        <Clipped>{actor}</Clipped>
      </td>
      <td>
        <Badge>{action}</Badge> {!changed && <Badge tone="warn">changed nothing</Badge>}
      </td>
      <td>
        <Target {...entry} />
      </td>
      <td className="fill wrap">
        {visible(note ?? '')}
        {conditions && <p className="muted">All with {conditions}</p>}
        {lost && <p className="muted">Lost {visible(lost)}</p>}
        {changes && <Changes changes={changes} />}
      </td>
    </tr>
  )
}

function Target({ database, actionId, messages, messageId, subscription }: HistoryEntry) {
  if (messageId === null) return messages > 0 ? plural(messages, 'message') : subscription
  return messages > 1 && actionId ? (
    <Link data-row href={actionUrl(database, actionId)}>
      {plural(messages, 'message')}
    </Link>
  ) : (
    <Link data-row href={traceUrl(messageId)}>
      <Clipped id>{messageId}</Clipped>
    </Link>
  )
}
