import type { Table } from '@tandem/outbox/admin'
import { QueryClient, queryOptions, useQuery } from '@tanstack/react-query'
import { BASE_PATH, type Query, withQuery } from './urls.ts'

export const REFRESH_MS = 2000

export const queries = new QueryClient({
  // A console on loopback works while the browser thinks that it is offline. An answer is not kept once its page has
  // gone, or on a slow return it would pass for the present state.
  defaultOptions: { queries: { networkMode: 'always', refetchInterval: REFRESH_MS, gcTime: 0 } },
})

/**
 * A failure is a value, not a throw. A query that has only ever thrown goes back to "loading" at each
 * refresh, which would make the notice of an outage blink.
 */
export type Answer<Data> = { ok: true; data: Data } | { ok: false; error: string; status: number | null }

export const readToken = () => sessionStorage.getItem('tandem.token')
export const storeToken = (token: string) => sessionStorage.setItem('tandem.token', token)
export const forgetToken = () => sessionStorage.removeItem('tandem.token')

/** A GET, or with a body a POST. */
export async function request<Data>(path: string, body?: object): Promise<Answer<Data>> {
  const token = readToken()
  try {
    const response = await fetch(`${BASE_PATH}/api${path}`, {
      method: body ? 'POST' : 'GET',
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
      // An action is never given up on: it would go on without us.
      signal: body ? null : AbortSignal.timeout(20_000),
    })
    const json = await response.json()
    if (response.ok) return { ok: true, data: json }
    return { ok: false, error: json.detail ?? json.title, status: response.status }
  } catch {
    return { ok: false, error: 'The console’s server does not answer.', status: null }
  }
}

export const apiQuery = <Data>(path: string) =>
  queryOptions({ queryKey: [path], queryFn: () => request<Data>(path) })

/** Undefined until the first answer, and then kept fresh. */
export const useApi = <Data>(path: string) => useQuery(apiQuery<Data>(path)).data

export const databasePath = (database: string, rest: string) =>
  `/databases/${encodeURIComponent(database)}/${rest}`

export const listPath = (database: string, table: Table, query: Query) =>
  withQuery(databasePath(database, table), query)

export const countPath = (database: string, table: Table, query: Query) =>
  withQuery(databasePath(database, `${table}/count`), query)

export const messagePath = (database: string, table: Table, id: string) =>
  withQuery(databasePath(database, `${table}/message`), { id })
