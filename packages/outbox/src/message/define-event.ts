// What a message is, with no database and no broker. An event type names it and checks its payload, draft.ts makes one
// to send, cloud-event.ts puts it on the wire, and read-event.ts takes it off.

import type { Static, TSchema } from 'typebox'
import { TandemError } from '../errors.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { hideValues } from '../runtime/hide-secrets.ts'
import { compileCheck } from './check-schema.ts'
import { type Envelope, type Message, toMessage } from './envelope.ts'
import { jsonSchemaProblem } from './json-schema-problem.ts'
import { type Sensitive, sensitivePaths, sensitiveProblem, valuesToHide } from './sensitive.ts'
import {
  isStandardSchema,
  type Parsed,
  parseWith,
  type StandardSchema,
  standardSchemaProblem,
} from './standard-schema.ts'
import { attributeProblem } from './storable.ts'
import { requireSteps, upcast, type Versioned, type VersionOptions, versionOf } from './versions.ts'

/** A type is also a binding key, where `*` or `#` between dots would be a wildcard. */
export const TYPE_PATTERN = String.raw`^(?!(.*\.)?[*#](\.|$))[^\x00-\x1f\x7f-\x9f]{1,255}$`
export const MAX_TYPE_BYTES = 255

export interface EventOptions<Data> extends Sensitive {
  /** Messages with one key are applied in commit order. Without a key they are unordered. */
  key?(data: Data): string | null
  subject?(data: Data): string
  /** By default a message inherits this from the message that caused it. */
  correlationId?(data: Data): string
  description?: string
}

const OPTIONS: OptionNames<EventOptions<unknown> & Versioned> = {
  key: true,
  subject: true,
  correlationId: true,
  description: true,
  sensitive: true,
  version: true,
  upcast: true,
}

/** A sender gives `Input`, and a handler gets `Data`. They differ where a schema transforms or has defaults. */
export interface EventType<Data = unknown, Input = Data> extends EventOptions<Data>, Versioned {
  readonly type: string
  readonly schema: TSchema
  /** What is wrong with this payload, naming the field, or undefined when it fits the schema. */
  problemWith(data: unknown): string | undefined
  /** Checks a payload and gives the schema's output. Only a Standard Schema has one. */
  parse?(data: unknown): Parsed<Data>
  /** Never set: it carries the type. */
  readonly '~input'?: { readonly value: Input }
}

export const isEventType = (value: unknown): value is EventType =>
  typeof Object(value).problemWith === 'function'

/** The payload as a handler gets it. */
export type DataOf<Event> = Event extends EventType<infer Data, unknown> ? Data : never
/** The payload as a sender gives it. */
export type InputOf<Event> = Event extends EventType<infer _, infer Input> ? Input : never

/** A payload as it was sent. */
export interface Payload {
  data: unknown
  version: number
  /** The paths of its sensitive fields, if it has any. */
  sensitive?: readonly string[] | undefined
}

type Side<Schema extends StandardSchema, Name extends 'input' | 'output'> = NonNullable<
  Schema['~standard']['types']
>[Name]

/** Defines an event once for sender and receiver, with a Standard Schema such as Zod's, Valibot's or ArkType's. */
export function defineEvent<Schema extends StandardSchema, const Version extends number = 1>(
  type: string,
  schema: Schema,
  options?: EventOptions<Side<Schema, 'output'>> & VersionOptions<Version, Side<Schema, 'input'>>,
): EventType<Side<Schema, 'output'>, Side<Schema, 'input'>>
/** The same with TypeBox or JSON Schema. Fields that the schema does not name are let through. */
export function defineEvent<const Schema extends TSchema, const Version extends number = 1>(
  type: string,
  schema: Schema & { '~standard'?: never },
  options?: EventOptions<Static<Schema>> & VersionOptions<Version, Static<Schema>>,
): EventType<Static<Schema>>
export function defineEvent(
  type: string,
  schema: TSchema,
  options: EventOptions<unknown> & Versioned = {},
): EventType {
  if (attributeProblem('type', type, MAX_TYPE_BYTES) || !new RegExp(TYPE_PATTERN).test(type)) {
    throw new TandemError(
      'invalid_option',
      'type must be 1 to 255 bytes, with no control character, and no wildcard: a * or # alone between dots',
    )
  }
  requireKnownOptions('defineEvent', options, OPTIONS)
  requireSteps(type, options)
  const problem =
    (isStandardSchema(schema) ? standardSchemaProblem(schema) : jsonSchemaProblem(schema)) ??
    (options.sensitive === undefined
      ? undefined
      : sensitiveProblem(options.sensitive, schemaOfEveryVersion({ ...options, type, schema })))
  if (problem) throw new TandemError('invalid_option', `Cannot define ${type}: ${problem}`)
  if (!isStandardSchema(schema))
    return { ...options, type, schema, problemWith: compileCheck(schema, 'data') }

  const parse = (data: unknown) => parseWith(schema, data)
  return { ...options, type, schema, parse, problemWith: (data) => parse(data).problem }
}

/** Undefined if there is none: an older version may have had other fields, and not every library gives a JSON Schema. */
function schemaOfEveryVersion(event: Pick<EventType, 'type' | 'schema' | 'version'>): object | undefined {
  try {
    return versionOf(event) === 1 ? jsonSchemaOf(event as EventType) : undefined
  } catch {
    return undefined
  }
}

/** A stored payload as the application sees it: of the present version, with its schema's defaults and transforms. */
export function readPayload<Data>(event: EventType<Data, unknown>, stored: Payload): Parsed<Data> {
  const present = upcast(event, stored.data, stored.version)
  if (present.problem !== undefined) return present
  const parsed = event.parse?.(present.data) ?? {
    data: present.data as Data,
    problem: event.problemWith(present.data),
  }
  if (parsed.problem === undefined) return { data: parsed.data }
  const upcasted =
    stored.version < versionOf(event) ? `after the upcast from version ${stored.version}, ` : ''
  return { problem: upcasted + parsed.problem }
}

/** The same, which throws `invalid_message` if the payload no longer fits. */
export function readData<Data>(event: EventType<Data, unknown>, stored: Payload): Data {
  if (!event.parse && stored.version === versionOf(event)) return stored.data as Data
  const parsed = readPayload(event, stored)
  if (parsed.problem === undefined) return parsed.data
  const problem = hideValues(parsed.problem, valuesToHide(stored, event))
  throw new TandemError('invalid_message', `Cannot read ${event.type}: ${problem}`)
}

export const readMessage = (
  event: EventType,
  row: Envelope & Payload,
  source: string,
  timeMs: number,
): Message =>
  toMessage(row, source, timeMs, readData(event, { ...row, sensitive: sensitivePaths(row.headers) }))

/** The JSON Schema of what travels, for an AsyncAPI document or a registry. */
export function jsonSchemaOf({ type, schema }: EventType): object {
  if (!isStandardSchema(schema)) return schema
  const { jsonSchema, vendor } = schema['~standard']
  if (jsonSchema) return jsonSchema.input({ target: 'draft-07' })
  throw new TandemError('invalid_option', `The ${vendor} schema of ${type} is not a Standard JSON Schema`)
}
