import { describeError } from '../../runtime/describe-error.ts'
import {
  checkLimit,
  checkPosition,
  checkText,
  checkTime,
  checkUuid,
  invalid,
  MAX_POSITION,
} from '../check-input.ts'
import { checkOptions, PAGE } from '../check-options.ts'
import { withoutJit } from '../in-transaction.ts'
import { bind, select } from '../select.ts'
import type { NamedDatabase } from '../tables.ts'
import { actionColumns } from './columns.ts'
import { toPattern } from './filter.ts'
import type { Filter, Page, RecordedAction } from './row-types.ts'

export interface HistoryQuery extends Pick<Filter, 'since' | 'until'> {
  /** Part of anything that an entry says, in any letter case; or the id or correlation id of one of its messages. */
  search?: string
  /** The one that the action was given. */
  actionId?: string
  limit?: number
  cursor?: string
}

/** One action, however many messages it changed. `messageId` is the first of them. */
export interface HistoryEntry extends RecordedAction {
  database: string
  /** With it, `Admin.history` lists the messages. */
  actionId: string | null
  /** False when it found nothing to change. */
  changed: boolean
  messages: number
  /** The conditions that selected them, other than ids. */
  filter: Filter | null
  /** What it took from a subscriber, in words. */
  lost: string | null
}

export interface History extends Page<HistoryEntry> {
  unreachable: { database: string; error: string }[]
}

type Timed = HistoryEntry & { micros: string }

/** The manual actions on all these databases, newest first. One that fails is named, and left out. */
export async function history(databases: NamedDatabase[], query: HistoryQuery = {}): Promise<History> {
  checkOptions('history', query, { ...PAGE, search: true, actionId: true, since: true, until: true })
  const size = checkLimit(query.limit)
  const unreachable: History['unreachable'] = []
  const statements = databases.map((database, rank) => ({
    database,
    ...toStatement(query, database.name, rank, size + 1),
  }))
  const parts = await Promise.all(
    statements.map(({ database: { name, pool }, text, values }, rank) =>
      select<Timed>(withoutJit(pool), text, values).then(
        (rows) => rows.map((row) => ({ ...row, database: name, rank })),
        (error) => {
          unreachable.push({ database: name, error: describeError(error).error })
          return []
        },
      ),
    ),
  )
  // The sort is stable, so of two at one time the earlier database comes first, and within it the higher id.
  const all = parts.flat().sort((a, b) => Number(b.micros) - Number(a.micros))
  const last = all.length > size ? all[size - 1] : undefined
  return {
    items: all.slice(0, size).map(({ micros, rank, ...entry }) => entry),
    nextCursor: last ? `${last.micros}.${last.rank}.${last.id}` : null,
    unreachable,
  }
}

const MESSAGES = `coalesce((select sum(b.batch) from tandem.actions b where b.run = a.run and b.batch is not null),
  (message_id is not null)::integer)::integer`

/** An entry as text, in the words of the console and the command. */
const WORDS = `concat_ws(' ', actor, action, case when batch = 0 then 'changed nothing' end, subscription, note, lost ->> 'text',
  case when ${MESSAGES} > 1 then to_char(${MESSAGES}, 'FM999,999,999') || ' messages' else message_id end,
  (select string_agg(key || ' ' || value, ', ') from jsonb_each_text(filter)),
  (select string_agg(concat(path, ': ', before, ' ', after), ' ')
   from jsonb_to_recordset(changes) change (path text, before text, after text)))`

function toStatement(
  { search, actionId, since, until, cursor }: HistoryQuery,
  database: string,
  rank: number,
  limit: number,
) {
  const values: unknown[] = []
  const conditions = ['not follows']
  if (actionId !== undefined) conditions.push(`run = ${bind(values, checkUuid('actionId', actionId))}`)
  if (since !== undefined) conditions.push(`acted_at >= ${bind(values, checkTime('since', since))}`)
  if (until !== undefined) conditions.push(`acted_at < ${bind(values, checkTime('until', until))}`)
  if (search !== undefined) {
    const text = checkText('search', search)
    const ids = bind(values, [text, text.toLowerCase(), text.toUpperCase()])
    const touches = `message_id = any (${ids}) or correlation_id = any (${ids})`
    conditions.push(`(${touches} or run = any (array(select run from tandem.actions where ${touches}))
      or concat(${bind(values, database)}::text, ' ', ${WORDS}) ~* ${bind(values, toPattern(text))})`)
  }
  if (cursor !== undefined) {
    const [, micros, itsRank, id] =
      /^(\d{1,16})\.(\d{1,4})\.(\d+)$/.exec(cursor) ?? invalid('cursor must come from an earlier result')
    const before =
      rank === Number(itsRank) ? checkPosition('cursor', id) : rank > Number(itsRank) ? MAX_POSITION : 0
    const time = `timestamptz 'epoch' + ${bind(values, `${micros} microseconds`)}::interval`
    conditions.push(`(acted_at, a.id) < (${time}, ${bind(values, before)})`)
  }
  const text = `select ${actionColumns}, filter, lost ->> 'text' as lost, batch is distinct from 0 as changed, run as "actionId",
      ${MESSAGES} as messages,
      (extract(epoch from acted_at) * 1000000)::bigint::text as micros
    from tandem.actions a where ${conditions.join(' and ')} order by acted_at desc, a.id desc limit ${limit}`
  return { text, values }
}
