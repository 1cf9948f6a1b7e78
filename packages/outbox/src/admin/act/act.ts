// An operator's action on the messages that match a filter. It surveys them, and then changes them in batches. Each row
// is judged again under its lock, since workers go on meanwhile.

import type { Pool } from 'pg'
import { pgSql } from '../../database/sql.ts'
import { lock as lockInbox } from '../../inbox/operator.ts'
import { AdminError } from '../admin-error.ts'
import { checkActor, checkOneOf, checkText } from '../check-input.ts'
import { inTransaction, withoutJit } from '../in-transaction.ts'
import type { Filter } from '../read/row-types.ts'
import { ActionRecord, recordAction } from '../record.ts'
import { type Queryable, select } from '../select.ts'
import { type ActionOf, actions, type Table } from '../tables.ts'
import { changes } from './changes.ts'
import { batchesOf, readPreview, stateOf } from './preview.ts'
import { survey, toSelection } from './survey.ts'
import type { ActOptions, Actor, ActResult } from './types.ts'

const BATCH_BYTES = 4 * 2 ** 20

export async function act<T extends Table>(
  pool: Pool,
  table: T,
  action: ActionOf<T>,
  filter: Filter,
  options: ActOptions,
): Promise<ActResult> {
  checkOneOf('action', action, actions[table])
  const by = checkActor(options)
  const selection = toSelection(table, action, filter)
  const found = await survey(withoutJit(pool), selection)
  if (options.dryRun) return found

  const { apply, newestFirst, copiesPayloads } = changes[table][action]
  const { condition, refusal, values } = selection
  const preview = options.preview ?? found.preview
  const agreed = readPreview(preview)
  const run = new ActionRecord(table, `${table}.${action}`, by, filter)
  const surveyed = new Set(readPreview(found.preview).positions)
  let changed = 0
  /** Rows that had left the filter, or gone, before the survey. */
  let left = 0
  const batches = batchesOf(agreed, newestFirst)
  for await (const shown of copiesPayloads ? splitByBytes(pool, table, batches) : batches) {
    const batch = [...shown.keys()]
    changed += await inTransaction(pool, 'read committed', async (tx) => {
      // Judged again under the lock, because a worker may have finished the row since.
      await lock(tx, table, batch)
      const matching = await select<{ position: string; allowed: boolean; state: number }>(
        tx,
        `with named as materialized (
           select * from tandem.${table} where position = any ($${values.length + 1}))
         select m.position::text, ${refusal} is null as allowed, ${stateOf(table)} as state
         from named m where ${condition}
         order by m.position`,
        [...values, batch],
      )
      const locked = matching.filter(
        ({ position, allowed, state }) =>
          allowed && (options.preview === undefined || state === shown.get(position)),
      )
      const matches = new Set(matching.map((row) => row.position))
      left += batch.filter((position) => !matches.has(position) && !surveyed.has(BigInt(position))).length
      await run.record(
        tx,
        locked.map((row) => row.position),
        changed === 0,
      )
      await apply(pgSql(tx), locked)
      return locked.length
    }).catch(stoppedAfter(changed))
    await wake(pool, table)
  }
  if (changed === 0) await recordAction(pool, `${table}.${action}`, by, { changed: false })

  // The survey has given its reason for each row that it refused. This is for those that it did not.
  const refused = [...found.refused]
  const confirmed = new Set(agreed.positions)
  const unseen = [...surveyed].filter((position) => !confirmed.has(position)).length
  const missed = found.changed - unseen - changed + left
  if (unseen > 0)
    refused.push({ reason: 'it came to match after the preview', count: unseen, messageIds: [] })
  if (missed > 0) refused.push({ reason: 'its state changed meanwhile', count: missed, messageIds: [] })
  return { ...found, dryRun: false, matched: found.matched + left, changed, refused, preview }
}

async function* splitByBytes(pool: Pool, table: Table, batches: Iterable<Map<string, number>>) {
  for (const batch of batches) {
    const sizes = await select<{ position: string; size_bytes: number }>(
      pool,
      `select position::text, size_bytes from tandem.${table} where position = any ($1)`,
      [[...batch.keys()]],
    )
    const sizeOf = new Map(sizes.map((row) => [row.position, row.size_bytes]))
    let part = new Map<string, number>()
    let bytes = 0
    for (const [position, state] of batch) {
      if (bytes >= BATCH_BYTES) {
        yield part
        part = new Map()
        bytes = 0
      }
      part.set(position, state)
      bytes += sizeOf.get(position) ?? 0
    }
    yield part
  }
}

function lock(tx: Queryable, table: Table, positions: string[]): Promise<unknown> {
  if (table === 'inbox')
    return lockInbox(
      pgSql(tx),
      positions.map((position) => ({ position })),
    )
  return tx.query(`select from tandem.${table} where position = any ($1) order by position + 0 for update`, [
    positions,
  ])
}

export const stoppedAfter = (changed: number) => (cause: Error) => {
  if (changed === 0) throw cause
  throw new Error(`Stopped after changing ${changed} messages: ${cause.message}`, { cause })
}

export async function setPaused(pool: Pool, subscription: string, paused: boolean, options: Actor) {
  const by = checkActor(options)
  const changed = await inTransaction(pool, 'read committed', async (tx) => {
    const [found] = await select<{ paused: boolean }>(
      tx,
      'select paused from tandem.subscriptions where name = $1 for update',
      [checkText('subscription', subscription)],
    )
    if (!found) throw new AdminError('not_found', `There is no subscription ${subscription}`)
    const changed = found.paused !== paused
    await tx.query('update tandem.subscriptions set paused = $2 where name = $1', [subscription, paused])
    await recordAction(tx, paused ? 'inbox.pause' : 'inbox.resume', by, { changed, subscription })
    return changed
  })
  await wake(pool, 'inbox')
  return { changed }
}

/** The change is committed and polling will find it, so a wake-up that fails is no failure. */
export async function wake(db: Queryable, table: Table): Promise<void> {
  const topics = table === 'held' ? ['held', 'outbox'] : [table]
  await db.query(`select pg_notify('tandem', unnest($1::text[]))`, [topics]).catch(() => {})
}
