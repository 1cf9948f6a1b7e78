// Erasing takes the contents out of finished messages and sagas, and leaves their ids and outcomes. It first looks
// at every database, so that a refusal changes nothing, and then erases each in a transaction of its own.
// scope.ts says which rows it covers, and rows.ts what they lose.

import { randomUUID } from 'node:crypto'
import { describeError } from '../../runtime/describe-error.ts'
import type { Actor } from '../act/types.ts'
import { AdminError } from '../admin-error.ts'
import { checkActor, checkText, invalid } from '../check-input.ts'
import { BY, checkOptions } from '../check-options.ts'
import { inTransaction } from '../in-transaction.ts'
import { type Queryable, select } from '../select.ts'
import type { NamedDatabase } from '../tables.ts'
import { countRows, eraseRows, listAwaited, listOwed, listUnfinished, MAX_UNFINISHED } from './rows.ts'
import { type ErasureScope, findScope, locate } from './scope.ts'
import type { Erased, EraseOptions, EraseResult, EraseTarget, Unfinished } from './types.ts'

const NAMED_IN_REFUSAL = 10

/** Erases the messages of a key or a conversation. While one is unfinished, it throws an `AdminError` that says which. */
export async function erase(
  databases: NamedDatabase[],
  given: EraseTarget,
  options: EraseOptions,
): Promise<EraseResult> {
  checkOptions('erase', options, { ...BY, dryRun: true })
  const by = checkActor(Object(options))
  const target = checkTarget(given)
  if (databases.length === 0) invalid('erase needs at least one database')
  const failures = new Map<NamedDatabase, string>()
  const unreachable = () => [...failures].map(([{ name }, error]) => ({ database: name, error }))

  /** One database after another, in case they share a pool. One that has failed is left out from then on. */
  async function inEach<Row>(work: (tx: Queryable, database: string) => Promise<Row[]>): Promise<Row[]> {
    const answers: Row[][] = []
    for (const database of databases.filter((one) => !failures.has(one))) {
      try {
        answers.push(
          await inTransaction(database.pool, 'read committed', async (tx) => {
            // With a long list of ids, the planner would rather read a whole table.
            await tx.query('set local enable_seqscan = off')
            return work(tx, database.name)
          }),
        )
      } catch (error) {
        if (error instanceof AdminError) throw error
        failures.set(database, describeError(error).error)
      }
    }
    return answers.flat()
  }

  const scope = await findScope((sql, values) => inEach((tx) => select(tx, sql, values)), target)
  const owed = await inEach(async (tx) => listOwed(tx, await locate(tx, scope)))
  const surveys = await inEach(async (tx, database) => {
    const awaited = await listAwaited(tx, owed)
    const positions = await locate(tx, scope)
    const blockers = [...(await listUnfinished(tx, positions)), ...awaited].slice(0, MAX_UNFINISHED)
    const counts = { database, ...(await countRows(tx, positions)) }
    return [{ counts, blockers: blockers.map((one) => ({ database, ...one })) }]
  })
  const unfinished = surveys.flatMap(({ blockers }) => blockers)
  if (options.dryRun)
    return {
      dryRun: true,
      databases: surveys.map(({ counts }) => counts),
      unfinished,
      unreachable: unreachable(),
    }
  if (unfinished.length > 0) throw refusal('Nothing was erased', unfinished)

  const erased = await inEach(async (tx, database) => [await eraseIn(tx, database, scope, by)])
  return { dryRun: false, databases: erased, unfinished, unreachable: unreachable() }
}

async function eraseIn(tx: Queryable, database: string, scope: ErasureScope, by: Actor): Promise<Erased> {
  const positions = await locate(tx, scope)
  const counts = await countRows(tx, positions)
  await eraseRows(tx, positions)
  // Since the survey, a message may have arrived or been replayed, and even have finished just after it was passed over.
  // The throw rolls this database back.
  const now = await locate(tx, scope)
  if (total(await countRows(tx, now)) > 0) {
    const stopped = `The erasure stopped at ${database}, and must be repeated`
    const late = (await listUnfinished(tx, now)).map((one) => ({ database, ...one }))
    throw late.length > 0
      ? refusal(stopped, late)
      : new AdminError('conflict', `${stopped}, since more has just come`)
  }

  await tx.query(
    `insert into tandem.actions (actor, note, action, run, batch, filter, correlation_id)
     values ($1, $2, 'erase', $3, $4, $5, $5::jsonb ->> 'correlationId')`,
    [by.actor, by.note, by.actionId ?? randomUUID(), total(counts), JSON.stringify(scope.target)],
  )
  return { database, ...counts }
}

const total = ({ outbox, held, inbox, sagas }: Omit<Erased, 'database'>) => outbox + held + inbox + sagas

function checkTarget(given: EraseTarget): EraseTarget {
  const target: { key?: unknown; correlationId?: unknown } = Object(given)
  checkOptions('erase', target, { key: true, correlationId: true })
  const { key, correlationId } = target
  if ((key === undefined) === (correlationId === undefined)) invalid('Give either a key or a correlation id')
  return key === undefined
    ? { correlationId: checkText('correlationId', correlationId) }
    : { key: checkText('key', key) }
}

function refusal(outcome: string, unfinished: Unfinished[]): AdminError {
  const named = unfinished
    .slice(0, NAMED_IN_REFUSAL)
    .map(({ database, type, id, state }) => `${database}: ${type} ${id} is ${state}`)
  if (unfinished.length > named.length) named.push('and more, which a dry run lists')
  return new AdminError('conflict', `${outcome}, since not all is finished. ${named.join('; ')}`)
}
