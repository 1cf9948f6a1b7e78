import type { Queryable } from '../database/sql.ts'
import { types } from '../database/type-parsers.ts'

export type { Queryable }

export async function select<Row>(db: Queryable, sql: string, values: unknown[] = []): Promise<Row[]> {
  return (await db.query({ text: sql, values, types })).rows as Row[]
}

/** For a statement that always returns one row. */
export async function selectOne<Row>(db: Queryable, sql: string, values: unknown[] = []): Promise<Row> {
  return (await select<Row>(db, sql, values))[0] as Row
}

/** SQL for a time as ISO 8601, whatever the session's time zone and the pool's type parsers. */
export const iso = (time: string) => `to_char((${time}) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`

/** SQL for the whole milliseconds since a time, or null. */
export const ageMs = (time: string) => `round(date_part('epoch', clock_timestamp() - (${time})) * 1000)`

/** SQL that stands for a value, which it appends to `values`. */
export const bind = (values: unknown[], value: unknown) => `$${values.push(value)}`
