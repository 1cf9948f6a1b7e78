import { act, setPaused } from './act.ts'
import { checkOneOf } from './check-input.ts'
import { history, list, show } from './list.ts'
import { groupParked } from './parked.ts'
import { createSeriesReader, STEP_MS } from './read-series.ts'
import { readStatus } from './read-status.ts'
import type { Admin, NamedDatabase, Table } from './types.ts'

/** The name goes into SQL, and may come from a URL. */
const known = <T extends Table>(table: T) => checkOneOf('table', table, ['outbox', 'inbox', 'held']) as T

/** Keep one for each database: it remembers the settled part of the overview's series. */
export function createAdmin({ name, pool }: NamedDatabase): Admin {
  const readSeries = createSeriesReader(pool)
  return {
    name,
    status: () => readStatus(pool, name),
    async overview() {
      const [status, series] = await Promise.all([readStatus(pool, name), readSeries()])
      return { ...status, stepMs: STEP_MS, series }
    },
    list: async (table, query) => list(pool, known(table), query),
    show: async (table, messageId) => show(pool, known(table), messageId),
    parked: () => groupParked(pool),
    act: async (table, action, filter, options) => act(pool, known(table), action, filter, options),
    pause: (subscription, by) => setPaused(pool, subscription, true, by),
    resume: (subscription, by) => setPaused(pool, subscription, false, by),
    history: (query) => history(pool, query),
  }
}
