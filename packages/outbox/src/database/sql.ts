import type { QueryConfig, QueryResult, QueryResultRow } from 'pg'

/** Values are scalars only, which every client binds alike. */
export type Value = string | number | boolean | null

/** Runs one statement. */
export type Sql = <Row>(text: string, ...values: Value[]) => Promise<Row[]>

export interface Queryable {
  query<Row extends QueryResultRow = QueryResultRow>(
    sql: string | QueryConfig,
    values?: unknown[],
  ): Promise<QueryResult<Row>>
}

export function pgSql(client: Queryable): Sql {
  return async <Row>(text: string, ...values: unknown[]) => (await client.query(text, values)).rows as Row[]
}

/** Rows of one of Tandem's tables. Positions stay text, so none is rounded. */
export type Rows = readonly { position: string }[]

/** One value for an array parameter. Nothing is quoted, so it takes numbers and UUIDs, and never a user's text. */
export const arrayOf = (items: readonly (string | number)[]): string => `{${items.join()}}`

export const positionsOf = (rows: Rows): string => arrayOf(rows.map((row) => row.position))

/** The statements that give one transaction these settings, which are Tandem's own and never a user's text. */
export const setLocal = (settings: Record<string, string | number>): string[] =>
  Object.entries(settings).map(([name, value]) => `set local ${name} = '${value}'`)
