import type { IncomingHttpHeaders } from 'node:http'
import { Type } from 'typebox'

export const IdempotencyKey = Type.String({
  minLength: 1,
  maxLength: 255,
  description: 'Makes a retry safe: the same key and content give the same order. It may be in double quotes',
})

const QUOTED = /^"((?:[^"\\]|\\["\\])*)"$/

/** The header's specification writes a key as a quoted string, and most clients send it bare. Both are one key. */
export async function unquoteIdempotencyKey({ headers }: { headers: IncomingHttpHeaders }): Promise<void> {
  const quoted = QUOTED.exec(`${headers['idempotency-key']}`)?.[1]
  if (quoted !== undefined) headers['idempotency-key'] = quoted.replace(/\\(.)/g, '$1')
}
