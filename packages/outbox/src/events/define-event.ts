import type { Static, TSchema } from 'typebox'
import { TandemError } from '../errors.ts'
import { compileCheck } from './check-schema.ts'

/** A type is also a binding key, where `*` and `#` would be wildcards. */
export const TYPE_PATTERN = '^[A-Za-z0-9_.:/-]{1,255}$'

export interface EventOptions<Data> {
  /** Messages with one key are applied in commit order. Without a key they are unordered. */
  key?(data: Data): string | null
  subject?(data: Data): string
  /** By default a message inherits this from the message that caused it. */
  correlationId?(data: Data): string
  description?: string
}

export interface EventType<Data = unknown> extends EventOptions<Data> {
  readonly type: string
  readonly schema: TSchema
  /** What is wrong with this payload, naming the field, or undefined when it fits the schema. */
  problemWith(data: unknown): string | undefined
}

export type DataOf<Event> = Event extends EventType<infer Data> ? Data : never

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
  readonly time: Date
  readonly data: Data
}

/** Defines an event once for sender and receiver. Fields that the schema does not name are let through. */
export function defineEvent<const Schema extends TSchema>(
  type: string,
  schema: Schema,
  options: EventOptions<Static<Schema>> = {},
): EventType<Static<Schema>> {
  if (!new RegExp(TYPE_PATTERN).test(type)) {
    throw new TandemError('invalid_option', 'type must be 1 to 255 letters, digits or any of _ . : / -')
  }
  return { ...options, type, schema, problemWith: compileCheck(schema, 'data') }
}
