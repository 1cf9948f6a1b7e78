import type { Pool } from 'pg'
import type { Actor } from '../act/types.ts'
import { checkLimit, checkPosition, checkUuid, MAX_POSITION } from '../check-input.ts'
import { withoutJit } from '../in-transaction.ts'
import { type Queryable, select, selectOne } from '../select.ts'
import type { Table } from '../tables.ts'
import { actionColumns, columns } from './columns.ts'
import { toCondition, unionOf, wayTo } from './filter.ts'
import type { Count, Filter, ListQuery, Page, RecordedAction, RowOf } from './row-types.ts'

/** The most rows that one page, or one count, reads. */
export const STRETCH_ROWS = 50_000
/** A pattern costs more for each row. */
const stretchFor = ({ cause, error }: Filter) =>
  cause !== undefined ? 4_000 : error !== undefined ? 20_000 : STRETCH_ROWS
/** So does a row that is found through its lane. */
const stretchOfParts = (table: Table, ordered: boolean, stretch: number) =>
  table === 'inbox' && !ordered ? Math.min(stretch, 20_000) : stretch
const GLANCE_ROWS = 2_000

export async function list<T extends Table>(
  pool: Pool,
  table: T,
  { limit, cursor, ...filter }: ListQuery = {},
): Promise<Page<RowOf[T]>> {
  const size = checkLimit(limit)
  const before = startOf(cursor)
  const values = [before, size + 1]
  const condition = toCondition(table, filter, values)
  const { narrow, parts, ordered } = wayTo(table, filter)
  const db = withoutJit(pool, !narrow)
  const stretch = stretchFor(filter)
  const whole = `tandem.${table}`
  const page = (rows: RowOf[T][]) => toPage(rows, size, (row) => row.position)
  const newest = (part: string, count: number) =>
    `(select * from ${part} part where position < $1 order by position desc limit ${count})`
  const among = (rows: string) =>
    select<RowOf[T]>(
      db,
      `select ${columns[table]} from ${rows} m where ${condition} order by m.position desc limit $2`,
      values,
    )

  // Left to itself the planner assumes that matches are spread evenly, and walks the whole primary key
  // to find a few old ones. So the newest rows come first, which is enough when matches are common;
  // then `position + 0` leaves it nothing but the filter's own index.
  if (narrow || !ordered) {
    const glanced = await among(newest(whole, GLANCE_ROWS))
    if (glanced.length > size) return page(glanced)
    const few = stretchOfParts(table, ordered, stretch)
    if (narrow || (await countUpTo(db, unionOf(parts, '1'), few)) < few) {
      const source = narrow ? whole : unionOf(parts)
      return page(
        await among(`(select * from tandem.${table} where position = any (array(
          select position from ${source} m where position + 0 < $1 and ${condition} order by position + 0 desc limit $2)))`),
      )
    }
  }

  const part = ordered ? (parts[0] as string) : whole
  const rows = await among(newest(part, stretch))
  if (rows.length > size) return page(rows)
  // Rows that arrived since have moved the end of the stretch up. Matches below it belong to the next page.
  const [last] = await select<{ position: string }>(
    db,
    `select m.position::text from ${part} m where position < $1
     order by m.position desc offset ${stretch - 1} limit 1`,
    [before],
  )
  if (!last) return { items: rows, nextCursor: null }
  return {
    items: rows.filter((row) => BigInt(row.position) >= BigInt(last.position)),
    nextCursor: last.position,
  }
}

async function countUpTo(db: Queryable, rows: string, max: number): Promise<number> {
  const text = `select count(*)::integer from (select from ${rows} m limit ${max}) m`
  return (await selectOne<{ count: number }>(db, text)).count
}

export function count(pool: Pool, table: Table, filter: Filter = {}): Promise<Count> {
  const values: unknown[] = []
  const condition = toCondition(table, filter, values)
  const { narrow, parts, ordered } = wayTo(table, filter)
  const stretch = stretchOfParts(table, ordered || narrow, stretchFor(filter))
  const rows = narrow ? `(select * from tandem.${table} m where ${condition})` : unionOf(parts)
  const order = ordered && !narrow ? 'order by position desc' : ''
  return selectOne(
    withoutJit(pool, !narrow),
    `select count(*) filter (where ${condition})::integer as count, count(*) < ${stretch} as exact
     from (select * from ${rows} m ${order} limit ${stretch}) m`,
    values,
  )
}

export type ActionsQuery = Pick<ListQuery, 'limit' | 'cursor'> & Pick<Actor, 'actionId'>

/** A row for each message that an action changed. */
export async function listActions(
  db: Queryable,
  { limit, cursor, actionId }: ActionsQuery = {},
): Promise<Page<RecordedAction>> {
  const size = checkLimit(limit)
  const rows = await select<RecordedAction>(
    db,
    `select ${actionColumns} from tandem.actions a
     where a.id < $1 and batch is distinct from 0 and ($3::uuid is null or run = $3) order by a.id desc limit $2`,
    [startOf(cursor), size + 1, actionId === undefined ? null : checkUuid('actionId', actionId)],
  )
  return toPage(rows, size, (row) => row.id)
}

const startOf = (cursor?: string) =>
  cursor === undefined ? String(MAX_POSITION) : checkPosition('cursor', cursor)

function toPage<Item>(rows: Item[], size: number, cursorOf: (row: Item) => string): Page<Item> {
  const last = rows.length > size ? rows[size - 1] : undefined
  return { items: rows.slice(0, size), nextCursor: last ? cursorOf(last) : null }
}
