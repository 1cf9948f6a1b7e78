import type pg from 'pg'
import { TandemError } from '../errors.ts'
import { type ConnectedLink, notInTransaction, type Reserved } from './link.ts'
import { PgConnection } from './pg-connection.ts'
import { writeStatements } from './send-ahead.ts'
import type { Sql, Value } from './sql.ts'
import { types } from './type-parsers.ts'

type PgLink = ConnectedLink & Required<Pick<ConnectedLink, 'reserve'>>

const links = new WeakMap<PgConnection, PgLink>()

export function pgLink(client: pg.ClientBase): PgLink {
  const connection = PgConnection.of(client)
  if (!connection) throw new TandemError('invalid_option', "Tandem needs pg's own client, and not pg-native")
  if (!links.has(connection))
    links.set(connection, (connection.pipelined ? pipelinedLink : queuedLink)(connection))
  return links.get(connection) as PgLink
}

function queuedLink(connection: PgConnection): PgLink {
  const { client } = connection
  const sql: Sql = <Row>(text: string, ...values: Value[]) =>
    new Promise<Row[]>((resolve, reject) => {
      client.query(statement(text, values, resolve, reject))
    })

  /** pg gives a custom query its turn by calling `submit`, and sends nothing else until it is answered. */
  function reserve(text: string, values: Promise<Value[]>): Reserved {
    const bound: Value[] = []
    let submit: unknown
    const rows = new Promise<unknown[]>((resolve, reject) => {
      const query = statement(text, bound, resolve, reject)
      const send = query.submit
      query.submit = function (wire) {
        // Only now is it certain what the statements before this one have left open.
        if (connection.status === 'I') return notInTransaction()
        void values.then((given) => {
          bound.push(...given)
          if (!connection.lost) send.call(this, wire)
        })
        return undefined
      }
      submit = query.submit
      // Before pg 8.23 a client's status is not known until the server next tells it.
      if (connection.status === undefined) client.query('', () => {})
      client.query(query)
    })
    return { rows, isLast: () => (connection.queue.at(-1)?.submit ?? submit) === submit }
  }

  const together = (text: string, values: Value[], following: string[]) =>
    new Promise((resolve, reject) => {
      client.query(statement(text, values, resolve, reject, following))
    })
  return Object.assign(sql, { connection, reserve, together })
}

/** In its pipeline mode, pg takes no custom query. */
function pipelinedLink(connection: PgConnection): PgLink {
  const sql: Sql = async <Row>(text: string, ...values: Value[]) => {
    const results = [await connection.client.query({ text, values, types })].flat()
    return (results.findLast(({ fields }) => fields.length > 0)?.rows ?? []) as Row[]
  }
  const reserve = (text: string, values: Promise<Value[]>) => ({
    rows: values.then((bound) => sql(text, ...bound)),
  })
  return Object.assign(sql, { connection, reserve })
}

const ignore = () => {}

/**
 * A custom query, which costs pg much less than one of its own, and whose rows no type parser of the application's
 * reaches. It is a plain object that reads `this`, because instrumentation copies it to change `text` and `callback`.
 */
function statement<Row>(
  text: string,
  values: Value[],
  resolve: (rows: Row[]) => void,
  reject: (error: Error) => void,
  following: string[] = [],
) {
  let columns: pg.FieldDef[] = []
  let rows: Row[] = []
  return {
    text,
    callback(error: Error | null, _result?: object) {
      if (error) reject(error)
      else resolve(rows)
    },
    submit(wire: pg.Connection): unknown {
      if (values.length === 0) return void wire.query(this.text)
      wire.stream.cork?.()
      wire.parse({ text: this.text } as pg.QueryParse, true)
      wire.bind({ values: values.map((value) => value?.toString() ?? null) }, true)
      wire.describe({ type: 'P' }, true)
      wire.execute({}, true)
      writeStatements(wire, following)
      wire.sync()
      return void wire.stream.uncork?.()
    },
    handleRowDescription({ fields }: { fields: pg.FieldDef[] }) {
      columns = fields
      rows = []
    },
    handleDataRow({ fields }: { fields: (string | null)[] }) {
      const row: Record<string, unknown> = {}
      for (const [index, { name, dataTypeID }] of columns.entries()) {
        const field = fields[index] ?? null
        row[name] = field === null ? null : types.getTypeParser(dataTypeID)(field)
      }
      rows.push(row as Row)
    },
    handleCommandComplete: ignore,
    handleEmptyQuery: ignore,
    handleError(error: Error) {
      this.callback(error)
    },
    handleReadyForQuery() {
      this.callback(null, { rows })
    },
  }
}
