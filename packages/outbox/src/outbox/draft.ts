import { v7 as uuidv7 } from 'uuid'
import { TandemError } from '../errors.ts'
import type { EventType, Message } from '../events/define-event.ts'
import { attributeProblem, payloadProblem } from '../events/storable.ts'
import type { StoredAttributes } from '../events/stored-message.ts'
import { activeTraceparent } from '../runtime/tracing.ts'

export interface MessageOptions {
  /** Using an id again writes nothing, which makes it safe to retry after a COMMIT of unknown outcome. */
  id?: string | undefined
  /** The message that led to this one. Set for you everywhere but in a batch handler. */
  causedBy?: Message | undefined
  /** W3C trace context, where it is not that of `causedBy` or of the active span. */
  traceparent?: string | undefined
}

/** When a held message is next due: for its release, or for its first check-back. */
export type Hold = { deliver_at_ms: number } | { check_after_ms: number }

/** A checked message, serialised now so that the caller may go on changing its object. */
export interface Draft {
  id: string
  held: boolean
  json: string
}

const MAX_BYTES = { id: 255, key: 1024, subject: 1024, correlationId: 1024, traceparent: 255 }

export function draftMessage<Data>(
  event: EventType<Data>,
  data: Data,
  options: MessageOptions & { maxPayloadBytes: number; hold?: Hold | undefined },
): Draft {
  const refuseIf = (problem: string | undefined) => {
    if (problem) throw new TandemError('invalid_message', `Cannot enqueue ${event.type}: ${problem}`)
  }
  const checked = (name: keyof typeof MAX_BYTES, value: string | null) => {
    if (value !== null) refuseIf(attributeProblem(name, value, MAX_BYTES[name]))
    return value
  }

  refuseIf(payloadProblem(data) ?? event.problemWith(data))
  const payload = JSON.stringify(data) ?? 'null'
  const size = Buffer.byteLength(payload)
  if (size > options.maxPayloadBytes) {
    refuseIf(`data is ${size} bytes, over the payload limit of ${options.maxPayloadBytes}`)
  }

  const { causedBy, hold } = options
  // Ids that grow with time keep inserts at one end of each index on them.
  const id = checked('id', options.id ?? null) ?? uuidv7()
  const attributes: StoredAttributes = {
    message_id: id,
    type: event.type,
    key: checked('key', event.key ? event.key(data) : null),
    subject: checked('subject', event.subject?.(data) ?? null),
    correlation_id: checked(
      'correlationId',
      event.correlationId?.(data) ?? causedBy?.correlationId ?? causedBy?.id ?? null,
    ),
    causation_id: causedBy?.id ?? null,
    traceparent: checked('traceparent', options.traceparent ?? causedBy?.traceparent ?? activeTraceparent()),
  }
  const head = JSON.stringify({ ...attributes, ...hold, size_bytes: size })
  return { id, held: hold !== undefined, json: `${head.slice(0, -1)},"data":${payload}}` }
}
