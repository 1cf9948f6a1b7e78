import type { Overview, StatusProblem } from '@tandem/outbox/admin'
import { useQueries } from '@tanstack/react-query'
import { type Answer, databasePath, queries, REFRESH_MS, request } from './api.ts'
import { sum } from './format.ts'
import { useSetup } from './setup.ts'

const SAMPLED_MS = 15 * 60_000

export type JudgedOverview = Overview & { problems: StatusProblem[] }

export interface SampledOverview extends JudgedOverview {
  /** The database keeps no history of its backlog, so the page collects one while it is open. */
  samples: { at: string; outbox: number; inbox: number; parked: number }[]
}

export const countParked = ({ backlog }: Overview) =>
  backlog.held.parked + sum(backlog.inbox.map((inbox) => inbox.parked))

async function readOverview(database: string): Promise<Answer<SampledOverview>> {
  const answer = await request<JudgedOverview>(databasePath(database, 'overview?wait=false'))
  if (!answer.ok) return answer
  const { now, backlog } = answer.data
  const previous = queries.getQueryData<Answer<SampledOverview>>(['overview', database])
  const kept = previous?.ok
    ? previous.data.samples.filter(({ at }) => Date.parse(now) - Date.parse(at) < SAMPLED_MS)
    : []
  const sample = {
    at: now,
    outbox: backlog.outbox.pending,
    inbox: sum(backlog.inbox.map((inbox) => inbox.pending)),
    parked: countParked(answer.data),
  }
  return {
    ok: true,
    data: { ...answer.data, samples: answer.data.counted?.at === null ? kept : [...kept, sample] },
  }
}

/** Each database is asked by itself, so one that is slow or away delays no other. */
export function useOverviews() {
  const { databases } = useSetup()
  const results = useQueries({
    queries: databases.map((database) => ({
      queryKey: ['overview', database],
      queryFn: () => readOverview(database),
      // Whatever else comes to use it need not ask again.
      staleTime: REFRESH_MS,
    })),
  })
  const all = databases.map((database, index) => ({ database, answer: results[index]?.data }))
  return { all, reachable: all.flatMap(({ answer }) => (answer?.ok ? [answer.data] : [])) }
}

/** A subscription as the last overview of its database had it. */
export const useSubscription = (database: string, name: string | null | undefined) =>
  useOverviews()
    .reachable.find((overview) => overview.database === database)
    ?.subscriptions.find((subscription) => subscription.name === name)
