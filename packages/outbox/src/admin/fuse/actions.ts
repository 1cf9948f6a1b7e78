// An operator's two ways out of a blown fuse: reset it, or send what waits for it to its last resort.

import type { Pool } from 'pg'
import { pgSql } from '../../database/sql.ts'
import * as inbox from '../../inbox/operator.ts'
import { stoppedAfter, wake } from '../act/act.ts'
import { batchesOf, listOf, readPreview, stateOf, toPreview } from '../act/preview.ts'
import { sampleOf } from '../act/survey.ts'
import type { ActOptions, Actor } from '../act/types.ts'
import { AdminError } from '../admin-error.ts'
import { checkActor, checkPosition } from '../check-input.ts'
import { inTransaction } from '../in-transaction.ts'
import { ActionRecord, recordAction } from '../record.ts'
import { type Queryable, select, selectOne } from '../select.ts'
import type { GiveUpResult } from './types.ts'

/** Whether the last resort of an inbox row `m` is its compensation. */
const COMPENSATES = `m.compensation_reason is null and exists (
  select from tandem.subscriptions s where s.name = m.subscription and m.type = any (s.compensated_types))`

async function isBlown(db: Queryable, id: string, lock: 'for update' | '' = ''): Promise<boolean> {
  const [fuse] = await select<{ blown: boolean }>(
    db,
    `select blown_at is not null as blown from tandem.fuses where id = $1 ${lock}`,
    [checkPosition('fuse', id)],
  )
  if (!fuse) throw new AdminError('not_found', `There is no fuse ${id}`)
  return fuse.blown
}

async function record(tx: Queryable, id: string, action: string, by: Actor, changed: boolean) {
  const about = await selectOne<{ subscription: string; what: string }>(
    tx,
    `select subscription, format('%s (%s)', type, cause) as what from tandem.fuses where id = $1`,
    [id],
  )
  // In the history, the messages that were given up stand for the action.
  await recordAction(tx, action, by, { changed, ...about, follows: changed && action === 'fuse.give-up' })
}

export async function resetFuse(pool: Pool, id: string, options: Actor) {
  const by = checkActor(options)
  const changed = await inTransaction(pool, 'read committed', async (tx) => {
    const blown = await isBlown(tx, id, 'for update')
    if (blown) await inbox.resetFuse(pgSql(tx), id)
    await record(tx, id, 'fuse.reset', by, blown)
    return blown
  })
  await wake(pool, 'inbox')
  return { changed }
}

export async function giveUpFuse(pool: Pool, id: string, options: ActOptions): Promise<GiveUpResult> {
  const by = checkActor(options)
  const { list, ...found } = await selectOne<Omit<GiveUpResult, 'preview'> & { list: string }>(
    pool,
    `with waiting as materialized (
       select position, ${COMPENSATES} as compensates, ${stateOf('inbox')} as state from tandem.inbox m
       where $2 and position = any (array(select position from tandem.inbox_waiting where fuse_id = $1)))
     select true as "dryRun", count(*) filter (where compensates)::integer as compensated,
            count(*) filter (where not compensates)::integer as parked,
            ${listOf('waiting')} as list, ${sampleOf('inbox', 'waiting')} as sample
     from waiting`,
    [id, await isBlown(pool, id)],
  )
  if (options.dryRun) return { ...found, preview: toPreview(list) }

  const result = {
    ...found,
    preview: options.preview ?? toPreview(list),
    dryRun: false,
    compensated: 0,
    parked: 0,
  }
  const run = new ActionRecord('inbox', 'inbox.give-up', by)
  const done = () => result.compensated + result.parked
  for (const batch of batchesOf(readPreview(result.preview))) {
    const rows = await inTransaction(pool, 'read committed', async (tx) => {
      const rows = await lockWaiting(tx, id, batch)
      if (rows.length === 0) return rows
      await run.record(
        tx,
        rows.map(({ position }) => position),
        done() === 0,
      )
      if (done() === 0) await record(tx, id, 'fuse.give-up', by, true)
      const having = (compensates: boolean) => rows.filter((row) => row.compensates === compensates)
      await inbox.compensate(pgSql(tx), having(true))
      await inbox.giveUp(pgSql(tx), having(false))
      await inbox.endIdleFuse(pgSql(tx), id)
      return rows
    }).catch(stoppedAfter(done()))
    for (const { compensates } of rows) result[compensates ? 'compensated' : 'parked']++
    await wake(pool, 'inbox')
  }
  if (done() === 0) await record(pool, id, 'fuse.give-up', by, false)
  return result
}

async function lockWaiting(tx: Queryable, id: string, shown: Map<string, number>) {
  const positions = [...shown.keys()]
  // Workers, too, lock messages before their fuse.
  await inbox.lock(
    pgSql(tx),
    positions.map((position) => ({ position })),
  )
  // If a probe has closed it meanwhile, the fix has come, and the rest are about to run.
  if (!(await isBlown(tx, id, 'for update'))) return []
  const rows = await select<{ position: string; compensates: boolean; state: number }>(
    tx,
    `select m.position::text, ${COMPENSATES} as compensates, ${stateOf('inbox')} as state from tandem.inbox m
     where fuse_id = $1 and m.position = any ($2) order by m.position + 0`,
    [id, positions],
  )
  return rows.filter(({ position, state }) => state === shown.get(position))
}
