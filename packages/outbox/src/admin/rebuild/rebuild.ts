// An operator's request to rebuild a read model. It is only checked and stored here: workers carry it out
// (inbox/rebuild.ts).

import type { Pool } from 'pg'
import { pgSql } from '../../database/sql.ts'
import { requestRebuild } from '../../inbox/rebuild.ts'
import { wake } from '../act/act.ts'
import type { Actor } from '../act/types.ts'
import { AdminError } from '../admin-error.ts'
import { checkActor, checkText } from '../check-input.ts'
import { inTransaction } from '../in-transaction.ts'
import { recordAction } from '../record.ts'
import { type Queryable, select, selectOne } from '../select.ts'

export interface RebuildOptions extends Actor {
  /** Check and count, and change nothing. */
  dryRun?: boolean
}

export interface RebuildResult {
  dryRun: boolean
  /** About how many will run again. The rebuild counts for itself, and leaves out types that have lost their handler. */
  messages: number
}

export async function rebuild(
  pool: Pool,
  subscription: string,
  options: RebuildOptions,
): Promise<RebuildResult> {
  const by = checkActor(options)
  const dryRun = Boolean(options.dryRun)
  checkText('subscription', subscription)
  const result = await inTransaction(pool, 'read committed', async (tx) => {
    await requireRebuildable(tx, subscription)
    const { messages } = await selectOne<{ messages: number }>(
      tx,
      `select (count(*) + coalesce((select messages - done from tandem.rebuilds where subscription = $1), 0))::float8 as messages
       from tandem.inbox_outcomes where subscription = $1 and outcome = 'done' and erased_at is null`,
      [subscription],
    )
    if (dryRun) return { dryRun, messages }
    await requestRebuild(pgSql(tx), subscription)
    // Again, now that the subscription is locked: a deletion may have been on its way.
    await requireRebuildable(tx, subscription)
    await recordAction(tx, 'inbox.rebuild', by, { changed: true, subscription })
    return { dryRun, messages }
  })
  if (!dryRun) await wake(pool, 'inbox')
  return result
}

async function requireRebuildable(tx: Queryable, subscription: string): Promise<void> {
  const [found] = await select<{ hasReset: boolean; forgot: boolean; incomplete: boolean }>(
    tx,
    `select has_reset as "hasReset", forgot_applied as forgot,
       exists (select from tandem.cursors where subscription = name and state ? 'incomplete') as incomplete
     from tandem.subscriptions where name = $1`,
    [subscription],
  )
  if (!found) throw new AdminError('not_found', `There is no subscription ${subscription}`)
  const refuse = (why: string) =>
    new AdminError('conflict', `Subscription ${subscription} cannot be rebuilt: ${why}`)
  if (!found.hasReset) throw refuse('it has no reset. Give it one that empties what its handlers write')
  if (found.forgot)
    throw refuse(
      'its history is not whole, since the inbox may no longer have every message that it has applied',
    )
  if (found.incomplete) {
    throw refuse(
      'its history is not whole, since a sender no longer had all its earlier messages. ' +
        "If it can do without them, accept that loss in the sender's database",
    )
  }
}
