import { types } from 'node:util'
import { v7 as uuidv7 } from 'uuid'
import { TandemError } from '../errors.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { hideValues } from '../runtime/hide-secrets.ts'
import { activeBaggage, activeTrace } from '../runtime/tracing.ts'
import type { EventType } from './define-event.ts'
import { withoutDroppedFields } from './dropped-fields.ts'
import {
  type Envelope,
  EXPIRES_HEADER,
  type Headers,
  MAX_ID_BYTES,
  type Message,
  withAttributes,
} from './envelope.ts'
import { headersProblem } from './headers.ts'
import { toJsonValue } from './json-value.ts'
import { sensitiveValues, withMark } from './sensitive.ts'
import type { Parsed } from './standard-schema.ts'
import { attributeProblem } from './storable.ts'
import { passedOn } from './trace-headers.ts'
import { versionOf } from './versions.ts'

export interface MessageOptions {
  /** Makes a retry safe: it writes nothing. Used again for another type or key, the id is refused. */
  id?: string | undefined
  /** The message that led to this one. Set for you everywhere but in a batch handler. */
  causedBy?: Message | undefined
  /** W3C trace context, where it is not that of `causedBy` or of the active span. */
  traceparent?: string | undefined
  /** Travel beside the payload. Names are lower-case letters and digits. One that is undefined is left out. */
  headers?: GivenHeaders | undefined
  /** No run of its handler begins after this. It goes to its compensation, or else ends as `expired`. */
  expiresAt?: Date | undefined
}

export interface EnqueueOptions extends MessageOptions {
  /** Holds the message back until then. */
  deliverAt?: Date | undefined
  /** Holds it back for this long, by the database's clock. */
  delayMs?: number | undefined
  /** Replaces the scheduled message that has this type and this name. `cancel` takes it too. */
  replaceKey?: string | undefined
}

export const MESSAGE_OPTIONS: OptionNames<MessageOptions> = {
  id: true,
  causedBy: true,
  traceparent: true,
  headers: true,
  expiresAt: true,
}

const ENQUEUE_OPTIONS: OptionNames<EnqueueOptions> = {
  ...MESSAGE_OPTIONS,
  deliverAt: true,
  delayMs: true,
  replaceKey: true,
}

type GivenHeaders = Readonly<Record<string, string | undefined>>

/** Sees each message as it is enqueued. It may give headers to add, or throw to refuse the message. */
export type EnqueueHook = (message: {
  type: string
  data: unknown
  headers: GivenHeaders
  causedBy: Message | undefined
}) => GivenHeaders | undefined

/** How one Tandem drafts its messages. */
export interface DraftRules {
  maxPayloadBytes: number
  onEnqueue?: EnqueueHook | undefined
  recordSent?(event: EventType): void
}

/** A checked message, serialised now so that the caller may go on changing its object. */
export interface Draft {
  envelope: Envelope
  /** The payload, as JSON. */
  data: string
  sizeBytes: number
  /** The caller chose the id, and so may use it again. */
  idGiven: boolean
}

export function draftMessage<Data, Input>(
  event: EventType<Data, Input>,
  input: Input,
  options: MessageOptions,
  { maxPayloadBytes, onEnqueue, recordSent }: DraftRules,
): Draft {
  requireKnownOptions('enqueue', options, ENQUEUE_OPTIONS)
  const refuseIf = (problem: string | undefined) => {
    if (problem) throw new TandemError('invalid_message', `Cannot enqueue ${event.type}: ${problem}`)
  }
  const checked = (name: string, value: string | null, maxBytes: number) => {
    if (value !== null) refuseIf(attributeProblem(name, value, maxBytes))
    return value
  }
  const accepted = <Value>(parsed: Parsed<Value>) => {
    refuseIf(parsed.problem)
    return (parsed as { data: Value }).data
  }

  // The schema judges what the receiver will read, which is not always what the caller gave.
  const sent = accepted(toJsonValue(input, maxPayloadBytes))
  let payload = JSON.stringify(sent)
  const { parse } = event
  const parsed = parse?.(sent) ?? { data: input as unknown as Data, problem: event.problemWith(sent) }
  if (parsed.problem) refuseIf(hideValues(parsed.problem, sensitiveValues(payload, event.sensitive ?? [])))
  const { data } = parsed as { data: Data }
  if (parse) payload = withoutDroppedFields(payload, sent, data, parse)
  const sizeBytes = Buffer.byteLength(payload) + zerosIn(payload)
  if (sizeBytes > maxPayloadBytes) {
    refuseIf(`data is ${sizeBytes} bytes, over the payload limit of ${maxPayloadBytes}`)
  }

  const { causedBy } = options
  const trace = traceOf(options)
  const added = onEnqueue?.({ type: event.type, data, headers: options.headers ?? {}, causedBy })
  const ours = { ...trace.headers, ...accepted(expiryHeader(options.expiresAt)) }
  const headers = withMark(accepted(mergeHeaders(ours, [added, options.headers])), event)
  const attributes = {
    key: event.key ? event.key(data) : null,
    subject: event.subject?.(data) ?? null,
    correlationId: event.correlationId?.(data) ?? causedBy?.correlationId ?? causedBy?.id ?? null,
    causationId: causedBy?.id ?? null,
    traceparent: trace.traceparent,
  }
  // Ids that grow with time keep inserts at one end of each index on them.
  const id = checked('id', options.id ?? null, MAX_ID_BYTES) ?? uuidv7()
  const envelope = withAttributes(
    { message_id: id, type: event.type, version: versionOf(event), headers },
    ({ field, maxBytes }) => checked(field, attributes[field], maxBytes),
  )
  recordSent?.(event)
  return { envelope, data: payload, sizeBytes, idGiven: options.id != null }
}

/** A `tracestate` means something only beside its own `traceparent`, so both come from one place. */
function traceOf({ traceparent, causedBy }: MessageOptions) {
  const inherited = causedBy?.traceparent
    ? { traceparent: causedBy.traceparent, tracestate: causedBy.headers?.tracestate }
    : activeTrace()
  const trace = traceparent == null ? inherited : { traceparent, tracestate: undefined }
  const baggage = activeBaggage() ?? causedBy?.headers?.baggage
  return { traceparent: trace.traceparent, headers: passedOn({ tracestate: trace.tracestate, baggage }) }
}

export function expiryHeader(expiresAt: Date | undefined): Parsed<Headers | undefined> {
  if (expiresAt === undefined) return { data: undefined }
  return types.isDate(expiresAt) && expiresAt.getTime() >= 0 && expiresAt.getUTCFullYear() <= 9999
    ? { data: { [EXPIRES_HEADER]: expiresAt.toISOString() } }
    : { problem: 'expiresAt must be a valid Date, from 1970 to 9999' }
}

/** Of two with one name, the later counts. Ours, for the trace and the expiry, spend none of the limit. */
function mergeHeaders(ours: GivenHeaders, sets: (GivenHeaders | undefined)[]): Parsed<Headers | null> {
  const given = sets.filter((set) => set != null)
  // A Map, fetch's Headers or an async hook's promise would have no entries, and be lost without a word.
  if (given.some((set) => Object.prototype.toString.call(set) !== '[object Object]')) {
    return { problem: 'headers must be a plain object, and onEnqueue cannot be async' }
  }
  const entries = given.flatMap(entriesOf)
  const problem = entries.length > 0 && headersProblem(Object.fromEntries(entries))
  if (problem) return { problem }
  entries.unshift(...entriesOf(ours))
  return { data: entries.length > 0 ? Object.fromEntries(entries) : null }
}

const entriesOf = (headers: GivenHeaders) =>
  Object.entries(headers).filter((entry): entry is [string, string] => entry[1] !== undefined)

/** PostgreSQL writes a number such as 1e308 out in full, and that is what the relay sends. */
function zerosIn(json: string): number {
  let zeros = 0
  if (/\de[+-]\d/.test(json)) {
    JSON.parse(json, (_key, value) => {
      if (typeof value === 'number') zeros += Math.abs(Number(`${value}`.split('e')[1] ?? 0))
      return value
    })
  }
  return zeros
}
