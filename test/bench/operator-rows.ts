// What operator-queries.ts reads: in each table, 1,000,000 rows in one state, among a few in the others.

import { storeInInbox } from '../support/stored-inbox.ts'

/** An argument gives another size, for a quick trial. */
export const MANY = Number(process.argv[2] ?? 1_000_000)
const FEW = 5_000
export const STATES = ['pending', 'parked', 'finished']

export const idOf = (n) => `('0192f3a47c0070008000' || lpad(to_hex(${n}), 12, '0'))::uuid::text`

/**
 * One message every 10 ms until now, over 10,000 keys: parked ones, then finished, then pending. The newest are
 * finished too, so that no backlog is found by a glance at the end of the table. No two errors are equal.
 */
function messagesOf(state) {
  const [parked, finished, pending] = ['parked', 'finished', 'pending'].map((it) =>
    it === state ? MANY : FEW,
  )
  const rows = parked + finished + pending + FEW
  return `(
    select n, id, 'user-' || n % 10000 as key,
           case when n % 100000 = 1 then 'order.refunded' else 'order.placed' end as type,
           jsonb_build_object('orderId', id, 'userId', 'user-' || n % 10000, 'currency', 'USD',
                              'amountDue', n, 'redeemPoints', 0) as data,
           now() - (${rows} - n) * interval '10 milliseconds' as at,
           n <= ${parked} as stuck, n > ${parked + finished} and n <= ${rows - FEW} as backlog,
           case when n <= ${parked} then 'HTTP ' || (array[410, 500, 503])[n % 3 + 1] || ' for order ' || id end as error,
           now() - greatest(${parked + finished} - n, 0) * interval '10 milliseconds' as finished
    from generate_series(1, ${rows}) n, lateral (select ${idOf('n')} as id) named) m`
}

export function statementsToLoad(state) {
  const messages = messagesOf(state)
  return [
    `insert into tandem.subscriptions (name, types, compensated_types, ordered, has_reset)
   values ('points', '{order.placed,order.refunded}', '{order.placed}', true, true)`,
    `insert into tandem.outbox (message_id, correlation_id, type, key, data, size_bytes, created_at, status, waiting,
                              next_attempt_at, last_error, published_at)
   select id, id, type, key, data, 130, at, case when stuck or backlog then 'pending' else 'published' end, stuck,
          case when stuck and n <= 10000 then now() end, case when stuck and n <= 10000 then 'No queue is bound' end,
          case when not (stuck or backlog) then finished end
   from ${messages}`,
    storeInInbox(
      'subscription, source, message_id, correlation_id, type, key, ordered, data, size_bytes, received_at, status, parked_reason, last_error, next_attempt_at, finished_at',
      `select 'points', 'orders', id, id, type, key, true, data, 400, at,
          case when stuck then 'parked' when backlog then 'pending' when n % 200 = 7 then 'compensated' else 'done' end,
          case when stuck then 'retries_exhausted' end, error,
          case when backlog then at end, case when not (stuck or backlog) then finished end
   from ${messages}`,
    ),
    `insert into tandem.inbox_failures (position, attempt, kind, error, failed_at)
   select position, attempt, 'error', 'It failed', received_at from tandem.inbox, generate_series(1, 11) attempt
   where position <= 5000 or status = 'compensated'`,
    `insert into tandem.held (message_id, correlation_id, type, key, data, size_bytes, created_at, status, last_error, decided_at)
   select id, id, type, key, data, 130, at, case when stuck then 'parked' when backlog then 'prepared' else 'committed' end,
          error, case when not (stuck or backlog) then finished end
   from ${messages}`,
    // 5,000 actions on one message each, and then one action on as many as have finished.
    `insert into tandem.actions (actor, action, message_id, correlation_id, subscription, run, follows, batch)
   select 'ops', 'inbox.replay', ${idOf('n')}, ${idOf('n')}, 'points', md5(least(n, 5001)::text)::uuid, n > 5001,
          case when n <= 5000 then 1 when n % 1000 = 1 then 1000 end
   from generate_series(1, ${5000 + (state === 'finished' ? MANY : FEW)}) n`,
    // A saga for each message, in the same state.
    `insert into tandem.sagas (name, id, correlation_id, status, step, start, progress, stuck_at, stuck_reason, started_at, finished_at)
   select 'checkout', id, id, case when stuck or backlog then 'running' when n % 200 = 7 then 'undone' else 'completed' end,
          case when stuck or backlog then 'charge' end, jsonb_build_object('id', id, 'type', type, 'version', 1, 'data', data),
          '{"steps": ["charge"], "taken": [], "replies": [], "awaited": null, "cause": null}',
          case when stuck then at end, error, at, case when not (stuck or backlog) then finished end
   from ${messages}`,
    `insert into tandem.saga_log (saga, kind, message_id, type)
   select position, 'started', id, 'order.placed' from tandem.sagas where position <= 20000`,
    // Every publish has a number, and the subscriber has acknowledged none.
    `insert into tandem.stream_log (last_n, first_n, positions, types)
   select max(n), min(n), array_agg(position order by n), array_agg(type order by n)
   from (select row_number() over (order by position) as n, position, type from tandem.outbox where status = 'published') o
   group by (n - 1) / 500`,
    'update tandem.stream set epoch = 1, head = (select max(last_n) from tandem.stream_log)',
    `insert into tandem.stream_types (type, last_n) select unnest('{order.placed,order.refunded}'::text[]), head from tandem.stream`,
    `insert into tandem.subscribers (name, routes, in_topology, acknowledged, last_epoch, last_n, heard_at)
   select 'billing', '[{"type": "order.placed", "since": 0, "until": null}]', true, 0, 1, head, now() from tandem.stream`,
    'vacuum analyze',
  ]
}
