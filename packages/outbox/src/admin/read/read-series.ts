import { iso, type Queryable, select } from '../select.ts'
import type { Step } from './status-types.ts'

export const STEP_MS = 10_000
const STEPS = 90
/** A row carries a time from before its commit, so the latest steps can still grow. */
const UNSETTLED_STEPS = 2

/** Counts the last 15 minutes. Settled steps are remembered, so a later call reads only the newest rows. */
export function createSeriesReader(db: Queryable): () => Promise<Step[]> {
  let settled: Step[] = []

  return async () => {
    const known = settled
    // Discarded rows are subtracted, which lets the large count come from an index alone.
    // The condition on `erased_at` is always true, and is there for the index that begins with it.
    const fresh = await select<Step>(
      db,
      `select ${iso('start')} as at,
         (select count(*) from tandem.outbox where published_at >= start and published_at < stop)::integer as published,
         ((select count(*) from tandem.inbox_outcomes
           where outcome in ('done', 'discarded') and subscription = any (array(select name from tandem.subscriptions))
             and finished_at >= start and finished_at < stop) - unusual.discarded)::integer as applied,
         unusual.compensated::integer,
         (select count(*) from tandem.inbox_failures where failed_at >= start and failed_at < stop)::integer as failed
       from (select date_bin($1, now(), 'epoch') - ago * $1::interval as start,
                    date_bin($1, now(), 'epoch') - (ago - 1) * $1::interval as stop
             from generate_series(1, ${STEPS}) ago) steps,
       lateral (select count(*) filter (where outcome = 'compensated') as compensated,
                       count(*) filter (where outcome = 'discarded') as discarded
                from tandem.inbox_outcomes
                where outcome in ('compensated', 'discarded') and finished_at >= start and finished_at < stop
                  and (erased_at is null or erased_at >= start)) unusual
       where start > $2 order by start`,
      [`${STEP_MS} milliseconds`, known.at(-1)?.at ?? '-infinity'],
    )
    const series = [...known, ...fresh].slice(-STEPS)
    settled = series.slice(0, -UNSETTLED_STEPS)
    return series
  }
}
