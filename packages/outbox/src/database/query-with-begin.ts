import pg from 'pg'

export const BEGIN = 'begin isolation level read committed'

export type Statement = string | pg.QueryConfig

/** pg's Query, with the part of its protocol for custom queries that its types leave out. */
const Query = pg.Query as unknown as new (
  statement: Statement,
  values: unknown[] | undefined,
  callback: (error: Error | null, result: pg.QueryResult) => void,
) => pg.Submittable & {
  prepare(connection: pg.Connection): void
  handleCommandComplete(message: unknown, connection: pg.Connection): void
  handleError(error: Error, connection: pg.Connection): void
}

/**
 * BEGIN can join only a statement with values. pg would take BEGIN's answer for that of a named statement,
 * and applies no `query_timeout` to a custom query.
 */
export function canCarryBegin(statement: Statement, values: unknown[] | undefined): boolean {
  const config = typeof statement === 'string' ? { text: statement } : statement
  const bound = values ?? config.values
  return Array.isArray(bound) && bound.length > 0 && !config.name && !('query_timeout' in config)
}

/**
 * Sends a transaction's first statement with BEGIN ahead of it, in one round trip. One Sync ends both, so the
 * server skips the statement if BEGIN fails. In pg's pipeline mode it would run, and commit by itself.
 */
export async function queryWithBegin(
  client: pg.ClientBase,
  statement: Statement,
  values: unknown[] | undefined,
  onBeginFailed: () => void,
): Promise<pg.QueryResult> {
  try {
    return await new Promise((resolve, reject) => {
      const query = new QueryWithBegin(statement, values, (error, result) =>
        error ? reject(error) : resolve(result),
      )
      query.onBeginFailed = onBeginFailed
      client.query(query)
    })
  } catch (error) {
    // As pg does, so that the stack leads to the caller and not to the socket.
    Error.captureStackTrace(error as Error)
    throw error
  }
}

class QueryWithBegin extends Query {
  onBeginFailed = () => {}
  #begun = false

  override prepare(connection: pg.Connection): void {
    connection.parse({ name: '', text: BEGIN, types: [] }, true)
    connection.bind({}, true)
    connection.execute({}, true)
    super.prepare(connection)
  }

  override handleCommandComplete(message: unknown, connection: pg.Connection): void {
    if (this.#begun) super.handleCommandComplete(message, connection)
    this.#begun = true
  }

  override handleError(error: Error, connection: pg.Connection): void {
    if (!this.#begun && error instanceof pg.DatabaseError) this.onBeginFailed()
    super.handleError(error, connection)
  }
}
