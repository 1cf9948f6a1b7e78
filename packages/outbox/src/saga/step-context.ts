// Calls a saga's own functions, and notes what they send.

import { hash } from 'node:crypto'
import { withEnqueue } from '../database/scope.ts'
import { type Enqueue, type HandlerContext, type Message, readData, TandemError } from '../index.ts'
import { valuesToHide } from '../message/sensitive.ts'
import { conceal } from '../runtime/describe-error.ts'
import type { Plan } from './plan.ts'
import type { Kept, StoredSaga } from './store.ts'
import type { AnyEvent, SagaContext } from './types.ts'
import type { KeyOf } from './undo-order.ts'

type Replies = Record<string, unknown>
export type Call<Tx> = (data: unknown, context: SagaContext<Tx, Replies>) => unknown
type Purpose = ['sent' | 'undo_sent', step: string] | ['completed' | 'undone']

export interface Sent {
  id: string
  type: string
  key: string | null
}

function read(event: AnyEvent, kept: Kept): unknown {
  if (kept.type === event.type) return readData(event, structuredClone(kept))
  throw new TandemError(
    'invalid_message',
    `The saga holds a ${kept.type}, where this release expects a ${event.type}`,
  )
}

/** Each is read when it is asked for, so one that this release cannot read stops only the function that needs it. */
function repliesOf<Tx>(plan: Plan<Tx>, { progress }: StoredSaga, replies: Replies): Replies {
  for (const [name, reply] of progress.replies) {
    const step = plan.steps.find((step) => step.name === name)
    if (!step) continue
    const get = () => read(plan.replyEvents.get(reply.type) ?? step.done, reply)
    Object.defineProperty(replies, name, { enumerable: true, get })
  }
  return replies
}

export class Caller<Tx> {
  constructor(
    private readonly plan: Plan<Tx>,
    private readonly saga: StoredSaga,
    private readonly context: HandlerContext<Tx>,
    /** The message that is being handled. */
    private readonly message: Message,
  ) {}

  async call(purpose: Purpose, work: Call<Tx>, keyOf: KeyOf = (own) => own): Promise<Sent[]> {
    const { saga, context, message } = this
    // What it says at its end answers the message that started it, whose sender may be another saga.
    const causedBy =
      purpose.length === 1 ? { ...message, id: saga.start.id, correlationId: saga.correlationId } : message
    const sent: Sent[] = []
    await this.#run(work, {}, (event, data, options) => {
      const one: Sent = {
        id: options?.id ?? this.#idOf(purpose, event.type, sent.length),
        type: event.type,
        key: null,
      }
      const keyed: typeof event = {
        ...event,
        key(payload) {
          one.key = keyOf(event.key?.(payload)) ?? saga.id
          return one.key
        },
      }
      const written = context.enqueue(keyed, data, { causedBy, ...options, id: one.id })
      sent.push(one)
      return written
    })
    return sent
  }

  /** Says what `work` would send, with the keys that its events give, and leaves no trace. `replies` stand in for those that have not come. */
  async rehearse(purpose: Purpose, work: Call<Tx>, replies: Replies = {}): Promise<Sent[]> {
    const sent: Sent[] = []
    await this.context.sql('savepoint tandem_rehearsal')
    try {
      await this.#run(work, replies, (event, data, options) => {
        const id = options?.id ?? this.#idOf(purpose, event.type, sent.length)
        sent.push({ id, type: event.type, key: keyIn(event, data) })
        return Promise.resolve({ id, duplicate: false })
      })
    } finally {
      await this.context.sql('rollback to savepoint tandem_rehearsal')
      await this.context.sql('release savepoint tandem_rehearsal')
    }
    return sent
  }

  #run(work: Call<Tx>, replies: Replies, enqueue: Enqueue): unknown {
    const { plan, saga } = this
    const context = { tx: this.context.tx, enqueue, replies: repliesOf(plan, saga, replies) }
    return withEnqueue(enqueue, async () => {
      try {
        return await work(read(plan.startedBy, saga.start), context)
      } catch (thrown) {
        // The inbox knows only the message of this turn, and the error may quote any that the saga keeps.
        const ofReplies = saga.progress.replies.flatMap(([, reply]) =>
          valuesToHide(reply, plan.replyEvents.get(reply.type)),
        )
        throw conceal(thrown, [...valuesToHide(saga.start, plan.startedBy), ...ofReplies])
      }
    })
  }

  /**
   * It follows from the saga alone. So if a restore makes it send again, by whatever way it gets there, participants
   * drop the repeat. Stored messages depend on this formula.
   */
  #idOf(purpose: Purpose, type: string, index: number): string {
    const { id, start } = this.saga
    const digest = hash('sha256', JSON.stringify([this.plan.name, id, start.id, purpose, type, index]))
    // With the time of the start in front, it keeps inserts near one end of each index, as other ids do.
    return `${start.id.slice(0, 13).toWellFormed()}-${digest.slice(0, 24)}`
  }
}

/** A payload that was made from a stand-in may be no valid one. */
function keyIn(event: AnyEvent, input: unknown): string | null {
  const parsed = event.parse?.(input) ?? { data: input }
  const key = 'data' in parsed ? event.key?.(parsed.data) : null
  return typeof key === 'string' ? key : null
}
