import type { Message } from './define-event.ts'

/** The columns that describe a message, alike in the outbox, the inbox and the held table. */
export interface StoredAttributes {
  message_id: string
  type: string
  key: string | null
  subject: string | null
  correlation_id: string | null
  causation_id: string | null
  traceparent: string | null
}

export function toMessage(
  row: StoredAttributes & { data: unknown },
  source: string,
  timeMs: number,
): Message {
  return {
    id: row.message_id,
    source,
    type: row.type,
    key: row.key,
    subject: row.subject,
    correlationId: row.correlation_id,
    causationId: row.causation_id,
    traceparent: row.traceparent,
    time: new Date(timeMs),
    data: row.data,
  }
}
