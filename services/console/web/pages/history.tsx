import type { Page, RecordedAction } from '@tandem/outbox/admin'
import { ScrollText } from 'lucide-react'
import { databasePath, useApi } from '../api.ts'
import { ActionTable } from '../components/action-table.tsx'
import { DatabaseTabs, PageHeader } from '../components/layout.tsx'
import { Pager } from '../components/pager.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { plural } from '../format.ts'
import { useDatabase } from '../setup.ts'
import { useUrlQuery, withQuery } from '../urls.ts'

export function HistoryPage() {
  const database = useDatabase()
  const { cursor } = useUrlQuery()
  const answer = useApi<Page<RecordedAction>>(withQuery(databasePath(database, 'history'), { cursor }))
  return (
    <>
      <PageHeader title="History" about="Every manual action, from this console or the command line.">
        <DatabaseTabs urlOf={(name) => withQuery('/history', { database: name })} />
      </PageHeader>
      <Loaded answer={answer} what={`the history of ${database}`}>
        {({ items, nextCursor }) => (
          <section className="card">
            {items.length > 0 ? (
              <ActionTable actions={items} />
            ) : (
              <Empty icon={ScrollText} title={`Nobody has acted on the ${database} database`} />
            )}
            <Pager nextCursor={nextCursor}>{plural(items.length, 'action')}, newest first</Pager>
          </section>
        )}
      </Loaded>
    </>
  )
}
