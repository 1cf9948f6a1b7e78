import { randomBytes } from 'node:crypto'
import { defineEvent } from '@tandem/outbox'
import { Type } from 'typebox'

export const SUBSCRIPTION = 'ledger'

const schema = Type.Object({
  key: Type.String(),
  lines: Type.Array(Type.Object({ sku: Type.String(), cents: Type.Integer() })),
})
export const defineEntry = (type: string) => defineEvent(type, schema, { key: ({ key }) => key })
export const Entry = defineEntry('bench.entry')
export const Reply = defineEntry('bench.reply')

const LINE_BYTES = 50

/** About this much JSON, in small objects that must each be validated and that compress poorly. */
export const linesOf = (bytes: number) =>
  Array.from({ length: bytes / LINE_BYTES }, (_, n) => ({
    sku: randomBytes(20).toString('base64url'),
    cents: 100 + (n % 900),
  }))
