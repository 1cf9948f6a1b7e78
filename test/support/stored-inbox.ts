/** The columns of `tandem.inbox` that a test may give, each with its type and what it is otherwise. */
const COLUMNS = {
  subscription: ['text'],
  source: ['text'],
  message_id: ['text'],
  type: ['text'],
  version: ['integer', 1],
  key: ['text'],
  ordered: ['boolean'],
  data: ['jsonb'],
  raw: ['bytea'],
  size_bytes: ['integer'],
  subject: ['text'],
  correlation_id: ['text'],
  causation_id: ['text'],
  sent_at: ['timestamptz'],
  received_at: ['timestamptz', 'now()'],
  status: ['text'],
  finished_at: ['timestamptz'],
  attempts: ['integer', 0],
  next_attempt_at: ['timestamptz'],
  parked_reason: ['text'],
  compensation_reason: ['text'],
  last_error: ['text'],
  failed_at: ['timestamptz'],
}
const OF_MESSAGE = Object.keys(COLUMNS).slice(0, Object.keys(COLUMNS).indexOf('status')).join()

/** One statement that stores the rows of a query or a VALUES list, as `insert into tandem.inbox (columns)` would. */
export function storeInInbox(columns: string, rows: string): string {
  const given = columns.split(',').map((name) => name.trim())
  const unknown = given.find((name) => !(name in COLUMNS))
  if (unknown) throw new Error(`storeInInbox has no column ${unknown}`)
  const all = Object.entries(COLUMNS).map(
    ([name, [type, otherwise = null]]) => `${given.includes(name) ? name : otherwise}::${type} as ${name}`,
  )
  return `
    with given as materialized (
      select nextval('tandem.inbox_messages_position_seq') as position, ${all} from (${rows}) given (${columns})
    ), messages as (
      insert into tandem.inbox_messages (position, ${OF_MESSAGE}) overriding system value
      select position, ${OF_MESSAGE} from given
    ), outcomes as (
      insert into tandem.inbox_outcomes (position, subscription, finished_at, outcome)
      select position, subscription, finished_at, case status when 'pending' then 'compensating' else status end from given
      where status <> 'pending' or compensation_reason is not null
    ), troubles as (
      insert into tandem.inbox_troubles (position, attempts, retry_at, parked_reason, compensation_reason, last_error, failed_at)
      select position, greatest(attempts - (status = 'done')::integer, 0), next_attempt_at,
        case status when 'parked' then coalesce(parked_reason, 'rejected') end, compensation_reason, last_error, failed_at
      from given where status = 'parked' or attempts > 0 or coalesce(compensation_reason, last_error, failed_at::text) is not null
    )
    insert into tandem.inbox_lanes (subscription, name, key, head, next, listed, type, version, size_bytes, due_at)
    select distinct on (1, 2) subscription, tandem.lane_name(ordered, key, position), case when ordered then key end,
      position, case when ordered then position end, case when not ordered then array[position] end, type, version,
      size_bytes, case status when 'pending' then coalesce(next_attempt_at, now()) end
    from given where status in ('pending', 'parked') order by 1, 2, position
    on conflict do nothing`
}

/** Statements that give the rows of `tandem.inbox` which meet a condition a past, as in `attempts = 2, retry_at = now()`. */
export const giveTroubles = (changes: string, condition = 'true') => `
  insert into tandem.inbox_troubles (position) select position from tandem.inbox where ${condition} on conflict do nothing;
  with changed as (
    update tandem.inbox_troubles set ${changes}
    where position in (select position from tandem.inbox where ${condition}) returning *)
  insert into tandem.inbox_outcomes (position, subscription, outcome)
  select position, subscription, case when parked_reason is null then 'compensating' else 'parked' end
  from changed join tandem.inbox_messages using (position)
  where coalesce(parked_reason, compensation_reason) is not null on conflict do nothing;
  select tandem.settle_messages(array(select position from tandem.inbox_troubles))`

/** Statements that leave the lanes as a process would that has died with them in hand. */
export const abandonLanes = (changes = 'depth = 1') => `
  insert into tandem.inbox_workers (id, knows, alive_until) values (gen_random_uuid(), '{}', now());
  update tandem.inbox_lanes
  set worker = (select id from tandem.inbox_workers where knows = '{}' order by alive_until desc limit 1), claim = 1, ${changes}`
