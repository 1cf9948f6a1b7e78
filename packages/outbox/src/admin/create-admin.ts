import { act, setPaused } from './act.ts'
import { checkOneOf } from './check-input.ts'
import { withoutJit } from './in-transaction.ts'
import { history, list, show } from './list.ts'
import { groupParked } from './parked.ts'
import { createSeriesReader, STEP_MS } from './read-series.ts'
import { readStatus } from './read-status.ts'
import type { Admin, NamedDatabase, Table } from './types.ts'

/** The name goes into SQL, and may come from a URL. */
const known = <T extends Table>(table: T) => checkOneOf('table', table, ['outbox', 'inbox', 'held']) as T

/** Keep one for each database: it remembers the settled part of the overview's series. */
export function createAdmin({ name, pool }: NamedDatabase): Admin {
  const db = withoutJit(pool)
  const readSeries = createSeriesReader(db)
  return {
    name,
    status: () => readStatus(pool, name),
    async overview() {
      const [status, series] = await Promise.all([readStatus(pool, name), readSeries()])
      return { ...status, stepMs: STEP_MS, series }
    },
    list: async (table, query) => list(db, known(table), query),
    show: async (table, messageId) => show(db, known(table), messageId),
    parked: () => groupParked(db),
    act: async (table, action, filter, options) => act(pool, known(table), action, filter, options),
    pause: (subscription, by) => setPaused(pool, subscription, true, by),
    resume: (subscription, by) => setPaused(pool, subscription, false, by),
    history: (query) => history(db, query),
  }
}
