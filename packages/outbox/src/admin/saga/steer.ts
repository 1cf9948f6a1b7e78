// Only a saga's own service can run its functions, so an operator's decision reaches it as a message.

import { randomUUID } from 'node:crypto'
import { CONTROL_PREFIX, type Control } from '../../saga/control.ts'
import { act } from '../act/act.ts'
import type { Actor } from '../act/types.ts'
import { AdminError } from '../admin-error.ts'
import { checkActor, checkOneOf } from '../check-input.ts'
import { BY, checkOptions } from '../check-options.ts'
import { inTransaction } from '../in-transaction.ts'
import { sourceOf } from '../read/filter.ts'
import { mayAct, recordAction, whoAndWhy } from '../record.ts'
import { select } from '../select.ts'
import type { NamedDatabase } from '../tables.ts'
import { findSaga } from './follow.ts'
import { showSaga } from './read-sagas.ts'
import type { SagaAction, SagaDetail, SagaTarget, SteerResult } from './types.ts'

type Steering = SteerResult & { send?: Control['action'] }

/**
 * `retry` replays what is parked of the saga's messages, in all these databases. It never sends a step again,
 * which could do it twice. `undo` turns a running saga back, and takes one that is stuck on its way back past that step.
 */
export async function steerSaga(
  databases: NamedDatabase[],
  target: SagaTarget,
  action: SagaAction,
  actor: Actor,
): Promise<SteerResult> {
  checkOneOf('action', action, ['retry', 'undo'])
  checkOptions('steerSaga', target, { database: true, name: true, id: true, seen: true })
  checkOptions('steerSaga', actor, BY)
  const by = checkActor(actor)
  const { name, id, seen } = target
  const { home, saga } = await findSaga(databases, target)

  const retried =
    action === 'retry' ? (refuse(saga, seen) ?? (await retry(databases, home, saga, by))) : undefined

  return inTransaction(home.pool, 'read committed', async (tx) => {
    // Of two operators who press Undo together, the second must see the request of the first.
    await tx.query(`select pg_advisory_xact_lock(hashtext('tandem.steer'), hashtext($1))`, [saga.position])
    const now = (await showSaga(tx, name, id)) ?? saga
    const { send, ...result } = retried ?? refuse(now, seen) ?? undo(now)
    const messageId = send && randomUUID()
    if (send) {
      const control: Control = { id, action: send, step: now.step }
      await tx.query(
        'select tandem.enqueue($1, null, $2, subject => $3, correlation_id => $4, id => $5::uuid)',
        [CONTROL_PREFIX + name, JSON.stringify(control), id, saga.correlationId, messageId],
      )
    }
    await recordAction(tx, `saga.${action}`, by, {
      changed: result.changed,
      subscription: name,
      what: id,
      messageId,
    })
    return result
  })
}

function refuse({ finishedAt, status, step }: SagaDetail, seen: SagaTarget['seen']): Steering | undefined {
  if (finishedAt) return { changed: false, text: `it is ${status}, which is final` }
  const moved = seen && (seen.status !== status || seen.step !== step)
  return moved ? { changed: false, text: `it has moved on, and is ${status} at step ${step}` } : undefined
}

function undo({ status, stuck, step, awaited, requested }: SagaDetail): Steering {
  if (requested)
    return {
      changed: false,
      text: `${whoAndWhy(requested)} has asked already, and its service has yet to act`,
    }
  if (status === 'running') return { changed: true, send: 'undo', text: 'asked its service to undo it' }
  const sent =
    awaited.length > 0 ? `. Its undo, ${awaited.join(' and ')}, was sent and may still be applied` : ''
  if (stuck)
    return { changed: true, send: 'skip', text: `asked its service to go on past step ${step}${sent}` }
  return { changed: false, text: 'it is being undone already' }
}

async function retry(
  databases: NamedDatabase[],
  home: NamedDatabase,
  saga: SagaDetail,
  by: Actor,
): Promise<Steering> {
  // After a timeout, an undo waits behind its command, and it may be that which is parked.
  const sent = saga.log.flatMap(({ kind, messageId }) =>
    kind === 'sent' || kind === 'undo_sent' ? messageId : [],
  )
  const found: (NamedDatabase & { positions: string[] })[] = []
  const unseen: string[] = []
  for (const { name, pool } of databases) {
    const parked = await select<{ position: string }>(
      pool,
      `select position::text from ${sourceOf('inbox', { status: 'parked' })} m
       where (message_id = any ($1) or subscription = $2 and (causation_id = any ($1) or type = $3 and subject = $4))`,
      [sent, saga.name, CONTROL_PREFIX + saga.name, saga.id],
    ).catch(() => {
      unseen.push(name)
      return []
    })
    if (parked.length > 0) found.push({ name, pool, positions: parked.map(({ position }) => position) })
  }
  // Before any replay, since a refusal must mean that nothing has changed.
  for (const { name, pool } of [home, ...found]) {
    if (!(await mayAct(pool)))
      throw new AdminError(
        'conflict',
        `Nothing was replayed, since the ${name} database may be read but not changed`,
      )
  }
  let replayed = 0
  for (const { pool, positions } of found)
    replayed += (await act(pool, 'inbox', 'replay', { positions, status: 'parked' }, by)).changed
  const but = unseen.length > 0 ? `, but ${unseen.join(' and ')} could not be read` : ''
  if (replayed > 0) return { changed: true, text: `replayed ${replayed} of its messages${but}` }
  if (saga.awaited.length === 0)
    return { changed: true, send: 'retry', text: `asked its service to try step ${saga.step} again` }
  return {
    changed: false,
    text: `none of its messages is parked${but}. Its trace says what it waits for`,
  }
}
