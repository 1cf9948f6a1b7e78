// What writers and operators do to the outbox. The relay's own statements are in relay/.

import { prepared } from '../database/own-pool.ts'
import { positionsOf, type Rows, type Sql } from '../database/sql.ts'

/** → pending, or held. Gives the ids that were new. The writer binds its values late. */
export const APPEND_MESSAGES = prepared(
  'select id from tandem.append_messages($1::jsonb, $2::jsonb, $3::jsonb, $4::integer) id',
)

/** → pending, for one message whose id should be new. It travels with the COMMIT. */
export const APPEND_LAST = 'select tandem.append_last($1, $2, $3)'

/** A message that the broker refused is due now. */
export const retry = (sql: Sql, rows: Rows) =>
  sql('update tandem.outbox set next_attempt_at = now() where position = any ($1)', positionsOf(rows))

/** published or discarded → pending, unless it has been erased. */
export const republish = (sql: Sql, rows: Rows) =>
  sql(
    `update tandem.outbox set status = 'pending', published_at = null where position = any ($1) and erased_at is null`,
    positionsOf(rows),
  )

/** pending → discarded. */
export const discard = (sql: Sql, rows: Rows) =>
  sql(
    `update tandem.outbox set status = 'discarded', waiting = false, next_attempt_at = null
     where position = any ($1)`,
    positionsOf(rows),
  )

/** Published and discarded messages lose their contents. */
export const eraseSent = (sql: Sql, rows: Rows) =>
  sql(
    `update tandem.outbox
     set erased_at = now(), data = 'null', headers = null, subject = null, traceparent = null, last_error = null
     where position = any ($1) and status <> 'pending' and erased_at is null`,
    positionsOf(rows),
  )
