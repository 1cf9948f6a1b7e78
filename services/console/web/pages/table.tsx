import type { Table } from '@tandem/outbox/admin'
import { X } from 'lucide-react'
import { Link } from 'wouter'
import { FilterForm } from '../components/filter-form.tsx'
import { DatabaseTabs, PageHeader, Tabs } from '../components/layout.tsx'
import { Results } from '../components/results.tsx'
import { Clipped } from '../components/text.tsx'
import { capitalize, words } from '../format.ts'
import { useDatabase, useSearchable, useSetup } from '../setup.ts'
import { COMMON_FILTERS, pick, type Query, tableUrl, useUrlQuery } from '../urls.ts'

const about = {
  outbox: 'Messages written with a business change, for the relay to publish.',
  inbox: 'Messages received, and what became of each.',
  held: 'Messages that wait for a decision or a time before they enter the outbox.',
}

/** Filters that links set. They have no field, and show as chips. */
const chips = ['key', 'subscription', 'reason', 'cause', 'fuse', 'stuck'] as const

export function TablePage({ table }: { table: Table }) {
  const database = useDatabase()
  const query = useUrlQuery()
  const { statuses } = useSetup()
  const filter = pick(query, ['status', ...COMMON_FILTERS, ...chips])
  const fields = { search: capitalize(useSearchable().bare), type: 'Type', error: 'Error contains' }
  const urlWith = (change: Query) => tableUrl(database, table, { ...filter, ...change })
  return (
    <>
      <PageHeader title={capitalize(table)} about={about[table]}>
        <DatabaseTabs
          urlOf={(name) => urlWith({ database: name, subscription: undefined, fuse: undefined })}
        />
      </PageHeader>
      <div className="row">
        <Tabs
          label="Status"
          tabs={[undefined, ...statuses[table]].map((status) => ({
            text: capitalize(words(status ?? 'all')),
            href: urlWith({ status }),
            current: status === filter.status,
          }))}
        />
        {chips.map(
          (name) =>
            filter[name] && (
              <Link
                key={name}
                className="button"
                href={urlWith({ [name]: undefined })}
                title="Remove this filter"
              >
                <span className="muted">{name}</span>
                <Clipped>{filter[name]}</Clipped>
                <X size={13} aria-label="Remove" />
              </Link>
            ),
        )}
        {Object.keys(filter).length > 0 && (
          <Link className="button quiet" href={tableUrl(database, table)}>
            Clear filters
          </Link>
        )}
      </div>
      <FilterForm fields={fields} filter={filter} urlWith={urlWith}>
        <Results key={urlWith({})} database={database} table={table} filter={filter} />
      </FilterForm>
    </>
  )
}
