// One message in full. This is the only place where a payload leaves the admin API, so it is where fields are hidden.

import { isUtf8 } from 'node:buffer'
import { randomUUID } from 'node:crypto'
import type { Pool } from 'pg'
import { SENSITIVE_HEADER } from '../../message/envelope.ts'
import { hideFields, sensitiveValues } from '../../message/sensitive.ts'
import { HIDDEN, hideValues } from '../../runtime/hide-secrets.ts'
import type { Actor } from '../act/types.ts'
import { checkActor, checkText } from '../check-input.ts'
import { inTransaction } from '../in-transaction.ts'
import { type Queryable, select } from '../select.ts'
import type { Table } from '../tables.ts'
import { actionsColumn, columns, editColumns, failuresColumn } from './columns.ts'
import { readHiddenPaths } from './hidden-paths.ts'
import type { DetailOf } from './row-types.ts'
import { spellBytes } from './spell-bytes.ts'

type AnyDetail = DetailOf[Table] & Partial<Pick<DetailOf['inbox'], 'raw' | 'original'>>

export async function show<T extends Table>(
  db: Queryable,
  table: T,
  messageId: string,
): Promise<DetailOf[T][]> {
  const shown: AnyDetail[] = []
  for (const row of await readWhole(db, table, messageId))
    shown.push(hide(row, await readHiddenPaths(db, row)))
  return shown as DetailOf[T][]
}

/** Nothing is given out unless its record has committed. */
export function reveal<T extends Table>(
  pool: Pool,
  table: T,
  messageId: string,
  by: Actor,
): Promise<DetailOf[T][]> {
  const { actor, note, actionId = randomUUID() } = checkActor(Object(by))
  return inTransaction(pool, 'repeatable read', async (tx) => {
    await tx.query(
      `insert into tandem.actions (actor, note, action, run, follows, message_id, correlation_id, subscription)
       select $1, $2, '${table}.reveal', $3, row_number() over () > 1, message_id, correlation_id,
              ${table === 'inbox' ? 'subscription' : 'null'}
       from tandem.${table} where message_id = $4`,
      [actor, note, actionId, checkText('id', messageId)],
    )
    return (await readWhole(tx, table, messageId)).map((row) => hide(row, [])) as DetailOf[T][]
  })
}

async function readWhole(db: Queryable, table: Table, messageId: string): Promise<AnyDetail[]> {
  const rows = await select<DetailOf[Table] & { raw?: Buffer | null }>(
    db,
    `select ${columns[table]}, case when erased_at is null then jsonb_pretty(data) end as payload, subject, traceparent,
       coalesce(headers, '{}') as headers, ${actionsColumn(table)}
       ${table === 'inbox' ? `, raw, ${failuresColumn}, ${editColumns}` : ''}
     from tandem.${table} m where message_id = $1 order by m.position + 0`,
    [checkText('id', messageId)],
  )
  return rows.map(
    (row) => (row.raw ? { ...row, raw: spellBytes(row.raw), rawIsUtf8: isUtf8(row.raw) } : row) as AnyDetail,
  )
}

function hide(row: AnyDetail, paths: string[]): AnyDetail {
  const { payload, original, raw, subject } = row
  const { [SENSITIVE_HEADER]: _, ...headers } = row.headers
  const values = [payload, original].flatMap((json) => sensitiveValues(json ?? 'null', paths))
  return {
    ...row,
    hidden: paths,
    subject: subject && hideValues(subject, values),
    payload: payload && hideFields(payload, paths),
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, text]) => [name, hideValues(text, values)]),
    ),
    ...(original && { original: hideFields(original, paths) }),
    // Bytes are kept because something was wrong with them, so no path can be trusted to find a field there.
    ...(raw && paths.length > 0 && { raw: HIDDEN, rawIsUtf8: true }),
  }
}
