/** What travels beside the payload: the extensions of its CloudEvent. */
export type Headers = Readonly<Record<string, string>>

/** A message as handlers see it. */
export interface Message<Data = unknown> {
  readonly id: string
  readonly source: string
  readonly type: string
  readonly key: string | null
  readonly subject: string | null
  readonly correlationId: string | null
  readonly causationId: string | null
  readonly traceparent: string | null
  readonly headers: Headers
  readonly time: Date
  readonly data: Data
}

/** The attributes that a message may lack: each one's name in `Message`, in the tables and in a CloudEvent. */
export const ATTRIBUTES = [
  { field: 'subject', column: 'subject', wire: 'subject', maxBytes: 1024 },
  { field: 'key', column: 'key', wire: 'partitionkey', maxBytes: 1024 },
  { field: 'correlationId', column: 'correlation_id', wire: 'correlationid', maxBytes: 1024 },
  { field: 'causationId', column: 'causation_id', wire: 'causationid', maxBytes: 1024 },
  { field: 'traceparent', column: 'traceparent', wire: 'traceparent', maxBytes: 255 },
] as const

export const MAX_ID_BYTES = 255

/** The inbox's mark on a message that came with an integer beyond 2^53. See rounded-integers.ts. */
export const ROUNDED_HEADER = 'tandemrounded'

/** `expiresAt`, in RFC 3339. It is stored and sent among the headers, so no table needs a column for it. */
export const EXPIRES_HEADER = 'tandemexpiresat'

/** The paths of a message's sensitive fields, with commas between them. See sensitive.ts. */
export const SENSITIVE_HEADER = 'tandemsensitive'

type Attribute = (typeof ATTRIBUTES)[number]
type Attributes = Record<Attribute['column'], string | null>

/** The columns that describe a message, alike in the outbox, the inbox and the held table. */
export interface Envelope extends Attributes {
  message_id: string
  type: string
  /** Of the payload, as it was sent. */
  version: number
  headers: Headers | null
}

export const ENVELOPE_COLUMNS = [
  'message_id',
  'type',
  'version',
  'headers',
  ...ATTRIBUTES.map(({ column }) => column),
].join(', ')

/** Adds each attribute's column to `row`. */
export function withAttributes<Row extends object>(
  row: Row,
  read: (attribute: Attribute) => string | null,
): Row & Attributes {
  const filled = row as Attributes
  for (const attribute of ATTRIBUTES) filled[attribute.column] = read(attribute)
  return filled as Row & Attributes
}

/** Spelt out, since it runs for every message, and building it from `ATTRIBUTES` showed in the benchmark. */
export function toMessage(row: Envelope, source: string, timeMs: number, data: unknown): Message {
  return {
    id: row.message_id,
    source,
    type: row.type,
    subject: row.subject,
    key: row.key,
    correlationId: row.correlation_id,
    causationId: row.causation_id,
    traceparent: row.traceparent,
    headers: row.headers ? withoutOurs(row.headers) : {},
    time: new Date(timeMs),
    data,
  }
}

/** A handler may pass its message's headers on, and these names are reserved. */
const withoutOurs = ({
  [ROUNDED_HEADER]: _rounded,
  [EXPIRES_HEADER]: _expires,
  [SENSITIVE_HEADER]: _sensitive,
  ...headers
}: Headers): Headers => headers
