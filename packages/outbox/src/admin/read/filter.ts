import { checkEach, checkOneOf, checkPosition, checkText, checkTime, invalid } from '../check-input.ts'
import { behindFuse } from '../fuse/read-waiting.ts'
import { bind } from '../select.ts'
import { statuses, type Table } from '../tables.ts'
import { createdAt } from './columns.ts'
import type { Filter } from './row-types.ts'

/**
 * An error without what differs from one message to the next. Numbers stay: HTTP 410 and HTTP 503 are two causes.
 * An inbox message's own values are gone from its `cause` already.
 * The first step takes the message's own ids out, and is cheap. The second takes times, UUIDs and other long ids.
 */
export const withoutOwnIds = (table: Table) =>
  ['message_id', 'correlation_id', 'subject', 'key'].reduce(
    (error, id) =>
      `replace(${error}, case when ${id} collate "C" ~ '[0-9]' and ${id} collate "C" !~ '^[0-9]{1,3}$' then ${id} else '' end collate "default", '#')`,
    `left(${table === 'inbox' ? 'cause' : 'last_error'}, 2000)`,
  )
const OTHER_IDS = String.raw`\d{4}-\d\d-\d\dT[\d:.]+Z?|[\dA-Fa-f]{8}(-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}|[\dA-Fa-f]{16,}|\d{9,}`
/** A long one keeps both ends, and a hash for what lies between. `offset 0` has the patterns run once. */
export const toCause = (error: string) => `(
  select case when length(whole) > 200 then left(whole, 100) || ' … ' || right(whole, 86) || ' [' || left(md5(whole), 8) || ']'
              else coalesce(nullif(whole, ''), 'no error') end
  from (select btrim(regexp_replace(regexp_replace(${error} collate "C", '${OTHER_IDS}', '#', 'g'), '\\s\\s+|\\n', ' ', 'g'))
        offset 0) cleaned (whole))`

/** A UUID is the same in either case, and other systems often show it in capitals. */
export const spellingsOf = (id: string): string[] =>
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id)
    ? [...new Set([id, id.toLowerCase(), id.toUpperCase()])]
    : [id]

/**
 * For `~*`, to find a part of some text in any letter case. A page may show that text on one line, so a space stands
 * for a line break too. Under the C locale PostgreSQL knows the cases of ASCII alone, so the others are spelt out.
 */
export const toPattern = (text: string) =>
  text
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/[ \t\r\n]+/g, '\\s+')
    .replace(
      /(?![a-zA-Z])\p{Cased}/gu,
      (letter) => `(?:${letter}|${letter.toLowerCase()}|${letter.toUpperCase()})`,
    )

const STUCK = {
  outbox: 'next_attempt_at is not null',
  inbox: `(status = 'parked' or status = 'pending' and (last_error is not null or next_attempt_at < now() - interval '1 minute'))`,
  held: `(status = 'parked' or status = 'prepared' and last_error is not null)`,
}

/** A filter as SQL on a row `m`. An unknown or empty condition is refused: ignoring it would widen an action. */
export function toCondition(table: Table, filter: Filter, values: unknown[]): string {
  const conditions = Object.entries(filter)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => {
      const text = () => bind(values, checkText(name, value))
      const inboxOnly = (sql: string) =>
        table === 'inbox' ? sql : invalid(`${name} applies only to the inbox`)
      switch (name) {
        case 'ids':
          return `message_id = any (${bind(values, checkEach(name, value, checkText))})`
        case 'positions':
          return `m.position = any (${bind(values, checkEach(name, value, checkPosition))})`
        case 'except':
          return `m.position <> all (${bind(values, checkEach(name, value, checkPosition))})`
        case 'stuck':
          return value === true ? STUCK[table] : invalid('stuck must be true')
        case 'search': {
          const any = `any (${bind(values, spellingsOf(checkText(name, value)))})`
          return `(message_id = ${any} or correlation_id = ${any} or key = ${any})`
        }
        case 'status':
          return `status = '${checkOneOf(name, value, statuses[table])}'`
        case 'type':
          // A message that could not be read may have an empty type.
          return `type = ${value === '' ? `''` : text()}`
        case 'key':
          return `key = ${text()}`
        case 'since':
          return `${createdAt[table]} >= ${bind(values, checkTime(name, value))}`
        case 'until':
          return `${createdAt[table]} < ${bind(values, checkTime(name, value))}`
        case 'error':
          return `last_error ~* ${bind(values, toPattern(checkText(name, value)))}`
        case 'cause':
          return `${toCause(withoutOwnIds(table))} = ${text()}`
        case 'subscription':
          return inboxOnly(`subscription = ${text()}`)
        case 'fuse': {
          const id = bind(values, checkPosition(name, value))
          return inboxOnly(`(m.fuse_id = ${id} or m.position in (select b.position from ${behindFuse(id)}))`)
        }
        case 'reason':
          return inboxOnly(`status = 'parked' and parked_reason = ${text()}`)
        default:
          return invalid(`${name} is not a filter`)
      }
    })
  return conditions.join(' and ') || 'true'
}

/**
 * How a filter's rows are found without reading the table's history. `narrow`: an index gives them, and they are
 * few. Otherwise they all lie in the `parts`, each of which is one index: a single one, by position, if `ordered`.
 */
export function wayTo(table: Table, filter: Filter): { narrow: boolean; parts: string[]; ordered: boolean } {
  const { ids, positions, search, key, reason, fuse, stuck } = filter
  // The inbox's part for pending messages holds the parked ones too.
  const unfinished = fuse !== undefined || (table === 'inbox' && stuck && !filter.status)
  const status = reason !== undefined ? 'parked' : unfinished ? 'pending' : filter.status
  return {
    narrow: (ids ?? positions ?? search ?? key) !== undefined,
    parts: partsWith(table, status && checkOneOf('status', status, statuses[table])),
    ordered: status !== 'pending',
  }
}

/** The same as one relation. */
export function sourceOf(table: Table, filter: Filter): string {
  const { narrow, parts } = wayTo(table, filter)
  return narrow ? `tandem.${table}` : unionOf(parts)
}

export const unionOf = (parts: string[], what = '*') =>
  `(${parts.map((part) => `select ${what} from ${part} part`).join(' union all ')})`

/** As `tandem.inbox_unfinished`, but a LIMIT on this also counts the finished rows that have to be read. */
const IN_LANES = `(select i.* from tandem.inbox_lanes l, tandem.lane_reach(l) m,
  lateral (select * from tandem.inbox i where i.position = m.position offset 0) i)`

// The indexes are partial, and the planner uses one only if the query spells out its predicate.
function partsWith(table: Table, status: string | undefined): string[] {
  const where = (condition: string) => `(select * from tandem.${table} where ${condition})`
  if (!status || ['published', 'done', 'committed'].includes(status)) return [`tandem.${table}`]
  if (status === 'pending')
    return table === 'inbox' ? [IN_LANES] : [where(`status = 'pending' and not waiting`), where('waiting')]
  if (table !== 'inbox') return [where(`status = '${status}'`)]
  return [`(select * from tandem.inbox where outcome = '${status === 'expired' ? 'discarded' : status}')`]
}
