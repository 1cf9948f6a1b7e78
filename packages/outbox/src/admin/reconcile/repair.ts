import { pgSql } from '../../database/sql.ts'
import { republish } from '../../outbox/transitions.ts'
import { sendAgain } from '../../relay/send-again.ts'
import { describeError } from '../../runtime/describe-error.ts'
import type { Actor } from '../act/types.ts'
import { inTransaction } from '../in-transaction.ts'
import { readRoutes } from '../read/read-routes.ts'
import { ActionRecord } from '../record.ts'
import { type Queryable, select } from '../select.ts'
import type { NamedDatabase } from '../tables.ts'
import type { Pairing, WholePairing } from './pairings.ts'
import type { Published } from './read-published.ts'
import { findHandled, readOvertakers } from './repair-hazards.ts'

// The application's writers of a batch's keys wait for it, so it is small.
const BATCH_ROWS = 200

/** Why each message was not sent. */
type Obstacles = Map<Published, string>

/** Has the relay send lost messages to the subscription that lacks them, and to no other, which a repeat might harm. */
export class Repair {
  /** Keys with a message that stays lost. Their later ones would overtake it. */
  readonly #stopped = new Map<Pairing, Set<string | null>>()
  readonly #flushes = new Map<Pairing, Promise<string | undefined>>()

  constructor(
    private readonly context: {
      databases: NamedDatabase[]
      pairings: Pairing[]
      by: Actor
    },
  ) {}

  /** Give it one pairing's messages in outbox order. */
  async send(pairing: WholePairing, lost: Published[], began: string): Promise<Obstacles> {
    const obstacles: Obstacles = new Map()
    if (lost.length === 0) return obstacles
    const stopped = this.#stopped.get(pairing) ?? new Set()
    this.#stopped.set(pairing, stopped)
    const holdBack = (message: Published, why: string) => {
      obstacles.set(message, why)
      if (pairing.ordered && message.key !== null) stopped.add(message.key)
    }

    const unseen = await this.#awaitReplies(pairing.receiver)
    if (unseen) {
      for (const message of lost)
        holdBack(message, `it may have been handled before a restore, and ${unseen}`)
      return obstacles
    }
    const handled = await findHandled(pairing, lost, this.context.databases)
    const isSafe = (message: Published, overtaker = 0n) => {
      if (handled.has(message.messageId))
        holdBack(message, 'its handler has replied before, and a second reply could take effect too')
      else if (overtaker > BigInt(message.position))
        holdBack(message, 'a later message with its key has arrived, or is on its way')
      else if (stopped.has(message.key)) holdBack(message, 'an earlier message with its key is still lost')
      return !obstacles.has(message)
    }

    for (let at = 0; at < lost.length; at += BATCH_ROWS) {
      const batch = lost.slice(at, at + BATCH_ROWS)
      await inTransaction(pairing.sender.pool, 'read committed', async (tx) => {
        const keys = pairing.ordered ? [...new Set(batch.flatMap(({ key }) => key ?? []))] : []
        await lockKeys(tx, keys)
        const overtakers = await readOvertakers(pairing, keys, began, tx)
        const safe = batch.filter((message) => isSafe(message, overtakers.get(message.key)))
        if (safe.length > 0) await resend(tx, pairing, safe, this.context.by)
      }).catch((error) => {
        for (const message of batch)
          holdBack(message, obstacles.get(message) ?? `the attempt failed (${describeError(error).error})`)
      })
    }
    return obstacles
  }

  /** A restored database has forgotten its replies, so only its subscribers can tell. Says why they cannot. */
  async #awaitReplies(database: NamedDatabase): Promise<string | undefined> {
    for (const pairing of this.context.pairings.filter(({ sender }) => sender === database)) {
      if (!this.#flushes.has(pairing)) this.#flushes.set(pairing, pairing.flush())
      const failure = await this.#flushes.get(pairing)
      if (failure) return `replies to ${pairing.subscription} cannot be looked for (${failure})`
    }
    return undefined
  }
}

/** As an enqueue does. It gives up before a deadlock could be found, which might end the writer instead. */
async function lockKeys(tx: Queryable, keys: string[]): Promise<void> {
  await tx.query(`set local lock_timeout = '500ms'`)
  await tx.query(
    `insert into tandem.key_locks (key) select k collate "C" from unnest($1::text[]) k order by 1
     on conflict (key) do update set key = excluded.key where false`,
    [keys],
  )
}

async function resend(tx: Queryable, { subscription }: Pairing, messages: Published[], by: Actor) {
  const positions = messages.map(({ position }) => position)
  await new ActionRecord('outbox', 'outbox.republish', by).record(tx, positions, true, subscription)
  const heard = 'select from tandem.subscribers where name = $1 and heard_at is not null'
  if ((await select(tx, heard, [subscription])).length > 0) return sendAgain(tx, subscription, positions)
  // Without receipts there is no resend, and the relay's only way is through the exchange.
  const types = messages.map(({ type }) => type)
  const other = (await readRoutes(tx)).find(
    (one) => one.subscription !== subscription && types.includes(one.type),
  )
  if (other) throw new Error(`without receipts, it would go to ${other.subscription} too`)
  await republish(pgSql(tx), messages)
}
