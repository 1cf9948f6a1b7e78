import { useQueries } from '@tanstack/react-query'
import { apiQuery, databasePath, REFRESH_MS } from './api.ts'
import { useSetup } from './setup.ts'

/** Grants seldom change, and the server asks again at each action. */
const RECHECK_MS = 10_000

/** For each database, whether the operator may act on it. Undefined while that is not known. */
export function useAccess(): Map<string, boolean | undefined> {
  const { databases, viewer } = useSetup()
  const answers = useQueries({
    queries: databases.map((database) => ({
      ...apiQuery<{ mayAct: boolean }>(databasePath(database, 'access')),
      enabled: !viewer,
      staleTime: RECHECK_MS,
      refetchInterval: ({ state }: { state: { data?: { ok: boolean } | undefined } }) =>
        state.data?.ok ? RECHECK_MS : REFRESH_MS,
    })),
  })
  return new Map(
    databases.map((database, at) => {
      const answer = answers[at]?.data
      return [database, viewer ? false : answer?.ok ? answer.data.mayAct : undefined]
    }),
  )
}

export const useMayAct = (database: string) => useAccess().get(database) === true
