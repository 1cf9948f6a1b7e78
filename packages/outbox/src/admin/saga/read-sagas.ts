// Sagas as an operator sees them, read from their rows and logs. steer.ts has what can be done to them.

import { CONTROL_PREFIX } from '../../saga/control.ts'
import type { Progress } from '../../saga/store.ts'
import { checkLimit, checkOneOf, checkPosition, checkText } from '../check-input.ts'
import type { Page } from '../read/row-types.ts'
import { bind, iso, type Queryable, select } from '../select.ts'
import { listSteps, tell } from './tell.ts'
import type { SagaCounts, SagaDetail, SagaLogEntry, SagaQuery, SagaRow } from './types.ts'

const OPEN = 'finished_at is null'
const STUCK = `${OPEN} and stuck_at <= now()`

const CONDITIONS = {
  running: `${OPEN} and status = 'running'`,
  undoing: `${OPEN} and status = 'undoing'`,
  stuck: STUCK,
  completed: `finished_at is not null and status = 'completed'`,
  undone: `finished_at is not null and status = 'undone'`,
}
export const sagaStatuses = Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]

const COLUMNS = `position::text, name, id, correlation_id as "correlationId", status, step,
  case when ${STUCK} then stuck_reason end as stuck, progress -> 'cause' as cause,
  ${iso('started_at')} as "startedAt", ${iso('finished_at')} as "finishedAt"`

/** One entry for each definition, idle ones too. It reads only the open sagas, and those that have just ended. */
export const countSagas = (db: Queryable): Promise<SagaCounts[]> =>
  select(
    db,
    `select name, ${sagaStatuses.map((one) => `(count(*) filter (where state = '${one}'))::integer as ${one}`)}
     from (select name collate "C", null as state from tandem.subscriptions where $1 || name = any (types)
           union all
           select name, case when stuck_at <= now() then 'stuck' else status end from tandem.sagas where ${OPEN}
           union all
           select name, status from tandem.sagas where finished_at > now() - interval '1 minute') s
     group by name order by name`,
    [CONTROL_PREFIX],
  )

export async function listSagas(db: Queryable, query: SagaQuery = {}): Promise<Page<SagaRow>> {
  const size = checkLimit(query.limit)
  const values: unknown[] = []
  const conditions = ['true']
  for (const field of ['name', 'id'] as const) {
    if (query[field] !== undefined)
      conditions.push(`${field} = ${bind(values, checkText(field, query[field]))}`)
  }
  if (query.status !== undefined)
    conditions.push(CONDITIONS[checkOneOf('status', query.status, sagaStatuses)])
  if (query.cursor !== undefined)
    conditions.push(`position < ${bind(values, checkPosition('cursor', query.cursor))}`)
  const rows = await select<SagaRow>(
    db,
    `select ${COLUMNS} from tandem.sagas s where ${conditions.join(' and ')} order by s.position desc limit ${size + 1}`,
    values,
  )
  return {
    items: rows.slice(0, size),
    nextCursor: rows.length > size ? (rows[size - 1]?.position ?? null) : null,
  }
}

export async function showSaga(db: Queryable, name: string, id: string): Promise<SagaDetail | undefined> {
  return (await readSagas(db, 'name = $1 and id = $2', [checkText('name', name), checkText('id', id)]))[0]
}

/** SQL for who sent a message to the saga `s`. The record's note begins with the saga's id. */
const senderOf = (messageId: string) => `(
  select jsonb_build_object('actor', actor, 'note', nullif(substr(note, length(s.id) + 3), ''), 'at', ${iso('acted_at')})
  from tandem.actions a where a.message_id = ${messageId} and starts_with(action, 'saga.') limit 1)`

/** Every message that reaches a saga gets an entry in its log, so a request that has none is still on its way. */
const REQUESTED = `(
  select ${senderOf('o.message_id')} || jsonb_build_object('action', o.data -> 'action') from tandem.outbox o
  where s.finished_at is null and o.correlation_id = s.correlation_id and o.subject = s.id
    and o.type = '${CONTROL_PREFIX}' || s.name and o.data ->> 'action' in ('undo', 'skip') and o.status <> 'discarded'
    and not exists (select from tandem.saga_log l where l.saga = s.position and l.message_id = o.message_id)
    and not exists (select from tandem.inbox i where i.message_id = o.message_id and i.finished_at is not null)
  limit 1)`

/** The newest 20 sagas that meet a condition, each whole. */
export async function readSagas(db: Queryable, condition: string, values: unknown[]): Promise<SagaDetail[]> {
  const rows = await select<
    SagaRow &
      Pick<Progress, 'steps' | 'awaited'> &
      Pick<SagaDetail, 'requested'> & { log: Omit<SagaLogEntry, 'text'>[] }
  >(
    db,
    `select ${COLUMNS}, progress -> 'steps' as steps, progress -> 'awaited' as awaited, ${REQUESTED} as requested,
       (select json_agg(json_build_object('at', ${iso('logged_at')}, 'kind', kind, 'step', l.step,
                                          'messageId', message_id, 'type', type, 'detail', detail,
                                          'by', ${senderOf('l.message_id')}) order by l.position)
        from (select * from tandem.saga_log where saga = s.position order by position limit 1000) l) as log
     from (select * from tandem.sagas where ${condition} order by position + 0 desc limit 20) s`,
    values,
  )
  return rows.map(({ steps, awaited, log, ...row }) => ({
    ...row,
    steps: listSteps(steps, log, awaited?.step),
    log: log.map((entry) => ({ ...entry, text: tell(entry) })),
    awaited: awaited?.ids ?? [],
    allowed: row.finishedAt
      ? []
      : !row.requested && (row.status === 'running' || row.stuck)
        ? ['retry', 'undo']
        : ['retry'],
  }))
}
