// Whatever decides what a page shows is in its URL. Ids go in the query, where any text is safe.
import type { Place, Table } from '@tandem/outbox/admin'
import { useSearch } from 'wouter/use-browser-location'

/** The path under which the console is served, without a final slash. Links and routes are relative to it. */
export const BASE_PATH = (
  document.querySelector<HTMLMetaElement>('[name=console-root]')?.content ?? ''
).slice(0, -1)

export type Query = Record<string, string | undefined>

export function withQuery(path: string, query: Query) {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]))
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path
}

export const useUrlQuery = (): Query => Object.fromEntries(new URLSearchParams(useSearch()))

export const pick = (query: Query, names: string[]): Query =>
  Object.fromEntries(names.flatMap((name) => (query[name] ? [[name, query[name]]] : [])))

/** The filters that mean the same in every table. */
export const COMMON_FILTERS = ['search', 'type', 'error', 'key', 'since', 'until']

export const tableUrl = (database: string, table: Table, query: Query = {}) =>
  withQuery(`/${table}`, { database, ...query })

export const messageUrl = (place: Pick<Place, 'database' | 'table' | 'messageId'>) =>
  withQuery(`/${place.table}/message`, { database: place.database, id: place.messageId })

export const sagaUrl = ({ database, name, id }: { database: string; name: string; id: string }) =>
  withQuery('/sagas/saga', { database, name, id })

export const traceUrl = (id: string) => withQuery('/trace', { id })

export const actionUrl = (database: string, id: string) => withQuery('/history/action', { database, id })
