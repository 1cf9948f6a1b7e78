import type { Count, Page, Table } from '@tandem/outbox/admin'
import { useQueries } from '@tanstack/react-query'
import { SearchX } from 'lucide-react'
import { Link } from 'wouter'
import { apiQuery, countPath, listPath, useApi } from '../api.ts'
import { describeCount, placeName } from '../format.ts'
import { tables, useSearchable, useSetup } from '../setup.ts'
import { tableUrl } from '../urls.ts'
import { Card } from './layout.tsx'
import { MessageTable, type Row } from './message-table.tsx'
import { Empty, Notice } from './states.tsx'

interface Match {
  database: string
  table: Table
  /** Of the filter, as a URL has it. */
  query: { search: string; stuck?: 'true' }
}

/**
 * A key's messages, from every table of every database: first those that are stuck, however old, and then the latest.
 * `unread` could not be searched for an id, which the page has said already.
 */
export function KeyMatches({ search, unread }: { search: string; unread: string[] }) {
  const { bare } = useSearchable()
  const { databases } = useSetup()
  const places = [{ search, stuck: 'true' as const }, { search }].flatMap((query) =>
    databases.flatMap((database) => tables.map((table): Match => ({ database, table, query }))),
  )
  const answers = useQueries({
    queries: places.map(({ database, table, query }) =>
      apiQuery<Page<Row>>(listPath(database, table, { ...query, limit: '10' })),
    ),
  }).map(({ data }) => data)
  const matches = places.flatMap((place, index) => {
    const answer = answers[index]
    return answer?.ok && answer.data.items.length > 0 ? [{ ...place, rows: answer.data.items }] : []
  })
  const failed = places.filter((_, index) => answers[index]?.ok === false).map(({ database }) => database)
  const missing = [...new Set([...unread, ...failed])]
  const searching = answers.includes(undefined)

  if (matches.length > 0 || searching) {
    return (
      <>
        {missing.length > unread.length && (
          <Notice
            tone="bad"
            title={`${missing.join(' and ')} could not be searched, so messages may be missing`}
          />
        )}
        {searching && <div className="skeleton" role="progressbar" aria-label="Searching" />}
        {matches.map((match) => (
          <Matches key={`${match.database} ${match.table} ${match.query.stuck}`} {...match} />
        ))}
      </>
    )
  }
  return (
    <div className="card">
      {missing.length > 0 ? (
        <Empty icon={SearchX} title={`Cannot tell: ${missing.join(' and ')} could not be searched`}>
          The other databases have nothing under this text.
        </Empty>
      ) : (
        <Empty icon={SearchX} title={`Found no such ${bare}`}>
          Ids and keys must match in full. Finished messages are deleted once they pass their retention.
        </Empty>
      )}
    </div>
  )
}

function Matches({ database, table, query, rows }: Match & { rows: Row[] }) {
  const counted = useApi<Count>(countPath(database, table, query))
  return (
    <Card
      title={`${query.stuck ? 'Stuck in' : 'In'} ${placeName(database, table)}`}
      aside={
        <Link href={tableUrl(database, table, query)}>
          {counted?.ok ? `The latest ${rows.length} of ${describeCount(counted.data, 'message')}. ` : ''}List
          all
        </Link>
      }
    >
      <MessageTable database={database} table={table} rows={rows} />
    </Card>
  )
}
