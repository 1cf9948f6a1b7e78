import type { OutboxRow } from './outbox-queries.ts'

export const CONTENT_TYPE = 'application/cloudevents+json'

/** CloudEvents 1.0 in structured JSON. The payload is spliced in as stored, so no number is rounded. */
export function toCloudEvent(row: OutboxRow, source: string, traceparent: string | null): Buffer {
  const attributes = JSON.stringify({
    specversion: '1.0',
    id: row.message_id,
    source,
    type: row.type,
    time: new Date(row.created_at_ms).toISOString(),
    datacontenttype: 'application/json',
    subject: row.subject ?? undefined,
    partitionkey: row.key ?? undefined,
    correlationid: row.correlation_id ?? undefined,
    causationid: row.causation_id ?? undefined,
    traceparent: traceparent ?? undefined,
  })
  return Buffer.from(`${attributes.slice(0, -1)},"data":${row.data}}`)
}
