// Replaces a parked message's payload and replays it, in one transaction whose record keeps both payloads.

import type { Pool } from 'pg'
import { pgSql } from '../../database/sql.ts'
import * as inbox from '../../inbox/operator.ts'
import { type Headers, ROUNDED_HEADER } from '../../message/envelope.ts'
import { findRounded } from '../../message/rounded-integers.ts'
import { wake } from '../act/act.ts'
import { editRefusal } from '../act/refusals.ts'
import type { ActOptions } from '../act/types.ts'
import { AdminError } from '../admin-error.ts'
import { checkActor, checkText, invalid } from '../check-input.ts'
import { inTransaction } from '../in-transaction.ts'
import { readHiddenPaths } from '../read/hidden-paths.ts'
import { PARKING } from '../record.ts'
import { type Queryable, select, selectOne } from '../select.ts'
import { checkJson } from './check-json.ts'
import { REVISION } from './columns.ts'
import { keepHidden } from './keep-hidden.ts'
import { listChanges } from './list-changes.ts'
import type { EditResult, EditTarget } from './types.ts'

/** The most that any sender can be set to allow. */
const MAX_TEXT_BYTES = 2 ** 27

/** The payload stays text all the way to PostgreSQL, since JSON.parse would round its numbers. */
export async function edit(
  pool: Pool,
  target: EditTarget,
  given: string,
  options: ActOptions,
): Promise<EditResult> {
  const { actor, note, actionId } = checkActor(options)
  const { messageId, revision } = target
  const dryRun = Boolean(options.dryRun)
  if (typeof given !== 'string') invalid('payload must be JSON text')
  if (Buffer.byteLength(given) > MAX_TEXT_BYTES) invalid(`The payload is over ${MAX_TEXT_BYTES} bytes`)
  if (revision !== undefined && !Number.isInteger(revision)) invalid('revision must be a whole number')
  checkJson(given)

  const changes = await inTransaction(pool, 'read committed', async (tx) => {
    const row = await lockRow(tx, target)
    // A statement of its own, so that it sees an edit for which the lock has waited.
    const now = await readRow(tx, row.position, given)
    const conflict = (why: string) => new AdminError('conflict', `${messageId} cannot be edited: ${why}`)
    if (now.refusal) throw conflict(now.refusal)
    if (revision !== undefined && revision !== now.revision)
      throw conflict(`it is at revision ${now.revision}, not ${revision}. Read its payload again`)
    const requireFit = (bytes: number) =>
      bytes <= now.maxBytes || invalid(`The payload is ${bytes} bytes, over the limit of ${now.maxBytes}`)
    requireFit(now.bytes)
    // A worker looks for such an integer only in a message that arrived with one.
    const rounded = !now.headers?.[ROUNDED_HEADER] && findRounded(JSON.parse(given), () => given)
    if (rounded) invalid(`JavaScript would round ${rounded}. Put it in quotes`)
    const { edited } = await selectOne<{ edited: string }>(tx, 'select $1::jsonb::text as edited', [given])
    const { payload, before, after } = keepHidden(now.payload, edited, await readHiddenPaths(tx, now))
    requireFit(Buffer.byteLength(payload))
    const changes = await listChanges(tx, before, after)
    if (changes.length === 0) invalid('The payload is unchanged. To run the message as it is, replay it')
    if (dryRun) return changes

    await tx.query(
      `insert into tandem.actions (actor, note, action, message_id, correlation_id, subscription,
                                   edited_position, payload_before, payload_after, changes, run, parked_at, parked_reason)
       select $1, $2, 'inbox.edit', message_id, correlation_id, subscription, position, data, $4, $5, $6, ${PARKING}
       from tandem.inbox where position = $3`,
      [actor, note, row.position, payload, JSON.stringify(changes), actionId],
    )
    await inbox.edit(pgSql(tx), [row], payload)
    return changes
  })
  if (!dryRun) await wake(pool, 'inbox')
  return { dryRun, changes }
}

async function lockRow(tx: Queryable, { messageId, subscription, source }: EditTarget) {
  const rows = await select<{ position: string; subscription: string; source: string }>(
    tx,
    `select m.position::text, subscription, source from tandem.inbox_messages m
     where message_id = $1 and subscription = coalesce($2, subscription) and source = coalesce($3, source)
     order by m.position + 0`,
    [
      checkText('id', messageId),
      subscription && checkText('subscription', subscription),
      source && checkText('source', source),
    ],
  )
  for (const field of ['subscription', 'source'] as const) {
    const choices = new Set(rows.map((row) => row[field]))
    if (choices.size > 1) invalid(`Give the ${field} of ${messageId}: one of ${[...choices].join(', ')}`)
  }
  if (!rows[0]) throw new AdminError('not_found', `No message ${messageId} in tandem.inbox matches`)
  await inbox.lock(pgSql(tx), rows)
  return rows[0]
}

/** The limit is that of `tandem.enqueue`. A payload that is larger already may stay as large. */
const readRow = (tx: Queryable, position: string, payload: string) =>
  selectOne<{
    refusal: string | null
    revision: number
    type: string
    headers: Headers | null
    payload: string
    bytes: number
    maxBytes: number
  }>(
    tx,
    `select (case ${editRefusal} end) as refusal, ${REVISION} as revision, coalesce(data, 'null')::text as payload,
            octet_length($2::jsonb::text) as bytes, type, headers,
            greatest(coalesce(nullif(current_setting('tandem.max_payload_bytes', true), '')::integer, 1048576),
                     octet_length(data::text)) as "maxBytes"
     from tandem.inbox m where position = $1`,
    [position, payload],
  )
