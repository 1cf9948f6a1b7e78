import { SENSITIVE_HEADER } from '../../message/envelope.ts'
import { HIDDEN } from '../../runtime/hide-secrets.ts'
import { editRefusal, refusals } from '../act/refusals.ts'
import { ORIGINAL, REVISION } from '../edit/columns.ts'
import { IS_UNKNOWN } from '../fuse/read-waiting.ts'
import { ownActions } from '../record.ts'
import { iso } from '../select.ts'
import type { Table } from '../tables.ts'

export const createdAt = { outbox: 'created_at', inbox: 'received_at', held: 'created_at' }

/** A subject may be made of a sensitive field. Only `show` reads the payload, and can tell. */
const LISTED_SUBJECT = `case when subject is not null and headers ? '${SENSITIVE_HEADER}' then '${HIDDEN}' else subject end`

function common(table: Table): string {
  const allowed = Object.entries(refusals[table]).map(
    ([action, branches]) => `case when (case ${branches} end) is null then '${action}' end`,
  )
  return `m.position::text as position, message_id as "messageId", type, version, key, ${LISTED_SUBJECT} as subject,
    correlation_id as "correlationId", causation_id as "causationId", status, last_error as "lastError",
    ${iso(createdAt[table])} as "createdAt", ${iso('erased_at')} as "erasedAt",
    array_remove(array[${allowed.join(', ')}], null) as allowed`
}

/** The select list that turns a row `m` into a `RowOf[table]`. */
export const columns = {
  outbox: `${common('outbox')}, attempts, waiting, ${iso('next_attempt_at')} as "nextAttemptAt",
    ${iso('published_at')} as "publishedAt"`,
  inbox: `${common('inbox')}, subscription, source, attempts, ${iso('next_attempt_at')} as "nextAttemptAt",
    coalesce(claimed_until > now(), false) as running,
    coalesce((select s.paused from tandem.subscriptions s where s.name = m.subscription), false) as paused,
    parked_reason as "parkedReason",
    compensation_reason as "compensationReason", ${iso('finished_at')} as "finishedAt",
    case when ${IS_UNKNOWN} then ${iso('unknown_since')} end as "unknownSince",
    (select json_build_object('id', f.id::text, 'cause', f.cause, 'blown', f.blown_at is not null)
     from tandem.fuses f where f.id = m.fuse_id) as fuse`,
  held: `${common('held')}, checks, ${iso('deliver_at')} as "deliverAt", ${iso('next_check_at')} as "nextCheckAt",
    replace_key as "replaceKey", requested, decided_by as "decidedBy", ${iso('decided_at')} as "decidedAt"`,
}

export const actionColumns = `a.id::text as id, actor, action, a.message_id as "messageId", a.subscription, note,
  ${iso('acted_at')} as "actedAt", changes, ${iso('a.parked_at')} as "parkedAt", a.parked_reason as "parkedReason"`

export const editColumns = `(case ${editRefusal} end) is null as editable, ${REVISION} as revision,
  jsonb_pretty(${ORIGINAL}) as original`

/** The latest 200 failures of an inbox row `m`, oldest first. */
export const failuresColumn = `(
  select coalesce(json_agg(json_build_object(
    'attempt', attempt, 'kind', kind, 'error', error, 'stack', stack, 'repeats', repeats, 'failedAt', ${iso('f.failed_at')}) order by id), '[]')
  from (select * from tandem.inbox_failures where position = m.position order by id + 0 desc limit 200) f) as failures`

/** The latest 200 manual actions on a row `m`, oldest first. */
export const actionsColumn = (table: Table) => `(
  select coalesce(json_agg(recorded order by recorded.id::bigint), '[]')
  from (select ${actionColumns} from ${ownActions(table)}
        order by a.id + 0 desc limit 200) recorded) as actions`
