import { iso, type Queryable, select } from './select.ts'

/** A type that a database's relay sends to a subscription's queue. */
export interface Route {
  source: string
  subscription: string
  queue: string
  type: string
  /** What was published earlier never went this way. */
  since: string | null
}

export function readRoutes(db: Queryable): Promise<Route[]> {
  return select(
    db,
    `select source, subscription, concat(topology ->> 'exchange', '.', subscription) as queue, type,
            ${iso('since')} as since
     from tandem.relay, jsonb_to_recordset(routes) as (source text, subscription text, type text, since timestamptz)`,
  )
}

export const takesRoute = (message: { type: string; publishedAt: string | null }, { type, since }: Route) =>
  message.type === type && message.publishedAt !== null && message.publishedAt >= (since ?? '')
