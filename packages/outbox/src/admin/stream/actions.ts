// An operator's decisions about a stream and its subscribers. Each is recorded with what it takes from a subscriber
// (losses.ts). read-streams.ts and find-stream-problems.ts show when one is called for.

import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Pool } from 'pg'
import { STREAM_CLAIM } from '../../broker/claims.ts'
import type { Actor } from '../act/types.ts'
import { AdminError } from '../admin-error.ts'
import { checkActor, checkText, invalid } from '../check-input.ts'
import { inTransaction } from '../in-transaction.ts'
import { recordAction } from '../record.ts'
import { ageMs, type Queryable, select, selectOne } from '../select.ts'
import { countMissing, countOwed } from './losses.ts'
import type { Loss, LossOptions, LossResult, RemoveOptions } from './types.ts'

/** What a change did, or in a dry run would do. */
interface Done {
  /** For the record. */
  what: string
  lost?: Loss | undefined
}

/** Runs a change, which gives undefined if there is nothing to do, and records it in the same transaction. */
async function recorded(
  pool: Pool,
  action: string,
  subscription: string | null,
  options: LossOptions,
  change: (tx: Queryable) => Promise<Done | undefined>,
): Promise<LossResult> {
  const by = checkActor(options)
  const lock = options.dryRun ? '' : 'for update'
  return inTransaction(pool, 'read committed', async (tx) => {
    // The relay's marks take their locks in this order too.
    await tx.query(`select from tandem.stream ${lock}`)
    if (subscription !== null) {
      const name = checkText('subscription', subscription)
      const found = await select(tx, `select from tandem.subscribers where name = $1 ${lock}`, [name])
      if (found.length === 0)
        throw new AdminError('not_found', `This database's relay knows no subscriber ${name}`)
    }
    const done = await change(tx)
    const changed = done !== undefined
    const preview = createHash('sha256')
      .update(`${action} ${subscription} ${done?.what} ${done?.lost?.text}`)
      .digest('base64url')
    if (options.dryRun) return { changed, lost: done?.lost, preview }
    // This takes the change back with the transaction.
    if (changed && (options.preview ?? preview) !== preview) {
      const loss = done.lost?.text ?? (done.what || 'nothing')
      throw new AdminError(
        'conflict',
        `Nothing was changed, since the loss is no longer what was shown. It is now ${loss}`,
      )
    }
    await recordAction(tx, `stream.${action}`, by, { changed, subscription, ...done })
    return { changed, lost: done?.lost }
  })
}

/** The relay's next read fails, and it begins an epoch with the subscribers as they now are. */
const endEpoch = (tx: Queryable) => tx.query('select tandem.next_epoch() from tandem.stream where epoch > 0')

export const acceptLoss = (pool: Pool, subscription: string | null, options: LossOptions) =>
  recorded(pool, 'accept-loss', subscription, options, async (tx) => {
    if (subscription === null) {
      const open = `kind = 'restored' and not settled`
      if ((await select(tx, `select from tandem.stream_findings where ${open}`)).length === 0)
        return undefined
      if (!options.dryRun) await tx.query(`update tandem.stream_findings set settled = true where ${open}`)
      return { what: "this database's restore" }
    }
    const lost = await countMissing(tx, subscription)
    const { incomplete } = await selectOne<{ incomplete: string[] }>(
      tx,
      'select incomplete from tandem.subscribers where name = $1',
      [subscription],
    )
    const losses = [
      lost && `numbers ${lost.after + 1} to ${lost.through}`,
      incomplete.length > 0 && `expired messages of ${incomplete.join(', ')}`,
    ].filter(Boolean)
    if (losses.length === 0) return undefined
    if (!options.dryRun) {
      await tx.query(
        `update tandem.subscribers
         set skip_deleted_through = coalesce($2::bigint, skip_deleted_through), moved_at = case when $2 is null then moved_at else now() end,
             missing = null, incomplete = '{}'
         where name = $1`,
        [subscription, lost?.through],
      )
    }
    return { what: losses.join(' and '), lost }
  })

/** Refuses to take messages from a subscriber unless told to. */
async function requireConsent(
  tx: Queryable,
  subscription: string,
  type: string | null,
  { dropMessages, dryRun }: RemoveOptions,
): Promise<Done> {
  const lost = await countOwed(tx, subscription, type)
  if (!lost) return { what: '' }
  const messages = `${lost.messages} ${type ?? ''}${type ? ' ' : ''}message${lost.messages === 1 ? '' : 's'}`
  if (dropMessages === true || dryRun) return { what: `dropped ${messages}`, lost }
  return invalid(
    `Subscriber ${subscription} has not stored ${messages}, which it would lose. Run it until it has caught up, ` +
      'or give them up with --drop-messages (dropMessages)',
  )
}

/** Receipts come every 2 seconds. One that was on its way when its consumer stopped comes sooner than `LATE_MS`. */
const STOPPED_AFTER = `interval '5 seconds'`
const LATE_MS = 3000

/** A subscriber that was heard a moment ago may have only just stopped, so this waits to see whether it is heard again. */
async function requireStopped(pool: Pool, subscription: string): Promise<void> {
  const beganAtMs = performance.now()
  for (; ; await sleep(200)) {
    const waitedMs = performance.now() - beganAtMs
    const [recent] = await select<{ silentMs: number }>(
      pool,
      `select ${ageMs('heard_at')} as "silentMs" from tandem.subscribers
       where name = $1 and retired_at is null and heard_at > now() - ${STOPPED_AFTER}`,
      [subscription],
    )
    if (!recent) return
    if (waitedMs - recent.silentMs > LATE_MS)
      throw new AdminError(
        'conflict',
        `Subscriber ${subscription} is running, and would be back within seconds. Stop it first`,
      )
  }
}

export async function retire(pool: Pool, subscription: string, options: RemoveOptions) {
  checkActor(options)
  checkText('subscription', subscription)
  if (!options.dryRun) await requireStopped(pool, subscription)
  return recorded(pool, 'retire', subscription, options, async (tx) => {
    const active = 'select from tandem.subscribers where name = $1 and retired_at is null'
    if ((await select(tx, active, [subscription])).length === 0) return undefined
    const dropped = await requireConsent(tx, subscription, null, options)
    if (options.dryRun) return dropped
    await tx.query(
      `update tandem.subscribers
       set retired_at = now(), needs_cleanup = true, handled = '{}', incomplete = '{}', acknowledged = null,
           gap_since = null, missing = null, skip_deleted_through = head,
           routes = (select coalesce(jsonb_agg(jsonb_build_object('until', head) || jsonb_strip_nulls(route)), '[]')
                     from jsonb_array_elements(routes) route)
       from tandem.stream where name = $1`,
      [subscription],
    )
    await endEpoch(tx)
    return dropped
  })
}

export const unbind = (pool: Pool, subscription: string, type: string, options: RemoveOptions) =>
  recorded(pool, 'unbind', checkText('subscription', subscription), options, async (tx) => {
    const state = await selectOne<{ known: boolean; unbound: boolean; handled: boolean }>(
      tx,
      `select routes @> jsonb_build_array(jsonb_build_object('type', $2::text)) as known, $2 = any (unbound) as unbound,
              $2 = any (handled) and heard_at > now() - interval '10 seconds' as handled
       from tandem.subscribers where name = $1`,
      [subscription, checkText('type', type, 255)],
    )
    if (state.unbound) return undefined
    if (!state.known) throw new AdminError('not_found', `Subscriber ${subscription} has never taken ${type}`)
    if (state.handled)
      invalid(
        `Subscriber ${subscription} handles ${type}, and would bind it again. Remove the handler, and wait 10 s`,
      )
    const dropped = await requireConsent(tx, subscription, type, options)
    const done = { ...dropped, what: [type, dropped.what].filter(Boolean).join(', ') }
    if (options.dryRun) return done
    // The empty route that is left keeps a later handler from being sent what came before this.
    await tx.query(
      `update tandem.subscribers
       set unbound = unbound || $2::text, handled = array_remove(handled, $2), needs_cleanup = true,
           routes = (select coalesce(jsonb_agg(route), '[]') from jsonb_array_elements(routes) route where route ->> 'type' <> $2)
             || jsonb_build_object('type', $2::text, 'since', head, 'until', head)
       from tandem.stream where name = $1`,
      [subscription, type],
    )
    await endEpoch(tx)
    return done
  })

const UNREFUSED = 'barred = false, rival = null, refused_since = null, refused_at = null'

/** A copy takes an owner's name of its own, by which the original finds out that it has lost the subscription. */
export async function takeOver(pool: Pool, subscription: string, by: Actor) {
  const checked = checkActor(by)
  return inTransaction(pool, 'read committed', async (tx) => {
    const name = checkText('subscription', subscription)
    if ((await select(tx, 'select from tandem.subscriptions where name = $1', [name])).length === 0)
      throw new AdminError('not_found', `There is no subscription ${name}. Start it on this database first`)
    const { rowCount } = await tx.query(
      `update tandem.claims set takes_over = true, ${UNREFUSED},
         owner = case when rival = 'original' then gen_random_uuid()::text else owner end
       where name = $1 and rival is not null`,
      [name],
    )
    const changed = rowCount === 1
    await recordAction(tx, 'stream.take-over', checked, { changed, subscription })
    return { changed }
  })
}

export async function renewStreamId(pool: Pool, by: Actor): Promise<{ id: string }> {
  let id = ''
  await recorded(pool, 'renew-id', null, by, async (tx) => {
    const sql = 'update tandem.stream set id = gen_random_uuid(), former_ids = id || former_ids returning id'
    id = (await selectOne<{ id: string }>(tx, sql)).id
    await tx.query('update tandem.stream_findings set settled = true')
    await tx.query(`update tandem.claims set ${UNREFUSED} where name = $1`, [STREAM_CLAIM])
    await endEpoch(tx)
    return { what: id }
  })
  return { id }
}
