import { iso, type Queryable, select } from '../select.ts'
import { IS_BYSTANDER } from '../stream/read-streams.ts'

/** A type that a database's relay sends to a subscription's queue. */
export interface QueueRoute {
  source: string
  subscription: string
  queue: string
  type: string
  /** What was published earlier never went this way. */
  since: string | null
}

/** The open routes of the subscribers that a topology names, or that this outbox has sent anything. */
export function readRoutes(db: Queryable): Promise<QueueRoute[]> {
  return select(
    db,
    `select claimed_source as source, name as subscription, concat(exchange, '.', name) as queue, type,
            ${iso('began')} as since
     from tandem.relay, tandem.subscribers b, jsonb_to_recordset(b.routes) route (type text, since bigint, until bigint),
       lateral (select case when route.since > 0 then coalesce(
         (select logged_at from tandem.stream_log where last_n > route.since order by last_n limit 1), now()) end) at (began)
     where until is null and not ${IS_BYSTANDER}
     order by name, type`,
  )
}

export const takesRoute = (
  message: { type: string; publishedAt: string | null },
  { type, since }: QueueRoute,
) => message.type === type && message.publishedAt !== null && message.publishedAt >= (since ?? '')
