import type { Rebuild } from '../admin/rebuild/read-models.ts'
import type { SagaDetail } from '../admin/saga/types.ts'
import type { EventType } from '../message/define-event.ts'
import type { Headers } from '../message/envelope.ts'
import type { Delivery } from '../message/unwrap.ts'

export interface Delivered {
  id: string
  /** `skipped` is a delivery for which `decode` returned null. It is not stored, and has no id. */
  status: 'pending' | 'done' | 'compensated' | 'parked' | 'discarded' | 'expired' | 'skipped'
  attempts: number
  lastError: string | null
}

export interface Delivering {
  id?: string
  headers?: Headers
  expiresAt?: Date
  /** Makes it the reply to a message of this outbox: the one with this id, or the newest of this event. */
  inReplyTo?: string | EventType
}

export interface TestKit {
  /**
   * Puts a message in the inbox and runs whatever is due, with no broker. A failed one is left `pending`.
   * It throws if the message could not run, because an earlier one with its key has failed.
   */
  deliver<Data, Input = Data>(
    subscription: string,
    event: EventType<Data, Input>,
    data: NoInfer<Input>,
    options?: Delivering,
  ): Promise<Delivered>
  /** The same for a payload of another version, as an older or a newer sender would send it. */
  deliver(
    subscription: string,
    event: EventType,
    data: unknown,
    options: Delivering & { version: number },
  ): Promise<Delivered>
  /** The same for a delivery of another producer, which goes through `decode` as it would from that exchange. */
  deliverRaw(
    subscription: string,
    body: string | Uint8Array,
    envelope?: Partial<Delivery['fields']> & Delivery['properties'],
  ): Promise<Delivered>
  /** Runs a delivered message's retries without their waits, until it is no longer pending or waits at the fuse (100 at most). */
  retryNow(subscription: string, id: string): Promise<Delivered>
  /** Runs one check-back for each prepared message, without the wait. */
  checkNow(): Promise<void>
  /** The payloads of a type in the outbox, oldest first, as a handler would get them. */
  enqueued<Data>(event: EventType<Data, unknown>): Promise<Data[]>
  /** The payloads of a type that are scheduled and not yet due, soonest first. */
  scheduled<Data>(event: EventType<Data, unknown>): Promise<Data[]>
  /** Empties Tandem's tables, and no others. Call it between tests that share a database. */
  reset(): Promise<void>
  /** Runs a read model's `reset`, and then its applied messages again. One that fails leaves the rebuild `running`. */
  rebuild(subscription: string): Promise<Rebuild>
  /** Stands in for relays and broker, among this kit's subscriptions and those of the others, until all is quiet. */
  relayNow(...others: TestKit[]): Promise<void>
  /** Lets time pass for scheduled messages, expiries and sagas. What comes due is delivered to this kit's own subscriptions. */
  skipAhead(ms: number): Promise<void>
  /** A saga, with its steps and its log. */
  saga(name: string, id: string): Promise<SagaDetail | undefined>
}
