import { TandemError } from '../errors.ts'
import { cancellationOf, scheduleOf } from '../held/schedule.ts'
import type { NextId } from '../message/derive-ids.ts'
import { type DraftRules, draftMessage } from '../message/draft.ts'
import type { Message } from '../message/envelope.ts'
import type { Cancel, Enqueue } from './types.ts'
import type { Writer } from './writer.ts'

/** The messages of a handler that has no transaction. They are checked at once, and written with its outcome. */
export class Postponed {
  readonly writes: ((writer: Writer) => Promise<unknown>)[] = []
  #closed = false

  constructor(
    private readonly rules: DraftRules,
    private readonly causedBy: Message,
    private readonly nextId: NextId,
  ) {}

  enqueue: Enqueue = (event, data, given) => {
    this.#requireOpen()
    const options = { causedBy: this.causedBy, ...given }
    const draft = draftMessage(event, data, options, this.rules)
    const { envelope } = draft
    if (options.id == null)
      envelope.message_id = this.nextId(envelope, options.causedBy) ?? envelope.message_id
    const hold = scheduleOf(event.type, options)
    this.writes.push((writer) => writer.write(draft, hold))
    return Promise.resolve({ id: envelope.message_id, duplicate: false })
  }

  cancel: Cancel = (event, replaceKey) => {
    this.#requireOpen()
    const cancellation = cancellationOf(event, replaceKey)
    this.writes.push((writer) => writer.cancel(cancellation))
    return Promise.resolve({ outcome: 'postponed' })
  }

  close(): void {
    this.#closed = true
  }

  #requireOpen(): void {
    if (this.#closed)
      throw new TandemError(
        'transaction_ended',
        'The handler has ended, so nothing was sent. Is an await missing?',
      )
  }
}
