// Finds the event in a delivery: a CloudEvent in structured or binary mode, or what `decode` makes of it.

import { describeError } from '../runtime/describe-error.ts'
import { VERSION } from './cloud-event.ts'
import { ATTRIBUTES } from './envelope.ts'
import { isRecord } from './json-value.ts'

/** A message as RabbitMQ delivered it, in amqplib's terms. */
export interface Delivery {
  content: Buffer
  fields: { exchange: string; routingKey: string }
  properties: {
    messageId?: string | undefined
    correlationId?: string | undefined
    type?: string | undefined
    appId?: string | undefined
    contentType?: string | undefined
    /** In seconds. */
    timestamp?: number | undefined
    headers?: Record<string, unknown> | undefined
  }
}

/** What a delivery means. With no `id` it is parked, since its repeats could not be recognised. */
export interface Decoded {
  id: string | number | undefined
  type: string
  data: unknown
  key?: string | number | null | undefined
  /** Ids are unique within it. Default: the exchange that it came from. */
  source?: string | undefined
  subject?: string | null | undefined
  correlationId?: string | null | undefined
  time?: Date | string | undefined
  version?: number | undefined
  headers?: Record<string, string | undefined> | undefined
}

/** Null skips the delivery. Undefined has it read as a CloudEvent. */
export type Decode = (delivery: Delivery) => Decoded | null | undefined

type Fields = Record<string, unknown>

interface FoundData {
  data?: unknown
  /** JSON text whose member `data` is the payload, with every digit. */
  json?: string
  problem?: string
}

export interface Unwrapped extends FoundData {
  /** By their names in CloudEvents, and not yet checked. */
  attributes: Fields
  /** The text from which they were parsed, if they were. */
  eventJson?: string
  decoded?: true
}

/** The AMQP binding has the first two. Other clients carry the prefixes of HTTP and Kafka over. */
const BINARY_PREFIX = /^(cloudEvents[_:]|ce[-_])/i
const JSON_TYPE = /^[^;]*[/+]json\s*(;|$)/i
const TEXT_TYPE = /^(text\/[^;]*|[^;]*[/+]xml\s*)(;|$)/i
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/
const utf8 = new TextDecoder('utf-8', { fatal: true })

/** `decode` is asked about what is not a CloudEvent, and with `always` about everything. Null if it skips the delivery. */
export function unwrap(delivery: Delivery, decode?: Decode, always = false): Unwrapped | null {
  const read = decode && always ? undefined : readCloudEvent(delivery)
  const decoded = decode && (!read || read.isPlain) ? decodeWith(decode, delivery) : undefined
  return decoded === undefined ? (read ?? readCloudEvent(delivery)) : decoded
}

export function readCloudEvent(delivery: Delivery): Unwrapped & { isPlain?: boolean } {
  const { content, properties } = delivery
  const structured = /^application\/cloudevents/i.test(properties.contentType ?? '')
  const attributes = structured ? undefined : binaryAttributes(properties.headers)
  if (attributes) return { attributes, ...payloadOf(content, properties.contentType) }

  const { value, text } = parseJson(content)
  const event: Fields | undefined = isRecord(value) ? value : undefined
  const isPlain = !structured && event?.specversion === undefined
  if (event) return { isPlain, attributes: event, eventJson: text, ...payloadIn(event, text) }
  if (value === undefined) return { isPlain, attributes: {}, problem: 'the body is not JSON in UTF-8' }
  const batch = Array.isArray(value) && (structured || value[0]?.specversion !== undefined)
  return {
    isPlain,
    attributes: {},
    problem: batch ? 'it is a batch. Send each event by itself' : 'the body is not a JSON object',
  }
}

function binaryAttributes(headers: Fields = {}): Fields | undefined {
  const attributes: Fields = {}
  for (const name in headers) {
    if (BINARY_PREFIX.test(name))
      attributes[name.replace(BINARY_PREFIX, '').toLowerCase()] = plain(headers[name])
  }
  if (attributes.specversion === undefined) return undefined
  if (typeof attributes[VERSION] === 'string') attributes[VERSION] = Number(attributes[VERSION])
  return attributes
}

/** Some clients write text as bytes, and amqplib gives a timestamp as a tagged number of seconds. */
function plain(value: unknown): unknown {
  if (Buffer.isBuffer(value)) return value.toString()
  const tagged: Fields = Object(value)
  return tagged['!'] === 'timestamp' ? (new Date(Number(tagged.value) * 1000).toJSON() ?? value) : value
}

function payloadIn(event: Fields, json: string): FoundData {
  const { data, data_base64: base64, datacontenttype: contentType } = event
  if (base64 == null) return { data, json }
  if (data != null) return { problem: 'it has both data and data_base64' }
  if (typeof base64 !== 'string' || !BASE64.test(base64)) return { problem: 'data_base64 is not Base64' }
  return payloadOf(Buffer.from(base64, 'base64'), contentType)
}

/** A payload is JSON, so text becomes a string. Nothing is guessed about other bytes. */
function payloadOf(bytes: Buffer, contentType: unknown): FoundData {
  if (bytes.length === 0) return {}
  if (typeof contentType !== 'string') return { problem: 'its data is bytes with no content type' }
  if (JSON_TYPE.test(contentType)) {
    const { value: data, text } = parseJson(bytes)
    return data === undefined
      ? { problem: 'its data is not JSON in UTF-8' }
      : { data, json: `{"data":${text}}` }
  }
  if (!TEXT_TYPE.test(contentType))
    return { problem: `its data is ${contentType}, which is neither JSON nor text` }
  const charset = /;\s*charset="?([^";\s]+)/i.exec(contentType)?.[1] ?? 'utf-8'
  try {
    return { data: new TextDecoder(charset, { fatal: true }).decode(bytes) }
  } catch {
    return { problem: `its data is not text in ${charset}` }
  }
}

function parseJson(bytes: Buffer) {
  try {
    const text = utf8.decode(bytes)
    return { value: JSON.parse(text), text }
  } catch {
    return { value: undefined, text: '' }
  }
}

function decodeWith(decode: Decode, delivery: Delivery): Unwrapped | null | undefined {
  const asText = (value: unknown) => (Number.isSafeInteger(value) ? `${value}` : value)
  try {
    const answer = decode(delivery)
    if (answer == null) return answer
    const given = Object(answer)
    if (given instanceof Promise) {
      given.catch(() => {})
      return { attributes: {}, decoded: true, problem: 'decode cannot be async' }
    }
    const attributes: Fields = {
      ...given.headers,
      specversion: '1.0',
      id: asText(given.id),
      source: given.source ?? (delivery.fields.exchange || 'amq.default'),
      type: given.type,
      time: given.time instanceof Date ? (given.time.toJSON() ?? 'invalid') : given.time,
      [VERSION]: given.version,
    }
    for (const { wire, field } of ATTRIBUTES) attributes[wire] = asText(given[field])
    attributes.traceparent ??= given.headers?.traceparent
    return { attributes, decoded: true, data: given.data }
  } catch (thrown) {
    return { attributes: {}, decoded: true, problem: `decode threw ${describeError(thrown).error}` }
  }
}
