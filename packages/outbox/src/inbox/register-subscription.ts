import type pg from 'pg'
import type { SubscriptionDefinition } from './subscription.ts'

/** Tells operators what this subscription handles, and notes since when, which its receipts tell the senders. */
export async function registerSubscription<Tx>(pool: pg.Pool, subscription: SubscriptionDefinition<Tx>) {
  const handlers = [...subscription.handlers.values()]
  await pool.query(
    `insert into tandem.subscriptions as s (name, ordered, types, compensated_types, rate_limit, has_reset, keeps_applied, types_since)
     values ($1, $2, $3, $4, $5, $7, $7, (
       select coalesce(jsonb_object_agg(type, jsonb_build_object('at', now(), 'earliest', $6::boolean)), '{}')
       from unnest($3::text[]) type))
     on conflict (name) do update
     set ordered = excluded.ordered, types = excluded.types, compensated_types = excluded.compensated_types,
         rate_limit = excluded.rate_limit, has_reset = $7, keeps_applied = s.keeps_applied or $7,
         types_since = (select coalesce(jsonb_object_agg(key, coalesce(s.types_since -> key, value)), '{}')
                        from jsonb_each(excluded.types_since))`,
    [
      subscription.name,
      subscription.ordered,
      handlers.map(({ event }) => event.type),
      handlers.flatMap(({ event, compensate }) => (compensate ? [event.type] : [])),
      subscription.rateLimit ?? null,
      subscription.startAt === 'earliest',
      subscription.reset !== undefined,
    ],
  )
}
