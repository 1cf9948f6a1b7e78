import { v7 as uuidv7 } from 'uuid'
import { TandemError } from './errors.ts'
import type { EventType } from './events/define-event.ts'
import { appendInbox, registerSubscription } from './inbox/inbox-queries.ts'
import { readDelivery } from './inbox/read-delivery.ts'
import { partsOf, type Tandem } from './tandem.ts'

const SOURCE = 'test'
const MAX_RETRY_ROUNDS = 100

export interface Delivered {
  id: string
  status: 'pending' | 'done' | 'compensated' | 'parked' | 'discarded'
  attempts: number
  lastError: string | null
}

export interface TestKit {
  /** Puts a message in the inbox and runs whatever is due, with no broker. A failed one is left `pending`. */
  deliver<Data>(
    subscription: string,
    event: EventType<Data>,
    data: NoInfer<Data>,
    options?: { id?: string },
  ): Promise<Delivered>
  /** Runs a delivered message's retries without their waits, until it is no longer pending (100 at most). */
  retryNow(subscription: string, id: string): Promise<Delivered>
  /** Runs one check-back for each prepared message, without the wait. */
  checkNow(): Promise<void>
  /** The payloads of a type in the outbox, oldest first. */
  enqueued<Data>(event: EventType<Data>): Promise<Data[]>
}

/** Drives a Tandem that has not been started, through the same inbox and transactions as in production. */
export function createTestKit<Tx>(tandem: Tandem<Tx>): TestKit {
  const parts = partsOf.get(tandem)
  if (!parts) throw new TandemError('invalid_option', 'createTestKit needs the result of createTandem')
  const { pool } = parts.sender.db

  const workerOf = (name: string) => {
    const worker = parts.workers.get(name)
    if (worker) return worker
    throw new TandemError('invalid_option', `There is no subscription ${name}`)
  }

  async function runDue(subscription: string, id: string): Promise<Delivered> {
    while (await workerOf(subscription).runOnce());
    const { rows } = await pool.query<Delivered>(
      `select message_id as id, status, attempts, last_error as "lastError" from tandem.inbox
       where message_id = $1 and subscription = $2`,
      [id, subscription],
    )
    if (rows[0]) return rows[0]
    throw new TandemError('invalid_option', `Subscription ${subscription} has no message ${id}`)
  }

  return {
    async deliver(name, event, data, { id = uuidv7() } = {}) {
      const { subscription } = workerOf(name)
      const body = JSON.stringify({
        specversion: '1.0',
        id,
        source: SOURCE,
        type: event.type,
        partitionkey: event.key?.(data),
        subject: event.subject?.(data),
        correlationid: event.correlationId?.(data),
        data,
      })
      await registerSubscription(pool, subscription)
      await appendInbox(pool, subscription, [readDelivery(Buffer.from(body), subscription, 0)])
      return runDue(name, id)
    },

    async retryNow(subscription, id) {
      for (let round = 1; ; round++) {
        await pool.query(
          'update tandem.inbox set next_attempt_at = now() where subscription = $1 and next_attempt_at > now()',
          [subscription],
        )
        const delivered = await runDue(subscription, id)
        if (delivered.status !== 'pending' || round === MAX_RETRY_ROUNDS) return delivered
      }
    },

    async checkNow() {
      await pool.query('update tandem.held set next_check_at = now() where next_check_at > now()')
      while (await parts.checker.runOnce());
    },

    async enqueued<Data>(event: EventType<Data>) {
      const { rows } = await pool.query<{ data: Data }>(
        'select data from tandem.outbox where type = $1 order by position',
        [event.type],
      )
      return rows.map((row) => row.data)
    },
  }
}
