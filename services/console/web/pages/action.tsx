import type { Page, RecordedAction } from '@tandem/outbox/admin'
import { SearchX } from 'lucide-react'
import { Link } from 'wouter'
import { databasePath } from '../api.ts'
import { DataTable, PageHeader } from '../components/layout.tsx'
import { Paged } from '../components/pager.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { Clipped, Time } from '../components/text.tsx'
import { plural, visible, words } from '../format.ts'
import { usePage } from '../paging.ts'
import { useDatabase } from '../setup.ts'
import { traceUrl, useUrlQuery } from '../urls.ts'

/** The messages that one action changed. They come from its record, which outlives them. */
export function ActionPage() {
  const database = useDatabase()
  const { id = 'none' } = useUrlQuery()
  const { answer, turning } = usePage<Page<RecordedAction>>(databasePath(database, 'history'), {
    actionId: id,
  })
  const first = answer?.ok ? answer.data.items.findLast(({ messageId }) => messageId !== null) : undefined
  return (
    <>
      <PageHeader
        title={first ? `${first.action} by ${first.actor}` : 'Action'}
        about={`The messages that it changed in ${database}. ${visible(first?.note ?? '')}`}
      />
      <Loaded answer={answer} what="the action">
        {({ items, nextCursor }) => {
          const rows = items.flatMap(({ messageId, ...row }) =>
            messageId === null ? [] : { ...row, messageId },
          )
          if (items.length === 0)
            return <Empty icon={SearchX} title={`There is no such action in ${database}`} />
          const toolbar = <span className="muted">{plural(rows.length, 'message')} on this page</span>
          return (
            <Paged label="Messages" {...{ nextCursor, turning, toolbar }}>
              <DataTable headings={['Message', 'When', 'Subscription', 'Had been']}>
                {rows.map(({ id, messageId, actedAt, subscription, parkedReason }) => (
                  <tr key={id}>
                    <td>
                      <Link data-row href={traceUrl(messageId)}>
                        <Clipped id>{messageId}</Clipped>
                      </Link>
                    </td>
                    <td className="muted">
                      <Time at={actedAt} />
                    </td>
                    <td>{subscription}</td>
                    <td className="fill">{parkedReason && `parked (${words(parkedReason)})`}</td>
                  </tr>
                ))}
              </DataTable>
            </Paged>
          )
        }}
      </Loaded>
    </>
  )
}
