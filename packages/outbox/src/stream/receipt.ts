import { compileCheck } from '../message/check-schema.ts'
import { TYPE_PATTERN } from '../message/define-event.ts'
import type { Cursor, Reach } from './cursor.ts'
import { MAX_EPOCHS } from './cursor.ts'
import { hasAsked, type Route } from './routes.ts'

/** What a subscriber tells every relay on its exchange. */
export interface Receipt {
  subscription: string
  types: string[]
  /** It wants what was published before it came. */
  earliest?: boolean
  /** Since when it has handled each type. A consumer of 0.2.0 does not say. */
  began?: Beginning[]
  /** By stream id. */
  cursors: Record<string, Cursor>
}

export interface Beginning {
  type: string
  /** An age and not a time, since two databases' clocks may differ. */
  ageMs: number
  earliest: boolean
}

export const MAX_STREAMS = 200
export const MAX_TYPES = 1000
const MAX_BYTES = 2 ** 20

const count = { type: 'integer', minimum: 0, maximum: Number.MAX_SAFE_INTEGER } as const
const record = (required: object, optional: object = {}) => ({
  type: 'object',
  required: Object.keys(required),
  properties: { ...required, ...optional },
})
const id = { type: 'string', maxLength: 1024, pattern: '^[^\\u0000\\ud800-\\udfff]*$' }
const place = { epoch: count, n: count }
const reach = record(place, { message: record({ n: count, id }, { sentAtMs: count }), aliveAtMs: count })
const type = { allOf: [id, { type: 'string', pattern: TYPE_PATTERN }] }
const perType = (items: object) => ({ type: 'array', maxItems: MAX_TYPES, items })
const flag = { type: 'boolean' }

const problemWithReceipt = compileCheck(
  record(
    {
      subscription: { type: 'string', pattern: '^[A-Za-z0-9_.-]{1,120}$' },
      types: perType(type),
      cursors: { type: 'object' },
    },
    { earliest: flag, began: perType(record({ type, ageMs: count, earliest: flag })) },
  ),
  'receipt',
)
const problemWithCursor = compileCheck(
  record(
    {
      reached: { type: 'array', maxItems: MAX_EPOCHS, items: reach },
      gap: { anyOf: [{ type: 'null' }, record(place)] },
    },
    {
      marker: record({ epoch: count, atMs: count }),
      strays: record({ first: perType(record({ type, n: { ...count, minimum: 1 } })), last: count }),
    },
  ),
  'cursor',
)

/** A receipt with the one cursor that concerns this stream. */
export type Heard = Required<Omit<Receipt, 'cursors'>> & {
  cursor: Cursor
  /** How far it had come under an id that the stream had before, while it has come nowhere under the present one. */
  formerly: Reach[]
}

/** Anybody who may use the broker can have written it, so this returns what is wrong with it, if anything is. */
export function readReceipt(bytes: Buffer, stream: string, formerIds: string[] = []): Heard | string {
  if (bytes.length > MAX_BYTES) return `The receipt is over ${MAX_BYTES} bytes`
  let receipt: Receipt
  try {
    receipt = JSON.parse(bytes.toString())
  } catch {
    return 'The receipt is not JSON'
  }
  const problem = problemWithReceipt(receipt)
  if (problem) return problem
  const { subscription, types, earliest = false, began = [], cursors } = receipt
  const { [stream]: cursor = { reached: [], gap: null } } = cursors
  const known = [cursor, ...formerIds.flatMap((id) => cursors[id] ?? [])]
  const problemWithCursors = known.map((one) => problemWithCursor(one)).find(Boolean)
  if (problemWithCursors) return problemWithCursors
  const latest = known.find(({ reached }) => reached.length > 0)
  const formerly = latest && latest !== cursor ? latest.reached : []
  return { subscription, types: [...new Set(types)], earliest, began, cursor, formerly }
}

/** A type for which a receipt asks, with the number of its first stray if it has one. */
export type Request = Beginning & { stray: number | undefined }

/** What a receipt asks for that these routes do not give yet. A stray counts whichever process has met it. */
export function requestsIn({ types, earliest, began, cursor }: Heard, routes: Route[]): Request[] {
  const strays = new Map(cursor.strays?.first.map(({ type, n }) => [type, n]))
  return [...new Set([...types, ...strays.keys()])]
    .filter((type) => !hasAsked(routes, type, strays.get(type)))
    .map((type) => {
      const beginning = began.find((one) => one.type === type) ?? {
        ageMs: 0,
        earliest: earliest && began.length === 0,
      }
      return { type, ageMs: beginning.ageMs, earliest: beginning.earliest, stray: strays.get(type) }
    })
}
